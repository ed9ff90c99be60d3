"""Appending to vectors, for kernels that raise `MemoryError` in place of returning a status."""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.byte_classes import to_lower
    from urlcore._kernels.base.spans import (
        Byte,
        Bytes,
        Flag,
        Index,
        Message,
        message_bytes,
        message_size,
        view,
    )
    from urlcore._kernels.base.vectors import ByteVector


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def raise_memory_error() -> Flag:
    with cython.gil:
        raise MemoryError


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def require_memory(succeeded: Flag) -> Flag:
    return succeeded or raise_memory_error()


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def make_room(out: ByteVector, extra: Index) -> Flag:
    return require_memory(out.reserve(out.size + extra))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def append_span(out: ByteVector, data: Bytes, i: Index, end: Index) -> Flag:
    return require_memory(out.append(data, i, end))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def append_byte(out: ByteVector, byte: Byte) -> Flag:
    make_room(out, 1)
    out.data[out.size] = byte
    out.size += 1
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def append_word(out: ByteVector, word: Message) -> Flag:
    return append_span(out, message_bytes(word), 0, message_size(word))


@cython.cfunc
def append_bytes(out: ByteVector, data: bytes) -> Flag:
    return append_span(out, view(data), 0, len(data))


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def append_code_point(out: ByteVector, code: Index) -> Flag:
    """In UTF-8."""
    if code < 0x80:
        return append_byte(out, code)
    following: Index = 1 if code < 0x800 else 2 if code < 0x10000 else 3
    append_byte(out, (0xFF80 >> following | code >> 6 * following) & 0xFF)
    while following:
        following -= 1
        append_byte(out, 0x80 | code >> 6 * following & 0x3F)
    return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def lower_from(out: ByteVector, start: Index) -> Index:
    """Put the ASCII letters of what has been appended from `start` on in lower case."""
    data = out.data
    for i in range(start, out.size):
        data[i] = to_lower(data[i])
    return out.size
