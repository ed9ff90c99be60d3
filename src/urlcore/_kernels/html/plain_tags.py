"""The fast path through text and the tags that only shape it, such as `p`, `b` and `div`.

It does what `append_text` and `interrupt_text` do. But it classifies 64 bytes at a time, and steps
from one `<` or `>` to the next by their bits. It may stop at any tag, since the tokenizer goes on
from there. It must never pass a tag that is not ordinary.
"""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.byte_classes import is_letter
    from urlcore._kernels.base.padded import NARROW, WIDE, copy_padded
    from urlcore._kernels.base.spans import Bytes, Flag, Index, Word, lowest_bit
    from urlcore._kernels.encoding.charsets import UTF_8
    from urlcore._kernels.html.markup import (
        mark_bits,
        read_word,
        skip_attributes,
        skip_spaces,
        skip_spaces_back,
    )
    from urlcore._kernels.html.names import ATTR_ON_ANY_TAG, TAG_BLOCK, TAG_BOX, TAG_WORDS
    from urlcore._kernels.html.state import AS_XML, IN_DATA, Tokenizer
    from urlcore._kernels.html.tags import TAG_NAME_BYTES
    from urlcore._kernels.html.text import close_gap, end_word_at_tag

NO_MARK = cython.declare(cython.const[Index], -1)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def next_mark(data: Bytes, limit: Index, block: Index, bits: Word) -> tuple[Index, Index, Word]:
    """Where the next mark is, or NO_MARK, then `block` and `bits` for the next call.

    `bits` has a bit for each mark still to come in the 64 bytes at `block`.
    """
    while not bits:
        block += WIDE
        if block > limit:
            return NO_MARK, block, bits
        bits = mark_bits(data, block)
    return block + lowest_bit(bits), block, bits & (bits - 1)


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
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def may_end_in_character(tok: Tokenizer, data: Bytes, end: Index) -> Flag:
    """Whether text that comes after a tag, and ends at `end`, may end within a character."""
    if data[end - 1] < 0x80:
        return False
    if tok.charset > UTF_8 or data[end - 1] >= 0xC0:
        return True
    before = data[end - 2]
    return not (before & 0xE0 == 0xC0 or (before & 0xC0 == 0x80 and data[end - 3] & 0xF0 == 0xE0))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def append_plain_text(tok: Tokenizer, data: Bytes, i: Index, end: Index, has_entity: Flag) -> Flag:
    """The text lies between a `>` and a `<`."""
    if tok.gap:
        i = skip_spaces(data, i)
        if i == end:
            return True
    if not tok.text.reserve(tok.text.size + 2 + end - i):
        return False
    out = tok.text.data
    size: Index = copy_padded(out, close_gap(tok), data, i, end, NARROW)
    words_end = skip_spaces_back(data, end)
    if words_end == end and (has_entity or may_end_in_character(tok, data, end)):
        out[size] = 0
        size += 1
    if words_end > i:
        tok.trimmed_size = size - (end - words_end)
    tok.text.size = size
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def pass_plain_tags(tok: Tokenizer, data: Bytes, i: Index, end: Index) -> Index:
    limit: Index = end - WIDE - NARROW
    block: Index = i - WIDE
    bits: Word = 0
    special = tok.special_tags
    wants_attributes: Flag = tok.asked & ATTR_ON_ANY_TAG != 0
    has_entity: Flag = False
    while True:
        opening, block, bits = next_mark(data, limit, block, bits)
        if opening == NO_MARK:
            return i
        if data[opening] != ord("<"):
            has_entity |= data[opening] == ord("&")
            continue
        if i < opening and not append_plain_text(tok, data, i, opening, has_entity):
            tok.exhausted = True
            return opening
        has_entity = False
        name: Index = opening + 1 + (data[opening + 1] == ord("/"))
        name_end, tag = read_word(TAG_WORDS, data, name, end, TAG_NAME_BYTES)
        if tag & special or not is_letter(data[name]):
            return opening
        closing, block, bits = next_mark(data, limit, block, bits)
        if closing == NO_MARK or (wants_attributes and closing != name_end):
            return opening
        if not surely_ends_tag(data, name_end, closing):
            closing = skip_attributes(data, name_end, end)
            if closing >= limit or data[closing] != ord(">"):
                return opening
            block, bits = closing + 1 - WIDE, 0
        if tag & (TAG_BLOCK | TAG_BOX):
            end_word_at_tag(tok, tag, name > opening + 1)
        i = closing + 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def read_plain_tags(tok: Tokenizer, data: Bytes, i: Index, end: Index) -> Index:
    """`i` is just after a tag, unless the chunk ended in it."""
    depth = tok.foreign.size | tok.fallback.size | tok.templates | tok.ruby
    if end - i < WIDE + NARROW or tok.state != IN_DATA or depth | tok.options & AS_XML:
        return i
    return pass_plain_tags(tok, data, i, end)
