"""The fast path through text and the tags that only shape it, such as `p`, `b` and `div`.

It does what `append_text` and `interrupt_text` do, but finds its way by an index of the markup,
and has almost no branch that depends on the page. It may stop at any tag, since the tokenizer goes
on from there. It must never pass a tag that is not ordinary.
"""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.byte_classes import is_letter
    from urlcore._kernels.base.padded import NARROW, WIDE, copy_padded
    from urlcore._kernels.base.spans import Bytes, Flag, Index
    from urlcore._kernels.html.markup import (
        index_markup,
        read_word,
        skip_attributes,
        skip_spaces,
        skip_spaces_back,
    )
    from urlcore._kernels.html.names import ATTR_ON_ANY_TAG, TAG_BLOCK, TAG_BOX, TAG_WORDS
    from urlcore._kernels.html.state import AS_XML, IN_DATA, KEEP_DETAILS, Tokenizer
    from urlcore._kernels.html.tags import TAG_NAME_BYTES

INDEXED_AT_ONCE = cython.declare(cython.const[Index], 2048)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_plain_context(tok: Tokenizer) -> Flag:
    depth = tok.foreign.size | tok.fallback.size | tok.templates | tok.ruby
    return tok.state == IN_DATA and not (depth | tok.options & AS_XML or tok.waiting)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def surely_ends_tag(data: Bytes, name_end: Index, mark: Index) -> Flag:
    """Whether the first mark after a tag's `<` is a `>` that cannot lie in a quoted value."""
    before = data[mark - 2]
    after_value: Flag = (data[mark - 1] == ord('"')) & (before > ord(" ")) & (before != ord("="))
    return (data[mark] == ord(">")) & ((mark == name_end) | after_value)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def pass_plain_tags(tok: Tokenizer, data: Bytes, i: Index, end: Index) -> Index:
    """Go from just after a tag to just after a later one, within the part that is indexed."""
    marks, k = tok.marks.data, tok.next_mark
    last: Index = tok.marks.size - 1
    spaces, start = tok.spaces.data, tok.indexed_start
    out = tok.text.data
    size: Index = tok.text.size
    trimmed: Index = tok.trimmed_size
    # In `gap`, 1 stands for a space and 2 for a newline, so that two gaps combine with `|`.
    gap: Index = 2 if tok.gap == ord("\n") else tok.gap != 0
    special = tok.special_tags
    wants_attributes: Flag = tok.asked & ATTR_ON_ANY_TAG != 0
    wants_blocks: Flag = tok.options & KEEP_DETAILS != 0
    has_entity: Index = 0
    while k < last:
        opening = marks[k]
        if data[opening] != ord("<"):
            has_entity |= data[opening] == ord("&")
            k += 1
            continue
        is_end_tag: Index = data[opening + 1] == ord("/")
        name: Index = opening + 1 + is_end_tag
        name_end, tag = read_word(TAG_WORDS, data, name, end, TAG_NAME_BYTES)
        if tag & special or not is_letter(data[name]):
            break
        closing = marks[k + 1]
        if wants_attributes and name_end != closing:
            break
        k += 2
        if not surely_ends_tag(data, name_end, closing):
            closing = skip_attributes(data, name_end, end)
            if closing >= tok.indexed_end or data[closing] != ord(">"):
                k -= 2
                break
            while k <= last and marks[k] <= closing:
                k += 1

        first = skip_spaces(data, i, spaces, start)
        words_end = skip_spaces_back(data, opening, spaces, start)
        has_words: Index = -cython.cast(Index, first < opening)  # Every bit is set, or none.
        i += (first - i) & -cython.cast(Index, gap != 0)
        out[size] = ord("\n") if gap & 2 else ord(" ")
        if wants_blocks and gap & 2 & has_words and size:
            tok.exhausted |= not tok.block_ends.push(size)
        size += (gap != 0) & (size != 0) & has_words
        gap &= ~has_words
        size = copy_padded(out, size, data, i, opening, NARROW)
        out[size] = 0
        breaks: Index = (words_end == opening) & (has_entity | data[opening - 1] >> 7)
        size += breaks
        trimmed += (size - (opening - words_end) - trimmed) & has_words
        has_entity = 0

        new_gap: Index = (tag & TAG_BLOCK != 0) << 1 | (tag & TAG_BOX != 0)
        gap |= new_gap
        size += (trimmed - size) & -cython.cast(Index, new_gap != 0)
        i = closing + 1
    tok.next_mark = k
    tok.text.size, tok.trimmed_size = size, trimmed
    tok.gap = ord("\n") if gap & 2 else ord(" ") if gap else 0
    return i


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def index_ahead(tok: Tokenizer, data: Bytes, i: Index, end: Index) -> Flag:
    """Index the markup from `i` on. The chunk's last bytes are left, so that the rest is padded."""
    size = min(INDEXED_AT_ONCE, (end - i - NARROW) & -WIDE)
    if not (tok.marks.reserve(size + WIDE) and tok.spaces.reserve((size >> 3) + WIDE)):
        return False
    tok.indexed_start, tok.indexed_end, tok.next_mark = i, i + size, 0
    tok.marks.size = index_markup(data, i, i + size, tok.marks.data, tok.spaces.data)
    return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def read_plain_tags(tok: Tokenizer, data: Bytes, i: Index, end: Index) -> Index:
    """`i` is just after a tag, unless the chunk ended in it."""
    if end - i < WIDE + NARROW or not is_plain_context(tok):
        return i
    k = tok.next_mark if i < tok.indexed_end else tok.marks.size
    while k < tok.marks.size and tok.marks.data[k] < i:
        k += 1
    tok.next_mark = k
    tok.exhausted |= k == tok.marks.size and not index_ahead(tok, data, i, end)
    # A tag takes more room than the gap and the NUL that may stand for it.
    tok.exhausted |= not tok.text.reserve(tok.text.size + tok.indexed_end - i + 2)
    return i if tok.exhausted else pass_plain_tags(tok, data, i, end)
