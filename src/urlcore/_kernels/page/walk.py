"""Visits the elements that the tokenizer kept, and those of each `srcdoc` where it stands."""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.memory import item_at
    from urlcore._kernels.base.spans import Flag, Index
    from urlcore._kernels.base.vectors import ByteVector
    from urlcore._kernels.encoding.charsets import UTF_8
    from urlcore._kernels.html.names import ATTR_SRCDOC, TAG_FRAME
    from urlcore._kernels.html.rows import ROW_ELEMENT, row_kind, row_line
    from urlcore._kernels.html.state import AS_XML, Tokenizer
    from urlcore._kernels.page.document import Document, begin_text, feed_bytes
    from urlcore._kernels.page.resolve import Resolver, enter_document, is_within_limits, rebase
    from urlcore._kernels.page.values import element_end, element_tag, row_in, take_value

# Each level reads its content again, so this bounds the time.
MAX_SRCDOC_DEPTH = cython.declare(cython.const[Index], 8)


@cython.cclass
class ElementWalk:
    """A subclass gathers what it wants in `visit`."""

    resolver: Resolver
    value: ByteVector  # For a value while it is looked at.
    inner: list[Document]  # One for each level of `srcdoc` that has been reached.
    levels: Index
    depth: Index  # How many `srcdoc`s lie around the element.
    line: Index  # The page's line for the element. Inside a `srcdoc`, that of the `iframe`.

    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.value = ByteVector()
        self.inner = []
        self.levels = 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def visit(self, tok: Tokenizer, element: Index, end: Index) -> Flag:
        """`element` is a ROW_ELEMENT, and the rows up to `end` belong to it."""
        return True


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def walk_elements(walk: ElementWalk, doc: Document, depth: Index) -> Flag:
    """The resolver has entered `doc`. False if the page is over the limits for links."""
    row: Index = 0
    while row < doc.tok.kept_rows and is_within_limits(walk.resolver):
        end = element_end(doc.tok, row)
        if row_kind(doc.tok, row) == ROW_ELEMENT:
            if not depth:
                walk.line = row_line(doc.tok, row)
            walk.depth = depth
            walk.visit(doc.tok, row, end)
            if element_tag(doc.tok, row) & TAG_FRAME and depth < MAX_SRCDOC_DEPTH:
                visit_frame(walk, doc, row, depth)
        row = end
    return is_within_limits(walk.resolver)


@cython.cfunc
def add_level(walk: ElementWalk) -> Flag:
    walk.inner.append(Document())
    walk.levels += 1
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def visit_frame(walk: ElementWalk, outer: Document, element: Index, depth: Index) -> Flag:
    if not take_value(walk.value, outer.tok, row_in(outer.tok, element, ATTR_SRCDOC)):
        return False
    if depth == walk.levels:
        with cython.gil:
            add_level(walk)
    return walk_srcdoc(walk, outer, cython.cast(Document, item_at(walk.inner, depth)), depth + 1)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def walk_srcdoc(walk: ElementWalk, outer: Document, doc: Document, depth: Index) -> Flag:
    """A `srcdoc` is HTML in UTF-8, whatever its page is, and starts with its page's base."""
    begin_text(doc, outer.tok.options & ~AS_XML, UTF_8)
    feed_bytes(doc, walk.value.data, 0, walk.value.size, True)
    has_own_base = enter_document(walk.resolver, doc, doc.scratch)
    walk_elements(walk, doc, depth)
    walk.resolver.charset = outer.charset
    return has_own_base and rebase(walk.resolver, doc.scratch)
