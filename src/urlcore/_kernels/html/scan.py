"""Runs the tokenizer over a page that comes in chunks, cut at any point.

https://html.spec.whatwg.org/multipage/parsing.html#data-state
"""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.appending import require_memory
    from urlcore._kernels.base.byte_classes import is_letter
    from urlcore._kernels.base.spans import Bytes, Flag, Index, copy, find
    from urlcore._kernels.html.comments import (
        open_declaration,
        read_bogus_comment,
        read_cdata,
        read_comment,
    )
    from urlcore._kernels.html.markup import skip_markup
    from urlcore._kernels.html.plain_tags import read_plain_tags
    from urlcore._kernels.html.raw_text import keep_raw_text, read_raw_text, read_script
    from urlcore._kernels.html.state import (
        AS_XML,
        IN_BOGUS_COMMENT,
        IN_CDATA,
        IN_COMMENT,
        IN_DATA,
        IN_RAW_TEXT,
        KEEP_DETAILS,
        KEEP_TEXT,
        MAX_NAME_SIZE,
        NO_ROW,
        Tokenizer,
        line_at,
        wait_at,
    )
    from urlcore._kernels.html.tags import read_tag, resume_tag
    from urlcore._kernels.html.text import keep_characters, keep_text

# No state needs to see this far ahead, so this much of a new chunk is enough to read the bytes
# that were held back from the last one.
LOOKAHEAD = cython.declare(Index, 2 * MAX_NAME_SIZE)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def read_data(tok: Tokenizer, data: Bytes, i: Index, end: Index) -> Index:
    """Read text, and then one piece of markup."""
    if i >= tok.skips_from and not (tok.foreign.size | tok.templates | tok.context):
        skipped = skip_markup(data, i, end, tok.stops)
        if skipped < 0:
            tok.skips_from = ~skipped
        else:
            i = skipped
    stop = i if i < end and data[i] == ord("<") else find(data, i, end, ord("<"))
    is_tag: Flag = False
    while stop + 2 < end:
        follower = data[stop + 1]
        is_tag = is_letter(data[stop + 1 + (follower == ord("/"))])
        if is_tag or follower in b"/!?":
            break
        stop = find(data, stop + 1, end, ord("<"))
    if tok.options & KEEP_TEXT or tok.row != NO_ROW:
        keep_text(tok, data, i, stop)
    if is_tag:
        i = read_tag(tok, data, stop, end)
        return read_plain_tags(tok, data, i, end) if tok.options & KEEP_TEXT else i
    return open_declaration(tok, data, stop, end) if stop + 2 < end else wait_at(tok, stop)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def read_chunk(tok: Tokenizer, data: Bytes, i: Index, end: Index) -> Index:
    """Return the start of the few bytes, if any, whose meaning depends on the next chunk."""
    tok.waiting = False
    tok.counted = i
    tok.skips_from = end if tok.options & (KEEP_TEXT | AS_XML) else i
    while i < end and not tok.waiting:
        state = tok.state
        if state == IN_DATA:
            i = read_data(tok, data, i, end)
        elif state < IN_RAW_TEXT:
            i = resume_tag(tok, data, i, end)
        elif state == IN_RAW_TEXT:
            i = read_raw_text(tok, data, i, end)
        elif state < IN_COMMENT:
            i = read_script(tok, data, i, end)
        elif state == IN_COMMENT:
            i = read_comment(tok, data, i, end)
        elif state == IN_BOGUS_COMMENT:
            i = read_bogus_comment(tok, data, i, end)
        else:
            i = read_cdata(tok, data, i, end)
    if tok.options & KEEP_DETAILS:
        line_at(tok, data, i)
    return i


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def check_memory(tok: Tokenizer) -> Flag:
    return require_memory(not tok.exhausted)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def tokenize(tok: Tokenizer, data: Bytes, i: Index, end: Index) -> Flag:
    """Read the next chunk."""
    held = tok.held.size
    if held:
        tok.exhausted |= not tok.held.append(data, i, min(end, i + LOOKAHEAD))
        stop = read_chunk(tok, tok.held.data, 0, tok.held.size)
        if stop < held:
            tok.held.size = copy(tok.held.data, 0, tok.held.data, stop, tok.held.size)
            return check_memory(tok)
        tok.held.size = 0
        i += stop - held
    i = read_chunk(tok, data, i, end)
    tok.exhausted |= not tok.held.append(data, i, end)
    return check_memory(tok)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def close_tokenizer(tok: Tokenizer) -> Flag:
    """What was held for the next chunk is text after all, unless it began a tag or a comment."""
    data = tok.held.data
    size = tok.held.size
    if tok.state == IN_RAW_TEXT:
        keep_raw_text(tok, data, 0, size)
    elif tok.state == IN_CDATA:
        keep_characters(tok, data, 0, size, True)
    elif tok.state == IN_DATA and (
        size < 2 or (size == 2 and not (is_letter(data[1]) or data[1] in b"!?"))
    ):
        keep_text(tok, data, 0, size)
    tok.held.size = 0
    return check_memory(tok)
