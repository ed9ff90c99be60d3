"""A batch of output rows that are lists, of strings or of structs of strings."""

from typing import Any

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.memory import item_at
    from urlcore._kernels.base.spans import Flag, Index
    from urlcore._kernels.base.strings import utf8_text
    from urlcore._kernels.base.vectors import ByteVector, IndexVector

NULL_LIST = cython.declare(cython.const[Index], -1)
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
        return [string_at(self, number) for number in range(self.ends.size)]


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
def string_at(strings: Strings, number: Index) -> Any:
    end = strings.ends.data[number]
    return None if end < 0 else utf8_text(strings.text.data, string_start(strings, number), end)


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


@cython.final
@cython.cclass
class Lists:
    """An item is one string in each of `fields`. Rows are closed in rising order, or stay null."""

    fields: list[Strings]
    field: Strings  # The first of them.
    width: Index
    lengths: IndexVector  # For each row, how many items it has, or NULL_LIST.
    items: Index  # How many are in closed rows.

    def __init__(self, rows: Index, width: Index) -> None:
        self.fields = [Strings() for _ in range(width)]
        self.field = self.fields[0]
        self.width = width
        self.items = 0
        self.lengths = IndexVector()
        if not self.lengths.reserve(rows):
            raise MemoryError
        self.lengths.size = rows
        for row in range(rows):
            self.lengths.data[row] = NULL_LIST

    def fill_list(self, values: list[object], first: Index, record: Any = None) -> None:
        """Put the rows in place of the Nones from `values[first]` on.

        A struct becomes a `record`, which is a type of tuple. With none, an item is a string.
        """
        if not 0 <= first <= len(values) - self.lengths.size:
            raise IndexError("the rows lie outside the list")
        start: Index = 0
        for row in range(self.lengths.size):
            if self.lengths.data[row] != NULL_LIST:
                end = start + self.lengths.data[row]
                values[first + row] = [list_entry(self, item, record) for item in range(start, end)]
                start = end

    def to_list(self, record: Any = None) -> list[object]:
        values: list[object] = [None] * self.lengths.size
        self.fill_list(values, 0, record)
        return values


@cython.cfunc
@cython.inline
def list_entry(lists: Lists, item: Index, record: Any) -> Any:
    if record is None:
        return string_at(lists.field, item)
    return MAKE_TUPLE(record, [string_at(field, item) for field in lists.fields])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def close_list(lists: Lists, row: Index) -> Flag:
    """Make a row of the items added since the last one. It cannot fail."""
    lists.lengths.data[row] = lists.field.ends.size - lists.items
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
