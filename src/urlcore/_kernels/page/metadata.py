"""A page's title, language, canonical URL and named `meta` elements."""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.appending import require_memory
    from urlcore._kernels.base.spans import Flag, Index
    from urlcore._kernels.base.vectors import ByteVector, IndexVector
    from urlcore._kernels.column.lists import Strings, clear_strings
    from urlcore._kernels.html.names import (
        ATTR_CONTENT,
        ATTR_HREF,
        ATTR_LANG,
        ATTR_NAME,
        ATTR_PROPERTY,
        ATTR_REL,
        TAG_HTML,
        TAG_LINK,
        TAG_META,
    )
    from urlcore._kernels.html.rows import ROW_CUT_SHORT, ROW_TITLE, ROW_WIDTH, row_kind
    from urlcore._kernels.html.state import NO_ROW, Tokenizer
    from urlcore._kernels.page.resolve import Resolver, append_url, resolve_uncounted
    from urlcore._kernels.page.values import (
        append_value,
        count_word,
        end_string,
        first_attribute,
        fold_from,
        next_element,
        row_in,
        single_space_from,
        take_keyword,
        take_value,
    )


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def append_title(out: ByteVector, tok: Tokenizer) -> Flag:
    row: Index = 0 if tok.has_title else tok.kept_rows
    while row < tok.kept_rows and row_kind(tok, row) & ~ROW_CUT_SHORT != ROW_TITLE:
        row += ROW_WIDTH
    if row < tok.kept_rows:
        start = out.size
        append_value(out, tok, row)
        single_space_from(out, start)
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def append_lang(out: ByteVector, tok: Tokenizer) -> Flag:
    """False if there is none. A later `html` tag adds its attributes to the first, as in a tree."""
    row = first_attribute(tok, TAG_HTML, ATTR_LANG)
    return row != NO_ROW and append_value(out, tok, row)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def append_canonical(out: ByteVector, tok: Tokenizer, resolver: Resolver) -> Flag:
    """False if there is none, or it is invalid. The resolver has entered the page."""
    element = next_element(tok, 0, TAG_LINK)
    while element != NO_ROW:
        href = row_in(tok, element, ATTR_HREF)
        take_keyword(resolver.href, tok, row_in(tok, element, ATTR_REL))
        if href != NO_ROW and count_word(resolver.href, b"canonical"):
            take_value(resolver.href, tok, href)
            return resolve_uncounted(resolver) and append_url(out, resolver)
        element = next_element(tok, element + ROW_WIDTH, TAG_LINK)
    return False


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def next_meta(tok: Tokenizer, row: Index) -> tuple[Index, Index]:
    """The first `meta` from `row` on that has a `content`, and that row. Both may be NO_ROW."""
    element = next_element(tok, row, TAG_META)
    while element != NO_ROW and row_in(tok, element, ATTR_CONTENT) == NO_ROW:
        element = next_element(tok, element + ROW_WIDTH, TAG_META)
    return element, NO_ROW if element == NO_ROW else row_in(tok, element, ATTR_CONTENT)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def list_meta(names: Strings, contents: IndexVector, tok: Tokenizer) -> Flag:
    """Give each `name` and each `property` as a keyword, and the row of its `content`."""
    clear_strings(names)
    contents.size = 0
    element, content = next_meta(tok, 0)
    while element != NO_ROW:
        for attribute in range(2):
            row = row_in(tok, element, ATTR_PROPERTY if attribute else ATTR_NAME)
            start = names.text.size
            if row != NO_ROW:
                append_value(names.text, tok, row)
            if fold_from(names.text, start) > start:
                end_string(names)
                require_memory(contents.push(content))
        element, content = next_meta(tok, content)
    return True
