"""What every format does with a block of text: split it into rows, and write the rows again."""

from typing import Any

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.byte_classes import all_but
    from urlcore._kernels.base.memory import item_at
    from urlcore._kernels.base.padded import DOUBLE, SHORT, WIDE, copy_padded, skip_padded
    from urlcore._kernels.base.spans import (
        Byte,
        Bytes,
        ByteSet,
        Flag,
        Index,
        byte_set,
        to_bytes,
        view,
    )
    from urlcore._kernels.base.utf8 import is_utf8
    from urlcore._kernels.base.vectors import ByteVector, Indexes, IndexVector
    from urlcore._kernels.records.values import Values, is_plain, mark_value, value_span

# A row's entry holds these numbers, and then the start and the end of each wanted value.
ENTRY_START = cython.declare(Index, 0)
ENTRY_END = cython.declare(Index, 1)
ENTRY_LINE = cython.declare(Index, 2)
ENTRY_STYLE = cython.declare(Index, 3)  # What the format must know to write the row again.
ENTRY_VALUES = cython.declare(Index, 4)
# The start of a value that the row does not have.
NO_VALUE = cython.declare(Index, -1)

# A fault is a number, which `split` and `faults` give as one of these names.
FAULT_NAMES = "", "undecodable", "overfull", "unclosed", "misquoted", "ambiguous", "json", "repeat"
UNDECODABLE_ROW = cython.declare(Index, 1)
OVERFULL_ROW = cython.declare(Index, 2)
UNCLOSED_QUOTE = cython.declare(Index, 3)
MISPLACED_QUOTE = cython.declare(Index, 4)
AMBIGUOUS_QUOTE = cython.declare(Index, 5)
NOT_AN_OBJECT = cython.declare(Index, 6)
REPEATED_KEY = cython.declare(Index, 7)

WITHIN_LINE = cython.declare(ByteSet, byte_set(all_but(b"\r\n")))
WHITE_SPACE_IN_CELL = cython.declare(ByteSet, byte_set(b" \t\r\n"))


@cython.cclass
class RecordBlock:
    """Whole lines of UTF-8. Call `split`, then `values`, then `write`, from one thread at a time.

    A format overrides `read_row`, `read_value` and `write_row`.
    """

    block: ByteVector  # A copy, since that is padded.
    data: Bytes
    size: Index
    wanted: Index  # How many values are looked for in each row.
    blank: ByteSet  # A row that has only these bytes is blank.

    entries: IndexVector
    done: Index  # How many bytes were split.
    count: Index
    line: Index
    blanks: Index
    fault: Index  # What is wrong with the row being read, or 0.
    faulty: IndexVector  # The number and the fault of each faulty row.

    replaced: Index  # This many results take the place of wanted values. The rest are added.
    results: list[Any]
    result_count: Index
    out: ByteVector
    scratch: ByteVector
    is_out_of_memory: Flag

    def __init__(self, block: bytes, wanted: Index) -> None:
        self.block = ByteVector()
        if not self.block.append(view(block), 0, len(block)):
            raise MemoryError
        self.data, self.size = self.block.data, self.block.size
        self.wanted = wanted
        self.entries, self.faulty = IndexVector(), IndexVector()
        self.out, self.scratch = ByteVector(), ByteVector()
        self.done = self.count = self.line = self.blanks = 0
        self.is_out_of_memory = False

    def split(self, keeps_blanks: Flag, most_rows: Index = -1) -> tuple[int, str]:
        """Give how many bytes were split, and the fault that stopped it before the end, if any."""
        with cython.nogil:
            done = self.done = split_records(self, keeps_blanks, most_rows)
        check_record_memory(self)
        return done, FAULT_NAMES[self.fault] if done < self.size else ""

    def counts(self) -> tuple[int, int, int]:
        """The rows, the blank rows that were left out, and the lines that all of them took."""
        return self.count, self.blanks, self.line

    def faults(self) -> dict[int, str]:
        pairs = self.faulty.data
        return {pairs[at]: FAULT_NAMES[pairs[at + 1]] for at in range(0, self.faulty.size, 2)}

    def row(self, row: Index) -> tuple[int, bytes]:
        """The row's first line, counted from 0, and its text."""
        if not 0 <= row < self.count:
            raise IndexError("no such row")
        at = row_entry(self, row)
        start, end = self.entries.data[at + ENTRY_START], self.entries.data[at + ENTRY_END]
        return self.entries.data[at + ENTRY_LINE], to_bytes(self.data, start, end)

    def has(self, place: Index) -> Flag:
        """Whether any row has that one of the wanted values, even as a null."""
        for row in range(self.count if 0 <= place < self.wanted else 0):
            if self.entries.data[value_at(self, row, place)] != NO_VALUE:
                return True
        return False

    def values(self, place: Index) -> Values:
        """One of the wanted values, from every row. It is null in a faulty row."""
        if not 0 <= place < self.wanted:
            raise IndexError("no such value")
        values = Values(self.count)
        # No value is longer than its text in the block, so `read_value` need not make room.
        if not values.text.reserve(self.done):
            raise MemoryError
        with cython.nogil:
            read_values(self, place, values)
        check_record_memory(self)
        return values

    def write(self, replacing: list[Any], added: list[Any], keep: bytes | None) -> list[bytes]:
        """The rows with their results, each of which is `Values`.

        The first of `replacing` takes the place of the first wanted value, and so on. `keep` has a
        zero for each row to leave out. Every second piece of the text is one faulty row.
        """
        keep = b"\1" * self.count if keep is None else keep
        if len(replacing) > self.wanted or {*map(len, [keep, *replacing, *added])} != {self.count}:
            raise ValueError("the results do not fit the rows")
        self.results = replacing + added
        if {*map(type, self.results)} - {Values}:
            raise TypeError("a result is not Values")
        self.replaced, self.result_count = len(replacing), len(self.results)
        cuts, flags = IndexVector(), view(keep)
        with cython.nogil:
            write_records(self, flags, cuts)
        check_record_memory(self)
        return [
            to_bytes(self.out.data, cuts.data[at], cuts.data[at + 1]) for at in range(cuts.size - 1)
        ]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def read_row(self, i: Index, end: Index) -> Index:
        """Read the row whose first line is from `i` to `end`, and return where the row ends.

        It may set `fault`. If no row can be read from here on, it also returns -1.
        """
        return end

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def read_value(self, out: ByteVector, i: Index, end: Index, style: Index) -> Flag:
        """Append the value's text. False means that it is null."""
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def write_row(self, row: Index, fault: Index) -> Flag:
        return True


