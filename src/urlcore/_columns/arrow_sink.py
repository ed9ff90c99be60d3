"""Gathers one column of results as Arrow arrays, one for each chunk of the input."""

from __future__ import annotations

from _thread import allocate_lock
from bisect import bisect_left, bisect_right
from operator import attrgetter
from typing import Any

import pyarrow

from urlcore._columns.arrow_builder import TEXT_TYPES, Builder, Write
from urlcore._parts import ColumnType, ListOf

# `Texts` or `Lists`, and its tally: the rows, their size, the nulls and the changed rows.
Piece = tuple[Any, tuple[int, int, int, int]]
START = attrgetter("start")


class TextChunk:
    """If it `keeps_rows` and none of them changes, the result is the `given` chunk itself."""

    def __init__(self, given: Any, width: int, keeps_rows: bool) -> None:
        self.given: Any = given if keeps_rows and given.type == TEXT_TYPES[width] else None
        self.held: list[Piece] = []  # While no row has changed, nothing is written.
        self.nulls = 0  # In those.
        self.builders = [Builder(width, True, len(given))]

    def add(self, piece: Piece, done: int, left: int, writes: list[Write]) -> None:
        """This is the chunk's batch number `done`, counted from 1, and `left` are to come."""
        if self.given is not None:
            self.nulls += piece[1][2]
            if not piece[1][3] and (left or self.nulls == self.given.null_count):
                self.held.append(piece)
                return
            self.given = None
            for number, earlier in enumerate(self.held, 1):
                self.builders[0].place(*earlier, (done + left - number) / number, writes)
            self.held = []
        self.builders[0].place(*piece, left / done, writes)

    def array(self) -> Any:
        if self.given is None:
            return self.builders[0].strings()
        kind = TEXT_TYPES[self.builders[0].width]
        return self.given if self.given.type == kind else self.given.cast(kind)


class ListChunk:
    """The first builder is for the lists, and the others are for their items' fields."""

    def __init__(self, rows: int, width: int, record: Any) -> None:
        self.names = record and record._fields
        self.builders = [Builder(min(width, 8), False, rows)]
        self.builders += [Builder(width, True, None) for _ in self.names or [None]]

    def add(self, piece: Piece, done: int, left: int, writes: list[Write]) -> None:
        self.builders[0].place(*piece, left / done, writes)
        for builder, texts in zip(self.builders[1:], piece[0].item_texts(), strict=True):
            builder.place(texts, texts.tally(), left / done, writes)

    def array(self) -> Any:
        fields = [builder.strings() for builder in self.builders[1:]]
        items = pyarrow.StructArray.from_arrays(fields, self.names) if self.names else fields[0]
        return self.builders[0].lists(items)


def chunk_result(
    given: Any, width: int, kind: ColumnType, keeps_rows: bool
) -> TextChunk | ListChunk:
    """`width` is that of the offsets or views that its strings are to have."""
    if isinstance(kind, ListOf):
        return ListChunk(len(given), width, kind.record)
    return TextChunk(given, width, keeps_rows)


class ArrowSink:
    """Hands each batch to its chunk, in order. `starts` has each chunk's first row."""

    def __init__(
        self, chunks: list[TextChunk | ListChunk], starts: list[int], batches: list[range]
    ) -> None:
        self.chunks = chunks
        self.starts = starts
        self.batches = batches
        self.lock = allocate_lock()
        self.next_row = self.next_batch = 0
        self.chunk = self.first_batch = self.end_batch = 0  # The chunk now being filled.
        self.early: dict[int, Piece] = {}  # Batches that are done before an earlier one.

    def put(self, batch: range, column: Any) -> None:
        tally = column.tally()
        writes: list[Write] = []
        with self.lock:
            self.early[batch.start] = column, tally
            while self.next_row in self.early:
                self.add(self.early.pop(self.next_row), writes)
        for write in writes:
            write()

    def add(self, piece: Piece, writes: list[Write]) -> None:
        if self.next_batch == self.end_batch:
            self.chunk = bisect_right(self.starts, self.next_row) - 1
            self.first_batch = self.next_batch
            self.end_batch = bisect_left(self.batches, self.starts[self.chunk + 1], key=START)
        self.next_batch += 1
        self.next_row += piece[1][0]
        done, left = self.next_batch - self.first_batch, self.end_batch - self.next_batch
        self.chunks[self.chunk].add(piece, done, left, writes)

    def result(self) -> list[Any]:
        """If one chunk needed 64-bit offsets, all get them."""
        if len(self.chunks) > 1:
            for builders in zip(*[chunk.builders for chunk in self.chunks], strict=True):
                if any(builder.width == 8 for builder in builders):
                    for builder in builders:
                        builder.widen()
        return [chunk.array() for chunk in self.chunks]
