"""Schemes, and the kinds of URL that the standard tells apart by them."""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.byte_classes import ALPHANUMERIC, is_letter, to_lower
    from urlcore._kernels.base.spans import (
        Buffer,
        Bytes,
        ByteSet,
        Index,
        Word,
        byte_set,
        equal,
        skip,
    )

# Every kind but OTHER is special. NO_SCHEME, for `/a` and `//host/a`, is our own.
OTHER = cython.declare(cython.const[Index], 0)
NO_SCHEME = cython.declare(cython.const[Index], 1)
FILE = cython.declare(cython.const[Index], 2)
HTTP = cython.declare(cython.const[Index], 3)
HTTPS = cython.declare(cython.const[Index], 4)
WS = cython.declare(cython.const[Index], 5)
WSS = cython.declare(cython.const[Index], 6)
FTP = cython.declare(cython.const[Index], 7)

SECURE_START = cython.declare(Bytes, b"https://")
HTTP_WORD = cython.declare(cython.const[Word], 0x70747468)  # "http", read as a word.
SCHEME_BYTES = cython.declare(ByteSet, byte_set(ALPHANUMERIC + b"+-."))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def find_scheme_colon(data: Bytes, i: Index, end: Index) -> Index:
    """The index of the colon after the scheme that starts at `i`, or -1."""
    if i == end or not is_letter(data[i]):
        return -1
    colon = skip(data, i, end, SCHEME_BYTES)
    return colon if colon < end and data[colon] == ord(":") else -1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def write_scheme(out: Buffer, data: Bytes, i: Index, end: Index) -> Index:
    for offset in range(end - i):
        out[offset] = to_lower(data[i + offset])
    out[end - i] = ord(":")
    return end - i + 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def scheme_kind(scheme: Bytes, size: Index) -> Index:
    """`scheme[:size]` is in lower case."""
    if equal(scheme, 0, size, b"https"):
        return HTTPS
    if equal(scheme, 0, size, b"http"):
        return HTTP
    if equal(scheme, 0, size, b"file"):
        return FILE
    if equal(scheme, 0, size, b"ftp"):
        return FTP
    if equal(scheme, 0, size, b"wss"):
        return WSS
    return WS if equal(scheme, 0, size, b"ws") else OTHER


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def default_port(kind: Index) -> Index:
    if kind in (HTTPS, WSS):
        return 443
    if kind in (HTTP, WS):
        return 80
    return 21 if kind == FTP else -1
