"""CSV and TSV, as RFC 4180 has them. A quote that does not start its cell is ordinary text."""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.byte_classes import is_letter
    from urlcore._kernels.base.padded import (
        DOUBLE,
        NARROW,
        WIDE,
        byte_bits,
        copy_padded,
        find_padded,
        skip_padded,
    )
    from urlcore._kernels.base.spans import (
        Bytes,
        Flag,
        Index,
        Word,
        compare,
        copy,
        find,
        has,
        lowest_bit,
        skip_many,
        view,
    )
    from urlcore._kernels.base.vectors import ByteVector, IndexVector
    from urlcore._kernels.records.block import (
        AMBIGUOUS_QUOTE,
        ENTRY_END,
        ENTRY_START,
        ENTRY_STYLE,
        MISPLACED_QUOTE,
        OVERFULL_ROW,
        UNCLOSED_QUOTE,
        WHITE_SPACE_IN_CELL,
        WITHIN_LINE,
        RecordBlock,
        emit,
        emit_byte,
        forget_values,
        is_plain_result,
        next_line,
        note_style,
        note_value,
        result_of,
        row_entry,
    )
    from urlcore._kernels.records.dialect import Dialect

# The bits of a row's style.
HAS_QUOTING = cython.declare(Index, 1)
ONE_CELL = cython.declare(cython.const[Index], 2)  # The bits from here up count its cells.


