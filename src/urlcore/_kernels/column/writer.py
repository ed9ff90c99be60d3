"""A batch of output rows, and writing it out as Python strings or as Arrow memory."""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.memory import buffer_view, swap_items
    from urlcore._kernels.base.padded import DOUBLE, copy_padded
    from urlcore._kernels.base.spans import Buffer, Bytes, Flag, Index, ascii_text, copy
    from urlcore._kernels.base.strings import utf8_text
    from urlcore._kernels.base.vectors import ByteVector, Indexes, IndexVector
    from urlcore._kernels.column.cells import (
        IN_TEXT,
        NULL_CELL,
        NULL_PLACE,
        SIZE_BITS,
        null_cells,
        write_offsets,
        write_validity,
        write_validity_edges,
        write_views,
    )
    from urlcore._kernels.column.reader import Rows, copy_rows, row_text
    from urlcore._kernels.column.sizes import QUICK_BYTES


@cython.final
@cython.cclass
class Texts:
    """Rows are put in rising order. One that is not put is null."""

    rows: Rows
    cells: IndexVector
    text: ByteVector
    is_ascii: Flag
    changes: Index  # How many rows lie in `text`.
    keeps_rows: Flag  # Some row may be as given.

    def __init__(self, rows: Rows, is_ascii: Flag) -> None:
        self.rows = rows
        self.cells = null_cells(rows.count)
        self.text = ByteVector()
        self.is_ascii = is_ascii
        self.changes = 0
        self.keeps_rows = False

    def tally(self) -> tuple[int, int, int, int]:
        """The rows, their bytes, the null rows, and the rows that are not the input's own."""
        cells, row_count = self.cells.data, self.cells.size
        if not self.keeps_rows:
            return row_count, self.text.size, row_count - self.changes, self.changes
        total: Index = 0
        nulls: Index = 0
        for row in range(row_count):
            total += cells[row] & SIZE_BITS
            nulls += cells[row] >> NULL_PLACE
        return row_count, total, nulls, self.changes

    def fill_list(self, values: list[object], first: Index) -> None:
        """Put the results in place of the Nones from `values[first]` on. It uses the rows up."""
        if not 0 <= first <= len(values) - self.cells.size:
            raise IndexError("the rows lie outside the list")
        i: Index = 0
        for row in range(self.cells.size):
            cell = self.cells.data[row]
            if cell & IN_TEXT:
                end = i + (cell & SIZE_BITS)
                if self.is_ascii:
                    values[first + row] = ascii_text(self.text.data, i, end)
                else:
                    values[first + row] = utf8_text(self.text.data, i, end)
                i = end
            elif cell == NULL_CELL:
                continue
            elif self.rows.has_bytes and type(self.rows.values[row]) is not str:
                data, size = row_text(self.rows, row)
                values[first + row] = ascii_text(data, 0, size)
            else:
                swap_items(values, first + row, self.rows.values, row)

    def to_list(self) -> list[object]:
        values: list[object] = [None] * self.cells.size
        self.fill_list(values, 0)
        return values

    def write_arrow(
        self,
        validity: object,
        entries: object,
        width: Index,
        first: Index,
        data: object,
        position: Index,
        has_nulls: Flag,
    ) -> None:
        """Write rows `first` and on of an array, and their bytes from `position` on.

        `entries` are offsets of `width` 4 or 8, or views of `width` 16.
        """
        entry_memory, data_memory = buffer_view(entries), buffer_view(data)
        bits = buffer_view(validity)
        if self.keeps_rows or self.text.size + 8 * self.cells.size > QUICK_BYTES:
            with cython.nogil:
                write_texts(self, entry_memory, width, first, data_memory, position)
                write_validity(self.cells, bits, first, has_nulls)
        else:
            write_texts(self, entry_memory, width, first, data_memory, position)
            write_validity(self.cells, bits, first, has_nulls)
        write_validity_edges(self.cells, bits, first)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def mark_text(texts: Texts, row: Index, start: Index) -> Flag:
    """Make a row of what has been appended to `texts.text` from `start` on."""
    texts.cells.data[row] = (texts.text.size - start) | IN_TEXT
    texts.changes += 1
    return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def put_whole_url(texts: Texts, row: Index, data: Bytes, i: Index, end: Index) -> Flag:
    """`put_text` for text that is often longer than WIDE."""
    start = texts.text.size
    if not texts.text.reserve(start + end - i):
        return False
    texts.text.size = copy_padded(texts.text.data, start, data, i, end, DOUBLE)
    return mark_text(texts, row, start)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def put_text(texts: Texts, row: Index, data: Bytes, i: Index, end: Index) -> Flag:
    """`data` is padded."""
    texts.cells.data[row] = (end - i) | IN_TEXT
    texts.changes += 1
    return texts.text.append_padded(data, i, end)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def copies_rows(texts: Texts) -> Flag:
    """Whether to copy even an unchanged row.

    After the first changed Arrow row, every row is copied, so that the output is contiguous.
    """
    return texts.text.size > 0 and texts.rows.values is None


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def put_as_given(texts: Texts, row: Index, size: Index) -> Flag:
    """The row is ASCII."""
    texts.cells.data[row] = size
    texts.keeps_rows = True
    return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def cells_for_given(texts: Texts) -> Indexes:
    """Storing a row's size here is the same as `put_as_given`."""
    texts.keeps_rows = True
    return texts.cells.data


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_null_row(texts: Texts, row: Index) -> Flag:
    return texts.cells.data[row] == NULL_CELL


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def write_data(texts: Texts, out: Buffer, position: Index) -> Index:
    """Each run of rows that comes from one place is one copy."""
    cells, row_count = texts.cells.data, texts.cells.size
    if not texts.keeps_rows:
        return copy(out, position, texts.text.data, 0, texts.text.size)
    i: Index = 0
    row: Index = 0
    while row < row_count:
        first = row
        size: Index = 0
        while row < row_count and cells[row] <= SIZE_BITS:
            size += cells[row]
            row += 1
        if size:
            position = copy_rows(out, position, size, texts.rows, first, row)
        start = i
        while row < row_count and cells[row] > SIZE_BITS:
            i += cells[row] & SIZE_BITS
            row += 1
        position = copy(out, position, texts.text.data, start, i)
    return position


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def write_texts(
    texts: Texts, entries: Buffer, width: Index, first: Index, data: Buffer, position: Index
) -> Index:
    write_data(texts, data, position)
    if width == 16:
        return write_views(texts.cells, entries, first, data, position)
    return write_offsets(texts.cells, entries, width, first, position)
