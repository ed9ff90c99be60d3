"""The open elements inside `video`, `canvas` and the like, whose text is not shown.

They are tracked so that an element that was left open does not hide the rest of the page.
"""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.spans import Flag, Index
    from urlcore._kernels.html.foreign import MAX_DEPTH, OPEN_KEY_SHIFT, close_named
    from urlcore._kernels.html.names import (
        TAG_BLOCK,
        TAG_BREAKOUT,
        TAG_ENDS_PARAGRAPH,
        TAG_FALLBACK,
        TAG_INLINE,
        TAG_ITEM,
        TAG_PARAGRAPH,
        TAG_VOID,
    )
    from urlcore._kernels.html.state import Tokenizer


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def close_fallback_at_block(tok: Tokenizer) -> Index:
    """A start tag may close what lies around the element: a `p`, a list's item or a cell."""
    ends_paragraph: Flag = tok.last_block & TAG_PARAGRAPH != 0 and tok.tag & TAG_ENDS_PARAGRAPH != 0
    if ends_paragraph or (tok.fallback.size == 1 and tok.tag & TAG_ITEM):
        tok.fallback.size = 0
    return tok.fallback.size


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def open_fallback(tok: Tokenizer) -> Index:
    """Take note of an HTML start tag."""
    tracked: Flag = not tok.tag & TAG_VOID if tok.fallback.size else tok.tag & TAG_FALLBACK != 0
    if tracked and tok.fallback.size < MAX_DEPTH:
        tok.exhausted |= not tok.fallback.push(tok.tag_key << OPEN_KEY_SHIFT)
    return tok.fallback.size


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def close_fallback(tok: Tokenizer) -> Index:
    """An HTML end tag that matches nothing here is taken to close an element around them all."""
    is_html: Flag = tok.tag & (TAG_BREAKOUT | TAG_BLOCK | TAG_INLINE) != 0
    is_stray: Flag = tok.tag & (TAG_VOID | TAG_PARAGRAPH & ~tok.last_block) != 0
    if not close_named(tok.fallback, tok.tag_key) and is_html and not is_stray:
        tok.fallback.size = 0
    return tok.fallback.size