@cython.final
@cython.cclass
class DelimitedBlock(RecordBlock):
    """Rows of `width` cells.

    A quote that is still open at the end may be closed in the next block, unless its row already
    has more than `longest` bytes. For the last block, that is 0.
    """

    dialect: Dialect
    delimiter: Bytes
    delimiter_size: Index
    written_delimiter: Bytes
    written_delimiter_size: Index
    width: Index
    columns: IndexVector  # Which cells are wanted. The first holds URLs.
    longest: Index

    def __init__(
        self, block: bytes, dialect: Dialect, width: Index, columns: list[int], longest: Index
    ) -> None:
        if not columns:
            raise ValueError("no column is wanted")
        RecordBlock.__init__(self, block, len(columns))
        self.dialect, self.blank = dialect, dialect.blank
        self.delimiter, self.delimiter_size = view(dialect.delimiter), len(dialect.delimiter)
        self.written_delimiter = view(dialect.written_delimiter)
        self.written_delimiter_size = len(dialect.written_delimiter)
        self.width, self.longest = width, longest
        self.columns = IndexVector()
        for column in columns:
            self.is_out_of_memory |= not self.columns.push(column)

    def cells(self, row: Index) -> int:
        if not 0 <= row < self.count:
            raise IndexError("no such row")
        return self.entries.data[row_entry(self, row) + ENTRY_STYLE] // ONE_CELL

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def read_row(self, i: Index, end: Index) -> Index:
        stop = read_cells(self, i, end, self.dialect.has_quoting)
        is_lenient: Flag = self.dialect.doubts_quotes and self.dialect.is_tsv
        never_closes: Flag = self.fault == UNCLOSED_QUOTE and self.size - i > self.longest
        if is_lenient and (never_closes or self.fault == MISPLACED_QUOTE):
            self.fault = 0
            forget_values(self)
            return read_cells(self, i, end, False)
        return stop

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def read_value(self, out: ByteVector, i: Index, end: Index, style: Index) -> Flag:
        """A cell with nothing but white space is these formats' null."""
        data, i, end = cell_value(self, i, end, style & HAS_QUOTING)
        if i == end or (
            data[i] <= ord(" ") and skip_many(data, i, end, WHITE_SPACE_IN_CELL) == end
        ):
            return False
        out.size = copy_padded(out.data, out.size, data, i, end, DOUBLE)
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def write_row(self, row: Index, fault: Index) -> Flag:
        """A short row is padded. The extra cells of an overfull row follow its results."""
        entries, at, start = self.entries.data, row_entry(self, row), self.out.size
        i, end = entries[at + ENTRY_START], entries[at + ENTRY_END]
        style = entries[at + ENTRY_STYLE]
        has_quoting: Flag = style & HAS_QUOTING != 0
        is_full: Flag = style // ONE_CELL == self.width
        if is_full and not (self.replaced or self.dialect.changes_delimiter):
            emit(self, self.data, i, end)
        else:
            for column in range(self.width):
                if column:
                    emit_delimiter(self)
                stop = cell_end(self, i, end, end, has_quoting) if i <= end else i
                place = wanted_place(self, column)
                # In an overfull row, the URL may be in another cell.
                if place < self.replaced and fault != OVERFULL_ROW:
                    emit_result_cell(self, place, row)
                elif i < stop:
                    copy_cell(self, i, stop, has_quoting)
                i = stop + self.delimiter_size
        for column in range(self.replaced, self.result_count):
            emit_delimiter(self)
            emit_result_cell(self, column, row)
        while fault == OVERFULL_ROW and i <= end:
            stop = cell_end(self, i, end, end, has_quoting)
            emit_delimiter(self)
            copy_cell(self, i, stop, has_quoting)
            i = stop + self.delimiter_size
        if self.out.size == start and self.dialect.writes_quotes:  # Readers skip an empty line.
            emit_byte(self, ord('"'))
            emit_byte(self, ord('"'))
        return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def wanted_place(table: DelimitedBlock, column: Index) -> Index:
    """Which of the wanted values a column is. If it is none, how many there are."""
    place: Index = 0
    while place < table.wanted and table.columns.data[place] != column:
        place += 1
    return place


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_delimiter(table: DelimitedBlock, i: Index, end: Index) -> Flag:
    size = table.delimiter_size
    return table.data[i] == table.delimiter[0] and (
        size == 1 or compare(table.data, i, min(i + size, end), table.delimiter, 0, size) == 0
    )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def find_delimiter(table: DelimitedBlock, i: Index, end: Index) -> Index:
    i = find_padded(table.data, i, end, table.delimiter[0], NARROW)
    while i < end and not is_delimiter(table, i, end):
        i = find(table.data, i + 1, end, table.delimiter[0])
    return i


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def next_delimiter(
    table: DelimitedBlock, i: Index, end: Index, window: Index, bits: Word
) -> tuple[Index, Index, Word]:
    """`find_delimiter` for one of a single byte, then `window` and `bits` for the next call.

    `bits` marks the delimiters in the WIDE bytes at `window`, so short cells share one search.
    """
    while True:
        if i - window < WIDE:
            rest: Word = bits >> (i - window)
            if rest:
                return i + lowest_bit(rest), window, bits
            i = window + WIDE
        if i >= end:
            return end, window, bits
        window, bits = i, byte_bits(table.data, i, end, table.delimiter[0], WIDE)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def cell_start(table: DelimitedBlock, i: Index, end: Index) -> Index:
    while table.dialect.is_spaced and i < end and table.data[i] == ord(" "):
        i += 1
    return i


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def cell_end(
    table: DelimitedBlock, i: Index, line_end: Index, size: Index, has_quoting: Flag
) -> Index:
    """Where the cell at `i` ends, or minus the fault. Only a quoted cell passes `line_end`."""
    data = table.data
    i = cell_start(table, i, line_end)
    if not (has_quoting and i < line_end and data[i] == ord('"')):
        return find_delimiter(table, i, line_end)
    while i < size and data[i] == ord('"'):  # The opening quote, or the second of a pair.
        i = find_padded(data, i + 1, size, ord('"'), NARROW) + 1
    if i > size:
        return -UNCLOSED_QUOTE
    if i == size or not has(WITHIN_LINE, data[i]) or is_delimiter(table, i, size):
        return i
    return -MISPLACED_QUOTE


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def read_cells(table: DelimitedBlock, start: Index, first_end: Index, has_quoting: Flag) -> Index:
    i, end = start, first_end
    cells: Index = 0
    data, window = table.data, start - WIDE
    delimiters: Word = 0
    is_simple: Flag = table.delimiter_size == 1 and not table.dialect.is_spaced
    while i <= end:
        if is_simple and i < end and data[i] != ord('"'):
            stop, window, delimiters = next_delimiter(table, i, end, window, delimiters)
        else:
            stop = cell_end(table, i, end, table.size, has_quoting)
        if stop < 0:
            table.fault = -stop
            return -1
        if stop > end:
            end, window = skip_many(data, stop, table.size, WITHIN_LINE), start - WIDE
        if cells >= table.width:
            value, i, last = cell_value(table, i, stop, has_quoting)
            if skip_many(value, i, last, WHITE_SPACE_IN_CELL) < last:
                table.fault = OVERFULL_ROW
        elif wanted_place(table, cells) < table.wanted:
            note_value(table, wanted_place(table, cells), i, stop)
        cells += 1
        i = stop + table.delimiter_size
    note_style(table, has_quoting * HAS_QUOTING | cells * ONE_CELL)
    if end == first_end and not (cells < table.width and table.dialect.is_tsv):
        return end

    # Quotes may have joined what was meant as several rows, or as several cells.
    lines, whole_rows = count_whole_rows(table, start, end)
    if table.dialect.doubts_quotes and whole_rows >= min(lines, 2) and 2 * whole_rows > lines:
        table.fault = AMBIGUOUS_QUOTE
        return -1
    i = first_end
    while i < end:
        table.line += 1
        i = skip_many(table.data, next_line(table.data, i, end), end, WITHIN_LINE)
    return end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def count_whole_rows(table: DelimitedBlock, i: Index, end: Index) -> tuple[Index, Index]:
    """How many lines are not empty, and how many would be whole rows if quotes were only text."""
    lines: Index = 0
    whole_rows: Index = 0
    is_one_line: Flag = skip_many(table.data, i, end, WITHIN_LINE) == end
    while i < end:
        line_end = skip_many(table.data, i, end, WITHIN_LINE)
        lines += line_end > i
        whole_rows += line_end > i and is_whole_row(table, i, line_end, is_one_line)
        i = next_line(table.data, line_end, end)
    return lines, whole_rows


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_whole_row(table: DelimitedBlock, i: Index, end: Index, needs_every_cell: Flag) -> Flag:
    """Prose has commas in it, so a line of CSV must also have something like a URL in its place.

    A line with such a URL may be short or overfull, as rows in a dump often are.
    """
    has_url: Flag = False
    cells: Index = 0
    while i <= end:
        stop = find_delimiter(table, i, end)
        if cells == table.columns.data[0]:
            i = cell_start(table, i, stop)
            has_url |= find(table.data, i, stop, ord(" ")) == stop and (
                find(table.data, i, stop, ord("/")) < stop
                or (find(table.data, i, stop, ord(".")) < stop and is_letter(table.data[stop - 1]))
            )
        cells += 1
        i = stop + table.delimiter_size
    if cells == table.width:
        return has_url or table.dialect.is_tsv
    return has_url and cells > 1 and not needs_every_cell


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def cell_value(
    table: DelimitedBlock, i: Index, end: Index, has_quoting: Index
) -> tuple[Bytes, Index, Index]:
    """A cell without its quoting. The bytes are valid until the next call."""
    data = table.data
    i = cell_start(table, i, end)
    if not (has_quoting and i < end and data[i] == ord('"')):
        return data, i, end
    i, end = i + 1, end - 1
    if not table.scratch.reserve(end - i):
        table.is_out_of_memory = True
        return data, i, end
    size: Index = 0
    while i < end:
        stop = min(find(data, i, end, ord('"')) + 1, end)
        size = copy(table.scratch.data, size, data, i, stop)
        i = stop + 1
    return table.scratch.data, 0, size


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def emit_delimiter(table: DelimitedBlock) -> Flag:
    for at in range(table.written_delimiter_size):
        emit_byte(table, table.written_delimiter[at])
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def emit_cell(table: DelimitedBlock, data: Bytes, i: Index, end: Index) -> Flag:
    """Write a value, in quotes if it needs them."""
    if (
        not table.dialect.writes_quotes
        or skip_padded(data, i, end, table.dialect.needs_no_quotes, WIDE) == end
    ):
        return emit(table, data, i, end)
    emit_byte(table, ord('"'))
    while i <= end:
        stop = find(data, i, end, ord('"'))
        emit(table, data, i, min(stop + 1, end))
        emit_byte(table, ord('"'))  # It doubles a quote, or at the end it closes the cell.
        i = stop + 1
    return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def emit_result_cell(table: DelimitedBlock, column: Index, row: Index) -> Flag:
    data, i, end = result_of(table, column, row)
    if end <= i:
        return True
    if is_plain_result(table, column, i, end, table.dialect.needs_no_quotes):
        return emit(table, data, i, end)
    return emit_cell(table, data, i, end)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def copy_cell(table: DelimitedBlock, i: Index, end: Index, has_quoting: Flag) -> Flag:
    if not table.dialect.changes_delimiter:
        return emit(table, table.data, i, end)
    data, i, end = cell_value(table, i, end, has_quoting)
    return emit_cell(table, data, i, end)