@cython.cfunc
def check_record_memory(records: RecordBlock) -> Flag:
    if records.is_out_of_memory:
        raise MemoryError
    return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def row_entry(records: RecordBlock, row: Index) -> Index:
    return row * (ENTRY_VALUES + 2 * records.wanted)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def value_at(records: RecordBlock, row: Index, place: Index) -> Index:
    return row_entry(records, row) + ENTRY_VALUES + 2 * place


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def note_value(records: RecordBlock, place: Index, i: Index, end: Index) -> Flag:
    """Note where a wanted value lies in the row being read."""
    at = value_at(records, records.count, place)
    records.entries.data[at] = i
    records.entries.data[at + 1] = end
    return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def forget_values(records: RecordBlock) -> Flag:
    for place in range(records.wanted):
        note_value(records, place, NO_VALUE, NO_VALUE)
    return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def note_style(records: RecordBlock, style: Index) -> Flag:
    records.entries.data[row_entry(records, records.count) + ENTRY_STYLE] = style
    return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def next_line(data: Bytes, end: Index, size: Index) -> Index:
    """Pass the LF, CRLF or CR at `end`."""
    is_pair: Flag = end + 1 < size and data[end] == ord("\r") and data[end + 1] == ord("\n")
    return min(end + 1 + is_pair, size)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def split_records(records: RecordBlock, keeps_blanks: Flag, most_rows: Index) -> Index:
    data, size = records.data, records.size
    is_all_utf8 = is_utf8(data, 0, size)
    i: Index = 0
    while i < size and not records.is_out_of_memory:
        records.fault = 0
        if records.count == most_rows:
            break
        if not records.entries.reserve(row_entry(records, records.count + 1)):
            records.is_out_of_memory = True
            break
        line, end = records.line, skip_padded(data, i, size, WITHIN_LINE, WIDE)
        if not keeps_blanks and skip_padded(data, i, end, records.blank, SHORT) == end:
            records.blanks += 1
        else:
            forget_values(records)
            end = records.read_row(i, end)
            if end < 0:
                break
            if not (is_all_utf8 or records.fault or is_utf8(data, i, end)):
                records.fault = UNDECODABLE_ROW
            if records.fault and not (
                records.faulty.push(records.count) and records.faulty.push(records.fault)
            ):
                records.is_out_of_memory = True
            entries: Indexes = records.entries.data
            at = row_entry(records, records.count)
            entries[at + ENTRY_START] = i
            entries[at + ENTRY_END] = end
            entries[at + ENTRY_LINE] = line
            records.count += 1
        records.line += 1
        i = next_line(data, end, size)
    return i


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def read_values(records: RecordBlock, place: Index, values: Values) -> Flag:
    entries, faulty = records.entries.data, records.faulty.data
    next_fault: Index = 0
    for row in range(records.count):
        at, start = value_at(records, row, place), values.text.size
        if next_fault < records.faulty.size and faulty[next_fault] == row:
            next_fault += 2
        elif entries[at] != NO_VALUE:
            style = entries[row_entry(records, row) + ENTRY_STYLE]
            if records.read_value(values.text, entries[at], entries[at + 1], style):
                mark_value(values, row, start)
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def write_records(records: RecordBlock, keep: Bytes, cuts: IndexVector) -> Flag:
    """`cuts` gets the ends of the pieces that `write` gives."""
    records.out.size = 0
    fits: Flag = records.out.reserve(2 * records.done) and cuts.push(0)
    next_fault: Index = 0
    for row in range(records.count):
        fault: Index = 0
        if next_fault < records.faulty.size and records.faulty.data[next_fault] == row:
            fault = records.faulty.data[next_fault + 1]
            next_fault += 2
            fits &= cuts.push(records.out.size)
        if keep[row]:
            records.write_row(row, fault)
            emit_byte(records, ord("\n"))
        if fault:
            fits &= cuts.push(records.out.size)
    records.is_out_of_memory |= not (fits and cuts.push(records.out.size))
    return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def result_of(records: RecordBlock, column: Index, row: Index) -> tuple[Bytes, Index, Index]:
    """A null ends before it starts."""
    return value_span(cython.cast(Values, item_at(records.results, column)), row)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_plain_result(
    records: RecordBlock, column: Index, i: Index, end: Index, plain: ByteSet
) -> Flag:
    return is_plain(cython.cast(Values, item_at(records.results, column)), i, end, plain)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def emit(records: RecordBlock, data: Bytes, i: Index, end: Index) -> Flag:
    """`data` is padded."""
    if records.out.reserve(records.out.size + end - i):
        records.out.size = copy_padded(records.out.data, records.out.size, data, i, end, DOUBLE)
    else:
        records.is_out_of_memory = True
    return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def emit_byte(records: RecordBlock, byte: Byte) -> Flag:
    if records.out.reserve(records.out.size + 1):
        records.out.data[records.out.size] = byte
        records.out.size += 1
    else:
        records.is_out_of_memory = True
    return True
