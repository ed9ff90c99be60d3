"""Cuts text into blocks of lines, so that neither a block nor its output takes much memory."""

import re
from collections.abc import Iterable, Iterator

_LINE_END = re.compile(rb"\r\n?|\n")
_BLOCK_SIZE = 1 << 19
# What the rows of one block may grow by, in all.
_GROWTH = 1 << 22
# Rows that each grow by less than this are not worth counting.
_SMALL_GROWTH = 128


def small_blocks(texts: Iterable[bytes], growth: int) -> Iterator[bytes]:
    """`growth` is how many bytes a row may gain however short it is, as by padding or a base."""
    most = max(_GROWTH // max(growth, 1), 1)
    for block in (block for text in texts for block in _cut_by_size(text)):
        if growth < _SMALL_GROWTH or block.count(b"\n") + block.count(b"\r") <= most:
            yield block
        else:
            lines = block.splitlines(keepends=True)
            yield from (b"".join(lines[at : at + most]) for at in range(0, len(lines), most))


def _cut_by_size(text: bytes) -> Iterator[bytes]:
    start = 0
    while start < len(text):
        found = _LINE_END.search(text, start + _BLOCK_SIZE)
        end = found.end() if found else len(text)
        yield text[start:end]
        start = end
