"""Resolves a page's links, as a browser's `.href` does, within the limits for one page."""

import re
from collections.abc import Callable

from urlcore._encodings.labels import known_charset
from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.appending import (
        append_byte,
        append_bytes,
        append_span,
        make_room,
        require_memory,
    )
    from urlcore._kernels.base.spans import Flag, Index, find, has, skip, starts_with, to_bytes
    from urlcore._kernels.base.strings import utf8_text
    from urlcore._kernels.base.utf8 import ASCII_BYTES
    from urlcore._kernels.base.vectors import ByteVector
    from urlcore._kernels.bridge.inputs import set_base
    from urlcore._kernels.column.batch import NO_COLUMN
    from urlcore._kernels.encoding.charsets import CHARSETS, has_own_queries
    from urlcore._kernels.html.names import ATTR_HREF, TAG_BASE
    from urlcore._kernels.html.rows import starts_with_any_case
    from urlcore._kernels.html.state import NO_ROW
    from urlcore._kernels.page.document import Document
    from urlcore._kernels.page.values import first_attribute, take_value
    from urlcore._kernels.url.canonical import canonical_padded, parse_base, trim, write_input
    from urlcore._kernels.url.escapes import write_escape
    from urlcore._kernels.url.fast_path import QUERY_PLAIN
    from urlcore._kernels.url.rules import BROWSER_RULES
    from urlcore._kernels.url.scheme import FILE
    from urlcore._kernels.url.state import Parser, raise_fatal

MAX_LINKS = cython.declare(cython.const[Index], 2_000_000)
# A short link can take a long URL from the base, so a small page could otherwise fill the memory.
MAX_LINK_GROWTH = cython.declare(cython.const[Index], 64 * 1024 * 1024)


class TooManyLinks(ValueError):
    """A page's links are over the limit for their number or for their total length."""

    __module__ = "urlcore"

    def without_row(self) -> "TooManyLinks":
        """For an engine that hands over a piece of a column, in which rows are counted afresh."""
        return TooManyLinks(re.sub(r" in row \d+", "", str(self)))


@cython.final
@cython.cclass
class Resolver:
    """For one page's links at a time, in one thread. A resolved link is the parser's result."""

    parser: Parser
    href: ByteVector  # The link to resolve.
    edited: ByteVector
    new_base: ByteVector
    charset: Index  # The encoding of queries.
    relocate: Callable[[str], str] | None  # Rewrites the links on a `file:` page.
    relocates: Flag
    count: Index
    growth: Index
    bases: Index  # How often the base has changed.

    def __init__(self) -> None:
        self.parser = Parser(BROWSER_RULES)
        self.href, self.edited, self.new_base = ByteVector(), ByteVector(), ByteVector()
        self.relocate, self.relocates = None, False
        self.count = self.growth = self.bases = 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_within_limits(resolver: Resolver) -> Flag:
    return resolver.count <= MAX_LINKS and resolver.growth <= MAX_LINK_GROWTH


@cython.cfunc
def too_many_links(resolver: Resolver, row: Index) -> TooManyLinks:
    page = "the page" if row == NO_COLUMN else f"the page in row {row}"
    if resolver.count > MAX_LINKS:
        return TooManyLinks(f"{page} has more than {MAX_LINKS:,} links")
    message = f"the links of {page} grow by more than {MAX_LINK_GROWTH >> 20} MiB"
    if resolver.parser.has_base:
        size = resolver.parser.base.end
        message += f" when they are resolved against its base URL, which has {size:,} characters"
    return TooManyLinks(message)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def check_parser(parser: Parser) -> Flag:
    """Raise what made a parse fail, if that was no fault of the URL's."""
    if parser.fatal:
        with cython.gil:
            raise_fatal(parser)
    return False


@cython.cfunc
def set_page_url(resolver: Resolver, url: object) -> Flag:
    """Raises InvalidURL unless links can be resolved against `url`. None leaves them as written."""
    resolver.parser.base_value = None
    return set_base(resolver.parser, url)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def rebase(resolver: Resolver, base: ByteVector) -> Flag:
    resolver.growth += base.size
    resolver.bases += 1
    return parse_base(resolver.parser, base.data, base.size) or check_parser(resolver.parser)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def parse_link(parser: Parser, href: ByteVector) -> Flag:
    """A `data:` URL is an image or a file, not an address, and may be over the limit for URLs."""
    if canonical_padded(parser, href.data, href.size) or check_parser(parser):
        return True
    start, end = trim(href.data, 0, href.size)
    if not starts_with_any_case(href.data, start, end, b"data:"):
        return False
    size = write_input(parser, href.data, 0, href.size, -1)
    parser.text, parser.start, parser.end = parser.out.data, 0, size
    return size >= 0 or check_parser(parser)


@cython.cfunc
def relocate_href(resolver: Resolver) -> Flag:
    assert resolver.relocate is not None
    href = resolver.relocate(utf8_text(resolver.href.data, 0, resolver.href.size))
    resolver.edited.size = 0
    return append_bytes(resolver.edited, href.encode())


