"""The states inside a tag: its name, its attributes' names, and their values.

https://html.spec.whatwg.org/multipage/parsing.html#tag-name-state
"""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.byte_classes import all_but
    from urlcore._kernels.base.spans import Bytes, ByteSet, Flag, Index, byte_set, find, skip
    from urlcore._kernels.html.elements import (
        begin_tag,
        finish_end_tag,
        finish_ordinary_tag,
        finish_start_tag,
    )
    from urlcore._kernels.html.foreign import may_be_foreign
    from urlcore._kernels.html.markup import read_word, skip_attributes
    from urlcore._kernels.html.names import ATTRIBUTE_WORDS, HTML_SPACE, TAG_WORDS, WHITE_SPACE
    from urlcore._kernels.html.rows import add_row, keep_value
    from urlcore._kernels.html.state import (
        AFTER_ATTRIBUTE_NAME,
        BEFORE_ATTRIBUTE,
        BEFORE_VALUE,
        IN_LONG_ATTRIBUTE_NAME,
        IN_LONG_TAG_NAME,
        IN_VALUE,
        MAX_NAME_SIZE,
        NO_ROW,
        Tokenizer,
        wait_at,
    )

TAG_NAME_BYTES = cython.declare(ByteSet, byte_set(all_but(HTML_SPACE + b"/>")))
ATTRIBUTE_NAME_BYTES = cython.declare(ByteSet, byte_set(all_but(HTML_SPACE + b"/>=")))
UNQUOTED_BYTES = cython.declare(ByteSet, byte_set(all_but(HTML_SPACE + b">")))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def finish_tag(tok: Tokenizer, i: Index) -> Index:
    """`i` is at the `>`."""
    tok.row = NO_ROW
    if tok.is_ordinary:
        tok.state = finish_ordinary_tag(tok)
    else:
        tok.state = finish_end_tag(tok) if tok.is_end_tag else finish_start_tag(tok)
    return i + 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def read_value(tok: Tokenizer, data: Bytes, i: Index, end: Index) -> Index:
    quote = tok.quote
    stop = find(data, i, end, quote) if quote else skip(data, i, end, UNQUOTED_BYTES)
    if tok.row != NO_ROW:
        keep_value(tok, data, i, stop)
    if stop == end:
        tok.state = IN_VALUE
        return end
    tok.state = BEFORE_ATTRIBUTE
    return stop + 1 if quote else stop


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def read_before_value(tok: Tokenizer, data: Bytes, i: Index, end: Index) -> Index:
    if i < end and data[i] <= ord(" "):
        i = skip(data, i, end, WHITE_SPACE)
    if i == end:
        tok.state = BEFORE_VALUE
        return end
    tok.quote = data[i] if data[i] in b"\"'" else 0
    return read_value(tok, data, i + 1 if tok.quote else i, end)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def read_after_attribute_name(tok: Tokenizer, data: Bytes, i: Index, end: Index) -> Index:
    if data[i] != ord("="):
        i = skip(data, i, end, WHITE_SPACE)
        if i == end or data[i] != ord("="):
            tok.state = AFTER_ATTRIBUTE_NAME if i == end else BEFORE_ATTRIBUTE
            return i
    return read_before_value(tok, data, i + 1, end)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def read_attribute(tok: Tokenizer, data: Bytes, i: Index, end: Index) -> Index:
    """`i` is at the first byte of its name, which may be `=`. The first of two alike wins."""
    stop, attribute = read_word(ATTRIBUTE_WORDS, data, i, end, ATTRIBUTE_NAME_BYTES)
    if stop == i:
        stop = skip(data, i + 1, end, ATTRIBUTE_NAME_BYTES)
    tok.row = NO_ROW
    if stop == end:
        if end - i <= MAX_NAME_SIZE:
            return wait_at(tok, i)
        tok.state = IN_LONG_ATTRIBUTE_NAME
        return end
    attribute &= tok.wanted
    if attribute:
        tok.wanted ^= attribute
        tok.seen |= attribute
        tok.row = add_row(tok, attribute, tok.tag, tok.values.size)
    return read_after_attribute_name(tok, data, stop, end)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def read_attributes(tok: Tokenizer, data: Bytes, i: Index, end: Index) -> Index:
    """Read up to the end of the tag or of the chunk."""
    may_skip: Flag = True
    tok.state = BEFORE_ATTRIBUTE
    while i < end:
        byte = data[i]
        if byte == ord(">"):
            return finish_tag(tok, i)
        if may_skip and not tok.wanted:
            may_skip = False
            stop = skip_attributes(data, i, end)
            # Whether a final slash is part of a value matters only in SVG, MathML and XML.
            if stop > i and not (data[stop - 1] == ord("/") and may_be_foreign(tok)):
                tok.self_closing = False
                return finish_tag(tok, stop)
        tok.self_closing = byte == ord("/")
        if byte in b"\t\n\f\r /":
            i += 1
            continue
        i = read_attribute(tok, data, i, end)
        if tok.state != BEFORE_ATTRIBUTE or tok.waiting:
            break
    return i


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def read_tag(tok: Tokenizer, data: Bytes, i: Index, end: Index) -> Index:
    """`i` is at the `<`, and a letter follows it or its slash."""
    tok.is_end_tag = data[i + 1] == ord("/")
    name = i + 2 if tok.is_end_tag else i + 1
    stop, tag = read_word(TAG_WORDS, data, name, end, TAG_NAME_BYTES)
    is_long: Flag = stop - name > MAX_NAME_SIZE
    if stop == end and not is_long:
        return wait_at(tok, i)
    begin_tag(tok, data, name, name + MAX_NAME_SIZE if is_long else stop, tag)
    if is_long:
        tok.state = IN_LONG_TAG_NAME
        return stop
    return read_attributes(tok, data, stop, end)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def resume_tag(tok: Tokenizer, data: Bytes, i: Index, end: Index) -> Index:
    """Go on with a tag from wherever the last chunk ended in it."""
    if tok.state == BEFORE_ATTRIBUTE:
        return read_attributes(tok, data, i, end)
    if tok.state == AFTER_ATTRIBUTE_NAME:
        return read_after_attribute_name(tok, data, i, end)
    if tok.state == BEFORE_VALUE:
        return read_before_value(tok, data, i, end)
    if tok.state == IN_VALUE:
        return read_value(tok, data, i, end)
    of_tag: Flag = tok.state == IN_LONG_TAG_NAME
    i = skip(data, i, end, TAG_NAME_BYTES if of_tag else ATTRIBUTE_NAME_BYTES)
    if i < end:
        tok.state = BEFORE_ATTRIBUTE if of_tag else AFTER_ATTRIBUTE_NAME
    return i
