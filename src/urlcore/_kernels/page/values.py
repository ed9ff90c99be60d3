"""Finds the tokenizer's rows, and decodes their values."""

import re

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.appending import append_bytes, lower_from, require_memory
    from urlcore._kernels.base.byte_classes import all_but
    from urlcore._kernels.base.spans import (
        ByteSet,
        Flag,
        Index,
        Message,
        byte_set,
        copy,
        equal,
        find,
        skip,
    )
    from urlcore._kernels.base.strings import utf8_text
    from urlcore._kernels.base.vectors import ByteVector
    from urlcore._kernels.column.lists import Strings, close_string, null_string
    from urlcore._kernels.html.names import TAG_IN_SHADOW_ROOT
    from urlcore._kernels.html.rows import (
        ROW_ELEMENT,
        ROW_WIDTH,
        row_end,
        row_kind,
        row_start,
        row_tag,
    )
    from urlcore._kernels.html.state import NO_ROW, Tokenizer
    from urlcore._kernels.page.references import append_decoded

BLANKS = b"\t\n\v\f\r "
BLANK_BYTES = cython.declare(ByteSet, byte_set(BLANKS))
NOT_BLANK_BYTES = cython.declare(ByteSet, byte_set(all_but(BLANKS)))
# What `str.lower` and `str.split` treat as `bytes.lower` and `bytes.split` do.
SIMPLE_BYTES = cython.declare(ByteSet, byte_set(bytes([*range(0x1C), *range(0x20, 0x80)])))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def element_end(tok: Tokenizer, element: Index) -> Index:
    """The row after the last one that belongs with the ROW_ELEMENT at `element`."""
    row = element + ROW_WIDTH
    while row < tok.kept_rows and row_kind(tok, row) != ROW_ELEMENT:
        row += ROW_WIDTH
    return row


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def element_tag(tok: Tokenizer, element: Index) -> Index:
    """The bits of its name, which its first attribute has."""
    return row_tag(tok, element + ROW_WIDTH)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def row_in(tok: Tokenizer, element: Index, kind: Index) -> Index:
    """The element's row of this kind, or NO_ROW."""
    row = element + ROW_WIDTH
    while row < tok.kept_rows and row_kind(tok, row) != ROW_ELEMENT:
        if row_kind(tok, row) == kind:
            return row
        row += ROW_WIDTH
    return NO_ROW


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def next_element(tok: Tokenizer, row: Index, tag: Index) -> Index:
    """The first element with this tag from `row` on, or NO_ROW. Shadow roots do not count."""
    bits = tag | TAG_IN_SHADOW_ROOT
    while row < tok.kept_rows:
        if row_kind(tok, row) == ROW_ELEMENT and element_tag(tok, row) & bits == tag:
            return row
        row += ROW_WIDTH
    return NO_ROW


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def first_attribute(tok: Tokenizer, tag: Index, attribute: Index) -> Index:
    """The row of the attribute on the first such element that has it, or NO_ROW."""
    element = next_element(tok, 0, tag)
    while element != NO_ROW and row_in(tok, element, attribute) == NO_ROW:
        element = next_element(tok, element + ROW_WIDTH, tag)
    return NO_ROW if element == NO_ROW else row_in(tok, element, attribute)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def append_value(out: ByteVector, tok: Tokenizer, row: Index) -> Flag:
    start, end = row_start(tok, row), row_end(tok, row)
    return append_decoded(out, tok.charset, tok.values.data, start, end, True)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def take_value(out: ByteVector, tok: Tokenizer, row: Index) -> Flag:
    """Make `out` hold the row's value, or nothing for NO_ROW."""
    out.size = 0
    return row != NO_ROW and append_value(out, tok, row)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def append_page_text(out: ByteVector, tok: Tokenizer, i: Index, end: Index) -> Flag:
    return append_decoded(out, tok.charset, tok.text.data, i, end, False)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_blank(text: ByteVector, start: Index) -> Flag:
    return skip(text.data, start, text.size, BLANK_BYTES) == text.size


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def single_space_from(out: ByteVector, start: Index) -> Index:
    """Trim what has been appended from `start` on, and collapse its ASCII white space."""
    data, end, size = out.data, out.size, start
    i = skip(data, start, end, BLANK_BYTES)
    while i < end:
        stop = skip(data, i, end, NOT_BLANK_BYTES)
        if size > start:
            data[size] = ord(" ")
            size += 1
        size = stop if size == i else copy(data, size, data, i, stop)
        i = skip(data, stop, end, BLANK_BYTES)
    out.size = size
    return size


@cython.cfunc
def fold_unicode(out: ByteVector, start: Index) -> Flag:
    text = utf8_text(out.data, start, out.size).lower()
    out.size = start
    return append_bytes(out, re.sub(r"\s", " ", text).encode())


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def fold_from(out: ByteVector, start: Index) -> Index:
    """Make what has been appended from `start` on a keyword: in lower case and single-spaced.

    Only a keyword that is not ASCII takes the GIL.
    """
    if skip(out.data, start, out.size, SIMPLE_BYTES) < out.size:
        with cython.gil:
            fold_unicode(out, start)
    lower_from(out, start)
    return single_space_from(out, start)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def take_keyword(out: ByteVector, tok: Tokenizer, row: Index) -> Flag:
    return take_value(out, tok, row) and fold_from(out, 0) > 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def holds(text: ByteVector, word: Message) -> Flag:
    return equal(text.data, 0, text.size, word)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def count_word(text: ByteVector, word: Message) -> Index:
    """How often the word is in this single-spaced text."""
    count: Index = 0
    i: Index = 0
    while i < text.size:
        stop = find(text.data, i, text.size, ord(" "))
        count += equal(text.data, i, stop, word)
        i = stop + 1
    return count


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def append_tag_name(out: ByteVector, tok: Tokenizer, element: Index) -> Index:
    start = out.size
    append_value(out, tok, element)
    return lower_from(out, start)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def end_string(strings: Strings) -> Flag:
    return require_memory(close_string(strings))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def add_null(strings: Strings) -> Flag:
    return require_memory(null_string(strings))
