"""A document in the form in which it is written. Making one does not need the store."""

import marshal
import os
import zlib
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from crawler.index.passages import Passage, passages
from crawler.index.tables import encode_location
from crawler.index.words import spaced_words
from crawler.urls import KEY_OPTIONS, WEB
from urlcore import Canonicalizer

#: Stands before and after each link's text. FTS5 takes it for a word, and no real word equals it.
EDGE = "¶"
_BETWEEN = f" {EDGE} "
_LONGEST_TEXT = 200
_SCHEMES = (*WEB, "file://")
_key = Canonicalizer(**KEY_OPTIONS, errors="null")


class Entry(NamedTuple):
    location: bytes
    title: bytes
    name: bytes
    canonical: bytes | None
    links: list[tuple[str, bytes]]
    checksum: int  # of the title, the canonical name and the links
    passages: Iterable[Passage]  # made as they are read


def make_entry(
    location: str,
    text: str | Iterable[str],
    title: str,
    links: Iterable[tuple[str, str | None]],
    canonical: str | None,
) -> Entry:
    location = os.fspath(location)
    if isinstance(text, bytes | bytearray):
        raise TypeError(f"the text of {location!r} is bytes; decode it, or use extract_text")
    rows = _link_rows(location, title, links)
    canonical_name = page_name(canonical) if canonical else None
    utf8_title = title.encode(errors="replace")
    return Entry(
        encode_location(location),
        utf8_title,
        page_name(location),
        canonical_name,
        rows,
        # Later versions of marshal's format also record which objects are shared.
        zlib.crc32(marshal.dumps((utf8_title, canonical_name, rows), 2)),
        passages([text] if isinstance(text, str) else text),
    )


def page_name(location: str) -> bytes:
    """What the usual spellings of a page's URL share: `/a`, `/a/`, `/a.html`, `/a/index.html`."""
    url = _key(location) if location.startswith(_SCHEMES) else None
    if url is None:
        return encode_location(location)
    path, mark, query = url.partition("://")[2].partition("?")
    if path.endswith((".html", ".htm")):
        path = path.rpartition(".")[0].removesuffix("/index")
    else:
        path = path.removesuffix("/")
    return encode_location(path + mark + query)


def _link_rows(
    location: str, title: str, links: Iterable[tuple[str, str | None]]
) -> list[tuple[str, bytes]]:
    """For each other page that is linked, the distinct texts of the links, and the page's name.

    The title counts as one link to the document itself, which makes its words searchable.
    """
    by_url: defaultdict[str, list[str]] = defaultdict(list)
    for url, text in links:
        if text:
            by_url[url].append(text)
    texts: defaultdict[bytes, list[str]] = defaultdict(list)
    for url, some in by_url.items():
        texts[_page_name(url)] += some
    texts[_page_name(location)] = [title] if title else []
    return [(_joined(some), name) for name, some in texts.items() if some]


_page_name = lru_cache(maxsize=4096)(page_name)


def _joined(texts: list[str]) -> str:
    """As FTS5 must see them. It folds ASCII by itself."""
    return f"{EDGE} {_BETWEEN.join(map(_cut_and_folded, dict.fromkeys(texts)))} {EDGE}"


def _cut_and_folded(text: str) -> str:
    text = text[:_LONGEST_TEXT]
    return text if text.isascii() else spaced_words(text.encode(errors="replace")).decode()
