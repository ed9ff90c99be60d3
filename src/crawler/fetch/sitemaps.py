"""Reads a sitemap, a sitemap index, a feed or a plain list of URLs.

https://www.sitemaps.org/protocol.html
"""

import codecs
import re
from collections.abc import Iterator
from typing import NoReturn
from xml.parsers import expat

from crawler.fetch.chunks import (
    CHUNK_SIZE,
    GZIP_MARK,
    UnreadableBody,
    capped,
    decompressed,
    joined,
    peek,
)
from crawler.fetch.links import LinkCollector
from crawler.records import BROKEN
from crawler.tasks import Document
from urlcore import canonicalize, decode_text

#: Where each format keeps its URLs. An image's or a video's `loc` lies deeper, and is not one.
_ENTRIES = {
    ("urlset", "url", "loc"),
    ("sitemapindex", "sitemap", "loc"),
    ("rss", "channel", "item", "link"),
    ("RDF", "item", "link"),
    ("feed", "entry", "link"),
}
_ROOTS = {path[0] for path in _ENTRIES}
# No real sitemap comes near these. They bound the memory that expat takes.
_MAX_DEPTH = 256
_MAX_NAMES = 10_000
_MAX_PIECE = 1 << 20

_DECLARED_ENCODING = re.compile(rb"""\s*+<\?xml[^>]{0,99}?encoding\s*=\s*["']([-\w.:]+)""")
_LINE = re.compile(rb"\S[^\r\n]*")


class BadSitemap(UnreadableBody):
    outcome = BROKEN

    def __init__(self, fault: str) -> None:
        super().__init__(f"not a sitemap: {fault}")


def read_sitemap(url: str, chunks: Iterator[bytes], max_bytes: int) -> Document:
    start, chunks = peek(chunks, len(GZIP_MARK))
    if start.startswith(GZIP_MARK):
        chunks = capped(decompressed(chunks, is_gzip=True), max_bytes)
    body = _as_utf8(joined(chunks))
    # Generators often put blank lines before the XML declaration, where expat refuses them.
    first = len(body) - len(body.removeprefix(codecs.BOM_UTF8).lstrip())
    found = LinkCollector()
    if body[first : first + 4].lower() == b"http":
        _read_list(body, first, url, found)
        return Document(found.links)
    reader = _XmlReader(url, found, body.count(b"\n", 0, first))
    reader.read(memoryview(body)[first:])
    return Document(found.links, is_index=reader.root == "sitemapindex")


def _as_utf8(body: bytes) -> bytes:
    """expat cannot read encodings such as Shift_JIS itself."""
    declared = _DECLARED_ENCODING.match(body)
    label = declared[1].decode() if declared else "utf-8"
    if label.lower() == "utf-8" and not body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return body
    return decode_text(body, label).encode()


def _read_list(body: bytes, first: int, url: str, found: LinkCollector) -> None:
    line, counted = 1, 0
    for entry in _LINE.finditer(body, first):
        line += body.count(b"\n", counted, entry.start())
        counted = entry.end()
        if counted - entry.start() > _MAX_PIECE:
            raise UnreadableBody(f"line {line} of the sitemap is over 1 MiB long")
        _add(found, entry[0].decode(errors="replace"), url, line)


def _add(found: LinkCollector, text: str, base: str, line: int) -> None:
    if href := text.strip().replace("\0", "\ufffd"):
        found.add(canonicalize(href, base, normalize_escapes=False, errors="null"), href, line)


class _XmlReader:
    def __init__(self, url: str, found: LinkCollector, lines_cut: int) -> None:
        self.root = ""
        self._found = found
        self._lines_cut = lines_cut
        self._path: tuple[str, ...] = ()
        #: The `xml:base` of the document, and of each open element.
        self._bases = [url]
        self._text = ""
        self._names: dict[str, str] = {}
        self._parser = parser = expat.ParserCreate("utf-8", intern=self._names)
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._characters
        parser.EntityDeclHandler = parser.AttlistDeclHandler = self._refuse_declaration

    def read(self, markup: memoryview) -> None:
        try:
            for at in range(0, len(markup), CHUNK_SIZE):
                self._parser.Parse(markup[at : at + CHUNK_SIZE], False)
                longest = max((at - self._parser.CurrentByteIndex) // 2, len(self._text))
                if longest > _MAX_PIECE or len(self._names) > _MAX_NAMES:
                    raise UnreadableBody("the sitemap has too long a tag or URL, or too many names")
            self._parser.Parse(b"", True)
        except (expat.ExpatError, ValueError, LookupError) as error:
            raise BadSitemap(str(error)) from None
        finally:
            del self._parser  # Its handlers refer back to this object.

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._path += (name.rpartition(":")[2],)
        self.root = self._path[0]
        if self.root not in _ROOTS:
            raise BadSitemap("its root is neither urlset, sitemapindex, rss nor feed")
        if len(self._path) > _MAX_DEPTH:
            raise UnreadableBody(f"the sitemap's elements are nested over {_MAX_DEPTH} deep")
        base = self._bases[-1]
        if "xml:base" in attributes:
            given = attributes["xml:base"]
            base = canonicalize(given, base, normalize_escapes=False, errors="null") or base
        self._bases.append(base)
        if self._path in _ENTRIES:  # Atom has the URL in an attribute, and the others as text.
            is_page = attributes.get("rel", "alternate") == "alternate"
            self._text = attributes.get("href", "") if is_page else ""

    def _characters(self, text: str) -> None:
        if self._path in _ENTRIES:
            self._text += text

    def _end(self, name: str) -> None:
        base = self._bases.pop()
        if self._path in _ENTRIES:
            _add(self._found, self._text, base, self._parser.CurrentLineNumber + self._lines_cut)
        self._path = self._path[:-1]

    def _refuse_declaration(self, *declaration: object) -> NoReturn:
        raise BadSitemap("it declares entities or attributes")
