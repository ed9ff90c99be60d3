"""Where a URL in text ends."""

from urlcore._delimiters import END_OF_DELIMITERS
from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.byte_classes import printable_but
    from urlcore._kernels.base.spans import Bytes, ByteSet, Flag, Index, byte_set, has, skip_some
    from urlcore._kernels.base.utf8 import utf8_width

DELIMITER_LIMIT = cython.declare(Index, END_OF_DELIMITERS)
# The bytes that need no closer look, in a URL and in its authority.
URL_IN_TEXT = cython.declare(ByteSet, byte_set(printable_but(b' <>"`()[]{}')))
HOST_IN_TEXT = cython.declare(ByteSet, byte_set(printable_but(b' <>"`()[]{},;/?#')))
FINAL_PUNCTUATION = cython.declare(ByteSet, byte_set(b".,:;!?*'"))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def letter_width(delimiters: Bytes, data: Bytes, i: Index, end: Index) -> Index:
    """The length of the character above ASCII at `i`, or 0 if it ends a URL or is not valid."""
    width = utf8_width(data, i, end)
    code: Index = data[i] & (0xFF >> (width + 1))
    for place in range(i + 1, i + width):
        code = code << 6 | data[place] & 0x3F
    return 0 if code < DELIMITER_LIMIT and delimiters[code >> 3] >> (code & 7) & 1 else width


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def find_url_end(delimiters: Bytes, data: Bytes, i: Index, end: Index, host: Index) -> Index:
    """Where the URL ends whose authority starts at `i`. From `host` on, a comma ends that too."""
    plain = HOST_IN_TEXT
    round_open: Index = 0
    square_open: Index = 0
    curly_open: Index = 0
    while True:
        i = skip_some(data, i, end, plain)
        if i == end:
            return i
        byte = data[i]
        width: Index = 1
        if byte == ord("/") or byte == ord("?") or byte == ord("#"):
            plain = URL_IN_TEXT
        elif byte == ord("(") or byte == ord(")"):
            round_open += 1 if byte == ord("(") else -1
        elif byte == ord("[") or byte == ord("]"):
            square_open += 1 if byte == ord("[") else -1
        elif byte == ord("{") or byte == ord("}"):
            curly_open += 1 if byte == ord("{") else -1
        elif byte >= 0x80:
            width = letter_width(delimiters, data, i, end)
        elif i >= host or not (byte == ord(",") or byte == ord(";")):
            return i
        if width == 0 or (round_open | square_open | curly_open) < 0:
            return i
        i += width


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def trim_punctuation(data: Bytes, start: Index, end: Index) -> Index:
    """Leave out the marks that end a sentence or Markdown's emphasis."""
    is_emphasised: Flag = start > 0 and data[start - 1] == ord("_")
    while end > start and (
        has(FINAL_PUNCTUATION, data[end - 1]) or (is_emphasised and data[end - 1] == ord("_"))
    ):
        end -= 1
    return end
