"""Parses and writes the values of headers."""

import re
from collections.abc import Iterable
from urllib.parse import quote_from_bytes

import requests
import urllib3

from urlcore import canonicalize

_LIST_ITEM = re.compile(r'(?:[^,"]+|"[^"]*"?)+')
_MEDIA_TYPE = re.compile(r"\s*+([^\s;(/]*+/[^\s;(]*+)")
_CHARSET = re.compile(r"(?i);\s*charset\s*=\s*[\"']?([^\s;\"']+)")
#: Browsers take these for no type at all, and look at the body.
_UNKNOWN_TYPES = ("unknown/unknown", "application/unknown")
_ASCII = bytes(range(128))


def values_of(response: requests.Response, name: str) -> list[str]:
    """A header's values with repeats kept apart, unless a caller's hook has changed it."""
    raw = response.raw
    received = raw.headers if isinstance(raw, urllib3.HTTPResponse) else urllib3.HTTPHeaderDict()
    value = response.headers.get(name)
    if value is None:
        return []
    return received.getlist(name) if received.get(name) == value else [value]


def list_items(values: Iterable[str]) -> list[str]:
    """The items of comma-separated headers, in lower case."""
    items = (item.strip().lower() for value in values for item in _LIST_ITEM.findall(value))
    return list(filter(None, items))


def content_type(values: list[str]) -> tuple[str, str | None]:
    """The last valid media type, and the last charset that was given for that type."""
    media_type, charset = "", None
    for item in list_items(values):
        if (found := _MEDIA_TYPE.match(item)) and found[1] != "*/*":
            if found[1] != media_type:
                media_type, charset = found[1], None
            if label := _CHARSET.search(item):
                charset = label[1]
    return "" if media_type in _UNKNOWN_TYPES else media_type, charset


def location(values: list[str], base: str) -> str | None:
    """Where a redirect leads. A browser refuses one whose `Location` headers disagree."""
    targets = set(filter(None, values))
    if len(targets) != 1:
        return None
    return canonicalize(escape_bytes(targets.pop()), base, normalize_escapes=False, errors="null")


def escape_bytes(value: str) -> str:
    """Escape a header's own bytes as they are, whatever encoding the server had in mind."""
    return quote_from_bytes(value.encode("latin-1", "replace"), safe=_ASCII)


def as_header_text(text: str) -> str:
    """Headers go out as Latin-1, so this puts the text's UTF-8 on the wire."""
    return text.encode(errors="surrogateescape").decode("latin-1")
