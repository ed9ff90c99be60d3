"""The open elements inside `svg` and `math`, where raw text, `/>` and CDATA follow other rules.

In XML, `script`, `title` and the like follow those rules too, so they are tracked here as well.

https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-inforeign
"""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.spans import Bytes, Flag, Index
    from urlcore._kernels.base.vectors import IndexVector
    from urlcore._kernels.html.names import (
        ATTR_CONDITION,
        ATTR_ENCODING,
        ATTR_FONT,
        TAG_ANNOTATION,
        TAG_BLOCK,
        TAG_BREAKOUT,
        TAG_GLYPH,
        TAG_HOLDS_TEXT,
        TAG_INLINE,
        TAG_MATH,
        TAG_MATH_ISLAND,
        TAG_PHANTOM,
        TAG_RAW,
        TAG_SHOWS_ONE,
        TAG_SVG,
        TAG_SVG_GROUP,
        TAG_SVG_ISLAND,
        TAG_UNSEEN,
        TAG_VOID,
    )
    from urlcore._kernels.html.rows import attribute_row, value_is
    from urlcore._kernels.html.state import AS_XML, Tokenizer

# An open element is the hash of its name, shifted, and these bits. HTML has neither namespace.
OPEN_SVG = cython.declare(cython.const[Index], 1)
OPEN_MATH = cython.declare(cython.const[Index], 2)
# The standard's integration point: it holds HTML.
OPEN_ISLAND = cython.declare(cython.const[Index], 4)
OPEN_ANNOTATION = cython.declare(cython.const[Index], 8)
OPEN_UNSEEN = cython.declare(cython.const[Index], 16)  # Nothing inside it is shown.
# The text right inside it is not shown, but that of its children may be.
OPEN_NO_TEXT = cython.declare(cython.const[Index], 32)
OPEN_SHOWS_ONE = cython.declare(cython.const[Index], 64)
OPEN_KEY_SHIFT = cython.declare(cython.const[Index], 8)
MAX_DEPTH = cython.declare(cython.const[Index], 256)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def name_key(data: Bytes, i: Index, end: Index) -> Index:
    """A hash that is never 0."""
    key: Index = 0
    for place in range(i, end):
        key = (key * 131 + (data[place] | 0x20)) & 0x7FFFFF
    return key + 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def innermost(tok: Tokenizer) -> Index:
    return tok.foreign.data[tok.foreign.size - 1] if tok.foreign.size else 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def may_be_foreign(tok: Tokenizer) -> Flag:
    """Whether the tag being read is in XML, or lies in or begins an `svg` or `math` element."""
    return (tok.foreign.size | tok.tag & (TAG_SVG | TAG_MATH) | tok.options & AS_XML) != 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def in_foreign_content(tok: Tokenizer) -> Flag:
    element = innermost(tok)
    return element & (OPEN_SVG | OPEN_MATH) != 0 and not element & OPEN_ISLAND


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_svg_tag(tok: Tokenizer, tag: Index) -> Flag:
    """Whether a start tag with this name would be an element inside an `svg`."""
    return innermost(tok) & (OPEN_SVG | OPEN_ISLAND) == OPEN_SVG and not tag & TAG_BREAKOUT


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def leave_foreign_content(tok: Tokenizer) -> Index:
    while in_foreign_content(tok):
        tok.foreign.size -= 1
    return tok.foreign.size


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def declares_html(tok: Tokenizer) -> Flag:
    """Whether this `annotation-xml` tag's `encoding` says that it holds HTML."""
    row = attribute_row(tok, ATTR_ENCODING)
    return value_is(tok, row, b"text/html") or value_is(tok, row, b"application/xhtml+xml")


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def namespace_of_start_tag(tok: Tokenizer) -> Index:
    """OPEN_SVG, OPEN_MATH, or 0 for HTML. A tag that only HTML has closes the foreign elements."""
    tag = tok.tag
    parent = innermost(tok)
    if parent & OPEN_ISLAND:
        if tag & TAG_GLYPH and parent & OPEN_MATH and not parent & OPEN_ANNOTATION:
            return OPEN_MATH
    elif parent & (OPEN_SVG | OPEN_MATH):
        if tag & TAG_BREAKOUT or tok.seen & ATTR_FONT:
            leave_foreign_content(tok)
        elif not (tag & TAG_SVG and parent & OPEN_ANNOTATION):
            return parent & (OPEN_SVG | OPEN_MATH)
    return OPEN_SVG if tag & TAG_SVG else OPEN_MATH if tag & TAG_MATH else 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def foreign_bits(tok: Tokenizer, namespace: Index) -> Index:
    """The OPEN_ bits that the name of an SVG or MathML element gives it."""
    tag = tok.tag
    bits: Index = OPEN_SHOWS_ONE if tag & TAG_SHOWS_ONE else 0
    if tag & (TAG_SVG_ISLAND if namespace == OPEN_SVG else TAG_MATH_ISLAND):
        bits |= OPEN_ISLAND
    elif namespace == OPEN_MATH and tag & TAG_ANNOTATION:
        bits |= OPEN_ANNOTATION | (OPEN_ISLAND if declares_html(tok) else 0)
    if tag & TAG_PHANTOM or (namespace == OPEN_SVG and not tag & TAG_SVG_GROUP):
        return bits | OPEN_UNSEEN
    if tag & TAG_HOLDS_TEXT or bits & OPEN_ISLAND:
        return bits
    if namespace == OPEN_SVG and not tag & TAG_SVG:  # A `tspan` or an `a` may lie in a `text`.
        return bits | innermost(tok) & OPEN_NO_TEXT
    return bits | OPEN_NO_TEXT


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def new_element(tok: Tokenizer, namespace: Index) -> Index:
    element = tok.tag_key << OPEN_KEY_SHIFT | namespace | innermost(tok) & OPEN_UNSEEN
    if tok.tag & TAG_UNSEEN:
        element |= OPEN_UNSEEN
    return element | foreign_bits(tok, namespace) if namespace else element


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def open_element(tok: Tokenizer, element: Index, closes_itself: Flag) -> Flag:
    """Track the `new_element` of a start tag."""
    if innermost(tok) & OPEN_SHOWS_ONE and not (element & OPEN_UNSEEN or tok.seen & ATTR_CONDITION):
        # This is the child that the parent shows.
        tok.foreign.data[tok.foreign.size - 1] = innermost(tok) | OPEN_UNSEEN
    tracked: Flag = element & (OPEN_SVG | OPEN_MATH) != 0 or (
        not tok.tag & TAG_VOID if tok.foreign.size else tok.tag & TAG_RAW != 0
    )
    if tracked and not closes_itself and tok.foreign.size < MAX_DEPTH:
        tok.exhausted |= not tok.foreign.push(element)
    return tracked


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def close_named(elements: IndexVector, key: Index) -> Index:
    """Close the innermost element with this key and all inside it. Return it, or 0 if none has."""
    depth = elements.size
    while depth:
        depth -= 1
        if elements.data[depth] >> OPEN_KEY_SHIFT == key:
            elements.size = depth
            return elements.data[depth]
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def close_element(tok: Tokenizer) -> Index:
    """Close what the end tag names, and return it.

    An HTML end tag that matches nothing here is taken to close an element around the `svg`.
    """
    element = close_named(tok.foreign, tok.tag_key)
    is_html: Flag = tok.tag & (TAG_BREAKOUT | TAG_BLOCK | TAG_INLINE) != 0
    if not element and is_html and not tok.tag & TAG_SVG_ISLAND:
        leave_foreign_content(tok)
    return element
