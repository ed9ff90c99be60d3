"""The fast path: recognises an ordinary web URL that is already canonical, and writes nothing.

It may decline any URL, since the parser then gives the answer. It must never accept a wrong one.
"""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.charsets import printable_but
    from urlcore._kernels.escapes import skip_normal_escapes
    from urlcore._kernels.host import DOMAIN_PLAIN
    from urlcore._kernels.ipv4 import ends_in_number
    from urlcore._kernels.parser import Parser
    from urlcore._kernels.path import PATH_PLAIN
    from urlcore._kernels.scheme import HTTP, HTTPS
    from urlcore._kernels.spans import (
        Bytes,
        ByteSet,
        Flag,
        Index,
        byte_set,
        skip,
        skip_unpaired,
        starts_with,
    )

QUERY_PLAIN = cython.declare(ByteSet, byte_set(printable_but(b' "#<>')))
SPECIAL_QUERY_PLAIN = cython.declare(ByteSet, byte_set(printable_but(b" \"#<>'%")))
FRAGMENT_PLAIN = cython.declare(ByteSet, byte_set(printable_but(b' "<>`')))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def skip_plain_path(data: Bytes, i: Index, end: Index) -> Index:
    while True:
        stop = skip_unpaired(data, i, end, PATH_PLAIN)
        i = skip_normal_escapes(data, stop, end)
        if i == stop:
            return i


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def skip_plain_query(data: Bytes, i: Index, end: Index) -> Index:
    while True:
        stop = skip(data, i, end, SPECIAL_QUERY_PLAIN)
        i = skip_normal_escapes(data, stop, end)
        if i == stop:
            return i


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def accept_plain(parser: Parser, data: Bytes, start: Index, end: Index) -> Flag:
    if end - start < 9 or not starts_with(data, start, end, b"http"):
        return False
    secure: Flag = data[start + 4] == ord("s")
    host = start + 7 + secure
    if not starts_with(data, host - 3, end, b"://"):
        return False
    path = skip(data, host, end, DOMAIN_PLAIN)
    if path in (host, end) or data[path] != ord("/") or ends_in_number(data, host, path):
        return False
    fragment = query = skip_plain_path(data, path + 1, end)
    if query < end:
        if data[query] == ord("?"):
            fragment = skip_plain_query(data, query + 1, end)
        if fragment < end and (
            data[fragment] != ord("#") or skip(data, fragment, end, FRAGMENT_PLAIN) < end
        ):
            return False
    parser.kind = HTTPS if secure else HTTP
    parser.text = data
    parser.start = start
    parser.scheme_end = host - 2
    parser.host = host
    parser.host_end = parser.authority_end = parser.path = path
    parser.query = query
    parser.fragment = fragment
    parser.end = end
    parser.changed = False
    return True
