"""The table in which the tokenizer keeps what it finds, in source order.

A row has a kind, a tag and a span of `tok.values`. The kind is an attribute's bit or one of the
ROW_ constants. A row is named by the index of its first field, so the next is ROW_WIDTH further.
"""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.byte_classes import to_lower
    from urlcore._kernels.base.spans import Bytes, Flag, Index, Message, message_size
    from urlcore._kernels.html.state import NO_ROW, Tokenizer

ROW_WIDTH = cython.declare(cython.const[Index], 4)
ROW_IGNORED = cython.declare(cython.const[Index], 0)
# A tag's name. The rows of its attributes follow.
ROW_ELEMENT = cython.declare(cython.const[Index], 1 << 40)
ROW_TITLE = cython.declare(cython.const[Index], 2 << 40)
ROW_STYLE_SHEET = cython.declare(cython.const[Index], 3 << 40)  # The content of a `style` element.
ROW_ANCHOR_TEXT = cython.declare(cython.const[Index], 4 << 40)  # The span is in `tok.text`.
# Added to the kind of a value over the limit.
ROW_CUT_SHORT = cython.declare(cython.const[Index], 1 << 43)
# The end of an anchor's text until the anchor is closed.
STILL_OPEN = cython.declare(cython.const[Index], -1)

MAX_VALUE_SIZE = cython.declare(cython.const[Index], 16 * 1024 * 1024)
CUT_VALUE_SIZE = cython.declare(cython.const[Index], 256)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def row_kind(tok: Tokenizer, row: Index) -> Index:
    return tok.rows.data[row]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def row_tag(tok: Tokenizer, row: Index) -> Index:
    """The bits of the tag's name. A ROW_ELEMENT has its line here instead."""
    return tok.rows.data[row + 1]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def row_line(tok: Tokenizer, element: Index) -> Index:
    return tok.rows.data[element + 1]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def row_start(tok: Tokenizer, row: Index) -> Index:
    return tok.rows.data[row + 2]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def row_end(tok: Tokenizer, row: Index) -> Index:
    return tok.rows.data[row + 3]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def set_row_kind(tok: Tokenizer, row: Index, kind: Index) -> Index:
    tok.rows.data[row] = kind
    return kind


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def set_row_end(tok: Tokenizer, row: Index, end: Index) -> Index:
    tok.rows.data[row + 3] = end
    return end


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def add_row(tok: Tokenizer, kind: Index, tag: Index, start: Index) -> Index:
    """A new row with an empty span."""
    row = tok.rows.size
    if not tok.rows.reserve(row + ROW_WIDTH):
        tok.exhausted = True
        return NO_ROW
    rows = tok.rows.data
    rows[row] = kind
    rows[row + 1] = tag
    rows[row + 2] = rows[row + 3] = start
    tok.rows.size = row + ROW_WIDTH
    return row


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def cut_value_short(tok: Tokenizer) -> Index:
    """End `tok.row` at CUT_VALUE_SIZE, and return how many bytes it still lacks for that."""
    end = row_start(tok, tok.row) + CUT_VALUE_SIZE
    set_row_kind(tok, tok.row, row_kind(tok, tok.row) | ROW_CUT_SHORT)
    tok.row = NO_ROW
    tok.values.size = min(tok.values.size, end)
    return end - tok.values.size


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def keep_value(tok: Tokenizer, data: Bytes, i: Index, end: Index) -> Index:
    """Add to the span of `tok.row`, which is the last row, or none."""
    row = tok.row
    if row == NO_ROW:
        return end
    stop = end
    if tok.values.size - row_start(tok, row) + end - i > MAX_VALUE_SIZE:
        stop = i + cut_value_short(tok)
    if not tok.values.append(data, i, stop):
        tok.exhausted = True
    set_row_end(tok, row, tok.values.size)
    return end


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def keep_new_rows(tok: Tokenizer) -> Index:
    """The rows of the tag being read count only once its end is seen, and this is called."""
    tok.kept_values = tok.values.size
    tok.kept_rows = tok.rows.size
    return tok.kept_rows


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def drop_new_rows(tok: Tokenizer) -> Index:
    tok.values.size = tok.kept_values
    tok.rows.size = tok.kept_rows
    return tok.kept_rows


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def attribute_row(tok: Tokenizer, attribute: Index) -> Index:
    """The row of this attribute in the tag being read, or NO_ROW."""
    row = tok.kept_rows
    while row < tok.rows.size:
        if row_kind(tok, row) & attribute:
            return row
        row += ROW_WIDTH
    return NO_ROW


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def starts_with_any_case(data: Bytes, i: Index, end: Index, word: Message) -> Flag:
    """`word` is in lower case."""
    size: Index = message_size(word)
    same: Index = 0
    while same < size and i + same < end and to_lower(data[i + same]) == word[same]:
        same += 1
    return same == size


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def value_is(tok: Tokenizer, row: Index, word: Message) -> Flag:
    """Whether there is such a row, and its value is this lower-case word in either case."""
    size: Index = message_size(word)
    if row == NO_ROW or row_end(tok, row) - row_start(tok, row) != size:
        return False
    return starts_with_any_case(tok.values.data, row_start(tok, row), row_end(tok, row), word)
