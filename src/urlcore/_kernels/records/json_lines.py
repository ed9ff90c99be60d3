"""JSON Lines: an object on each line. NaN and Infinity are values too, as Python writes them."""

from typing import Any

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.byte_classes import is_digit
    from urlcore._kernels.base.memory import buffer_view
    from urlcore._kernels.base.spans import (
        Buffer,
        Bytes,
        ByteSet,
        Flag,
        Index,
        byte_set,
        compare,
        equal,
        skip,
        starts_with,
        view,
    )
    from urlcore._kernels.base.vectors import ByteVector
    from urlcore._kernels.records.block import (
        ENTRY_END,
        ENTRY_START,
        ENTRY_STYLE,
        NO_VALUE,
        NOT_AN_OBJECT,
        REPEATED_KEY,
        RecordBlock,
        emit,
        emit_byte,
        forget_values,
        is_plain_result,
        note_style,
        note_value,
        result_of,
        row_entry,
        value_at,
    )
    from urlcore._kernels.records.json_strings import (
        NEEDS_NO_ESCAPE,
        as_json_strings,
        emit_json_string,
        skip_json_string,
        unescape_json,
    )
    from urlcore._kernels.records.values import NOT_A_STRING_BYTE, Values, listed_values, value_span

DEEPEST_JSON = 256
DEEPEST_NESTING = cython.declare(Index, DEEPEST_JSON)
# In place of the size of a path: no wanted name leads to the value.
OFF_PATH = cython.declare(Index, -1)
# The bits of a row's style.
IS_OBJECT = cython.declare(Index, 1)
HAS_MEMBERS = cython.declare(Index, 2)
HAS_SPACES = cython.declare(Index, 4)  # A space follows a colon.

JSON_SPACES = cython.declare(ByteSet, byte_set(b" \t"))
JSON_WORD = cython.declare(ByteSet, byte_set(b"-INaefilnrstuy"))
JSON_NULL = cython.declare(Bytes, b"null")


