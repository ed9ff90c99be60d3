"""What a tag means: which of its attributes to keep, and how the page is read after it."""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.spans import Bytes, Flag, Index
    from urlcore._kernels.html.fallback import (
        close_fallback,
        close_fallback_at_block,
        open_fallback,
    )
    from urlcore._kernels.html.foreign import (
        OPEN_MATH,
        OPEN_SHOWS_ONE,
        OPEN_SVG,
        OPEN_UNSEEN,
        close_element,
        innermost,
        is_svg_tag,
        may_be_foreign,
        name_key,
        namespace_of_start_tag,
        new_element,
        open_element,
    )
    from urlcore._kernels.html.names import (
        ATTR_CONDITION,
        ATTR_DATA,
        ATTR_ENCODING,
        ATTR_FONT,
        ATTR_HREF,
        ATTR_ID,
        ATTR_IMAGESRCSET,
        ATTR_LANG,
        ATTR_META,
        ATTR_NAME,
        ATTR_ON_ANY_TAG,
        ATTR_PARSING,
        ATTR_POSTER,
        ATTR_PROPERTY,
        ATTR_REL,
        ATTR_REV,
        ATTR_SHADOW_ROOT,
        ATTR_SRC,
        ATTR_SRCDOC,
        ATTR_STYLE,
        ATTR_SVG_HREF,
        ATTR_TYPE,
        ATTR_XLINK_HREF,
        TAG_ANCHOR,
        TAG_ANNOTATION,
        TAG_AREA,
        TAG_BASE,
        TAG_FALLBACK,
        TAG_FONT,
        TAG_FRAME,
        TAG_HTML,
        TAG_IN_NOSCRIPT,
        TAG_IN_SHADOW_ROOT,
        TAG_LINK,
        TAG_META,
        TAG_NOSCRIPT,
        TAG_OBJECT,
        TAG_RAW,
        TAG_RUBY,
        TAG_SCRIPT,
        TAG_STYLE,
        TAG_TEMPLATE,
        TAG_TITLE,
        TAG_VIDEO,
    )
    from urlcore._kernels.html.rows import (
        ROW_CUT_SHORT,
        ROW_ELEMENT,
        ROW_IGNORED,
        ROW_STYLE_SHEET,
        ROW_TITLE,
        add_row,
        attribute_row,
        drop_new_rows,
        keep_new_rows,
        keep_value,
        row_kind,
        set_row_kind,
        value_is,
    )
    from urlcore._kernels.html.state import (
        AS_XML,
        IN_BASE_TEXT,
        IN_DATA,
        IN_RAW_TEXT,
        IN_SCRIPT,
        KEEP_ASSETS,
        KEEP_CHARSET,
        KEEP_DETAILS,
        KEEP_FRAMES,
        KEEP_LINKS,
        KEEP_PAGE,
        KEEP_STYLES,
        KEEP_TEXT,
        NO_ROW,
        PRESCAN,
        Tokenizer,
        line_at,
    )
    from urlcore._kernels.html.text import close_anchor, interrupt_text, open_anchor


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def wanted_attributes(tok: Tokenizer, tag: Index) -> Index:
    if tok.options & KEEP_CHARSET:
        return ATTR_META if tag & TAG_META else 0
    wanted = ATTR_ON_ANY_TAG
    if tok.foreign.size and is_svg_tag(tok, tag):
        if innermost(tok) & OPEN_SHOWS_ONE:
            wanted |= ATTR_CONDITION
        if tag & TAG_ANCHOR:
            wanted |= ATTR_XLINK_HREF
        elif tok.options & KEEP_ASSETS and not tag & (TAG_AREA | TAG_BASE | TAG_LINK):
            wanted |= ATTR_SVG_HREF | ATTR_XLINK_HREF
    if tag & (TAG_ANCHOR | TAG_AREA):
        if not tok.options & KEEP_LINKS:
            return wanted & tok.asked & ATTR_CONDITION
        wanted |= ATTR_HREF | ATTR_REL
        if tag & TAG_ANCHOR and tok.options & KEEP_DETAILS:
            wanted |= ATTR_NAME
    elif tag & TAG_LINK and tok.options & KEEP_PAGE:
        wanted |= ATTR_HREF | ATTR_REL | ATTR_REV | ATTR_IMAGESRCSET
    elif tag & TAG_BASE:
        wanted |= ATTR_HREF
    elif tag & TAG_META:
        wanted |= ATTR_META | ATTR_PROPERTY
    elif tag & TAG_HTML:
        wanted |= ATTR_LANG
    elif tag & TAG_TEMPLATE:
        wanted |= ATTR_SHADOW_ROOT
    elif tag & TAG_STYLE:
        wanted = wanted & ~ATTR_STYLE | ATTR_TYPE
    elif tag & TAG_FRAME and tok.options & KEEP_FRAMES:
        return wanted & tok.asked | ATTR_SRC | (ATTR_SRCDOC if tag & TAG_RAW else 0)
    elif tag & TAG_VIDEO:
        wanted |= ATTR_POSTER
    elif tag & TAG_OBJECT:
        wanted |= ATTR_DATA
    elif tag & TAG_FONT and tok.foreign.size:
        wanted |= ATTR_FONT
    elif tag & TAG_ANNOTATION:
        wanted |= ATTR_ENCODING
    return wanted & tok.asked


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def begin_tag(tok: Tokenizer, data: Bytes, name: Index, name_end: Index, tag: Index) -> Index:
    """Get ready for the attributes of the tag with this name."""
    tok.tag = tag | tok.context
    tok.tag_size = name_end - name
    tok.self_closing = False
    tok.seen = 0
    depth = tok.foreign.size | tok.fallback.size
    tok.is_ordinary = (tag & tok.special_tags | depth | tok.options & AS_XML) == 0
    if tok.is_ordinary:
        tok.wanted = 0 if tok.is_end_tag else tok.asked & ATTR_ON_ANY_TAG
    else:
        tok.wanted = 0 if tok.is_end_tag else wanted_attributes(tok, tag)
        if depth or may_be_foreign(tok) or tag & (TAG_RUBY | TAG_FALLBACK):
            tok.tag_key = name_key(data, name, name_end)
    if tok.wanted & ~ATTR_ID and tok.options & KEEP_DETAILS:
        tok.row = add_row(tok, ROW_ELEMENT, line_at(tok, data, name), tok.values.size)
        keep_value(tok, data, name, name_end)
    elif tok.wanted & ~ATTR_ID:
        add_row(tok, ROW_ELEMENT, 0, 0)
    return name_end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def declares_shadow_root(tok: Tokenizer) -> Flag:
    """Whether this is a `template` whose content a browser shows. XML has none such."""
    if not tok.seen & ATTR_SHADOW_ROOT or tok.templates or tok.options & AS_XML:
        return False
    row = attribute_row(tok, ATTR_SHADOW_ROOT)
    return value_is(tok, row, b"open") or value_is(tok, row, b"closed")


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def enter_html_element(tok: Tokenizer, is_shadow_root: Flag) -> Index:
    """The state after an HTML start tag."""
    tag = tok.tag
    is_in_document: Flag = not (tok.templates or tok.shadow_roots)
    if is_shadow_root:
        tok.shadow_roots += 1
        tok.context |= TAG_IN_SHADOW_ROOT
    elif tag & TAG_TEMPLATE:
        tok.templates += 1
    elif tag & TAG_NOSCRIPT and not tok.templates and tok.options & KEEP_PAGE:
        tok.context |= TAG_IN_NOSCRIPT
    elif tag & TAG_TITLE and tok.options & KEEP_PAGE and is_in_document and not tok.has_title:
        tok.has_title = True
        tok.row = add_row(tok, ROW_TITLE, tag, tok.values.size)
    if tok.options & AS_XML:
        return IN_DATA
    return IN_SCRIPT if tag & TAG_SCRIPT else IN_RAW_TEXT if tag & TAG_RAW else IN_DATA


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def settle_xlink(tok: Tokenizer) -> Index:
    """An `xlink:href` stands for `href`, unless the tag has that too."""
    row = attribute_row(tok, ATTR_XLINK_HREF)
    if row == NO_ROW:  # Memory ran out.
        return ROW_IGNORED
    if tok.seen & (ATTR_HREF | ATTR_SVG_HREF):
        return set_row_kind(tok, row, ROW_IGNORED)
    kind = ATTR_HREF if tok.tag & TAG_ANCHOR else ATTR_SVG_HREF
    tok.seen |= kind
    return set_row_kind(tok, row, kind | row_kind(tok, row) & ROW_CUT_SHORT)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def holds_css(tok: Tokenizer) -> Flag:
    """Whether this `style` is to be kept. Browsers ignore one whose `type` is another language."""
    if not tok.options & KEEP_STYLES or tok.templates:
        return False
    row = attribute_row(tok, ATTR_TYPE)
    return row == NO_ROW or value_is(tok, row, b"") or value_is(tok, row, b"text/css")


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def follow_start_tag(tok: Tokenizer, element: Index, closed: Flag) -> Index:
    """Do what a start tag does to the text. `element` is its `new_element`, or 0."""
    if element & (OPEN_SVG | OPEN_MATH):
        return interrupt_text(tok, 0 if element & OPEN_UNSEEN else tok.tag)
    if not tok.templates:
        close_fallback_at_block(tok)
    interrupt_text(tok, tok.tag)
    if closed and tok.tag & TAG_RUBY:
        tok.ruby = IN_BASE_TEXT
    return 0 if closed or tok.templates else open_fallback(tok)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def finish_start_tag(tok: Tokenizer) -> Index:
    """Keep or drop the tag's rows, and return the state after it."""
    tag = tok.tag
    namespace: Index = 0
    element: Index = 0
    closed: Flag = False
    if may_be_foreign(tok) and not tok.options & PRESCAN:
        namespace = namespace_of_start_tag(tok)
        closed = tok.self_closing and (namespace | tok.options & AS_XML) != 0
        element = new_element(tok, namespace)
        if tok.seen & ATTR_XLINK_HREF:
            settle_xlink(tok)
    if tok.options & KEEP_TEXT:
        follow_start_tag(tok, element, closed)
    if element:
        open_element(tok, element, closed)
    is_shadow_root = declares_shadow_root(tok)
    kept = 0 if is_shadow_root else tok.seen & ~ATTR_PARSING
    if tag & TAG_STYLE and not closed and namespace != OPEN_MATH and holds_css(tok):
        kept = ROW_STYLE_SHEET
        tok.row = add_row(tok, ROW_STYLE_SHEET, tag, tok.values.size)
    if not kept or tok.templates or (namespace and tag & (TAG_BASE | TAG_LINK | TAG_HTML)):
        drop_new_rows(tok)
    if tag & TAG_ANCHOR and tok.options & KEEP_TEXT and not tok.templates:
        close_anchor(tok)
        if tok.seen & ATTR_HREF and not closed:
            open_anchor(tok)
    state = IN_DATA
    if tag & (TAG_RAW | TAG_TEMPLATE | TAG_NOSCRIPT) and not (namespace or closed):
        state = IN_DATA if tok.options & PRESCAN else enter_html_element(tok, is_shadow_root)
    keep_new_rows(tok)
    return state


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def finish_ordinary_tag(tok: Tokenizer) -> Index:
    """A short way for most tags, start and end alike."""
    if tok.options & KEEP_TEXT:
        interrupt_text(tok, tok.tag)
    if tok.seen and not tok.templates:
        keep_new_rows(tok)
    else:
        drop_new_rows(tok)
    return IN_DATA


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def close_template(tok: Tokenizer) -> Index:
    if tok.templates:
        tok.templates -= 1
    elif tok.shadow_roots:
        tok.shadow_roots -= 1
        if not tok.shadow_roots:
            tok.context &= ~TAG_IN_SHADOW_ROOT
    return tok.templates


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def finish_end_tag(tok: Tokenizer) -> Index:
    tag = tok.tag
    element = close_element(tok) if tok.foreign.size else 0
    is_foreign: Flag = element & (OPEN_SVG | OPEN_MATH) != 0
    if tag & TAG_TEMPLATE and not is_foreign:
        close_template(tok)
    elif tag & TAG_NOSCRIPT and not tok.templates:
        tok.context &= ~TAG_IN_NOSCRIPT
    if tok.fallback.size and not (is_foreign or tok.templates):
        close_fallback(tok)
    if tok.options & KEEP_TEXT:
        interrupt_text(tok, 0 if is_foreign and element & OPEN_UNSEEN else tag)
        if tag & TAG_ANCHOR and not tok.templates:
            close_anchor(tok)
    return IN_DATA
