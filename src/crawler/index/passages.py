"""Cuts a document into passages, the rows of the index.

Rows of about one size let a document of any length stream through in little memory, and let a
snippet be made without reading the whole document back.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from crawler.index.words import ALONE, GAP, count_words, kinds_of, spaced_words

PASSAGE_CHARACTERS = 2000


class Passage(NamedTuple):
    position: int  # of its first word in the document, from 1
    length: int  # in words
    text: bytes
    folded: bytes | None  # None for ASCII, which FTS5 splits and folds just as we do


def passages(pieces: Iterable[str]) -> Iterator[Passage]:
    """The passages that hold words, of a text that arrives cut at any points."""
    position = 1
    for text in _cut_between_words(pieces):
        utf8 = text.encode(errors="replace")
        spaced = spaced_words(utf8)
        if length := count_words(spaced):
            yield Passage(position, length, utf8, None if utf8.isascii() else spaced)
            position += length


def _cut_between_words(pieces: Iterable[str]) -> Iterator[str]:
    held: list[str] = []
    for block in _blocks(pieces):
        cut = _last_boundary(block) if len(block) == PASSAGE_CHARACTERS else -1
        if cut >= 0:
            yield "".join([*held, block[:cut]])
            held.clear()
        held.append(block[max(cut, 0) :])
    yield "".join(held)


def _blocks(pieces: Iterable[str]) -> Iterator[str]:
    """The same text in blocks of one size, and then what is left."""
    rest = ""
    for piece in pieces:
        text = rest + piece
        whole = len(text) - len(text) % PASSAGE_CHARACTERS
        for start in range(0, whole, PASSAGE_CHARACTERS):
            yield text[start : start + PASSAGE_CHARACTERS]
        rest = text[whole:]
    yield rest


def _last_boundary(block: str) -> int:
    """The last offset at which no word would be cut in two, or -1."""
    if (space := block.rfind(" ")) >= 0:
        return space
    kinds = kinds_of(block)
    return max(kinds.rfind(GAP), kinds.rfind(ALONE))
