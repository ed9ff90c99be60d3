"""Which attributes name something that a page loads, or a place where a form leads."""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.byte_classes import all_but
    from urlcore._kernels.base.spans import Bytes, ByteSet, Flag, Index, byte_set, find, skip
    from urlcore._kernels.base.vectors import ByteVector
    from urlcore._kernels.html.names import (
        ATTR_ACTION,
        ATTR_ASSETS,
        ATTR_BACKGROUND,
        ATTR_CITE,
        ATTR_CONTENT,
        ATTR_FORM,
        ATTR_FORMACTION,
        ATTR_HREF,
        ATTR_METHOD,
        ATTR_NAME,
        ATTR_PROPERTY,
        ATTR_RARE_ASSETS,
        ATTR_REL,
        ATTR_REV,
        ATTR_SVG_HREF,
        HTML_SPACE,
        TAG_FORM,
        TAG_HAS_BACKGROUND,
        TAG_HAS_CITE,
        TAG_HAS_LONGDESC,
        TAG_LINK,
        TAG_SUBMITS,
    )
    from urlcore._kernels.html.rows import row_kind, row_tag, value_is
    from urlcore._kernels.html.state import KEEP_ASSETS, NO_ROW, Tokenizer
    from urlcore._kernels.page.values import BLANK_BYTES, count_word, holds, row_in, take_keyword

SRCSET_SEPARATORS = cython.declare(ByteSet, byte_set(HTML_SPACE + b","))
SRCSET_URL_BYTES = cython.declare(ByteSet, byte_set(all_but(HTML_SPACE)))
SRCSET_DESCRIPTOR_BYTES = cython.declare(ByteSet, byte_set(all_but(b",(")))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def next_candidate(data: Bytes, i: Index, end: Index) -> tuple[Index, Index]:
    """Where the URL at `i` in a `srcset` ends, and where the next one starts.

    https://html.spec.whatwg.org/multipage/images.html#parsing-a-srcset-attribute
    """
    url_end = stop = skip(data, i, end, SRCSET_URL_BYTES)
    while data[url_end - 1] == ord(","):
        url_end -= 1
    if url_end == stop:
        stop = skip(data, stop, end, SRCSET_DESCRIPTOR_BYTES)
        while stop < end and data[stop] == ord("("):
            stop = skip(data, find(data, stop, end, ord(")")), end, SRCSET_DESCRIPTOR_BYTES)
    return url_end, skip(data, stop, end, SRCSET_SEPARATORS)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def loads_nothing(href: ByteVector, kind: Index) -> Flag:
    """An asset with no address loads nothing. Nor does `#id` in SVG, whatever the base."""
    i = skip(href.data, 0, href.size, BLANK_BYTES)
    return i == href.size or (kind == ATTR_SVG_HREF and href.data[i] == ord("#"))


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def leads_nowhere(tok: Tokenizer, element: Index, rel: ByteVector) -> Flag:
    """Whether a `link` only names an origin to get ready for, or what points back to this page."""
    if not take_keyword(rel, tok, row_in(tok, element, ATTR_REL)):
        return row_in(tok, element, ATTR_REV) != NO_ROW
    words: Index = 1
    for i in range(rel.size):
        words += rel.data[i] == ord(" ")
    return count_word(rel, b"preconnect") + count_word(rel, b"dns-prefetch") == words


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def names_preview_image(tok: Tokenizer, row: Index, name: ByteVector) -> Flag:
    """Whether this `name` or `property` says that its `meta` has an image for previews."""
    return take_keyword(name, tok, row) and (
        holds(name, b"og:image")
        or holds(name, b"og:image:url")
        or holds(name, b"og:image:secure_url")
        or holds(name, b"twitter:image")
        or holds(name, b"twitter:image:src")
    )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def sends_get(tok: Tokenizer, element: Index, by_default: Flag) -> Flag:
    """Any method but `post` and `dialog` means GET."""
    row = row_in(tok, element, ATTR_METHOD)
    if row == NO_ROW:
        return by_default
    return not (value_is(tok, row, b"post") or value_is(tok, row, b"dialog"))


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def is_asset(
    tok: Tokenizer, element: Index, row: Index, form_gets: Flag, scratch: ByteVector
) -> Flag:
    """The tokenizer keeps some attributes on any tag, though only on some do they hold a URL."""
    kind, tag = row_kind(tok, row), row_tag(tok, row)
    if kind & ATTR_FORM:
        sender = TAG_FORM if kind & ATTR_ACTION else TAG_SUBMITS if kind & ATTR_FORMACTION else 0
        return tag & sender != 0 and sends_get(tok, element, form_gets)
    if kind & ATTR_CONTENT:
        return tok.options & KEEP_ASSETS != 0 and (
            names_preview_image(tok, row_in(tok, element, ATTR_PROPERTY), scratch)
            or names_preview_image(tok, row_in(tok, element, ATTR_NAME), scratch)
        )
    if kind & ATTR_RARE_ASSETS:
        holder = TAG_HAS_CITE if kind & ATTR_CITE else TAG_HAS_LONGDESC
        return tag & (TAG_HAS_BACKGROUND if kind & ATTR_BACKGROUND else holder) != 0
    if tag & TAG_LINK and kind & (ATTR_HREF | ATTR_ASSETS):
        return tok.options & KEEP_ASSETS != 0 and not leads_nowhere(tok, element, scratch)
    return kind & ATTR_ASSETS != 0
