"""The fast path: recognises an ordinary web URL that is already canonical, and writes nothing.

It may stop early on any URL, since the parser goes on from there. It must never pass a wrong byte.
"""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.byte_classes import all_but, printable_but
    from urlcore._kernels.base.padded import (
        NARROW,
        WIDE,
        skip_escaped_padded,
        skip_padded,
        skip_unpaired_padded,
    )
    from urlcore._kernels.base.spans import (
        Bytes,
        ByteSet,
        Flag,
        Index,
        Word,
        byte_set,
        load_word,
        skip,
        skip_escaped,
        skip_far,
        skip_many,
        skip_some,
        skip_unpaired,
        url_byte_set,
        wrap,
    )
    from urlcore._kernels.url.escapes import UNRESERVED
    from urlcore._kernels.url.host import DOMAIN_PLAIN
    from urlcore._kernels.url.ipv4 import ends_in_number
    from urlcore._kernels.url.path import PATH_PLAIN
    from urlcore._kernels.url.scheme import HTTP, HTTPS
    from urlcore._kernels.url.state import Parser

QUERY_PLAIN = cython.declare(ByteSet, byte_set(printable_but(b' "#<>')))
SPECIAL_QUERY_PLAIN = cython.declare(
    ByteSet, url_byte_set(printable_but(b" \"#<>'%"), UNRESERVED, b"")
)
FRAGMENT_PLAIN = cython.declare(ByteSet, byte_set(printable_but(b' "<>`')))
# The bytes that stay as they are in a path, a query and a fragment alike, and the same less `#`.
ANYWHERE_BYTES = printable_but(b" \"'<>^`{}%\\")
ANYWHERE_PLAIN = cython.declare(ByteSet, url_byte_set(ANYWHERE_BYTES, UNRESERVED, b"/."))
PLAIN_BEFORE_FRAGMENT = cython.declare(
    ByteSet, url_byte_set(ANYWHERE_BYTES.replace(b"#", b""), UNRESERVED, b"/.")
)
INSIDE_PATH = cython.declare(ByteSet, byte_set(all_but(b"?#")))
HTTPS_START = cython.declare(cython.const[Word], 0x2F2F3A7370747468)  # "https://", read as a word.
HTTP_START = cython.declare(cython.const[Word], 0x2F2F3A7074746800)  # A NUL, then "http://".


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def plain_bytes(parser: Parser) -> ByteSet:
    """What `skip_far` may pass after the host. It stops at a fragment only if someone asks."""
    return PLAIN_BEFORE_FRAGMENT if parser.needs_query else ANYWHERE_PLAIN


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def find_plain_origin(
    data: Bytes, start: Index, end: Index, is_padded: Flag
) -> tuple[Index, Index]:
    """Where the host and the path start, after a canonical `http` or `https` origin, or -1 twice.

    The path may be missing, and then starts at `end`.
    """
    if end - start < 9:
        return -1, -1
    word = load_word(data, start, 8)
    secure: Flag = word == HTTPS_START
    if not (secure | (wrap(word << 8) == HTTP_START)):
        return -1, -1
    host = start + 7 + secure
    ends_badly: Flag
    if is_padded:
        path = skip_padded(data, host, end, DOMAIN_PLAIN, NARROW)
        ends_badly = (path < end) & (load_word(data, path, 1) != ord("/"))
    else:
        path = skip_some(data, host, end, DOMAIN_PLAIN)
        ends_badly = path < end and data[path] != ord("/")
    if ends_badly or path == host or ends_in_number(data, host, path):
        return -1, -1
    return host, path


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def has_plain_origin(data: Bytes, size: Index, is_padded: Flag) -> Flag:
    """Whether a URL is canonical up to the first slash of its path."""
    return 0 <= find_plain_origin(data, 0, size, is_padded)[1] < size


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def place_plain_url(parser: Parser, start: Index, host: Index, path: Index, end: Index) -> Index:
    """Record what `find_plain_origin` found, as if all the rest were the path."""
    parser.kind = HTTPS if host - start == 8 else HTTP
    parser.scheme_end = host - 2
    parser.host = host
    parser.host_end = parser.authority_end = parser.path = path
    parser.query = parser.fragment = parser.end = end
    return path


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def skip_plain_origin(
    parser: Parser, data: Bytes, start: Index, end: Index, is_padded: Flag
) -> Index:
    """Record a canonical scheme and host, and return where they end, or -1."""
    host, path = find_plain_origin(data, start, end, is_padded)
    return -1 if path < 0 else place_plain_url(parser, start, host, path, end)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def skip_plain_run(data: Bytes, i: Index, end: Index, plain: ByteSet, is_padded: Flag) -> Index:
    """Most URLs have no `%`, so escapes are checked only from the first one on."""
    if is_padded:
        i = skip_unpaired_padded(data, i, end, plain, WIDE)
    else:
        i = skip_unpaired(data, i, end, plain)
    return skip_escaped(data, i, end, plain) if i < end and data[i] == ord("%") else i


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_plain_url(data: Bytes, size: Index, plain: ByteSet) -> Flag:
    """Whether a URL that is not too long, nor padded, is canonical. It finds no offsets.

    The scan starts at a fixed place, so that the processor need not wait for the host's end.
    """
    return has_plain_origin(data, size, False) and skip_far(data, 8, size, plain) == size


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_plain_fragment(data: Bytes, i: Index, end: Index) -> Flag:
    return data[i] == ord("#") and skip(data, i, end, FRAGMENT_PLAIN) == end


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def skip_plain_rest(parser: Parser, data: Bytes, end: Index, is_padded: Flag) -> Index:
    """How far the URL is canonical: to its `end`, or to somewhere in or just after its path."""
    # One scan of the whole suits a single URL. A column has passed its plain rows by now.
    finds_query: Flag = parser.needs_query or is_padded
    plain = PATH_PLAIN if finds_query else ANYWHERE_PLAIN
    query = skip_plain_run(data, parser.path + 1, end, plain, is_padded)
    if query == end:
        return end
    if not finds_query:
        query = skip_many(data, parser.host, query, INSIDE_PATH)
    parser.query = fragment = query
    if data[query] == ord("?"):
        if is_padded:
            fragment = skip_escaped_padded(data, query + 1, end, SPECIAL_QUERY_PLAIN, WIDE)
        else:
            fragment = skip_plain_run(data, query + 1, end, SPECIAL_QUERY_PLAIN, False)
    parser.fragment = fragment
    return end if fragment == end or is_plain_fragment(data, fragment, end) else query
