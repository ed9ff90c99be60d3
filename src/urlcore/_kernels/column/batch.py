"""A batch of rows at work: its inputs, its parser and its results."""

from typing import Any

from urlcore._errors import InvalidURL
from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.memory import buffer_view, item_at
    from urlcore._kernels.base.spans import (
        Buffer,
        Bytes,
        Flag,
        Index,
        Message,
        Word,
        Words,
        compare,
        copy,
        to_bytes,
    )
    from urlcore._kernels.base.vectors import ByteVector, Indexes, IndexVector
    from urlcore._kernels.bridge.inputs import ABSENT, NOT_TEXT, refusal
    from urlcore._kernels.bridge.parser_pool import borrow_parser
    from urlcore._kernels.column.reader import (
        Rows,
        holds_objects,
        is_padded_row,
        object_rows,
        row_text,
        skip_plain_rows,
    )
    from urlcore._kernels.column.writer import Texts, put_text
    from urlcore._kernels.url.canonical import (
        LONG_INPUT_REASON,
        MAX_URL_SIZE,
        canonical_padded,
        parse_base,
    )
    from urlcore._kernels.url.fast_path import plain_bytes
    from urlcore._kernels.url.rules import Rules
    from urlcore._kernels.url.state import Parser, fail, run_out_of_memory


# What reading a row gives.
BAD_ROW = cython.declare(cython.const[Index], -1)
NULL_ROW = cython.declare(cython.const[Index], 0)
GOOD_ROW = cython.declare(cython.const[Index], 1)
# In place of the number of a batch's first row: it is a single value, and not part of a column.
NO_COLUMN = cython.declare(cython.const[Index], -1)
NOT_TEXT_REASON = cython.declare(Message, b"not-text: it is not text")


@cython.final
@cython.cclass
class Batch:
    """`count` rows of a column, the first of which is row `first`. It is used once."""

    parser: Parser
    first: Index
    count: Index

    rows: Rows
    bases: Rows
    has_bases: Flag
    schemes: Rows
    last_base: ByteVector  # The base that is parsed now. A page's links usually come together.
    base_is_parsed: Flag
    blamed: Index  # Which of the inputs makes the row bad, counted from 0.
    inputs: list[Any]

    state: Any  # Whatever else an emitter needs while it works on the batch.

    columns: list[Any]  # `Texts` or `Lists`.
    column: Texts  # The first of them, if it is `Texts`.
    words: Words
    flags: Buffer
    missing: Buffer
    notes_missing: Flag
    pending: IndexVector  # For an emitter of numbers to use. It starts with room for each row.

    def __init__(self, rules: Rules, first: Index, count: Index, inputs: list[Any]) -> None:
        """Each input is `Rows` or one value."""
        self.parser = borrow_parser(rules)
        self.first = first
        self.count = count
        self.has_bases = self.base_is_parsed = self.notes_missing = False
        self.blamed = 0
        self.inputs = inputs

    def note_missing(self, missing: object) -> None:
        """Have each null or bad row marked in this array, which has a byte for every row."""
        self.missing = buffer_view(missing)
        self.notes_missing = True


@cython.cfunc
def input_rows(batch: Batch, place: Index) -> Rows:
    """One of the inputs. A single value is repeated for each row."""
    given = batch.inputs[place]
    return given if isinstance(given, Rows) else object_rows([given] * batch.count)


@cython.cfunc
def batch_error(batch: Batch, row: Index) -> InvalidURL:
    value = batch.inputs[batch.blamed]
    if isinstance(value, Rows):
        value = row_value(value, row)
    context = "as a base, " if batch.has_bases and batch.blamed else ""
    return refusal(
        batch.parser, value, None if batch.first == NO_COLUMN else batch.first + row, context
    )


@cython.cfunc
def row_value(rows: Rows, row: Index) -> object:
    if holds_objects(rows):
        return rows.values[row]
    data, size = row_text(rows, row)
    return to_bytes(data, 0, size) if size >= 0 else "<an offset outside the array>"


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def refuse_row(batch: Batch, blamed: Index, reason: Message) -> Index:
    batch.blamed = blamed
    fail(batch.parser, reason)
    return BAD_ROW


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def read_any_text(batch: Batch, row: Index) -> Index:
    """In place of `parse_row`, for rows that need not be URLs."""
    size = row_text(batch.rows, row)[1]
    if size == NOT_TEXT:
        return refuse_row(batch, 0, NOT_TEXT_REASON)
    return NULL_ROW if size == ABSENT else GOOD_ROW


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def parse_base_row(batch: Batch, row: Index) -> Flag:
    data, size = row_text(batch.bases, row)
    batch.parser.has_base = size != ABSENT
    if size == ABSENT:
        return True
    if size == NOT_TEXT:
        return fail(batch.parser, NOT_TEXT_REASON) >= 0
    if (
        batch.base_is_parsed
        and size == batch.last_base.size
        and compare(data, 0, size, batch.last_base.data, 0, size) == 0
    ):
        return True
    batch.last_base.size = 0
    batch.base_is_parsed = parse_base(batch.parser, data, size)
    if batch.base_is_parsed and not batch.last_base.append(data, 0, size):
        return run_out_of_memory(batch.parser) >= 0
    return batch.base_is_parsed


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def padded_row(batch: Batch, row: Index, data: Bytes, size: Index) -> Bytes:
    """The row's text, or a copy if it is not padded. If memory runs out, the parser says so."""
    if is_padded_row(batch.rows, row, data, size):
        return data
    if not batch.parser.padded.reserve(size):
        run_out_of_memory(batch.parser)
        return data
    copy(batch.parser.padded.data, 0, data, 0, size)
    return batch.parser.padded.data


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def parse_row(batch: Batch, row: Index) -> Index:
    data, size = row_text(batch.rows, row)
    if size == ABSENT:
        return NULL_ROW
    if batch.has_bases and not parse_base_row(batch, row):
        return refuse_row(batch, 1, batch.parser.reason)
    if size == NOT_TEXT:
        return refuse_row(batch, 0, NOT_TEXT_REASON)
    if size > MAX_URL_SIZE:
        return refuse_row(batch, 0, LONG_INPUT_REASON)
    data = padded_row(batch, row, data, size)
    if not batch.parser.fatal and canonical_padded(batch.parser, data, size):
        return GOOD_ROW
    return refuse_row(batch, 0, batch.parser.reason)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def pass_plain_rows(batch: Batch, row: Index, sizes: Indexes) -> Index:
    """Pass the rows from `row` on that are their own results, and note their sizes.

    It is for rules that leave a plain URL as it is.
    """
    if batch.has_bases:
        return row
    return skip_plain_rows(batch.rows, row, plain_bytes(batch.parser), sizes)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def put_span(batch: Batch, column: Index, row: Index, i: Index, end: Index) -> Flag:
    """Put a piece of the padded result. With `i` at -1 or past `end`, the row stays null."""
    return not 0 <= i <= end or put_text(
        cython.cast(Texts, item_at(batch.columns, column)), row, batch.parser.text, i, end
    )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def put_word(batch: Batch, row: Index, word: Word) -> Flag:
    batch.words[batch.first + row] = word
    batch.missing[batch.first + row] = False
    return True
