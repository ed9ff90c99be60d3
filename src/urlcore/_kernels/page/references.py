"""Decodes character references, and applies the rules for NUL and carriage returns.

https://html.spec.whatwg.org/multipage/parsing.html#character-reference-state
"""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.appending import append_byte, append_code_point, make_room
    from urlcore._kernels.base.byte_classes import ALPHANUMERIC, hex_value
    from urlcore._kernels.base.name_table import NOT_FOUND, NameTable, look_up_name
    from urlcore._kernels.base.padded import WIDE, copy_run
    from urlcore._kernels.base.spans import (
        Bytes,
        ByteSet,
        Flag,
        Index,
        byte_set,
        copy,
        find_pair,
        skip,
        starts_with,
    )
    from urlcore._kernels.base.vectors import ByteVector
    from urlcore._kernels.encoding.charsets import WINDOWS_1252
    from urlcore._kernels.encoding.decode import append_entry, decode_run, decoded_entry

VERBATIM_BYTES = cython.declare(ByteSet, byte_set(bytes(range(1, 0x80)).translate(None, b"&\r")))
ENTITY_NAME_BYTES = cython.declare(ByteSet, byte_set(ALPHANUMERIC))
LONGEST_ENTITY = cython.declare(cython.const[Index], 32)
LONGEST_BARE_ENTITY = cython.declare(cython.const[Index], 6)  # Of those that need no semicolon.
PAST_UNICODE = cython.declare(cython.const[Index], 0x110000)
CODE_POINT_BITS = cython.declare(cython.const[Index], 21)


@cython.final
@cython.cclass
class Entities:
    """For each name, its code point, and above that the second one if it has two."""

    table: NameTable
    is_loaded: Flag

    def __init__(self) -> None:
        self.is_loaded = False


ENTITIES = cython.declare(Entities, Entities())


@cython.cfunc
def load_entities() -> Flag:
    """Call this before any reference is decoded."""
    if ENTITIES.is_loaded:
        return True
    from html.entities import html5

    numbers = {}
    for name, text in html5.items():
        second: Index = ord(text[1]) if len(text) > 1 else 0
        numbers[name.encode()] = ord(text[0]) | second << CODE_POINT_BITS
    table = NameTable(numbers)
    if not ENTITIES.is_loaded:  # Another thread may be reading its own table by now.
        ENTITIES.table, ENTITIES.is_loaded = table, True
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def decode_number(out: ByteVector, data: Bytes, i: Index, end: Index) -> Index:
    """`i` is at `&#`. Return the index after the reference, or `i` if there is none."""
    radix: Index = 16 if i + 2 < end and data[i + 2] in b"xX" else 10
    digits = stop = i + 3 if radix == 16 else i + 2
    number: Index = 0
    while stop < end and 0 <= hex_value(data[stop]) < radix:
        number = min(number * radix + hex_value(data[stop]), PAST_UNICODE)
        stop += 1
    if stop == digits:
        return i
    if 0x80 <= number <= 0x9F:
        append_entry(out, decoded_entry(WINDOWS_1252, number))
    elif number == 0 or number == PAST_UNICODE or 0xD800 <= number <= 0xDFFF:
        append_code_point(out, 0xFFFD)
    else:
        append_code_point(out, number)
    return stop + 1 if stop < end and data[stop] == ord(";") else stop


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def decode_name(out: ByteVector, data: Bytes, i: Index, end: Index, in_attribute: Flag) -> Index:
    """`i` is at `&`. Return the index after the reference, or `i` if there is none."""
    if starts_with(data, i, end, b"&amp;"):
        append_byte(out, ord("&"))
        return i + 5
    name_end = skip(data, i + 1, min(end, i + 1 + LONGEST_ENTITY), ENTITY_NAME_BYTES)
    follower = data[name_end] if name_end < end else 0
    stop = name_end + 1
    codes = look_up_name(ENTITIES.table, data, i + 1, stop) if follower == ord(";") else NOT_FOUND
    if codes == NOT_FOUND and not (in_attribute and follower == ord("=")):
        stop = min(name_end, i + 1 + LONGEST_BARE_ENTITY) + 1
        while codes == NOT_FOUND and stop > (name_end if in_attribute else i + 3):
            stop -= 1
            codes = look_up_name(ENTITIES.table, data, i + 1, stop)
    if codes == NOT_FOUND:
        return i
    append_code_point(out, codes & (1 << CODE_POINT_BITS) - 1)
    if codes >> CODE_POINT_BITS:
        append_code_point(out, codes >> CODE_POINT_BITS)
    return stop


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def decode_special(out: ByteVector, data: Bytes, i: Index, end: Index, in_attribute: Flag) -> Index:
    """Decode the reference, NUL or carriage return at `i`, and return the index after it."""
    if data[i] == 0:
        if in_attribute:
            append_code_point(out, 0xFFFD)
        return i + 1
    if data[i] == ord("\r"):
        append_byte(out, ord("\n"))
        return i + 2 if starts_with(data, i, end, b"\r\n") else i + 1
    if starts_with(data, i, end, b"&#"):
        stop = decode_number(out, data, i, end)
    else:
        stop = decode_name(out, data, i, end, in_attribute)
    if stop > i:
        return stop
    append_byte(out, ord("&"))
    return i + 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def drop_soft_hyphens(out: ByteVector, start: Index) -> Index:
    end = out.size
    size = i = find_pair(out.data, start, end, 0xC2, 0xAD)
    while i < end:
        stop = find_pair(out.data, i + 2, end, 0xC2, 0xAD)
        size = copy(out.data, size, out.data, i + 2, stop)
        i = stop
    out.size = size
    return size


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def append_verbatim(out: ByteVector, data: Bytes, i: Index, end: Index) -> Index:
    """Append the bytes that need no decoding, and return where they end."""
    make_room(out, end - i)
    stop = copy_run(out.data, out.size, data, i, end, VERBATIM_BYTES, WIDE)
    out.size += stop - i
    return stop


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def decode_rest(
    out: ByteVector, charset: Index, data: Bytes, i: Index, end: Index, in_attribute: Flag
) -> Flag:
    while i < end:
        start = out.size
        if data[i] >= 0x80:
            i = decode_run(out, charset, data, i, end)
        else:
            i = decode_special(out, data, i, end, in_attribute)
        if not in_attribute and out.size > start + 1:
            drop_soft_hyphens(out, start)
        i = append_verbatim(out, data, i, end)
    return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def append_decoded(
    out: ByteVector, charset: Index, data: Bytes, i: Index, end: Index, in_attribute: Flag
) -> Flag:
    """Append, in UTF-8, the characters that a page means by these padded bytes.

    Text loses its soft hyphens, which are no part of their words.
    """
    i = append_verbatim(out, data, i, end)
    return i == end or decode_rest(out, charset, data, i, end, in_attribute)
