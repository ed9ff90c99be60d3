"""Percent-decoding, and reading a query's fields as a form does. The input is padded.

https://url.spec.whatwg.org/#urlencoded-parsing
"""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.byte_classes import all_but
    from urlcore._kernels.base.padded import (
        NARROW,
        SHORT,
        WIDE,
        byte_bits,
        copy_padded,
        skip_padded,
        stop_bits,
    )
    from urlcore._kernels.base.spans import (
        Bytes,
        ByteSet,
        Flag,
        Index,
        Word,
        byte_set,
        lowest_bit,
        wrap,
    )
    from urlcore._kernels.base.utf8 import repair_utf8
    from urlcore._kernels.base.utf8_states import BETWEEN_CHARACTERS, next_utf8_state
    from urlcore._kernels.base.vectors import ByteVector
    from urlcore._kernels.url.escapes import escaped_byte

NOT_ASCII = bytes(range(0x80, 0x100))
# The bytes that decoding leaves alone: in any text, and in a form, where `+` is a space.
UNESCAPED_TEXT = cython.declare(ByteSet, byte_set(all_but(b"%" + NOT_ASCII)))
UNESCAPED_FORM = cython.declare(ByteSet, byte_set(all_but(b"%+" + NOT_ASCII)))
INSIDE_NAME = cython.declare(ByteSet, byte_set(all_but(b"&=")))
INSIDE_PLAIN_NAME = cython.declare(ByteSet, byte_set(all_but(b"&=%+")))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def unescape_byte(data: Bytes, i: Index, end: Index) -> tuple[Index, Index]:
    """The byte that the input at `i` stands for, and where the next one starts."""
    if data[i] == ord("%") and escaped_byte(data, i, end) >= 0:
        return escaped_byte(data, i, end), i + 3
    return (ord(" ") if data[i] == ord("+") else data[i]), i + 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def append_unescaped(
    text: ByteVector, data: Bytes, i: Index, end: Index, plain: ByteSet, width: Index
) -> Flag:
    """Append `data[i:end]` decoded, with U+FFFD for what is then not UTF-8.

    `plain` is one of the two UNESCAPED sets. False means that memory ran out.
    """
    if not text.reserve(text.size + end - i):
        return False
    out, size = text.data, text.size
    state: Word = BETWEEN_CHARACTERS
    after_stop = i
    while i < end:
        window = i
        stops = stop_bits(data, window, end, plain, width)
        while stops:
            stop = window + lowest_bit(stops)
            stops &= stops - 1
            size = copy_padded(out, size, data, i, stop, width)
            # The ASCII that was just copied is valid, unless it cuts a character short.
            state &= wrap(-cython.cast(Word, (stop == after_stop) | (state == BETWEEN_CHARACTERS)))
            byte, i = unescape_byte(data, stop, end)
            out[size] = byte
            state = next_utf8_state(state, byte)
            size += 1
            after_stop = i
        stop = max(min(window + width, end), i)
        size = copy_padded(out, size, data, i, stop, width)
        i = stop
    if state != BETWEEN_CHARACTERS:
        if not text.reserve(text.size + 3 * (size - text.size)):
            return False
        size = repair_utf8(text.data, text.size, size)
    text.size = size
    return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def next_field_end(data: Bytes, end: Index, window: Index, ends: Word) -> tuple[Index, Index, Word]:
    """Where the next field ends, then `window` and `ends` for the next call.

    `ends` has a bit for each end still to come in the WIDE bytes at `window`. Start with no bits,
    and a window just before the first field.
    """
    while not ends:
        window += WIDE
        is_last: Word = end - window < WIDE
        ends = byte_bits(data, window, end, ord("&"), WIDE) | is_last << ((end - window) & 63)
    return window + lowest_bit(ends), window, ends & (ends - 1)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def find_name_end(data: Bytes, i: Index, end: Index) -> tuple[Index, Flag]:
    """Where the name of the field at `i` ends, and whether it needs decoding."""
    stop = skip_padded(data, i, end, INSIDE_PLAIN_NAME, SHORT)
    if stop == end or data[stop] in b"&=":
        return stop, False
    return skip_padded(data, stop, end, INSIDE_NAME, NARROW), True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def decode_field_name(decoded: ByteVector, data: Bytes, i: Index, end: Index) -> Flag:
    decoded.size = 0
    return append_unescaped(decoded, data, i, end, UNESCAPED_FORM, NARROW)
