"""Splits a URL or relative reference as it is written, for the `URL` class."""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.canonical import trim
    from urlcore._kernels.objects import borrow_parser, release_parser
    from urlcore._kernels.parser import fail
    from urlcore._kernels.path import dot_segment, is_slash
    from urlcore._kernels.rules import BROWSER_RULES
    from urlcore._kernels.scheme import HTTP, HTTPS, OTHER, find_scheme_colon
    from urlcore._kernels.spans import Bytes, Flag, Index, find, starts_with, to_bytes, view
    from urlcore._kernels.split import find_authority, split_authority
    from urlcore._kernels.values import parse_value, refusal, set_base

# Checking a reference against this base judges its host and port, and nothing else.
ANY_BASE = "/"


@cython.cfunc
def utf8_text(data: Bytes, i: Index, end: Index) -> str:
    return to_bytes(data, i, end).decode("utf-8")


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def has_dot_segment(data: Bytes, i: Index, end: Index, kind: Index) -> Flag:
    for place in range(i, end):
        starts_segment: Flag = place == i or is_slash(data[place - 1], kind)
        if starts_segment and dot_segment(data, place, end, kind)[0]:
            return True
    return False


def split_written(text: str) -> tuple[str, str, str, str, str, str, bool, bool]:
    """Scheme, host, port, path, query, fragment; if there is an authority; if a dot segment."""
    parser = borrow_parser(BROWSER_RULES)
    set_base(parser, ANY_BASE)
    if not parse_value(parser, text):
        raise refusal(parser, text, None, "")
    kind = parser.kind
    source: bytes = text.encode("utf-8").translate(None, b"\t\n\r")
    data = view(source)
    i, end = trim(data, 0, len(source))
    colon = find_scheme_colon(data, i, end)
    scheme = utf8_text(data, i, max(colon, i)).lower()
    i = max(colon + 1, i)
    if kind in (HTTP, HTTPS) and not starts_with(data, i, end, b"//"):
        fail(parser, b"there is no '//' after the scheme; canonicalize() would repair that")
        raise refusal(parser, text, None, "")
    release_parser(parser)

    host = host_end = path = i
    authority = find_authority(data, i, end, kind, False)
    if authority >= 0:
        host, host_end, path = split_authority(data, authority, end, kind)
    fragment = find(data, path, end, ord("#"))
    query = find(data, path, fragment, ord("?"))
    opaque = kind == OTHER and not starts_with(data, path, end, b"/")
    return (
        scheme,
        utf8_text(data, host, host_end),
        utf8_text(data, min(host_end + 1, path), path),
        utf8_text(data, path, query),
        utf8_text(data, min(query + 1, fragment), fragment),
        utf8_text(data, min(fragment + 1, end), end),
        authority >= 0,
        not opaque and has_dot_segment(data, path, query, kind),
    )
