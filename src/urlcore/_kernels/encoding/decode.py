"""Decodes what lies outside ASCII, in the encodings that are based on it.

A legacy encoding is read from a table. Python's codecs fill it, 256 entries at a time, when a page
first needs them. That takes the GIL, and nothing else here does.

https://encoding.spec.whatwg.org/#legacy-single-byte-encodings
"""

from mmap import ACCESS_COPY, mmap
from typing import Any

from urlcore._encodings.labels import known_charset
from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.appending import append_code_point, append_span, make_room
    from urlcore._kernels.base.byte_classes import is_digit
    from urlcore._kernels.base.memory import words_view
    from urlcore._kernels.base.spans import Bytes, Flag, Index, Word, Words
    from urlcore._kernels.base.utf8 import utf8_step, utf8_width
    from urlcore._kernels.base.vectors import ByteVector
    from urlcore._kernels.encoding.charsets import (
        CHARSETS,
        EUC_JP,
        GB18030,
        GBK,
        UTF_8,
        WINDOWS_1252,
    )
    from urlcore._kernels.encoding.utf8_runs import skip_utf8

# An entry has up to four bytes of UTF-8, then their number, then how many bytes it stands for.
# It is 0 until it is filled. A byte that starts a longer code has no UTF-8.
UTF8_SIZE_SHIFT = cython.declare(cython.const[Index], 32)
CODE_SIZE_SHIFT = cython.declare(cython.const[Index], 40)
# An encoding's entries are for single bytes, for pairs, and from here on for longer codes.
LONG_CODES = cython.declare(cython.const[Index], 0x10000)
TABLE_BITS = cython.declare(cython.const[Index], 17)
# The four-byte codes of gb18030 are counted from its first. The higher range is in Unicode's order.
GB_LISTED_CODES = cython.declare(cython.const[Index], 39420)
GB_FIRST_HIGH_CODE = cython.declare(cython.const[Index], 189000)
# The system gives such memory a page at a time, as it is written. The single-byte encodings share
# the first table.
DECODING_MEMORY = cython.declare(
    object, mmap(-1, 8 * (WINDOWS_1252 - EUC_JP + 1) << TABLE_BITS, access=ACCESS_COPY)
)
DECODING_TABLES = cython.declare(Words, words_view(DECODING_MEMORY))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def table_start(charset: Index) -> Index:
    return charset << 8 if charset >= WINDOWS_1252 else (charset - EUC_JP + 1) << TABLE_BITS


@cython.cfunc
def code_bytes(charset: Index, code: Index) -> bytes:
    if code < LONG_CODES:
        return bytes([code >> 8, code & 0xFF] if code >> 8 else [code])
    code -= LONG_CODES
    if charset == EUC_JP:
        return bytes([0x8F, code >> 8, code & 0xFF])
    digits = code // 12600, code // 1260 % 10, code // 10 % 126, code % 10
    return bytes([0x81 + digits[0], 0x30 + digits[1], 0x81 + digits[2], 0x30 + digits[3]])


@cython.cfunc
def decoding_entry(codec: Any, code: bytes) -> Word:
    size: Word = len(code)
    if size == 1 and code[0] in codec.leads:
        return size << CODE_SIZE_SHIFT
    character = codec.character(code)
    if character is None and size > 1 and code[size - 1] < 0x80:
        size -= 1  # An ASCII byte is never swallowed by an invalid code.
    utf8: bytes = (character or "\ufffd").encode()
    utf8_size: Word = len(utf8)
    entry: Word = int.from_bytes(utf8, "little")
    return entry | utf8_size << UTF8_SIZE_SHIFT | size << CODE_SIZE_SHIFT


@cython.cfunc
def fill_entries(charset: Index, first: Index) -> Flag:
    codec = known_charset(CHARSETS.names[charset])
    for code in range(first, first + 256):
        entry = decoding_entry(codec, code_bytes(charset, code))
        DECODING_TABLES[table_start(charset) + code] = entry
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def learn_entries(charset: Index, code: Index) -> Flag:
    with cython.gil:
        return fill_entries(charset, code & -256)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def decoded_entry(charset: Index, code: Index) -> Index:
    if not DECODING_TABLES[table_start(charset) + code]:
        learn_entries(charset, code)
    return DECODING_TABLES[table_start(charset) + code]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def append_entry(out: ByteVector, entry: Index) -> Index:
    """Return how many bytes of the page the entry stands for."""
    make_room(out, 4)
    data, size = out.data, out.size
    for place in range(4):
        data[size + place] = entry >> 8 * place & 0xFF
    out.size = size + (entry >> UTF8_SIZE_SHIFT & 0xFF)
    return entry >> CODE_SIZE_SHIFT


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def decode_four_bytes(out: ByteVector, charset: Index, data: Bytes, i: Index) -> Index:
    code: Index = (data[i] - 0x81) * 10 + data[i + 1] - 0x30
    code = (code * 126 + data[i + 2] - 0x81) * 10 + data[i + 3] - 0x30
    if code < GB_LISTED_CODES:
        append_entry(out, decoded_entry(charset, LONG_CODES + code))
    else:
        code += 0x10000 - GB_FIRST_HIGH_CODE
        append_code_point(out, code if 0x10000 <= code <= 0x10FFFF else 0xFFFD)
    return i + 4


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def decode_legacy(out: ByteVector, charset: Index, data: Bytes, i: Index, end: Index) -> Index:
    """Decode one character, and return the index after it."""
    lead: Index = data[i]
    entry = decoded_entry(charset, lead)
    if entry >> UTF8_SIZE_SHIFT & 0xFF:
        return i + append_entry(out, entry)
    if i + 1 == end:
        append_code_point(out, 0xFFFD)
        return end
    trail: Index = data[i + 1]
    if charset == EUC_JP and lead == 0x8F and 0xA1 <= trail <= 0xFE and i + 2 < end:
        return i + append_entry(
            out, decoded_entry(charset, LONG_CODES + (trail << 8 | data[i + 2]))
        )
    may_have_four: Flag = GBK <= charset <= GB18030 and is_digit(trail) and i + 3 < end
    if may_have_four and 0x81 <= data[i + 2] <= 0xFE and is_digit(data[i + 3]):
        return decode_four_bytes(out, charset, data, i)
    return i + append_entry(out, decoded_entry(charset, lead << 8 | trail))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def valid_utf8_end(data: Bytes, i: Index, end: Index) -> Index:
    """Pass the character at `i` if it is valid, and perhaps more, but no `&`, NUL or CR."""
    stop = i + utf8_width(data, i, end)
    return skip_utf8(data, stop, end) if i < stop < end and data[stop] >= 0x80 else stop


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def decode_run(out: ByteVector, charset: Index, data: Bytes, i: Index, end: Index) -> Index:
    """Append the characters from `i` on in UTF-8, at least as far as the next ASCII one.

    Return where it stopped, which is never past an `&`, a NUL or a CR. NO_CHARSET stands for a
    `str` in UTF-8, where a lone surrogate is encoded like a character.
    """
    while charset > UTF_8 and i < end and data[i] >= 0x80:
        i = decode_legacy(out, charset, data, i, end)
    while i < end and data[i] >= 0x80:
        stop = valid_utf8_end(data, i, end)
        if stop > i:
            append_span(out, data, i, stop)
        else:
            append_code_point(out, 0xFFFD)
            is_surrogate: Flag = not charset and data[i] == 0xED and i + 2 < end
            stop = i + 3 if is_surrogate and data[i + 2] >= 0x80 else i - utf8_step(data, i, end)
        i = stop
    return i
