"""The emitter for columns of pages. Each row is scanned once, for the wanted fields only."""

from typing import Any

from urlcore._kernels import _cython as cython
from urlcore._parts import TEXT, ListOf, PageLink, Shape, fields_type

if not cython.compiled:
    from urlcore._kernels.base.appending import append_bytes, require_memory
    from urlcore._kernels.base.memory import item_at
    from urlcore._kernels.base.spans import Flag, Index, compare, message_bytes
    from urlcore._kernels.base.vectors import ByteVector, IndexVector
    from urlcore._kernels.bridge.inputs import ABSENT, NOT_TEXT, refusal
    from urlcore._kernels.column.batch import (
        BAD_ROW,
        GOOD_ROW,
        NO_COLUMN,
        NOT_TEXT_REASON,
        NULL_ROW,
        Batch,
        input_rows,
        row_value,
    )
    from urlcore._kernels.column.emitter import Emitter
    from urlcore._kernels.column.lists import Lists, Strings, close_list, drop_items, string_start
    from urlcore._kernels.column.reader import (
        Rows,
        holds_objects,
        is_binary_row,
        object_rows,
        row_text,
    )
    from urlcore._kernels.column.writer import Texts, mark_text
    from urlcore._kernels.encoding.content_type import read_transport
    from urlcore._kernels.html.state import KEEP_PAGE, KEEP_TEXT
    from urlcore._kernels.page.document import read_document
    from urlcore._kernels.page.links import LINK_LABELS, LINK_URLS, list_links
    from urlcore._kernels.page.metadata import (
        append_canonical,
        append_lang,
        append_title,
        list_meta,
    )
    from urlcore._kernels.page.reader import (
        PageReader,
        borrow_reader,
        link_options,
        release_reader,
        xml_option,
    )
    from urlcore._kernels.page.resolve import check_parser, enter_page, too_many_links
    from urlcore._kernels.page.robots import list_robots
    from urlcore._kernels.page.values import append_page_text, append_value, end_string, fold_from
    from urlcore._kernels.url.canonical import parse_base
    from urlcore._kernels.url.state import Parser, fail

PAGE_FIELDS = ("title", "lang", "canonical", "robots", "text", "links")
# The fields by number. The first six are in that order.
TITLE_FIELD = cython.declare(cython.const[Index], 0)
LANG_FIELD = cython.declare(cython.const[Index], 1)
CANONICAL_FIELD = cython.declare(cython.const[Index], 2)
ROBOTS_FIELD = cython.declare(cython.const[Index], 3)
TEXT_FIELD = cython.declare(cython.const[Index], 4)
LINKS_FIELD = cython.declare(cython.const[Index], 5)
URLS_FIELD = cython.declare(cython.const[Index], 6)
META_FIELD = cython.declare(cython.const[Index], 7)
FIELD_TYPES = (TEXT, TEXT, TEXT, ListOf(), TEXT, ListOf(PageLink), ListOf(), TEXT)
# The emitter's inputs by number. After them comes the other thing that makes a row bad.
PAGE_INPUTS = ("html", "url", "encoding")
HTML_INPUT = cython.declare(cython.const[Index], 0)
URL_INPUT = cython.declare(cython.const[Index], 1)
ENCODING_INPUT = cython.declare(cython.const[Index], 2)
LINK_LIMITS = cython.declare(cython.const[Index], 3)


@cython.final
@cython.cclass
class PageWork:
    """What a batch of pages needs beyond the `Batch`."""

    reader: PageReader
    urls: Rows
    encodings: Rows
    # Whether each is a column. A single value is row 0 for every page.
    has_urls: Flag
    has_encodings: Flag


