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
        TAG_FALLBACK,
        TAG_INLINE,
        TAG_ITEM,
        TAG_VOID,
    )
    from urlcore._kernels.html.state import Tokenizer


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def close_fallback_at_item(tok: Tokenizer) -> Index:
    """An `li` or a `td` with no list or table of its own ends the item around the element."""
    if tok.fallback.size == 1 and tok.tag & TAG_ITEM:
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
    if not close_named(tok.fallback, tok.tag_key) and is_html and not tok.tag & TAG_VOID:
        tok.fallback.size = 0
    return tok.fallback.size
