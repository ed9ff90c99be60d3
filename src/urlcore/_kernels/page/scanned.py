"""The kernels' side of `LinkScanner` and `Page`."""

from collections.abc import Callable
from typing import Any

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.appending import require_memory
    from urlcore._kernels.base.spans import Flag, Index, ascii_text, find
    from urlcore._kernels.base.strings import encode_text
    from urlcore._kernels.base.vectors import ByteVector, IndexVector
    from urlcore._kernels.column.batch import NO_COLUMN
    from urlcore._kernels.column.lists import Strings, string_at
    from urlcore._kernels.encoding.charsets import CHARSETS
    from urlcore._kernels.encoding.content_type import take_transport
    from urlcore._kernels.html.names import (
        ATTR_HREF,
        ATTR_ID,
        ATTR_NAME,
        TAG_ANCHOR,
        TAG_BASE,
        TAG_IN_SHADOW_ROOT,
    )
    from urlcore._kernels.html.rows import ROW_WIDTH, row_kind, row_tag
    from urlcore._kernels.html.scan import check_memory
    from urlcore._kernels.html.state import (
        KEEP_ASSETS,
        KEEP_DETAILS,
        KEEP_FORMS,
        KEEP_FRAMES,
        KEEP_PAGE,
        KEEP_STYLES,
        KEEP_TEXT,
    )
    from urlcore._kernels.html.text import READING_END
    from urlcore._kernels.page.document import (
        Document,
        begin_document,
        end_document,
        feed_chunk,
        feed_text,
    )
    from urlcore._kernels.page.links import LINK_SOURCES, list_links
    from urlcore._kernels.page.metadata import (
        append_canonical,
        append_lang,
        append_title,
        list_meta,
    )
    from urlcore._kernels.page.reader import (
        PageReader,
        borrow_reader,
        last_text,
        last_urls,
        link_options,
        reader_for,
        release_reader,
        take_text,
        xml_choice,
        xml_option,
    )
    from urlcore._kernels.page.references import append_decoded
    from urlcore._kernels.page.refresh import find_refresh
    from urlcore._kernels.page.resolve import (
        append_base,
        append_url,
        enter_page,
        is_within_limits,
        resolve_href,
        too_many_links,
    )
    from urlcore._kernels.page.robots import list_robots
    from urlcore._kernels.page.styles import list_styles
    from urlcore._kernels.page.values import (
        add_null,
        append_page_text,
        append_value,
        end_string,
        first_attribute,
        single_space_from,
        take_value,
    )

MIXED_CHUNKS = "the chunks of one page must be all bytes or all str"


def scan_settings(
    encoding: object, assets: Flag, frames: Flag, forms: Flag, styles: Flag, text: Flag, xml: object
) -> tuple[int, int]:
    """The tokenizer's options, and the number of the encoding that the caller named, or 0."""
    reader = borrow_reader()
    take_transport(reader.transport, encoding)
    options = link_options(assets) | KEEP_PAGE | KEEP_DETAILS
    options |= (KEEP_FRAMES if frames else 0) | (KEEP_FORMS if forms else 0)
    options |= (KEEP_STYLES if styles else 0) | (KEEP_TEXT if text else 0)
    settings = options | xml_option(xml_choice(xml), reader.transport), reader.transport.charset
    release_reader(reader)
    return settings


def page_url(url: object) -> str:
    """Raises InvalidURL unless links can be resolved against `url`."""
    reader = reader_for(url, None)
    checked = ascii_text(reader.resolver.parser.base.text, 0, reader.resolver.parser.base.end)
    release_reader(reader)
    return checked


def resolve_links(hrefs: list[object], base: object, encoding: str, relocate: Any) -> list[Any]:
    """More links, resolved as those of a page in that encoding are. None if one is invalid."""
    reader = reader_for(base, relocate)
    resolver = reader.resolver
    resolver.charset = CHARSETS.names.index(encoding)
    urls = Strings()
    for href in hrefs:
        if not isinstance(href, str):
            raise TypeError(f"a link is a str, not {type(href).__name__}")
        # As on a page, a lone surrogate becomes U+FFFD.
        require_memory(encode_text(resolver.href, href, 0, len(href), True))
        if resolve_href(resolver) and append_url(urls.text, resolver):
            end_string(urls)
        else:
            add_null(urls)
        if not is_within_limits(resolver):
            raise too_many_links(resolver, NO_COLUMN)
    release_reader(reader)
    return urls.to_list()


