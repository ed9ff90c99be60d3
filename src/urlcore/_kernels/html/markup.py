"""The primitives for markup, interpreted. `simd_markup.h` and `markup.pxi` have the same.

The two that skip are short cuts. Either may stop early, or not move at all, and the tokenizer then
reads on from there in the ordinary way. So the forms need not stop at the same places.
"""

import re
from typing import TypeAlias

from urlcore._kernels.base.spans import Bytes, ByteSet, Index, Word, find, skip

Stops: TypeAlias = re.Pattern[bytes]
Vocabulary: TypeAlias = dict[bytes, int]

# The repeats of groups are bounded, not possessive: those go wrong before Python 3.11.5.
_ATTRIBUTES = (
    rb"""(?:[\t\n\f\r ]++%s[a-zA-Z][-\w:]*+(?:="[^"]*+"|='[^']*+'|=\w[^\t\n\f\r >]*+|)){0,64}"""
    rb"[\t\n\f\r /]*+"
)
_match_attributes = re.compile(_ATTRIBUTES % b"" + b"(?=>)").match
_MARK_DIGITS = bytes(b"01"[byte in b"<>&'"] for byte in range(256))

find_far = find  # For runs of thousands.


def stops_at(names: bytes, attributes: bytes) -> Stops:
    """Where `skip_markup` stops: at comments, these start tags, and tags with these attributes.

    An attribute has two letters, or three that its name starts with.
    """
    unnamed = rb"(?!(?i:%s)[\t\n\f\r />])" % b"|".join(names.split())
    others = _ATTRIBUTES % b"".join(b"(?!(?i:%s))" % name for name in attributes.split())
    start_tag = rb"%s[a-zA-Z][-\w]*+(?:>|%s>)" % (unnamed, others)
    return re.compile(rb"(?:[^<]*+<(?:/\w++>|%s)){0,256}[^<]*+" % start_tag)


def skip_markup(data: Bytes, i: Index, end: Index, stops: Stops) -> Index:
    """Pass over text and whole tags, up to a stop. Both `i` and the result lie outside tags.

    A result below 0 is `~index`: nothing was passed, and it is no use trying before that index.
    """
    run = stops.match(data, i, end)
    return run.end() if run else i


def skip_attributes(data: Bytes, i: Index, end: Index) -> Index:
    """From before an attribute's name, go to the `>` that ends the tag, or else stay."""
    run = _match_attributes(data, i, end)
    return run.end() if run else i


def mark_bits(data: Bytes, i: Index) -> Word:
    """A bit for each `<`, `>`, `&` and `'` in the 64 bytes at `i`, lowest first."""
    return int(data[i : i + 64].translate(_MARK_DIGITS)[::-1], 2)


def skip_spaces(data: Bytes, i: Index) -> Index:
    """Pass white space. There is a byte that ends it, and 15 more may be read after that."""
    while data[i] in b"\t\n\f\r ":
        i += 1
    return i


def skip_spaces_back(data: Bytes, i: Index) -> Index:
    """Where the white space that ends at `i` starts. Some other byte comes before it."""
    while data[i - 1] in b"\t\n\f\r ":
        i -= 1
    return i


def count_lines(data: Bytes, i: Index, end: Index) -> Index:
    """The number of line breaks: LF, CR or CR LF."""
    breaks = data.count(b"\n", i, end)
    if data.find(b"\r", i, end) >= 0:
        breaks += data.count(b"\r", i, end) - data.count(b"\r\n", i, end)
    return breaks


def vocabulary(meanings: dict[bytes, int]) -> Vocabulary:
    """A table for `look_up`, of a few hundred lower-case words of at most 24 bytes."""
    return meanings


def look_up(words: Vocabulary, data: Bytes, i: Index, stop: Index, end: Index) -> Index:
    """The meaning of `data[i:stop]` in either case, or 0. It may read as far as `end`."""
    word = data[i:stop].lower()
    return words.get(word if type(word) is bytes else bytes(word), 0)


def read_word(
    words: Vocabulary, data: Bytes, i: Index, end: Index, inside: ByteSet
) -> tuple[Index, Index]:
    """Where the word at `i` ends, and its meaning. Every byte from `@` on is `inside`."""
    stop = skip(data, i, end, inside)
    return stop, look_up(words, data, i, stop, end)