@cython.final
@cython.cclass
class PageEmitter(Emitter):
    fields: IndexVector  # For each column.
    meta_names: Strings  # For each column, a keyword, which is empty unless it is a META_FIELD.
    links_column: Index  # Or -1.
    options: Index
    xml: Index

    def __init__(
        self, names: tuple[str, ...] | None, fields: tuple[int, ...], assets: Flag, xml: Index
    ) -> None:
        """With no `names`, it gives one column and not a table."""
        types = tuple([FIELD_TYPES[field] for field in fields])
        Emitter.__init__(self, Shape(None if names is None else fields_type(names), types), False)
        self.made_by = PageEmitter, (names, fields, assets, xml)
        self.cuts_by_bytes, self.gives_ascii = True, False
        self.fields, self.meta_names = IndexVector(), Strings()
        self.links_column, self.options, self.xml = -1, 0, xml
        for column, field in enumerate(fields):
            require_memory(self.fields.push(field))
            if names is not None and field == META_FIELD:
                start = self.meta_names.text.size
                append_bytes(self.meta_names.text, names[column].encode())
                fold_from(self.meta_names.text, start)
            end_string(self.meta_names)
            if field in (LINKS_FIELD, URLS_FIELD):
                self.links_column = column
                self.options |= link_options(assets)
            self.options |= KEEP_TEXT if field in (TEXT_FIELD, LINKS_FIELD) else 0
            self.options |= 0 if field in (TEXT_FIELD, URLS_FIELD) else KEEP_PAGE

    def texts(self, batch: Batch) -> list[Any]:
        columns = Emitter.texts(self, batch)
        release_reader(cython.cast(PageWork, batch.state).reader)
        return columns

    @cython.cfunc
    def take_inputs(self, batch: Batch) -> Flag:
        work = PageWork()
        work.reader = borrow_reader()
        batch.rows = input_rows(batch, HTML_INPUT)
        url, encoding = batch.inputs[URL_INPUT], batch.inputs[ENCODING_INPUT]
        work.has_urls, work.has_encodings = isinstance(url, Rows), isinstance(encoding, Rows)
        work.urls = url if work.has_urls else object_rows([url])
        work.encodings = encoding if work.has_encodings else object_rows([encoding])
        batch.state = work
        return True

    @cython.cfunc
    def take_columns(self, batch: Batch) -> Flag:
        links = cython.cast(PageWork, batch.state).reader.links
        if self.links_column < 0:
            return True
        lists = cython.cast(Lists, batch.columns[self.links_column])
        links.level, links.urls = LINK_URLS, lists.field
        if lists.width > 1:
            links.level, links.texts, links.rels = LINK_LABELS, lists.fields[1], lists.fields[2]
        return True

    @cython.cfunc
    def error(self, batch: Batch, row: Index) -> Any:
        work = cython.cast(PageWork, batch.state)
        number: Any = None if batch.first == NO_COLUMN else batch.first + row
        if batch.blamed == LINK_LIMITS:
            return too_many_links(work.reader.resolver, NO_COLUMN if number is None else number)
        if batch.blamed == URL_INPUT:
            parser = work.reader.resolver.parser
            return refusal(parser, row_value(work.urls, row * work.has_urls), number, "as a base, ")
        rows = work.encodings if batch.blamed == ENCODING_INPUT else batch.rows
        where = f"row {number} of {PAGE_INPUTS[batch.blamed]}"
        if not holds_objects(rows):
            return ValueError(f"{where} has an offset outside the array")
        return TypeError(f"{where} is not bytes or str, but {type(rows.values[row]).__name__}")

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-2)
    def read(self, batch: Batch, row: Index) -> Index:
        return read_page_row(self, batch, cython.cast(PageWork, batch.state), row)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def blame(batch: Batch, blamed: Index) -> Index:
    batch.blamed = blamed
    return BAD_ROW


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def take_url_row(parser: Parser, urls: Rows, row: Index) -> Flag:
    data, size = row_text(urls, row)
    parser.has_base = False
    if size == NOT_TEXT:
        return fail(parser, NOT_TEXT_REASON) >= 0
    return size == ABSENT or parse_base(parser, data, size) or check_parser(parser)


