"""Reads a `Refresh` header, or the `meta` element that stands for one.

https://html.spec.whatwg.org/multipage/semantics.html#shared-declarative-refresh-steps
"""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.appending import append_span, lower_from
    from urlcore._kernels.base.byte_classes import DIGITS, is_digit
    from urlcore._kernels.base.spans import (
        Bytes,
        ByteSet,
        Index,
        byte_set,
        find,
        has,
        skip,
        starts_with,
        view,
    )
    from urlcore._kernels.base.strings import utf8_text
    from urlcore._kernels.base.vectors import ByteVector
    from urlcore._kernels.html.names import ATTR_HTTP_EQUIV, TAG_IN_NOSCRIPT
    from urlcore._kernels.html.rows import starts_with_any_case
    from urlcore._kernels.html.state import NO_ROW, Tokenizer
    from urlcore._kernels.page.metadata import next_meta
    from urlcore._kernels.page.resolve import Resolver, is_within_limits, resolve_href
    from urlcore._kernels.page.values import BLANK_BYTES, element_tag, holds, row_in, take_value

NO_REFRESH = cython.declare(cython.const[Index], -1)
DELAY_BYTES = cython.declare(ByteSet, byte_set(DIGITS + b"."))
LONGEST_DELAY = cython.declare(cython.const[Index], 10**17)  # Later digits are left out.


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def refresh_address(data: Bytes, i: Index, end: Index) -> tuple[Index, Index]:
    """Where the address lies in what follows the delay's separator."""
    if starts_with_any_case(data, i, end, b"url"):
        equals = skip(data, i + 3, end, BLANK_BYTES)
        if starts_with(data, equals, end, b"="):
            i = skip(data, equals + 1, end, BLANK_BYTES)
    if i < end and data[i] in b"\"'":
        return i + 1, find(data, i + 1, end, data[i])
    return i, end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def read_refresh(data: Bytes, end: Index) -> tuple[Index, Index, Index]:
    """The delay in seconds or NO_REFRESH, and where the address lies. With none, both are 0."""
    i = skip(data, 0, end, BLANK_BYTES)
    stop = skip(data, i, end, DELAY_BYTES)
    if stop == i or (stop < end and not (has(BLANK_BYTES, data[stop]) or data[stop] in b";,")):
        return NO_REFRESH, 0, 0
    delay: Index = 0
    while i < stop and is_digit(data[i]) and delay < LONGEST_DELAY:
        delay = 10 * delay + data[i] - ord("0")
        i += 1
    i = skip(data, stop, end, BLANK_BYTES)
    i = skip(data, i + (i < end and data[i] in b";,"), end, BLANK_BYTES)
    if i == end:
        return delay, 0, 0
    i, end = refresh_address(data, i, end)
    return delay, i, end


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def find_refresh(tok: Tokenizer, resolver: Resolver, value: ByteVector) -> Index:
    """One more than the delay of the first refresh that a browser would obey, or 0.

    If it has an address, that is the link in the resolver. If not, `value` is left empty.
    """
    element, content = next_meta(tok, 0)
    while element != NO_ROW and is_within_limits(resolver):
        take_value(value, tok, row_in(tok, element, ATTR_HTTP_EQUIV))
        lower_from(value, 0)
        if holds(value, b"refresh") and not element_tag(tok, element) & TAG_IN_NOSCRIPT:
            take_value(value, tok, content)
            delay, i, value.size = read_refresh(value.data, value.size)
            resolver.href.size = 0
            append_span(resolver.href, value.data, i, value.size)
            if delay != NO_REFRESH and (not value.size or resolve_href(resolver)):
                return delay + 1
        element, content = next_meta(tok, content)
    return 0


def parse_refresh(value: str) -> tuple[int, str | None] | None:
    """The delay in seconds and the address, if there is one; None if browsers ignore it."""
    encoded: bytes = str.encode(value, "utf-8", "surrogatepass")
    delay, i, end = read_refresh(view(encoded), len(encoded))
    if delay == NO_REFRESH:
        return None
    return delay, utf8_text(view(encoded), i, end) if end else None
