"""The primitives for padded text, interpreted. `simd_padded.h` has the same ones in C.

Text is padded if the PADDING bytes after its `end` may be read, whatever they hold. Every
`ByteVector` is. That lets the compiled primitives work on `width` bytes at a step without minding
the end. The width is NARROW or WIDE, whichever most spans fit in, and it changes no result.
`skip_padded` also takes SHORT. `find_padded` and `copy_padded` also take DOUBLE, which suits a
whole URL: two WIDE steps come before the first branch.

A copy may also overwrite the PADDING bytes after its output, which is never inside its input.
"""

from urlcore._kernels.base.spans import (
    Buffer,
    Byte,
    Bytes,
    ByteSet,
    Index,
    Word,
    copy,
    find,
    skip,
    skip_far,
)

PADDING = 64
SHORT, NARROW, WIDE, DOUBLE = 16, 32, 64, 128


def stop_bits(data: Bytes, i: Index, end: Index, allowed: ByteSet, width: Index) -> Word:
    """A bit for each of the first `width` bytes that is not in the set, lowest first."""
    end = min(end, i + width)
    bits, stop = 0, skip(data, i, end, allowed)
    while stop < end:
        bits |= 1 << stop - i
        stop = skip(data, stop + 1, end, allowed)
    return bits


def byte_bits(data: Bytes, i: Index, end: Index, byte: Byte, width: Index) -> Word:
    """The same for each that is `byte`."""
    end = min(end, i + width)
    bits, stop = 0, data.find(byte, i, end)
    while stop >= 0:
        bits |= 1 << stop - i
        stop = data.find(byte, stop + 1, end)
    return bits


def find_padded(data: Bytes, i: Index, end: Index, byte: Byte, width: Index) -> Index:
    return find(data, i, end, byte)


def skip_padded(data: Bytes, i: Index, end: Index, allowed: ByteSet, width: Index) -> Index:
    run = allowed.match(data, i, end)
    return run.end() if run else end


skip_unpaired_padded = skip_padded


def skip_escaped_padded(data: Bytes, i: Index, end: Index, allowed: ByteSet, width: Index) -> Index:
    """`skip_far`."""
    return skip_far(data, i, end, allowed)


def copy_padded(out: Buffer, size: Index, data: Bytes, i: Index, end: Index, width: Index) -> Index:
    return copy(out, size, data, i, end)


def copy_run(
    out: Buffer, size: Index, data: Bytes, i: Index, end: Index, plain: ByteSet, width: Index
) -> Index:
    """Append the bytes that `skip` passes, and return where it stops."""
    stop = skip(data, i, end, plain)
    copy(out, size, data, i, stop)
    return stop


# The same for `skip_unpaired`.
copy_unpaired = copy_run


def copy_lower(
    out: Buffer, size: Index, data: Bytes, i: Index, end: Index, plain: ByteSet, width: Index
) -> Index:
    """`copy_run`, with the letters written in lower case."""
    stop = skip(data, i, end, plain)
    copy(out, size, data[i:stop].lower(), 0, stop - i)
    return stop
