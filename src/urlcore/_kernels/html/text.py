"""Gathers the page's text, with its character references still as written.

Where a tag was left out, the bytes on either side could look like one reference or one character,
as in `&am<b>p;`. A NUL is put between them, and decoding later drops it.

The readings of ruby text (`rt`) are kept apart, so that they do not split the words they gloss.
"""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.byte_classes import all_but
    from urlcore._kernels.base.spans import (
        Byte,
        Bytes,
        ByteSet,
        Flag,
        Index,
        byte_set,
        copy,
        find,
        has,
        skip,
        view,
    )
    from urlcore._kernels.html.foreign import (
        OPEN_NO_TEXT,
        OPEN_UNSEEN,
        in_foreign_content,
        innermost,
        name_key,
    )
    from urlcore._kernels.html.names import (
        TAG_BLOCK,
        TAG_BOX,
        TAG_ENDS_PARAGRAPH,
        TAG_RUBY,
        TAG_UNSEEN,
        WHITE_SPACE,
    )
    from urlcore._kernels.html.rows import (
        ROW_ANCHOR_TEXT,
        STILL_OPEN,
        add_row,
        keep_value,
        set_row_end,
    )
    from urlcore._kernels.html.state import (
        IN_BASE_TEXT,
        IN_RAW_TEXT,
        IN_READING,
        IN_READING_BRACKET,
        KEEP_DETAILS,
        KEEP_TEXT,
        NO_ROW,
        Tokenizer,
    )

