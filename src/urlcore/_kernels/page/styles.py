"""Lists the page's inline CSS, for a CSS parser to read."""

from typing import Any

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.appending import append_span, require_memory
    from urlcore._kernels.base.spans import Flag, Index
    from urlcore._kernels.base.vectors import IndexVector
    from urlcore._kernels.column.batch import NO_COLUMN
    from urlcore._kernels.column.lists import Strings, string_at
    from urlcore._kernels.html.names import ATTR_STYLE
    from urlcore._kernels.html.rows import ROW_STYLE_SHEET
    from urlcore._kernels.html.state import Tokenizer
    from urlcore._kernels.page.document import Document
    from urlcore._kernels.page.resolve import Resolver, append_base, too_many_links
    from urlcore._kernels.page.values import (
        add_null,
        append_tag_name,
        end_string,
        is_blank,
        row_in,
        take_value,
    )
    from urlcore._kernels.page.walk import ElementWalk, walk_elements


@cython.final
@cython.cclass
class StyleList(ElementWalk):
    sheets: Strings
    tags: Strings
    lines: IndexVector
    bases: Strings  # Null where the base is that of the style before, since it may be long.
    last_base: Index

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def visit(self, tok: Tokenizer, element: Index, end: Index) -> Flag:
        add_style(self, tok, element, row_in(tok, element, ATTR_STYLE))
        return add_style(self, tok, element, row_in(tok, element, ROW_STYLE_SHEET))


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def add_style(styles: StyleList, tok: Tokenizer, element: Index, row: Index) -> Flag:
    if not take_value(styles.value, tok, row) or is_blank(styles.value, 0):
        return False
    append_span(styles.sheets.text, styles.value.data, 0, styles.value.size)
    end_string(styles.sheets)
    append_tag_name(styles.tags.text, tok, element)
    end_string(styles.tags)
    require_memory(styles.lines.push(styles.line))
    if styles.last_base == styles.resolver.bases or not styles.resolver.parser.has_base:
        return add_null(styles.bases)
    styles.last_base = styles.resolver.bases
    append_base(styles.bases.text, styles.resolver)
    return end_string(styles.bases)


@cython.cfunc
def list_styles(resolver: Resolver, doc: Document) -> list[Any]:
    """The CSS, line, tag and base URL of each style. The resolver has entered `doc`."""
    styles = StyleList(resolver)
    styles.sheets, styles.tags, styles.bases = Strings(), Strings(), Strings()
    styles.lines, styles.last_base = IndexVector(), -1
    if not walk_elements(styles, doc, 0):
        raise too_many_links(resolver, NO_COLUMN)
    found = []
    base = None
    for k in range(styles.lines.size):
        base = string_at(styles.bases, k) or base
        css, tag = string_at(styles.sheets, k), string_at(styles.tags, k)
        found.append((css, styles.lines.data[k], tag, base))
    return found