@cython.cfunc
def encode_query(resolver: Resolver, href: ByteVector, query: Index, fragment: Index) -> Flag:
    """Make `resolver.edited` hold `href` with its query in the page's encoding.

    https://url.spec.whatwg.org/#string-percent-encode-after-encoding
    """
    codec = known_charset(CHARSETS.names[resolver.charset])
    encoded: bytes = codec.encode_query(utf8_text(href.data, query, fragment))
    before: bytes = to_bytes(href.data, 0, query)
    after: bytes = to_bytes(href.data, fragment, href.size)
    out = resolver.edited
    out.size = 0
    append_bytes(out, before)
    make_room(out, 3 * len(encoded))
    for byte in encoded:
        if has(QUERY_PLAIN, byte) or byte in b"\t\n\r":  # The parser drops tabs and newlines.
            append_byte(out, byte)
        else:
            out.size = write_escape(out.data, out.size, byte)
    return append_bytes(out, after)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def parse_in_encoding(resolver: Resolver, href: ByteVector) -> Flag:
    """Parse again if the link has a query that the page's encoding would change."""
    start, end = trim(href.data, 0, href.size)
    fragment = find(href.data, start, end, ord("#"))
    query = find(href.data, start, fragment, ord("?"))
    if skip(href.data, query, fragment, ASCII_BYTES) == fragment:
        return True
    url, start, end = resolver.parser.text, resolver.parser.start, resolver.parser.end
    if not (
        starts_with(url, start, end, b"http:")
        or starts_with(url, start, end, b"https:")
        or starts_with(url, start, end, b"file:")
        or starts_with(url, start, end, b"ftp:")
    ):
        return True
    with cython.gil:
        encode_query(resolver, href, query, fragment)
    return parse_link(resolver.parser, resolver.edited)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def parse_href(resolver: Resolver, href: ByteVector) -> Flag:
    if not parse_link(resolver.parser, href):
        return False
    return not has_own_queries(resolver.charset) or parse_in_encoding(resolver, href)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def parse_local_href(resolver: Resolver) -> Flag:
    initial = resolver.href.data[0] if resolver.href.size else ord(".")
    if resolver.parser.base.kind != FILE or (initial > ord(" ") and initial not in b"/\\"):
        return parse_href(resolver, resolver.href)
    with cython.gil:
        relocate_href(resolver)
    return parse_href(resolver, resolver.edited)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def resolve_href(resolver: Resolver) -> Flag:
    """Resolve `resolver.href`, or with no base leave it as it is. False if it does not parse."""
    resolver.count += 1
    if not resolver.parser.has_base:
        resolver.parser.text = resolver.href.data
        resolver.parser.start, resolver.parser.end = 0, resolver.href.size
        return True
    if parse_local_href(resolver) if resolver.relocates else parse_href(resolver, resolver.href):
        resolver.growth += resolver.parser.end - resolver.parser.start - resolver.href.size
        return True
    resolver.growth += resolver.parser.base.end  # It may fail only after the base was copied.
    return False


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def resolve_uncounted(resolver: Resolver) -> Flag:
    """`resolve_href` for the one link of its kind that a page has, which no limit applies to."""
    count, growth = resolver.count, resolver.growth
    is_valid = resolve_href(resolver)
    resolver.count, resolver.growth = count, growth
    return is_valid


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def append_url(out: ByteVector, resolver: Resolver) -> Flag:
    """Append the link that has just been resolved."""
    text, start, end = resolver.parser.text, resolver.parser.start, resolver.parser.end
    return require_memory(out.append_padded(text, start, end))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def append_base(out: ByteVector, resolver: Resolver) -> Flag:
    return append_span(out, resolver.parser.base.text, 0, resolver.parser.base.end)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def enter_document(resolver: Resolver, doc: Document, outer_base: ByteVector) -> Flag:
    """Take on a document's encoding, and its first `<base href>` if that is usable.

    Return whether it was, in which case `outer_base` holds the base that it replaced.
    """
    resolver.charset = doc.charset
    row = first_attribute(doc.tok, TAG_BASE, ATTR_HREF) if resolver.parser.has_base else NO_ROW
    if not (take_value(resolver.href, doc.tok, row) and resolve_href(resolver)):
        return False
    url, start, end = resolver.parser.text, resolver.parser.start, resolver.parser.end
    if starts_with(url, start, end, b"data:") or starts_with(url, start, end, b"javascript:"):
        return False
    resolver.new_base.size = 0
    append_url(resolver.new_base, resolver)
    outer_base.size = 0
    append_base(outer_base, resolver)
    return rebase(resolver, resolver.new_base)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def enter_page(resolver: Resolver, doc: Document) -> Flag:
    """Start on the links of a page whose own URL is the parser's base."""
    resolver.count = resolver.growth = 0
    return enter_document(resolver, doc, resolver.href)