TEXT_BREAK = cython.declare(Bytes, b"\0")
LITERAL_AMPERSAND = cython.declare(Bytes, b"&amp;")
NUL_REFERENCE = cython.declare(Bytes, b"&#0;")
LITERAL_BYTES = cython.declare(ByteSet, byte_set(all_but(b"&\0")))
RUBY_KEY = cython.declare(Index, name_key(view(b"ruby"), 0, 4))
RT_KEY = cython.declare(Index, name_key(view(b"rt"), 0, 2))
RP_KEY = cython.declare(Index, name_key(view(b"rp"), 0, 2))
RTC_KEY = cython.declare(Index, name_key(view(b"rtc"), 0, 3))
READING_END = cython.declare(Bytes, b"\f")


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def keep_reading(tok: Tokenizer, data: Bytes, i: Index, end: Index) -> Index:
    if tok.options & KEEP_DETAILS and not tok.readings.append(data, i, end):
        tok.exhausted = True
    return end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def follow_ruby(tok: Tokenizer, tag: Index) -> Index:
    """Take note of a ruby tag, or of any markup inside a reading. A block closes the reading."""
    keep_reading(tok, TEXT_BREAK, 0, 1)
    if not tag & (TAG_RUBY | TAG_BLOCK):
        return tok.ruby
    key = tok.tag_key if tag & TAG_RUBY else RUBY_KEY
    if key not in (RT_KEY, RP_KEY):
        tok.in_rtc = key == RTC_KEY and not tok.is_end_tag
    tok.ruby = IN_READING if tok.in_rtc else IN_BASE_TEXT
    if key == RUBY_KEY:
        keep_reading(tok, READING_END, 0, 1)
    elif key in (RT_KEY, RP_KEY) and not tok.is_end_tag:
        tok.ruby = IN_READING if key == RT_KEY else IN_READING_BRACKET
    return tok.ruby


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def shows_text(tok: Tokenizer) -> Flag:
    if not tok.options & KEEP_TEXT or tok.templates or tok.fallback.size:
        return False
    return not innermost(tok) & OPEN_UNSEEN


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def end_word(tok: Tokenizer, gap: Byte) -> Index:
    """Put a newline or a space in place of the white space here. A newline wins."""
    tok.text.size = tok.trimmed_size
    if tok.gap != ord("\n"):
        tok.gap = gap
    return tok.trimmed_size


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def end_word_at_tag(tok: Tokenizer, tag: Index, is_end_tag: Flag) -> Index:
    """The tag is a block's or a box's."""
    if tag & TAG_ENDS_PARAGRAPH:
        tok.last_block = 0 if is_end_tag else tag
    return end_word(tok, ord("\n") if tag & TAG_BLOCK else ord(" "))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def close_gap(tok: Tokenizer) -> Index:
    """Write the gap before a word, for which there is room. Return where the word goes."""
    size: Index = tok.text.size
    if tok.gap and size:
        if tok.options & KEEP_DETAILS and tok.gap == ord("\n") and not tok.block_ends.push(size):
            tok.exhausted = True
        tok.text.data[size] = tok.gap
        size += 1
    tok.gap = 0
    return size


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def append_text(tok: Tokenizer, data: Bytes, i: Index, end: Index) -> Index:
    if tok.gap:
        i = skip(data, i, end, WHITE_SPACE)
    if i == end:
        return end
    if not tok.text.reserve(tok.text.size + 1 + end - i):
        tok.exhausted = True
        return end
    size = close_gap(tok)
    tok.text.size = copy(tok.text.data, size, data, i, end)
    tok.may_end_in_entity |= find(data, i, end, ord("&")) < end
    last = end
    while last > i and has(WHITE_SPACE, data[last - 1]):
        last -= 1
    if last > i:
        tok.trimmed_size = size + last - i
    return end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def append_characters(tok: Tokenizer, data: Bytes, i: Index, end: Index) -> Index:
    """Add to the text, and to the title or style sheet if one is being read."""
    if tok.row != NO_ROW:
        keep_value(tok, data, i, end)
        tok.kept_values = tok.values.size
    if not shows_text(tok) or (tok.state == IN_RAW_TEXT and tok.tag & TAG_UNSEEN):
        return end
    if innermost(tok) & OPEN_NO_TEXT:
        return end if i == end else end_word(tok, ord(" "))
    if tok.ruby:
        return keep_reading(tok, data, i, end) if tok.ruby == IN_READING else end
    return append_text(tok, data, i, end)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def keep_characters(tok: Tokenizer, data: Bytes, i: Index, end: Index, literal: Flag) -> Index:
    """Keep text in which NUL stands for U+FFFD, and `&` for itself if it is `literal`."""
    while i < end:
        stop = skip(data, i, end, LITERAL_BYTES) if literal else find(data, i, end, 0)
        append_characters(tok, data, i, stop)
        if stop < end and data[stop] == 0:
            append_characters(tok, NUL_REFERENCE, 0, 4)
        elif stop < end:
            append_characters(tok, LITERAL_AMPERSAND, 0, 5)
        i = stop + 1
    return end


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def keep_text(tok: Tokenizer, data: Bytes, i: Index, end: Index) -> Index:
    """Keep the text between tags."""
    if i == end:
        return end
    if tok.options & KEEP_TEXT and not (
        tok.foreign.size | tok.fallback.size | tok.templates | tok.ruby
    ):
        return append_text(tok, data, i, end)
    if in_foreign_content(tok):
        return keep_characters(tok, data, i, end, False)
    return append_characters(tok, data, i, end)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def interrupt_text(tok: Tokenizer, tag: Index) -> Index:
    """Take note of a tag, or of other markup if `tag` is 0."""
    size = tok.text.size
    if (
        size == tok.trimmed_size
        and size
        and (tok.may_end_in_entity or tok.text.data[size - 1] >= 0x80)
    ):
        if tok.text.append(TEXT_BREAK, 0, 1):
            tok.trimmed_size += 1
        else:
            tok.exhausted = True
    tok.may_end_in_entity = False
    if tok.ruby | tag & TAG_RUBY and shows_text(tok):
        follow_ruby(tok, tag)
    if tag & (TAG_BLOCK | TAG_BOX) and shows_text(tok):
        end_word_at_tag(tok, tag, tok.is_end_tag)
    return tok.text.size


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def close_anchor(tok: Tokenizer) -> Index:
    if tok.anchor != NO_ROW:
        set_row_end(tok, tok.anchor, tok.trimmed_size)
        tok.anchor = NO_ROW
    return tok.anchor


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def open_anchor(tok: Tokenizer) -> Index:
    tok.anchor = add_row(tok, ROW_ANCHOR_TEXT, tok.tag, tok.trimmed_size)
    if tok.anchor != NO_ROW:
        set_row_end(tok, tok.anchor, STILL_OPEN)
    return tok.anchor
