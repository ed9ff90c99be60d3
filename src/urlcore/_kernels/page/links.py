"""Lists a page's links, with a column for each field."""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.appending import append_span, append_word, lower_from, require_memory
    from urlcore._kernels.base.spans import Flag, Index, skip
    from urlcore._kernels.base.vectors import IndexVector
    from urlcore._kernels.column.lists import Strings
    from urlcore._kernels.html.names import (
        ATTR_HREF,
        ATTR_IMAGESRCSET,
        ATTR_REL,
        ATTR_SRCSET,
        TAG_ANCHOR,
        TAG_AREA,
        TAG_BASE,
        TAG_FORM,
        TAG_IN_SHADOW_ROOT,
    )
    from urlcore._kernels.html.rows import (
        ROW_ANCHOR_TEXT,
        ROW_CUT_SHORT,
        ROW_WIDTH,
        STILL_OPEN,
        row_end,
        row_kind,
        row_start,
    )
    from urlcore._kernels.html.state import KEEP_FORMS, KEEP_FRAMES, KEEP_TEXT, NO_ROW, Tokenizer
    from urlcore._kernels.page.assets import (
        SRCSET_SEPARATORS,
        is_asset,
        loads_nothing,
        next_candidate,
        sends_get,
    )
    from urlcore._kernels.page.document import Document
    from urlcore._kernels.page.resolve import append_url, is_within_limits, resolve_href
    from urlcore._kernels.page.values import (
        add_null,
        append_page_text,
        append_tag_name,
        append_value,
        element_tag,
        end_string,
        row_in,
        single_space_from,
        take_value,
    )
    from urlcore._kernels.page.walk import ElementWalk, walk_elements

# Which fields are listed. Each level has those of the one before.
LINK_URLS = cython.declare(cython.const[Index], 0)
LINK_LABELS = cython.declare(cython.const[Index], 1)  # `text` and `rel`.
# `href`, `tag` and `line`. A link that does not parse is listed with a null URL.
LINK_SOURCES = cython.declare(cython.const[Index], 2)


@cython.final
@cython.cclass
class LinkList(ElementWalk):
    """Its owner sets `level` and the columns for that level."""

    level: Index
    urls: Strings
    texts: Strings
    rels: Strings
    hrefs: Strings
    tags: Strings
    lines: IndexVector
    lists_bases: Flag
    form_gets: Flag  # The last `form` seen is sent with GET.
    last_element: Index  # That of the last link, if it is still being visited.

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def visit(self, tok: Tokenizer, element: Index, end: Index) -> Flag:
        tag = element_tag(tok, element)
        if tag & TAG_FORM:
            self.form_gets = sends_get(tok, element, True)
        is_anchor: Flag = tag & (TAG_ANCHOR | TAG_AREA) != 0 or (
            self.lists_bases
            and tag & (TAG_BASE | TAG_IN_SHADOW_ROOT) == TAG_BASE
            and not self.depth
        )
        self.last_element = NO_ROW
        row = element + ROW_WIDTH
        while row < end:
            if is_anchor and row_kind(tok, row) & ATTR_HREF:
                add_attribute(self, tok, element, row, False)
            elif tok.options & (KEEP_FRAMES | KEEP_FORMS) and is_asset(
                tok, element, row, self.form_gets, self.value
            ):
                add_attribute(self, tok, element, row, True)
            row += ROW_WIDTH
        return True


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def add_labels(links: LinkList, tok: Tokenizer, element: Index) -> Flag:
    read: Index = 0
    row = row_in(tok, element, ATTR_REL)
    if row != NO_ROW:
        start = links.rels.text.size
        append_value(links.rels.text, tok, row)
        lower_from(links.rels.text, start)
        single_space_from(links.rels.text, start)
        read += row_end(tok, row) - row_start(tok, row)
    end_string(links.rels)
    row = row_in(tok, element, ROW_ANCHOR_TEXT)
    if row != NO_ROW:
        start = links.texts.text.size
        end = tok.trimmed_size if row_end(tok, row) == STILL_OPEN else row_end(tok, row)
        append_page_text(links.texts.text, tok, row_start(tok, row), end)
        single_space_from(links.texts.text, start)
        read += end - row_start(tok, row)
    if element == links.last_element:  # Each URL of a `srcset` repeats them.
        links.resolver.growth += read
    links.last_element = element
    return end_string(links.texts) if tok.options & KEEP_TEXT else add_null(links.texts)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def add_link(links: LinkList, tok: Tokenizer, element: Index, is_valid: Flag) -> Flag:
    """Add the link in the resolver."""
    if is_valid:
        append_url(links.urls.text, links.resolver)
        end_string(links.urls)
    elif links.level == LINK_SOURCES:
        add_null(links.urls)
    else:
        return False
    if links.level == LINK_SOURCES:
        append_span(links.hrefs.text, links.resolver.href.data, 0, links.resolver.href.size)
        end_string(links.hrefs)
        append_tag_name(links.tags.text, tok, element)
        end_string(links.tags)
        require_memory(links.lines.push(links.line))
    return links.level == LINK_URLS or add_labels(links, tok, element)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def add_srcset(links: LinkList, tok: Tokenizer, element: Index, row: Index) -> Flag:
    take_value(links.value, tok, row)
    data, end = links.value.data, links.value.size
    i = skip(data, 0, end, SRCSET_SEPARATORS)
    while i < end and is_within_limits(links.resolver):
        url_end, following = next_candidate(data, i, end)
        links.resolver.href.size = 0
        append_span(links.resolver.href, data, i, url_end)
        add_link(links, tok, element, resolve_href(links.resolver))
        i = following
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def add_attribute(links: LinkList, tok: Tokenizer, element: Index, row: Index, loads: Flag) -> Flag:
    kind = row_kind(tok, row)
    if kind in (ATTR_SRCSET, ATTR_IMAGESRCSET):
        return add_srcset(links, tok, element, row)
    take_value(links.resolver.href, tok, row)
    if kind & ROW_CUT_SHORT:
        append_word(links.resolver.href, b"...")
        return add_link(links, tok, element, False)
    if loads and loads_nothing(links.resolver.href, kind):
        return False
    return add_link(links, tok, element, resolve_href(links.resolver))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def list_links(links: LinkList, doc: Document, lists_bases: Flag) -> Flag:
    """The resolver has entered `doc`. False if the page is over the limits."""
    links.lists_bases, links.form_gets = lists_bases, True
    return walk_elements(links, doc, 0)
