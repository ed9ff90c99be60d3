"""All the columns that the command adds to a table, from one parse of each URL."""

from typing import Any

from urlcore._kernels import _cython as cython
from urlcore._parts import TEXT, Shape, fields_type

if not cython.compiled:
    from urlcore._kernels.api.parts import parts_emitter
    from urlcore._kernels.api.query_params import query_emitter
    from urlcore._kernels.api.why_invalid import CODE_EMITTER
    from urlcore._kernels.base.memory import item_at
    from urlcore._kernels.base.spans import Flag, Index, Word, has, skip
    from urlcore._kernels.base.xxh64 import xxh64
    from urlcore._kernels.column.batch import (
        NOT_TEXT_REASON,
        NULL_ROW,
        Batch,
        parse_row,
        put_span,
        refuse_row,
    )
    from urlcore._kernels.column.emitter import Emitter, new_column, run_batch
    from urlcore._kernels.column.plain_rows import URLEmitter
    from urlcore._kernels.column.reader import Rows, row_text
    from urlcore._kernels.column.writer import Texts, mark_text
    from urlcore._kernels.records.block import WHITE_SPACE_IN_CELL
    from urlcore._kernels.records.json_strings import lists_as_json
    from urlcore._kernels.records.values import NOT_A_STRING_BYTE, Values, rows_of, values_of
    from urlcore._kernels.url.rules import Rules
    from urlcore._kernels.url.state import Parser

# The columns that always come first. The parts and the query's values follow.
OWN_COLUMNS = "canonical", "why_invalid", "fingerprint"
CODE_COLUMN = cython.declare(cython.const[Index], 1)
FINGERPRINT_COLUMN = cython.declare(cython.const[Index], 2)
WORD_DIGITS = cython.declare(cython.const[Index], 20)


@cython.final
@cython.cclass
class SharedBatches:
    """Other emitters put their results in these. Each has some of the main batch's columns."""

    codes: Batch
    parts: Batch
    query: Batch


@cython.final
@cython.cclass
class TableEmitter(URLEmitter):
    """The column of the query field `name` is called `?name`. A fingerprint is given as digits.

    Unlike the public functions, it takes blank text for a null, since CSV cannot tell them apart,
    and it reads the query's values before the options drop any.
    """

    codes: Emitter
    parts: Emitter
    query: Emitter
    has_parts: Flag
    has_query: Flag
    has_fingerprints: Flag

    def __init__(self, fields: list[str], params: list[str]) -> None:
        names = tuple([name for name in fields if name not in OWN_COLUMNS])
        self.has_parts, self.has_query = bool(names), bool(params)
        self.has_fingerprints = "fingerprint" in fields
        self.codes = CODE_EMITTER
        types: tuple[Any, ...] = (TEXT,) * len(OWN_COLUMNS)
        needs_query: Flag = self.has_query
        if names:
            self.parts = parts_emitter(names, True, True)
            types += self.parts.types
            needs_query |= self.parts.needs_query
        if params:
            self.query = query_emitter(params)
            types += self.query.types
        record = fields_type((*OWN_COLUMNS, *names, *[f"?{name}" for name in params]))
        URLEmitter.__init__(self, Shape(record, types), needs_query)
        self.gives_ascii = False

    def values(self, rules: Rules, urls: Values, base: object) -> dict[str, Values]:
        """The results for a text table, by name. `base` is one value or `Values`."""
        if isinstance(base, Values):
            if len(base) != urls.count:
                raise ValueError("the bases do not fit the rows")
            base = rows_of(base)
        columns = self.texts(Batch(rules, 0, urls.count, [rows_of(urls), base]))
        return {
            name: values_of(one) if isinstance(one, Texts) else lists_as_json(one, kind.record)
            for name, one, kind in zip(self.record._fields, columns, self.types, strict=True)
        }

    def texts(self, batch: Batch) -> list[Any]:
        parser, shared = batch.parser, SharedBatches()
        parser.saves_query = self.has_query and parser.rules.edits
        parser.base_value = None  # A base that is parsed already may have lost fields.
        self.take_inputs(batch)
        batch.columns = [new_column(self, batch, kind) for kind in self.types]
        batch.state = shared
        shared.codes = batch_with(batch, parser, CODE_COLUMN)
        if self.has_parts:
            shared.parts = batch_with(batch, parser, len(OWN_COLUMNS))
        if self.has_query:
            reader = Parser(parser.rules) if parser.saves_query else parser
            shared.query = batch_with(batch, reader, self.width - self.query.width)
        run_batch(self, batch)
        return batch.columns

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def read(self, batch: Batch, row: Index) -> Index:
        if is_blank_row(batch.rows, row):
            return NULL_ROW
        data, size = row_text(batch.rows, row)
        if size == 1 and data[0] == NOT_A_STRING_BYTE:
            return refuse_row(batch, 0, NOT_TEXT_REASON)
        if not (batch.has_bases and is_blank_row(batch.bases, row)):
            return parse_row(batch, row)
        batch.has_bases = batch.parser.has_base = False
        status = parse_row(batch, row)
        batch.has_bases = True
        return status

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def put(self, batch: Batch, row: Index) -> Flag:
        return put_results(self, batch, cython.cast(SharedBatches, batch.state), row)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def put_bad(self, batch: Batch, row: Index) -> Flag:
        return put_code(self, batch, cython.cast(SharedBatches, batch.state), row)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def finish(self, batch: Batch) -> Flag:
        batch.parser.saves_query = False  # The parser goes back to the pool.
        return True


@cython.cfunc
def batch_with(batch: Batch, parser: Parser, first_column: Index) -> Batch:
    other: Batch = Batch.__new__(Batch)
    other.parser, other.rows, other.columns = parser, batch.rows, batch.columns[first_column:]
    if isinstance(other.columns[0], Texts):
        other.column = other.columns[0]
    return other


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_blank_row(rows: Rows, row: Index) -> Flag:
    data, size = row_text(rows, row)
    return size == 0 or (
        size > 0
        and has(WHITE_SPACE_IN_CELL, data[0])
        and skip(data, 0, size, WHITE_SPACE_IN_CELL) == size
    )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def put_code(emitter: TableEmitter, batch: Batch, shared: SharedBatches, row: Index) -> Flag:
    shared.codes.blamed = batch.blamed
    return emitter.codes.put_bad(shared.codes, row)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def put_results(emitter: TableEmitter, batch: Batch, shared: SharedBatches, row: Index) -> Flag:
    fits = put_span(batch, 0, row, batch.parser.start, batch.parser.end)
    if emitter.has_fingerprints:
        word = xxh64(batch.parser.text, batch.parser.start, batch.parser.end)
        fits &= put_digits(
            cython.cast(Texts, item_at(batch.columns, FINGERPRINT_COLUMN)), row, word
        )
    if emitter.has_query:
        if batch.parser.saves_query:
            shared.query.parser.text = batch.parser.whole_query.data
            shared.query.parser.query = 0
            shared.query.parser.fragment = batch.parser.whole_query.size
        fits &= emitter.query.put(shared.query, row)
    return fits and (not emitter.has_parts or emitter.parts.put(shared.parts, row))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def put_digits(texts: Texts, row: Index, number: Word) -> Flag:
    start = texts.text.size
    if not texts.text.reserve(start + WORD_DIGITS):
        return False
    rest = number
    while rest or texts.text.size == start:
        rest //= 10
        texts.text.size += 1
    for at in range(texts.text.size - 1, start - 1, -1):
        texts.text.data[at] = ord("0") + number % 10
        number //= 10
    return mark_text(texts, row, start)
