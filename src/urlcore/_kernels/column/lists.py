"""A batch of output rows that are lists, of strings or of structs of strings."""

from typing import Any

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.memory import buffer_view, item_at
    from urlcore._kernels.base.padded import WIDE, skip_padded
    from urlcore._kernels.base.spans import Flag, Index, ascii_text
    from urlcore._kernels.base.strings import utf8_text
    from urlcore._kernels.base.utf8 import ASCII_BYTES
    from urlcore._kernels.base.vectors import ByteVector, IndexVector
    from urlcore._kernels.column.cells import (
        IN_TEXT,
        NULL_CELL,
        NULL_PLACE,
        null_cells,
        write_offsets,
        write_validity,
        write_validity_edges,
    )
    from urlcore._kernels.column.writer import Texts

MAKE_TUPLE = cython.declare(object, tuple.__new__)


@cython.final
@cython.cclass
class Strings:
    """Strings, one after another. Append UTF-8 to `text`, and then call `close_string`."""

    text: ByteVector
    ends: IndexVector  # Where each string ends in `text`. For a null, the complement of that.

    def __init__(self) -> None:
        self.text = ByteVector()
        self.ends = IndexVector()

    def to_list(self) -> list[Any]:
        is_ascii = holds_ascii(self)
        return [text_at(self, number, is_ascii) for number in range(self.ends.size)]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def string_start(strings: Strings, number: Index) -> Index:
    """Where that string starts, and the one before it ends. It may be the one still open."""
    end: Index = strings.ends.data[number - 1] if number else 0
    return ~end if end < 0 else end


@cython.cfunc
@cython.inline
def holds_ascii(strings: Strings) -> Flag:
    return (
        skip_padded(strings.text.data, 0, strings.text.size, ASCII_BYTES, WIDE) == strings.text.size
    )


@cython.cfunc
@cython.inline
def text_at(strings: Strings, number: Index, is_ascii: Flag) -> Any:
    """Text that is known to be ASCII needs no decoding."""
    data, start, end = strings.text.data, string_start(strings, number), strings.ends.data[number]
    if is_ascii and end > start + 1:
        return ascii_text(data, start, end)
    return None if end < 0 else utf8_text(data, start, end)


@cython.cfunc
@cython.inline
def string_at(strings: Strings, number: Index) -> Any:
    return text_at(strings, number, False)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def close_string(strings: Strings) -> Flag:
    """Make a string of the text appended since the last one. False means that memory ran out."""
    return strings.ends.push(strings.text.size)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def null_string(strings: Strings) -> Flag:
    """Add a null, and drop any text appended since the last string."""
    strings.text.size = string_start(strings, strings.ends.size)
    return strings.ends.push(~strings.text.size)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def keep_strings(strings: Strings, count: Index) -> Flag:
    """Drop everything after the first `count` strings."""
    strings.text.size = string_start(strings, count)
    strings.ends.size = count
    return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def clear_strings(strings: Strings) -> Flag:
    return keep_strings(strings, 0)


@cython.cfunc
def first_strings(strings: Strings, count: Index) -> Texts:
    """The first `count` strings as rows, to be written to Arrow memory. They share their text."""
    keep_strings(strings, count)
    texts: Texts = Texts.__new__(Texts)
    texts.text, texts.cells = strings.text, null_cells(count)
    texts.changes, texts.keeps_rows = 0, False
    for number in range(count):
        end = strings.ends.data[number]
        if end >= 0:
            texts.cells.data[number] = (end - string_start(strings, number)) | IN_TEXT
            texts.changes += 1
    return texts


@cython.final
@cython.cclass
class Lists:
    """An item is one string in each of `fields`. Rows are closed in rising order, or stay null."""

    fields: list[Strings]
    field: Strings  # The first of them.
    width: Index
    cells: IndexVector  # A row's size is its number of items.
    items: Index  # How many are in closed rows.

    def __init__(self, rows: Index, width: Index) -> None:
        self.fields = [Strings() for _ in range(width)]
        self.field = self.fields[0]
        self.width = width
        self.items = 0
        self.cells = null_cells(rows)

    def tally(self) -> tuple[int, int, int, int]:
        """Like `Texts.tally`, with items in place of bytes."""
        nulls: Index = 0
        for row in range(self.cells.size):
            nulls += self.cells.data[row] >> NULL_PLACE
        return self.cells.size, self.items, nulls, self.cells.size - nulls

    def item_texts(self) -> list[Texts]:
        """Each field of all the rows' items."""
        return [first_strings(field, self.items) for field in self.fields]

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
        """Like `Texts.write_arrow`, for the offsets of a list array, which has no `data`."""
        bits = buffer_view(validity)
        write_offsets(self.cells, buffer_view(entries), width, first, position)
        write_validity(self.cells, bits, first, has_nulls)
        write_validity_edges(self.cells, bits, first)

    def fill_list(self, values: list[object], first: Index, record: Any = None) -> None:
        """Put the rows in place of the Nones from `values[first]` on.

        A struct becomes a `record`, which is a type of tuple. With none, an item is a string.
        """
        if not 0 <= first <= len(values) - self.cells.size:
            raise IndexError("the rows lie outside the list")
        is_ascii = holds_ascii(self.field)
        start: Index = 0
        for row in range(self.cells.size):
            if self.cells.data[row] != NULL_CELL:
                end = start + self.cells.data[row]
                values[first + row] = [
                    list_entry(self, item, record, is_ascii) for item in range(start, end)
                ]
                start = end

    def to_list(self, record: Any = None) -> list[object]:
        values: list[object] = [None] * self.cells.size
        self.fill_list(values, 0, record)
        return values


@cython.cfunc
@cython.inline
def list_entry(lists: Lists, item: Index, record: Any, is_ascii: Flag) -> Any:
    if record is None:
        return text_at(lists.field, item, is_ascii)
    return MAKE_TUPLE(record, [string_at(field, item) for field in lists.fields])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def close_list(lists: Lists, row: Index) -> Flag:
    """Make a row of the items added since the last one. It cannot fail."""
    lists.cells.data[row] = lists.field.ends.size - lists.items
    lists.items = lists.field.ends.size
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def drop_items(lists: Lists) -> Flag:
    """Drop everything that was added since the last row was closed."""
    for place in range(lists.width):
        keep_strings(cython.cast(Strings, item_at(lists.fields, place)), lists.items)
    return True
