"""IPv4 addresses in all their spellings. https://url.spec.whatwg.org/#concept-ipv4-parser"""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.byte_classes import hex_value, is_digit
    from urlcore._kernels.base.spans import (
        Buffer,
        Bytes,
        Flag,
        Index,
        Word,
        find,
        starts_with,
    )
    from urlcore._kernels.url.state import Parser, fail

# What `ipv4_number` gives for a number that fits no address, and for text that is no number.
TOO_LARGE = cython.declare(Word, 0x1_0000_0000)
NO_NUMBER = cython.declare(Word, 0x1_0000_0001)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def write_number(out: Buffer, size: Index, number: Index, radix: Index) -> Index:
    stop = size + 1
    rest = number
    while rest >= radix:
        rest //= radix
        stop += 1
    for place in range(stop - 1, size - 1, -1):
        digit = number % radix
        out[place] = digit + (ord("0") if digit < 10 else ord("a") - 10)
        number //= radix
    return stop


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def ipv4_number(host: Bytes, i: Index, end: Index) -> Word:
    if i == end:
        return NO_NUMBER
    radix: Index = 10
    if starts_with(host, i, end, b"0x"):
        radix = 16
        i += 2
    elif host[i] == ord("0"):
        radix = 8
    number: Word = 0
    for place in range(i, end):
        digit = hex_value(host[place])
        if not 0 <= digit < radix:
            return NO_NUMBER
        number = min(number * radix + digit, TOO_LARGE)
    return number


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def last_label_is_number(host: Bytes, start: Index, end: Index) -> Flag:
    if host[end - 1] == ord("."):
        end -= 1
    i = end
    while i > start and is_digit(host[i - 1]):
        i -= 1
    if i == start or host[i - 1] == ord("."):
        return i < end
    while i > start and hex_value(host[i - 1]) >= 0:
        i -= 1
    i -= 2
    return (
        i >= start and starts_with(host, i, end, b"0x") and (i == start or host[i - 1] == ord("."))
    )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def ends_in_number(host: Bytes, start: Index, end: Index) -> Flag:
    """Whether a lower-case host, not empty and after `//`, must be read as an IPv4 address."""
    last = host[end - 1]
    if last > ord("f") and last != ord("x"):
        return False
    if last >= ord("a") and host[end - 3] == ord(".") and host[end - 2] != ord("0"):
        return False  # A country's name, such as `de`.
    return last_label_is_number(host, start, end)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def rewrite_ipv4(parser: Parser, start: Index, end: Index) -> Index:
    """Replace the host at `out[start:end]` with its dotted decimal form."""
    out = parser.out.data
    if out[end - 1] == ord("."):
        end -= 1
    address: Word = 0
    span: Word = TOO_LARGE  # How many values the parts not yet read can cover.
    i = start
    parser.ipv4_parts = 0
    while i <= end:
        stop = find(out, i, end, ord("."))
        number = ipv4_number(out, i, stop)
        parser.ipv4_parts += 1
        if parser.ipv4_parts > 4 or number >= (span if stop == end else 256):
            return fail(parser, b"bad-host: the host ends in a number but is not an IPv4 address")
        span >>= 8
        address += number if stop == end else number * span
        i = stop + 1
    size = start
    for shift in range(24, -8, -8):
        size = write_number(out, size, (address >> shift) & 255, 10) + 1
        out[size - 1] = ord(".")
    return size - 1