@cython.cfunc
@cython.nogil
@cython.exceptval(-2)
def read_page_row(emitter: PageEmitter, batch: Batch, work: PageWork, row: Index) -> Index:
    """Scan the page and put its fields. Nothing is left of a bad row."""
    html, html_size = row_text(batch.rows, row)
    if html_size < 0:
        return NULL_ROW if html_size == ABSENT else blame(batch, HTML_INPUT)
    if not take_url_row(work.reader.resolver.parser, work.urls, row * work.has_urls):
        return blame(batch, URL_INPUT)
    encoding, size = row_text(work.encodings, row * work.has_encodings)
    if size == NOT_TEXT:
        return blame(batch, ENCODING_INPUT)
    if size == ABSENT:
        encoding, size = message_bytes(b""), 0
    read_transport(work.reader.transport, encoding, size)
    options = emitter.options | xml_option(emitter.xml, work.reader.transport)
    label, is_text = work.reader.transport.charset, not is_binary_row(batch.rows, row)
    work.reader.largest_page = max(work.reader.largest_page, html_size)
    read_document(work.reader.doc, options, label, html, html_size, is_text)
    return GOOD_ROW if put_fields(emitter, batch, work.reader, row) else blame(batch, LINK_LIMITS)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def put_links(lists: Lists, reader: PageReader, row: Index) -> Flag:
    if list_links(reader.links, reader.doc, False):
        return close_list(lists, row)
    drop_items(lists)
    return False


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def put_robots(lists: Lists, reader: PageReader, row: Index) -> Flag:
    list_robots(lists.field, reader.doc.tok, reader.value, reader.strings, reader.numbers)
    return close_list(lists, row)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def append_meta(out: ByteVector, reader: PageReader, names: Strings, column: Index) -> Flag:
    """The reader holds what `list_meta` gave."""
    start, end = string_start(names, column), names.ends.data[column]
    for k in range(reader.numbers.size):
        i, stop = string_start(reader.strings, k), reader.strings.ends.data[k]
        if compare(names.text.data, start, end, reader.strings.text.data, i, stop) == 0:
            return append_value(out, reader.doc.tok, reader.numbers.data[k])
    return False


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def put_page_text(
    texts: Texts, emitter: PageEmitter, reader: PageReader, column: Index, row: Index
) -> Flag:
    field, start = emitter.fields.data[column], texts.text.size
    if field == TEXT_FIELD:
        found = append_page_text(texts.text, reader.doc.tok, 0, reader.doc.tok.text.size)
    elif field == TITLE_FIELD:
        found = append_title(texts.text, reader.doc.tok)
    elif field == LANG_FIELD:
        found = append_lang(texts.text, reader.doc.tok)
    elif field == CANONICAL_FIELD:
        found = append_canonical(texts.text, reader.doc.tok, reader.resolver)
    else:
        if not column or emitter.fields.data[column - 1] != META_FIELD:  # They come last.
            list_meta(reader.strings, reader.numbers, reader.doc.tok)
        found = append_meta(texts.text, reader, emitter.meta_names, column)
    return found and mark_text(texts, row, start)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def put_fields(emitter: PageEmitter, batch: Batch, reader: PageReader, row: Index) -> Flag:
    """The links come first, since only they can make the row bad."""
    enter_page(reader.resolver, reader.doc)
    column = emitter.links_column
    if column >= 0 and not put_links(
        cython.cast(Lists, item_at(batch.columns, column)), reader, row
    ):
        return False
    for column in range(emitter.width):
        if emitter.fields.data[column] == ROBOTS_FIELD:
            put_robots(cython.cast(Lists, item_at(batch.columns, column)), reader, row)
        elif column != emitter.links_column:
            put_page_text(
                cython.cast(Texts, item_at(batch.columns, column)), emitter, reader, column, row
            )
    return True
