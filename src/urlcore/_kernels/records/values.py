"""A column of a text table, which goes from the rows to the parser and back as UTF-8."""

from typing import Any

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.byte_classes import all_but
    from urlcore._kernels.base.memory import words_view
    from urlcore._kernels.base.spans import (
        Bytes,
        ByteSet,
        Flag,
        Index,
        Word,
        byte_set,
        has,
        skip_many,
        to_bytes,
        view,
    )
    from urlcore._kernels.base.vectors import ByteVector, IndexVector
    from urlcore._kernels.bridge.inputs import ABSENT
    from urlcore._kernels.column.cells import NULL_CELL, SIZE_BITS
    from urlcore._kernels.column.reader import Rows, packed_rows
    from urlcore._kernels.column.writer import Texts

# Stands for a value that is neither text nor null, such as a number in JSON. It is not UTF-8.
NOT_A_STRING = b"\xff"
NOT_A_STRING_BYTE = cython.declare(cython.const[Index], 0xFF)


@cython.final
@cython.cclass
class ValueTest:
    """A value passes if it starts with a byte of `first` and holds none of `forbidden`.

    Make few of these, since their sets are never freed.
    """

    first: ByteSet
    each: ByteSet

    def __init__(self, first: bytes, forbidden: bytes) -> None:
        self.first, self.each = byte_set(first), byte_set(all_but(forbidden))


@cython.final
@cython.cclass
class Values:
    """`count` values, which are null until they are put."""

    count: Index
    text: ByteVector
    spans: IndexVector  # The start of each value in `text`, and its size or ABSENT.
    # The last stretch of `text` that was found to have only the bytes of `scan_set`.
    scan_start: Index
    scan_stop: Index
    scan_set: ByteSet

    def __init__(self, count: Index) -> None:
        self.count, self.text, self.spans = max(count, 0), ByteVector(), IndexVector()
        self.scan_start, self.scan_stop = 0, -1
        if not self.spans.reserve(2 * self.count):
            raise MemoryError
        spans = self.spans.data
        for row in range(self.count):
            spans[2 * row], spans[2 * row + 1] = 0, ABSENT

    def __len__(self) -> int:
        return self.count

    def get(self, row: Index) -> bytes | None:
        if not 0 <= row < self.count:
            raise IndexError("no such row")
        data, i, end = value_span(self, row)
        return to_bytes(data, i, end) if i <= end else None

    def put(self, row: Index, value: bytes) -> None:
        if not 0 <= row < self.count:
            raise IndexError("no such row")
        start = self.text.size
        if not self.text.append(view(value), 0, len(value)):
            raise MemoryError
        mark_value(self, row, start)
        self.scan_stop = -1

    def rows_where(self, is_null: Flag) -> list[int]:
        spans = self.spans.data
        return [row for row in range(self.count) if (spans[2 * row + 1] == ABSENT) == is_null]

    def rows_failing(self, test: ValueTest) -> list[int]:
        found = IndexVector()
        if not found.reserve(self.count):
            raise MemoryError
        with cython.nogil:
            for row in range(self.count):
                data, i, end = value_span(self, row)
                if i < end and not (has(test.first, data[i]) and is_plain(self, i, end, test.each)):
                    found.push(row)
        return [found.data[at] for at in range(found.size)]

    def write_numbers(self, array: Any) -> None:
        """Read each value as decimal digits, into an array of 64-bit words. A null is 0."""
        if memoryview(array).nbytes != 8 * self.count:
            raise ValueError("the array does not fit the rows")
        words = words_view(array)
        for row in range(self.count):
            data, i, end = value_span(self, row)
            number: Word = 0
            for at in range(i, end):
                number = 10 * number + (data[at] & 15)
            words[row] = number


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def value_span(values: Values, row: Index) -> tuple[Bytes, Index, Index]:
    """The text is padded. A null ends before it starts."""
    start = values.spans.data[2 * row]
    return values.text.data, start, start + values.spans.data[2 * row + 1]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def mark_value(values: Values, row: Index, start: Index) -> Flag:
    """Make a row of what has been appended to `values.text` from `start` on."""
    values.spans.data[2 * row] = start
    values.spans.data[2 * row + 1] = values.text.size - start
    return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_plain(values: Values, i: Index, end: Index, plain: ByteSet) -> Flag:
    """Whether a value has only those bytes. One scan goes on through many values."""
    if not (values.scan_start <= i <= values.scan_stop and values.scan_set is plain):
        values.scan_start, values.scan_set = i, plain
        values.scan_stop = skip_many(values.text.data, i, values.text.size, plain)
    return end <= values.scan_stop


@cython.cfunc
def listed_values(texts: list[Any]) -> Values:
    values = Values(len(texts))
    for row, text in enumerate(texts):
        values.put(row, text.encode())
    return values


@cython.cfunc
def values_of(texts: Texts) -> Values:
    """It shares the text of `texts`, none of whose rows may be as given."""
    values = Values(texts.cells.size)
    values.text = texts.text
    cells, spans = texts.cells.data, values.spans.data
    start: Index = 0
    for row in range(values.count):
        if cells[row] != NULL_CELL:
            spans[2 * row], spans[2 * row + 1] = start, cells[row] & SIZE_BITS
            start += cells[row] & SIZE_BITS
    return values


@cython.cfunc
def rows_of(values: Values) -> Rows:
    """Values that were put once each, in order, as the input of an emitter."""
    offsets, validity = IndexVector(), ByteVector()
    if not (offsets.reserve(values.count + 1) and validity.reserve(values.count // 8 + 1)):
        raise MemoryError
    spans, ends, bits = values.spans.data, offsets.data, validity.data
    ends[0] = 0
    for row in range(values.count):
        if row & 7 == 0:
            bits[row >> 3] = 0
        bits[row >> 3] |= (spans[2 * row + 1] != ABSENT) << (row & 7)
        ends[row + 1] = ends[row] + max(spans[2 * row + 1], 0)
    offsets.size = values.count + 1
    return packed_rows(values.text, offsets, validity)