@cython.final
@cython.cclass
class JsonBlock(RecordBlock):
    """Objects, in which the values at `paths` are wanted. A path is keys joined by dots.

    The added results get `names`. `raw` has a 1 for each of them that is JSON already.
    """

    paths: Values
    names: Values
    initial_flags: Any
    initials: Buffer  # For each byte, whether a key that starts with it may start a wanted path.
    raw: bytes
    is_raw: Bytes
    style: Index

    def __init__(self, block: bytes, paths: list[Any], names: list[Any], raw: bytes) -> None:
        if len(raw) != len(names):
            raise ValueError("raw needs a byte for each name")
        RecordBlock.__init__(self, block, len(paths))
        self.blank = JSON_SPACES
        self.paths = listed_values(paths)
        self.names = as_json_strings(names)
        self.initial_flags = bytearray(256)
        self.initials = buffer_view(self.initial_flags)
        for initial in b'"\\' + b"".join([path.encode()[:1] for path in paths]):
            self.initials[initial] = True
        self.raw, self.is_raw = raw, view(raw)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def read_row(self, i: Index, end: Index) -> Index:
        self.style = 0
        i = skip_json_spaces(self.data, i, end)
        if i < end:
            stop = skip_json_object(self, i, end, 0, 1) if self.data[i] == ord("{") else -1
            if stop < 0 or skip_json_spaces(self.data, stop, end) < end:
                self.fault = NOT_AN_OBJECT
                forget_values(self)
            else:
                self.style |= IS_OBJECT
        note_style(self, self.style)
        return end

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def read_value(self, out: ByteVector, i: Index, end: Index, style: Index) -> Flag:
        if self.data[i] == ord('"'):
            out.size = unescape_json(out.data, out.size, self.data, i + 1, end - 1)
            return True
        if equal(self.data, i, end, b"null") or equal(self.data, i, end, b"NaN"):
            return False
        out.data[out.size] = NOT_A_STRING_BYTE
        out.size += 1
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def write_row(self, row: Index, fault: Index) -> Flag:
        """A line that is no object is copied as it is. Of a key given twice, both values stay."""
        entries, at = self.entries.data, row_entry(self, row)
        i, end = entries[at + ENTRY_START], entries[at + ENTRY_END]
        style = entries[at + ENTRY_STYLE]
        if not style & IS_OBJECT:
            return emit(self, self.data, i, end)
        while self.data[end - 1] != ord("}"):
            end -= 1
        place = -1 if fault == REPEATED_KEY else next_replaced(self, row, i)
        while place >= 0:
            emit(self, self.data, i, entries[value_at(self, row, place)])
            emit_json_result(self, place, row, False)
            i = entries[value_at(self, row, place) + 1]
            place = next_replaced(self, row, i)
        emit(self, self.data, i, end - 1)
        for added in range(min(self.result_count - self.replaced, self.names.count)):
            if added or style & HAS_MEMBERS:
                emit_separator(self, ord(","), style)
            name, i, end = value_span(self.names, added)
            emit(self, name, i, end)
            emit_separator(self, ord(":"), style)
            emit_json_result(self, self.replaced + added, row, self.is_raw[added] != 0)
        return emit_byte(self, ord("}"))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def skip_json_spaces(data: Bytes, i: Index, end: Index) -> Index:
    while i < end and (data[i] == ord(" ") or data[i] == ord("\t")):
        i += 1
    return i


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def skip_json_digits(data: Bytes, start: Index, end: Index) -> Index:
    """Like each `skip_json_` function that follows, it returns -1 if there is nothing to pass."""
    i = start
    while i < end and is_digit(data[i]):
        i += 1
    return i if i > start else -1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def skip_json_number(data: Bytes, i: Index, end: Index) -> Index:
    i += data[i] == ord("-")
    i = i + 1 if starts_with(data, i, end, b"0") else skip_json_digits(data, i, end)
    if 0 <= i < end and data[i] == ord("."):
        i = skip_json_digits(data, i + 1, end)
    if 0 <= i < end - 1 and data[i] | 0x20 == ord("e"):
        has_sign: Flag = data[i + 1] == ord("+") or data[i + 1] == ord("-")
        i = skip_json_digits(data, i + 1 + has_sign, end)
    return i


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def skip_json_word(data: Bytes, i: Index, end: Index) -> Index:
    end = skip(data, i, end, JSON_WORD)
    if (
        equal(data, i, end, b"null")
        or equal(data, i, end, b"true")
        or equal(data, i, end, b"false")
        or equal(data, i, end, b"NaN")
        or equal(data, i, end, b"Infinity")
        or equal(data, i, end, b"-Infinity")
    ):
        return end
    return -1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def skip_json_value(lines: JsonBlock, i: Index, end: Index, path: Index, depth: Index) -> Index:
    """The first `path` bytes of `scratch` are the keys that lead here, each followed by a dot."""
    data = lines.data
    if i == end:
        return -1
    if data[i] == ord('"'):
        return skip_json_string(data, i, end)
    if data[i] == ord("{") or data[i] == ord("["):
        if depth == DEEPEST_NESTING:
            return -1
        if data[i] == ord("{"):
            return skip_json_object(lines, i, end, path, depth + 1)
        return skip_json_array(lines, i, end, depth + 1)
    stop = skip_json_number(data, i, end)
    return stop if stop >= 0 else skip_json_word(data, i, end)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def skip_json_array(lines: JsonBlock, i: Index, end: Index, depth: Index) -> Index:
    data = lines.data
    i = skip_json_spaces(data, i + 1, end)
    has_more: Flag = not starts_with(data, i, end, b"]")
    while has_more:
        i = skip_json_value(lines, skip_json_spaces(data, i, end), end, OFF_PATH, depth)
        if i < 0:
            return -1
        i = skip_json_spaces(data, i, end)
        has_more = starts_with(data, i, end, b",")
        i += has_more
    return i + 1 if starts_with(data, i, end, b"]") else -1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def skip_json_object(lines: JsonBlock, i: Index, end: Index, path: Index, depth: Index) -> Index:
    data = lines.data
    i = skip_json_spaces(data, i + 1, end)
    has_more: Flag = not starts_with(data, i, end, b"}")
    while has_more:
        key = skip_json_spaces(data, i, end)
        key_end = skip_json_string(data, key, end)
        colon = skip_json_spaces(data, key_end, end) if key_end >= 0 else end
        if not starts_with(data, colon, end, b":"):
            return -1
        start = skip_json_spaces(data, colon + 1, end)
        lines.style |= HAS_MEMBERS | (start > colon + 1) * HAS_SPACES
        own_path: Index = OFF_PATH
        if path > 0 or (path == 0 and lines.initials[data[key + 1]]):
            own_path = extend_path(lines, path, key, key_end)
        i = skip_json_value(lines, start, end, own_path, depth)
        if i < 0:
            return -1
        if own_path != OFF_PATH:
            note_if_wanted(lines, own_path - 1, start, i)
        i = skip_json_spaces(data, i, end)
        has_more = starts_with(data, i, end, b",")
        i += has_more
    return i + 1 if starts_with(data, i, end, b"}") else -1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def extend_path(lines: JsonBlock, path: Index, key: Index, key_end: Index) -> Index:
    if not lines.scratch.reserve(path + key_end - key):
        lines.is_out_of_memory = True
        return OFF_PATH
    path = unescape_json(lines.scratch.data, path, lines.data, key + 1, key_end - 1)
    lines.scratch.data[path] = ord(".")
    return path + 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def note_if_wanted(lines: JsonBlock, path: Index, i: Index, end: Index) -> Flag:
    for place in range(lines.wanted):
        wanted, start, stop = value_span(lines.paths, place)
        if stop - start == path and compare(wanted, start, stop, lines.scratch.data, 0, path) == 0:
            if lines.entries.data[value_at(lines, lines.count, place)] != NO_VALUE:
                lines.fault = REPEATED_KEY
            note_value(lines, place, i, end)
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def next_replaced(lines: JsonBlock, row: Index, i: Index) -> Index:
    """Which of the values to replace comes first from `i` on, or -1."""
    first: Index = -1
    nearest = lines.size
    for place in range(lines.replaced):
        start = lines.entries.data[value_at(lines, row, place)]
        if i <= start < nearest:
            first, nearest = place, start
    return first


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def emit_separator(lines: JsonBlock, separator: Index, style: Index) -> Flag:
    emit_byte(lines, separator)
    return not style & HAS_SPACES or emit_byte(lines, ord(" "))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def emit_json_result(lines: JsonBlock, column: Index, row: Index, is_raw: Flag) -> Flag:
    data, i, end = result_of(lines, column, row)
    if end < i:
        for at in range(4):
            emit_byte(lines, JSON_NULL[at])
        return True
    if is_raw:
        return emit(lines, data, i, end)
    if not is_plain_result(lines, column, i, end, NEEDS_NO_ESCAPE):
        return emit_json_string(lines, data, i, end)
    return emit_byte(lines, ord('"')) and emit(lines, data, i, end) and emit_byte(lines, ord('"'))
