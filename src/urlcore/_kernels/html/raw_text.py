"""The content of `script`, `style`, `title` and the like, which only their own end tag ends.

https://html.spec.whatwg.org/multipage/parsing.html#script-data-state
"""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.spans import Bytes, Flag, Index, has, starts_with
    from urlcore._kernels.html.comments import find_closer
    from urlcore._kernels.html.markup import find_far, look_up
    from urlcore._kernels.html.names import TAG_ESCAPABLE, TAG_PLAINTEXT, TAG_UNSEEN, TAG_WORDS
    from urlcore._kernels.html.state import (
        IN_DATA,
        IN_DOUBLE_ESCAPED_SCRIPT,
        IN_ESCAPED_SCRIPT,
        IN_SCRIPT,
        KEEP_TEXT,
        NO_ROW,
        Tokenizer,
        wait_at,
    )
    from urlcore._kernels.html.tags import TAG_NAME_BYTES, read_tag
    from urlcore._kernels.html.text import keep_characters


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def names_this_element(tok: Tokenizer, data: Bytes, i: Index, end: Index) -> Flag:
    """Whether the name at `i` is the open element's. Its bits and its length are enough to tell."""
    stop = i + tok.tag_size
    if has(TAG_NAME_BYTES, data[stop]):
        return False
    return look_up(TAG_WORDS, data, i, stop, end) == tok.tag & ~tok.context


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def ends_this_element(tok: Tokenizer, data: Bytes, i: Index, end: Index) -> Flag:
    """`i` is at a `<`, with room after it for the end tag."""
    return data[i + 1] == ord("/") and names_this_element(tok, data, i + 2, end)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def keep_raw_text(tok: Tokenizer, data: Bytes, i: Index, end: Index) -> Index:
    if tok.row != NO_ROW or (tok.options & KEEP_TEXT and not tok.tag & TAG_UNSEEN):
        keep_characters(tok, data, i, end, not tok.tag & TAG_ESCAPABLE)
    return end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def read_raw_text(tok: Tokenizer, data: Bytes, i: Index, end: Index) -> Index:
    stop = end if tok.tag & TAG_PLAINTEXT else find_far(data, i, end, ord("<"))
    while end - stop >= tok.tag_size + 3:
        if ends_this_element(tok, data, stop, end):
            keep_raw_text(tok, data, i, stop)
            tok.row = NO_ROW
            tok.state = IN_DATA
            return read_tag(tok, data, stop, end)
        stop = find_far(data, stop + 1, end, ord("<"))
    return wait_at(tok, keep_raw_text(tok, data, i, stop))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def read_script(tok: Tokenizer, data: Bytes, i: Index, end: Index) -> Index:
    """Between `<!--` and `-->`, a nested `<script>` uses up the next `</script>`."""
    while True:
        stop = find_far(data, i, end, ord("<"))
        if tok.state != IN_SCRIPT and find_closer(data, i, stop, ord("-")) < stop:
            tok.state = IN_SCRIPT
        if stop == end:
            return wait_at(tok, end if tok.state == IN_SCRIPT else max(i, end - 2))
        if end - stop < tok.tag_size + 3:
            return wait_at(tok, stop)
        if ends_this_element(tok, data, stop, end):
            if tok.state != IN_DOUBLE_ESCAPED_SCRIPT:
                tok.state = IN_DATA
                return read_tag(tok, data, stop, end)
            tok.state = IN_ESCAPED_SCRIPT
        elif tok.state == IN_SCRIPT:
            if data[stop + 1] == ord("!") and starts_with(data, stop + 2, end, b"--"):
                tok.state = IN_ESCAPED_SCRIPT
        elif names_this_element(tok, data, stop + 1, end):
            tok.state = IN_DOUBLE_ESCAPED_SCRIPT
        i = stop + 1
