"""The URL parser and serialiser in one pass. https://url.spec.whatwg.org/#url-parsing"""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.padded import WIDE, find_padded
    from urlcore._kernels.base.spans import Bytes, Flag, Index, copy, load_word, starts_with
    from urlcore._kernels.url.authority import write_authority
    from urlcore._kernels.url.default_scheme import (
        is_bare_path,
        is_credible_guess,
        is_host_and_port,
    )
    from urlcore._kernels.url.escapes import normalize_pieces, write_encoded
    from urlcore._kernels.url.fast_path import FRAGMENT_PLAIN, QUERY_PLAIN, SPECIAL_QUERY_PLAIN
    from urlcore._kernels.url.path import (
        is_slash,
        normalize_path,
        write_opaque_path,
        write_segments,
    )
    from urlcore._kernels.url.relative import (
        count_inherited_segments,
        has_opaque_path,
        inherit_authority,
        insert_inherited_segments,
    )
    from urlcore._kernels.url.scheme import (
        FILE,
        HTTP,
        HTTP_WORD,
        NO_SCHEME,
        OTHER,
        SECURE_START,
        find_scheme_colon,
        scheme_kind,
        write_scheme,
    )
    from urlcore._kernels.url.split import find_authority
    from urlcore._kernels.url.state import FAILED, Parser, fail


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def has_odd_escape(parser: Parser, size: Index) -> Flag:
    return parser.odd_escape < size and parser.rules.normalize_escapes and parser.kind != OTHER


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def write_query_and_fragment(
    parser: Parser, size: Index, data: Bytes, i: Index, end: Index
) -> Index:
    """The input at `i` is `?`, `#` or over. An inherited query is already written."""
    parser.odd_escape = parser.room
    if i < end and data[i] == ord("?"):
        stop = find_padded(data, i, end, ord("#"), WIDE)
        plain = QUERY_PLAIN if parser.kind == OTHER else SPECIAL_QUERY_PLAIN
        size = write_encoded(parser, size, data, i, stop, plain)
        i = stop
    if has_odd_escape(parser, size):
        size = normalize_pieces(parser.out.data, parser.odd_escape, size, ord("&"))
    parser.fragment = size
    return write_encoded(parser, size, data, i, end, FRAGMENT_PLAIN) if i < end else size


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def close_path(parser: Parser, size: Index) -> Index:
    out, path = parser.out.data, parser.path
    if has_odd_escape(parser, size):
        size = normalize_path(parser, size)
    if parser.host < 0 and starts_with(out, path, size, b"//"):
        size = copy(out, path + 2, out, path, size)
        out[path + 1] = ord(".")
        parser.path += 2
    parser.query = size
    return size


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def write_from_path(parser: Parser, size: Index, data: Bytes, i: Index, end: Index) -> Index:
    """Write the path at `i`, after whatever it inherits, and all that follows it."""
    rooted: Flag = i < end and is_slash(data[i], parser.kind)
    empty: Flag = i == end or data[i] in b"?#"
    if parser.kind != OTHER or rooted or (parser.host >= 0 and not empty):
        parser.out.data[size] = ord("/")
        return write_from_inside_path(parser, size + 1, data, i + rooted, end)
    size, i = write_opaque_path(parser, size, data, i, end)
    return write_query_and_fragment(parser, close_path(parser, size), data, i, end)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def write_from_inside_path(parser: Parser, size: Index, data: Bytes, i: Index, end: Index) -> Index:
    size, i = write_segments(parser, size, data, i, end)
    if size < 0:
        return FAILED
    return write_query_and_fragment(parser, close_path(parser, size), data, i, end)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def write_relative_path(parser: Parser, size: Index, data: Bytes, i: Index, end: Index) -> Index:
    """Write the reference's own segments first, and then put in those that the base keeps.

    That way, no time goes into segments of a long base that `..` takes away again.
    """
    if count_inherited_segments(parser, data, i, end) < 0:
        return FAILED
    parser.out.data[size] = ord("/")
    size, i = write_segments(parser, size + 1, data, i + is_slash(data[i], parser.kind), end)
    if size >= 0:
        size = close_path(parser, insert_inherited_segments(parser, size))
    parser.inherited = 0
    return FAILED if size < 0 else write_query_and_fragment(parser, size, data, i, end)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def write_relative(parser: Parser, data: Bytes, i: Index, end: Index) -> Index:
    """Write a reference that has no authority of its own."""
    out, text = parser.out.data, parser.base.text
    parser.authority_end = parser.path = size = inherit_authority(parser)
    if i < end and data[i] not in b"?#":
        return write_relative_path(parser, size, data, i, end)
    size = close_path(parser, copy(out, size, text, parser.base.path, parser.base.query))
    if i == end or data[i] == ord("#"):
        size = copy(out, size, text, parser.base.query, parser.base.fragment)
    return write_query_and_fragment(parser, size, data, i, end)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def write_after_scheme(parser: Parser, data: Bytes, i: Index, end: Index, relative: Flag) -> Index:
    size = parser.scheme_end
    authority = find_authority(data, i, end, parser.kind, relative)
    if authority >= 0:
        size, i = write_authority(parser, size, data, authority, end)
    elif relative:
        return write_relative(parser, data, i, end)
    elif parser.kind == FILE:
        size = write_authority(parser, size, data, end, end)[0]
    else:
        parser.host = parser.host_end = -1
    if size < 0:
        return FAILED
    parser.authority_end = parser.path = size
    return write_from_path(parser, size, data, i, end)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def set_scheme(parser: Parser, data: Bytes, i: Index, end: Index) -> Index:
    parser.scheme_end = write_scheme(parser.out.data, data, i, end)
    parser.kind = scheme_kind(parser.out.data, end - i)
    return parser.scheme_end


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def write_web_scheme(parser: Parser, data: Bytes, i: Index, end: Index) -> Index:
    """`set_scheme` for `http:` and `https:`, with no loop. Return the colon's index, or -1."""
    if end - i < 6 or load_word(data, i, 4) | 0x20202020 != HTTP_WORD:
        return -1
    secure: Flag = data[i + 4] | 0x20 == ord("s")
    if data[i + 4 + secure] != ord(":"):
        return -1
    copy(parser.out.data, 0, SECURE_START, 0, 8)
    parser.out.data[4 + secure] = ord(":")
    parser.scheme_end = 5 + secure
    parser.kind = HTTP + secure
    return i + 4 + secure


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def write_guessed(parser: Parser, data: Bytes, i: Index, end: Index) -> Index:
    set_scheme(parser, parser.rules.default_scheme, 0, parser.rules.default_scheme_size)
    size = write_after_scheme(parser, data, i, end, False)
    authority = find_authority(data, i, end, parser.kind, False)
    if size < 0 or is_credible_guess(parser, data, authority, end):
        return size
    return fail(
        parser,
        b"no-scheme: it has no scheme, and default_scheme is only added before a dotted name, "
        b"localhost or a full IP address, with no user name",
    )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def write_schemeless(parser: Parser, data: Bytes, i: Index, end: Index) -> Index:
    if parser.has_base:
        if has_opaque_path(parser.base) and not starts_with(data, i, end, b"#"):
            return fail(parser, b"bad-base: it is relative, and the base has no path to start from")
        parser.kind = parser.base.kind
        parser.scheme_end = copy(parser.out.data, 0, parser.base.text, 0, parser.base.scheme_end)
        return write_after_scheme(parser, data, i, end, True)
    if parser.rules.default_scheme_size and i < end and not is_bare_path(data, i, end):
        return write_guessed(parser, data, i, end)
    if not starts_with(data, i, end, b"/"):
        return fail(
            parser,
            b"no-scheme: it has no scheme; pass default_scheme= if it starts with a host, base= "
            b"if it is relative to a page, or use URL(...).canonical() to keep it relative",
        )
    if not parser.reading_base and end - i > 1 and is_slash(data[i + 1], NO_SCHEME):
        return fail(
            parser,
            b"no-scheme: it starts with '//', which may begin a host or a path; pass "
            b"default_scheme= if a host follows, or use from_request() for a logged path",
        )
    parser.kind = NO_SCHEME
    parser.scheme_end = 0
    return write_after_scheme(parser, data, i, end, False)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def write_url(parser: Parser, data: Bytes, i: Index, end: Index) -> Index:
    """Write the URL in `data[i:end]`, which is padded, to the output buffer, which has room."""
    colon = write_web_scheme(parser, data, i, end)
    if colon < 0:
        colon = find_scheme_colon(data, i, end)
        if colon < 0:
            return write_schemeless(parser, data, i, end)
        set_scheme(parser, data, i, colon)
        if parser.rules.default_scheme_size and is_host_and_port(parser, data, colon, end):
            return write_guessed(parser, data, i, end)
    relative: Flag = parser.has_base and parser.kind != OTHER and parser.kind == parser.base.kind
    return write_after_scheme(parser, data, colon + 1, end, relative)