@cython.final
@cython.cclass
class ScannedPage:
    """One thread at a time may feed it. While none does, several may read it.

    Its chunks are all `str` or all `bytes`. `relocate`, if set, rewrites links on a `file:` page.
    """

    doc: Document
    url: str | None
    relocate: Callable[[str], str] | None

    def __init__(
        self,
        options: Index,
        label: Index,
        head: bytes | str,
        url: str | None,
        relocate: Callable[[str], str] | None,
    ) -> None:
        """`head` is the whole page, or enough of it to show its encoding."""
        self.doc, self.url, self.relocate = Document(), url, relocate
        begin_document(self.doc, options, label, head)

    def feed(self, chunk: object) -> None:
        if isinstance(chunk, bytes) and not self.doc.is_text:
            feed_chunk(self.doc, chunk, 0, False)
        elif isinstance(chunk, str) and self.doc.is_text:
            feed_text(self.doc, chunk, 0)
        elif chunk:
            raise TypeError(MIXED_CHUNKS)

    def finish(self) -> None:
        end_document(self.doc)

    def encoding(self) -> str:
        check_memory(self.doc.tok)
        return CHARSETS.names[self.doc.charset]

    def memory_size(self) -> int:
        """How many bytes the tokenizer has kept."""
        tok = self.doc.tok
        numbers = tok.rows.size + tok.block_ends.size
        return tok.values.size + tok.text.size + tok.readings.size + 8 * numbers

    @cython.cfunc
    def open_reader(self, resolves: Flag) -> PageReader:
        reader = reader_for(self.url if resolves else None, self.relocate)
        reader.largest_page = max(reader.largest_page, self.doc.tok.values.size)
        reader.value.size = 0
        enter_page(reader.resolver, self.doc)
        return reader

    def wants_only_urls(self) -> bool:
        """Whoever asked for text or assets is likely to read more of each link than its URL."""
        return not self.doc.tok.options & (KEEP_TEXT | KEEP_ASSETS)

    def urls(self) -> list[str]:
        return last_urls(self.open_reader(True), self.doc)

    def links(self, as_written: Flag) -> tuple[Any, ...]:
        """A column for each field of `Link`. With `as_written`, each `base` is listed too."""
        reader = self.open_reader(not as_written)
        links = reader.links
        links.level, links.lines = LINK_SOURCES, IndexVector()
        links.urls, links.hrefs, links.tags = Strings(), Strings(), Strings()
        links.rels, links.texts = Strings(), Strings()
        if not list_links(links, self.doc, as_written):
            raise too_many_links(reader.resolver, NO_COLUMN)
        lines = [links.lines.data[k] for k in range(links.lines.size)]
        columns = links.urls, links.hrefs, links.tags, links.rels, lines, links.texts
        release_reader(reader)
        return columns

    def styles(self) -> list[Any]:
        if not self.doc.tok.options & KEEP_STYLES:
            return []
        reader = self.open_reader(True)
        styles = list_styles(reader.resolver, self.doc)
        release_reader(reader)
        return styles

    def base(self) -> str | None:
        reader, tok = self.open_reader(True), self.doc.tok
        if self.url is None:
            found = take_value(reader.value, tok, first_attribute(tok, TAG_BASE, ATTR_HREF))
        else:
            found = append_base(reader.value, reader.resolver)
        return last_text(reader, found)

    def canonical(self) -> str | None:
        reader = self.open_reader(True)
        return last_text(reader, append_canonical(reader.value, self.doc.tok, reader.resolver))

    def title(self) -> str | None:
        reader = self.open_reader(False)
        return last_text(reader, append_title(reader.value, self.doc.tok))

    def lang(self) -> str | None:
        reader = self.open_reader(False)
        return last_text(reader, append_lang(reader.value, self.doc.tok))

    def meta(self) -> dict[str, str]:
        names, contents, value = Strings(), IndexVector(), ByteVector()
        list_meta(names, contents, self.doc.tok)
        found: dict[str, str] = {}
        for k in range(contents.size):
            append_value(value, self.doc.tok, contents.data[k])
            found.setdefault(string_at(names, k), take_text(value))
        return found

    def robots(self) -> list[str]:
        reader, found = self.open_reader(False), Strings()
        list_robots(found, self.doc.tok, reader.value, reader.strings, reader.numbers)
        release_reader(reader)
        return found.to_list()

    def refresh(self) -> tuple[int, str | None, str | None] | None:
        """The delay, the URL, and the URL as it is written."""
        reader = self.open_reader(True)
        delay = find_refresh(self.doc.tok, reader.resolver, reader.value) - 1
        if not is_within_limits(reader.resolver):
            raise too_many_links(reader.resolver, NO_COLUMN)
        has_address: Flag = delay >= 0 and reader.value.size > 0
        reader.value.size = 0
        if has_address:
            append_url(reader.value, reader.resolver)
        href = take_text(reader.resolver.href) if has_address else None
        url = last_text(reader, has_address)
        return None if delay < 0 else (delay, url, href)

    def targets(self) -> list[str]:
        """Every `id`, and every `name` of an `a`, outside shadow roots."""
        tok, value = self.doc.tok, ByteVector()
        names = []
        row: Index = 0
        while row < tok.kept_rows:
            naming = ATTR_NAME if row_tag(tok, row) & TAG_ANCHOR else ATTR_ID
            is_name: Flag = row_kind(tok, row) in (ATTR_ID, naming)
            if is_name and not row_tag(tok, row) & TAG_IN_SHADOW_ROOT:
                append_value(value, tok, row)
                if value.size:
                    names.append(take_text(value))
            row += ROW_WIDTH
        return names

    def has_text(self) -> bool:
        return self.doc.tok.options & KEEP_TEXT != 0

    def text(self) -> str:
        text = ByteVector()
        append_page_text(text, self.doc.tok, 0, self.doc.tok.text.size)
        return take_text(text)

    def blocks(self) -> list[str]:
        tok, text = self.doc.tok, ByteVector()
        blocks = []
        start: Index = 0
        for block in range(tok.block_ends.size + (tok.text.size > 0)):
            end = tok.block_ends.data[block] if block < tok.block_ends.size else tok.text.size
            append_page_text(text, tok, start, end)
            blocks.append(take_text(text))
            start = end + 1
        return blocks

    def readings(self) -> list[str]:
        tok, text = self.doc.tok, ByteVector()
        readings = []
        i: Index = 0
        while i < tok.readings.size:
            end = find(tok.readings.data, i, tok.readings.size, READING_END[0])
            append_decoded(text, tok.charset, tok.readings.data, i, end, False)
            if single_space_from(text, 0):
                readings.append(take_text(text))
            i = end + 1
        return readings
