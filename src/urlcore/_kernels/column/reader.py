"""A batch of input rows, interpreted. `reader.pxi` reads Arrow memory in place instead."""

from functools import cached_property
from typing import Any

from urlcore._arrow_binary import checked_binary
from urlcore._kernels.base.spans import Buffer, Bytes, ByteSet, Flag, Index, copy, skip_far
from urlcore._kernels.base.vectors import ByteVector, Indexes, IndexVector
from urlcore._kernels.bridge.inputs import ABSENT, NOT_TEXT, prepared_value
from urlcore._kernels.url.canonical import MAX_URL_SIZE
from urlcore._kernels.url.fast_path import is_plain_url


class Rows:
    def __init__(self, values: list[object], is_binary: Flag = True) -> None:
        self.is_binary = is_binary  # False if the values are the bytes of Arrow strings.
        self.values = values
        self.count = len(values)
        self.has_bytes = bytes in map(type, values)


class ArrowChunk:
    """A pyarrow array of strings or binaries, whose entries have that `width`."""

    def __init__(self, array: Any, width: int, is_binary: Flag) -> None:
        self.array = array
        self.count = len(array)
        self.width = width
        self.is_binary = is_binary

    @cached_property
    def entries(self) -> Any:
        memory = memoryview(self.array.buffers()[1]).cast("B")
        whole = memory[: len(memory) - len(memory) % self.width]
        return whole.cast("q" if self.width == 8 else "i")

    def rows(self, first: Index, count: Index) -> Rows:
        return Rows(checked_binary(self.array.slice(first, count)).to_pylist(), self.is_binary)


def object_rows(values: list[object], start: Index = 0, end: Index = -1) -> Rows:
    """A copy of the list, or of a slice of it."""
    values = values[start : None if end < 0 else end]
    return Rows([value if type(value) is str else prepared_value(value) for value in values])


def packed_rows(text: ByteVector, offsets: IndexVector, validity: ByteVector) -> Rows:
    """Rows that a kernel has laid out as Arrow does. They share its memory."""
    values: list[object] = [None] * (offsets.size - 1)
    for row in range(len(values)):
        if validity.data[row >> 3] >> (row & 7) & 1:
            values[row] = bytes(text.data[offsets.data[row] : offsets.data[row + 1]])
    return Rows(values)


def row_text(rows: Rows, row: Index) -> tuple[Bytes, Index]:
    """A row's bytes and their number, or in place of that ABSENT or NOT_TEXT.

    The bytes are valid until another row is read.
    """
    value = rows.values[row]
    if type(value) is str:
        value = value.encode("utf-8", "surrogatepass")
    if type(value) is bytes:
        return value, len(value)
    return b"", ABSENT if value is None else NOT_TEXT


def holds_objects(rows: Rows) -> Flag:
    """Whether the rows are in `values`. Compiled, Arrow rows are not."""
    return True


def is_binary_row(rows: Rows, row: Index) -> Flag:
    """Whether the row is `bytes` or an Arrow binary. Even an Arrow string may be invalid UTF-8."""
    return rows.is_binary and type(rows.values[row]) is bytes


def stored_size(chunk: ArrowChunk, row: Index) -> Index:
    """A row's size as its entry gives it. For a null or damaged row, it may be any number."""
    row += chunk.array.offset
    if chunk.width == 16:
        return int(chunk.entries[4 * row])
    return int(chunk.entries[row + 1] - chunk.entries[row])


def is_padded_row(rows: Rows, row: Index, data: Bytes, size: Index) -> Flag:
    """Whether the text that `row_text` has just given is padded. Here none needs to be."""
    return True


def prefetch_row(rows: Rows, row: Index) -> None:
    """Start to load a later row. After a sort or a join, rows lie all over memory."""


def may_hold_surrogates(rows: Rows, row: Index) -> Flag:
    """Whether the row that has just been read is a `str` that is not ASCII."""
    value = rows.values[row]
    return type(value) is str and not value.isascii()


def skip_row(rows: Rows, row: Index, data: Bytes, size: Index, plain: ByteSet) -> Index:
    """`skip_far` from the third byte of a row that has two.

    Compiled, it scans many rows at once where they lie side by side in memory, and remembers how
    far it got. It may then pass a stray `%` in a row's last two bytes, which is canonical too.
    """
    return skip_far(data, 2, size, plain)


def skip_plain_rows(rows: Rows, row: Index, plain: ByteSet, sizes: Indexes) -> Index:
    """Pass rows that are canonical web URLs, noting their sizes. Return the next row."""
    while row < rows.count:
        data, size = row_text(rows, row)
        if not (size <= MAX_URL_SIZE and is_plain_url(data, size, plain)):
            break
        sizes[row] = size
        row += 1
    return row


def copy_rows(
    out: Buffer, position: Index, size: Index, rows: Rows, row: Index, end: Index
) -> Index:
    """Append the rows from `row` to `end`, which were found to take `size` bytes."""
    joined = b"".join(row_text(rows, number)[0] for number in range(row, end))
    return copy(out, position, joined, 0, size)
