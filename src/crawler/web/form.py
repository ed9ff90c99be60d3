"""Reads what the user typed into the form."""

import os
import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from crawler.options import DEFAULTS, Options
from crawler.policy.start import Start
from crawler.readable import readable
from crawler.web.messages import FormError, blame
from urlcore import Canonicalizer, canonicalize, parts

_AS_SENT = Canonicalizer(normalize_escapes=False, drop_userinfo=True, errors="null")
_SELDOM_HTTPS = re.compile(r"(?:.*\.)?localhost|[0-9.]+|\[.*\]")


def read_form(fields: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """The start and its crawl options. A prefix of None is the default, and "" is anywhere."""
    start = read_start(fields.get("start", ""))
    prefix = None if fields.get("prefix") is None else str(fields["prefix"]).strip()
    with blame("prefix"):
        Start(start, Options(prefix=prefix))
    external = fields.get("external") is True
    return start, {"prefix": prefix, "max_pages": read_page_limit(fields), "external": external}


def read_start(typed: object) -> str:
    text = str(typed).strip()
    if not text:
        raise FormError("start", "type the address of a site, such as https://example.org/")
    with blame("start"):
        Start(start := _with_scheme(text), DEFAULTS)
    return start


def read_page_limit(fields: Mapping[str, Any]) -> int:
    # An input method for Chinese or Japanese may give full-width digits.
    text = unicodedata.normalize("NFKC", str(fields.get("max_pages", ""))).strip()
    if not re.fullmatch(r"[0-9]{0,15}|[0-9]{1,3}(?:[, ][0-9]{3}){1,4}", text):
        raise FormError("max_pages", "type a whole number, or leave it empty for no limit")
    return int(re.sub(r"\D", "", text) or 0)


def as_field(location: str) -> str:
    """A start or a prefix as the form shows it: with no password, and as a person would type it."""
    url = _AS_SENT(location)
    if "://" not in location or url is None:
        return location
    # Decoding `%7E`, for one, would change what the next crawl asks the site for.
    return readable(url) if _AS_SENT(readable(url)) == url else url


def _with_scheme(text: str) -> str:
    """Take `example.org/docs` as an address bar would, unless it names a file."""
    if ":/" in text or text.startswith(("/", "~", ".")) or os.path.exists(text):
        return text
    url = canonicalize(text, default_scheme="https", schemes=("https",), errors="null")
    if url is None:
        return text
    return ("http://" if _SELDOM_HTTPS.fullmatch(parts(url).host or "") else "https://") + text
