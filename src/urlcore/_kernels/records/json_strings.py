"""JSON's strings, in padded text: https://www.rfc-editor.org/rfc/rfc8259#section-7"""

from typing import Any

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.byte_classes import all_but, hex_value
    from urlcore._kernels.base.padded import NARROW, WIDE, copy_run, skip_padded
    from urlcore._kernels.base.spans import (
        Buffer,
        Bytes,
        ByteSet,
        Flag,
        Index,
        byte_set,
        copy,
        find,
        view,
    )
    from urlcore._kernels.base.vectors import ByteVector
    from urlcore._kernels.column.cells import NULL_CELL
    from urlcore._kernels.column.lists import Lists, Strings, string_start
    from urlcore._kernels.records.block import RecordBlock
    from urlcore._kernels.records.values import Values, listed_values, mark_value, value_span

# Control characters are read as they are, as `json.loads(strict=False)` reads them.
WITHIN_STRING = cython.declare(ByteSet, byte_set(all_but(b'"\\')))
NEEDS_NO_ESCAPE = cython.declare(ByteSet, byte_set(all_but(b'"\\' + bytes(range(32)))))
ESCAPE_LETTERS = cython.declare(Bytes, b'"\\/bfnrt')
ESCAPED_BYTES = cython.declare(Bytes, b'"\\/\b\f\n\r\t')
SHORT_ESCAPES = cython.declare(Index, 8)
CONTROL_ESCAPE = cython.declare(Bytes, b"\\u00")
LOWER_HEX_DIGITS = cython.declare(Bytes, b"0123456789abcdef")


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def escaped_unit(data: Bytes, i: Index, end: Index) -> Index:
    """The UTF-16 code unit of a `\\uXXXX` at `i`, or -1."""
    if end - i < 6 or data[i] != ord("\\") or data[i + 1] != ord("u"):
        return -1
    unit: Index = 0
    for at in range(i + 2, i + 6):
        if hex_value(data[at]) < 0:
            return -1
        unit = unit << 4 | hex_value(data[at])
    return unit


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def skip_json_string(data: Bytes, i: Index, end: Index) -> Index:
    """Pass the string at `i`. -1 means that there is none."""
    if i == end or data[i] != ord('"'):
        return -1
    i = skip_padded(data, i + 1, end, WITHIN_STRING, NARROW)
    while i + 1 < end and data[i] == ord("\\"):
        is_short: Flag = find(ESCAPE_LETTERS, 0, SHORT_ESCAPES, data[i + 1]) < SHORT_ESCAPES
        if not is_short and escaped_unit(data, i, end) < 0:
            return -1
        i = skip_padded(data, i + 2, end, WITHIN_STRING, NARROW)
    return i + 1 if i < end and data[i] == ord('"') else -1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def unescape_json(out: Buffer, size: Index, data: Bytes, i: Index, end: Index) -> Index:
    """Append what a valid string has between its quotes. It takes at most `end - i` bytes."""
    while True:
        stop = copy_run(out, size, data, i, end, WITHIN_STRING, NARROW)
        size += stop - i
        if stop == end:
            return size
        code = escaped_unit(data, stop, end)
        if code < 0:
            code = ESCAPED_BYTES[find(ESCAPE_LETTERS, 0, SHORT_ESCAPES, data[stop + 1])]
            i = stop + 2
        elif code >> 10 == 0xD800 >> 10 and escaped_unit(data, stop + 6, end) >> 10 == 0xDC00 >> 10:
            code = 0x10000 + ((code & 0x3FF) << 10 | escaped_unit(data, stop + 6, end) & 0x3FF)
            i = stop + 12
        else:
            i = stop + 6
        following: Index = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000)
        lead: Index = 0xFF80 >> following & 0xFF if following else 0
        out[size] = lead | code >> 6 * following
        for at in range(1, following + 1):
            out[size + at] = 0x80 | code >> 6 * (following - at) & 0x3F
        size += following + 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def append_json_string(out: ByteVector, data: Bytes, i: Index, end: Index) -> Flag:
    """False means that memory ran out."""
    if not out.reserve(out.size + 6 * (end - i) + 2):
        return False
    text, size = out.data, out.size + 1
    text[out.size] = ord('"')
    while True:
        stop = copy_run(text, size, data, i, end, NEEDS_NO_ESCAPE, WIDE)
        size += stop - i
        if stop == end:
            text[size] = ord('"')
            out.size = size + 1
            return True
        short_form = find(ESCAPED_BYTES, 0, SHORT_ESCAPES, data[stop])
        if short_form < SHORT_ESCAPES:
            text[size], text[size + 1] = ord("\\"), ESCAPE_LETTERS[short_form]
        else:
            size = copy(text, size, CONTROL_ESCAPE, 0, 4)
            text[size] = LOWER_HEX_DIGITS[data[stop] >> 4]
            text[size + 1] = LOWER_HEX_DIGITS[data[stop] & 15]
        size += 2
        i = stop + 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def emit_json_string(records: RecordBlock, data: Bytes, i: Index, end: Index) -> Flag:
    if not append_json_string(records.out, data, i, end):
        records.is_out_of_memory = True
    return True


@cython.cfunc
def as_json_strings(texts: list[Any]) -> Values:
    plain, quoted = listed_values(texts), Values(len(texts))
    for row in range(quoted.count):
        data, i, end = value_span(plain, row)
        start = quoted.text.size
        if not append_json_string(quoted.text, data, i, end):
            raise MemoryError
        mark_value(quoted, row, start)
    return quoted


@cython.cfunc
def lists_as_json(lists: Lists, record: Any) -> Values:
    """Each row as an array of objects. Their keys are the `record`'s names, and none is null."""
    keys = [f'{"," if at else "{"}"{name}":'.encode() for at, name in enumerate(record._fields)]
    values = Values(lists.cells.size)
    out = values.text
    fits: Flag = True
    first: Index = 0
    for row in range(values.count):
        if lists.cells.data[row] == NULL_CELL:
            continue
        start, last = out.size, first + lists.cells.data[row]
        fits &= out.append(view(b"["), 0, 1)
        for item in range(first, last):
            for place in range(lists.width):
                key: bytes = keys[place]
                field: Strings = lists.fields[place]
                fits &= out.append(view(key), 0, len(key))
                fits &= append_json_string(
                    out, field.text.data, string_start(field, item), field.ends.data[item]
                )
            fits &= out.append(view(b"},"), 0, 2 if item + 1 < last else 1)
        fits &= out.append(view(b"]"), 0, 1)
        mark_value(values, row, start)
        first = last
    if not fits:
        raise MemoryError
    return values
