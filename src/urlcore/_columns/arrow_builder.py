"""Builds one Arrow array from batches, each written while it is still in the processor's cache.

The size of the whole is not known by then, so it is guessed from the batches so far. If the guess
is too small, what has been written moves to larger buffers.
"""

from __future__ import annotations

from _thread import allocate_lock
from typing import Any

import pyarrow

from urlcore._backend import core

VIEW = pyarrow.string_view()
# By the width of an offset or a view.
TEXT_TYPES = {4: pyarrow.string(), 8: pyarrow.large_string(), 16: VIEW}
MAX_NARROW_OFFSET = 2**31 - 1
# A guess is made this much too large. Memory that is never written to costs nothing.
MARGIN = 1.5
# Rows that have outgrown one guess may go on growing, so the next has this much more to spare.
REGROWTH = 8
# Data up to this size is copied at the end, if that frees most of its buffer.
TRIMMED_BYTES = 32 << 20
NO_DATA = pyarrow.allocate_buffer(0)


class Write:
    """Writes one batch to its place. A second call only waits until the first is done."""

    __slots__ = ("column", "lock", "where")

    def __init__(self, column: Any, where: tuple[Any, ...]) -> None:
        self.column = column
        self.where = where
        self.lock = allocate_lock()

    def __call__(self) -> None:
        with self.lock:
            if self.where:
                self.column.write_arrow(*self.where)
                self.column, self.where = None, ()


def guess(size: int, to_come: float) -> int:
    """Room for `size` bytes and for `to_come` times as much again, within reason."""
    return size + min(int(MARGIN * to_come * size), max(MAX_NARROW_OFFSET, 8 * size))


class Builder:
    """An array of strings, or the offsets and validity of an array of lists."""

    rows = size = nulls = capacity = 0
    row_capacity = -1
    validity = entries = data = NO_DATA

    def __init__(self, width: int, has_data: bool, all_rows: int | None) -> None:
        """`width` is that of an offset or a view. For the items of lists, `all_rows` is unknown."""
        self.width = width
        self.has_data = has_data
        self.all_rows = all_rows
        self.writes: list[Write] = []

    def place(self, column: Any, tally: tuple[int, ...], to_come: float, out: list[Write]) -> None:
        """Give the next batch its place. About `to_come` times the rows so far will follow.

        Its writing is added to `out`, for any thread to do, unless it is the only batch.
        """
        rows, size, nulls = self.rows + tally[0], self.size + tally[1], tally[2]
        is_first = self.row_capacity < 0
        if is_first:
            self.allocate(rows, size, to_come)
        elif rows > self.row_capacity or (self.has_data and size > self.capacity):
            self.grow(rows, size, to_come)
        if size > MAX_NARROW_OFFSET:
            self.widen()
        where = self.validity, self.entries, self.width, self.rows, self.data, self.size, nulls > 0
        self.rows, self.size, self.nulls = rows, size, self.nulls + nulls
        if is_first and not to_come:
            column.write_arrow(*where)
        else:
            out.append(Write(column, where))
            self.writes = [write for write in self.writes if write.where] + out[-1:]

    def allocate(self, rows: int, size: int, to_come: float) -> None:
        """Replace each buffer that is too small for that many rows and bytes."""
        if rows > self.row_capacity:
            self.row_capacity = self.all_rows or guess(self.width * rows, to_come) // self.width
            self.validity = pyarrow.allocate_buffer((self.row_capacity + 7) // 8)
            self.entries = pyarrow.allocate_buffer(self.width * (self.row_capacity + 1))
        if self.has_data and size > self.capacity:
            self.capacity = guess(size, to_come) if to_come else size
            self.data = pyarrow.allocate_buffer(self.capacity)

    def grow(self, rows: int, size: int, to_come: float) -> None:
        self.finish_writes()
        before = self.validity, self.entries, self.data
        self.allocate(rows, size, REGROWTH * to_come)
        after = self.validity, self.entries, self.data
        used = (self.rows + 7) // 8, self.width * (self.rows + 1), self.size
        for old, new, count in zip(before, after, used, strict=True):
            if new is not old:
                memoryview(new)[:count] = memoryview(old)[:count]

    def finish_writes(self) -> None:
        """Other threads may still be writing to a buffer that is about to be copied."""
        for write in self.writes:
            write()

    def widen(self) -> None:
        """Change 32-bit offsets to 64-bit ones."""
        if self.width != 4:
            return
        self.width = 8
        if self.row_capacity >= 0:
            import numpy

            self.finish_writes()
            narrow = numpy.frombuffer(self.entries, "int32", self.rows + 1)
            self.entries = pyarrow.allocate_buffer(8 * (self.row_capacity + 1))
            numpy.frombuffer(self.entries, "int64", self.rows + 1)[:] = narrow

    def array(self, kind: Any, data: list[Any], children: list[Any] | None = None) -> Any:
        if not self.rows:
            return pyarrow.nulls(0, kind)
        validity, entries = self.validity if self.nulls else None, self.entries
        if self.nulls and self.rows % 8:  # Leave no stray bits after the last row.
            memoryview(self.validity).cast("B")[self.rows // 8] &= (1 << self.rows % 8) - 1
        if self.rows < self.row_capacity:
            entries = trimmed(entries, self.width * (self.rows + (self.width < 16)))
            validity = validity and trimmed(validity, (self.rows + 7) // 8)
        buffers = [validity, entries, *data]
        return pyarrow.Array.from_buffers(kind, self.rows, buffers, self.nulls, 0, children)

    def strings(self) -> Any:
        data = self.data if self.size == self.capacity else trimmed(self.data, self.size)
        if self.width < 16:
            return self.array(TEXT_TYPES[self.width], [data])
        starts = range(0, self.size, 1 << core.VIEW_WINDOW_BITS)
        windows = [data.slice(i, min(self.size - i, MAX_NARROW_OFFSET)) for i in starts]
        return self.array(VIEW, windows)

    def lists(self, items: Any) -> Any:
        kind = pyarrow.list_(items.type) if self.width == 4 else pyarrow.large_list(items.type)
        return self.array(kind, [], [items])


def trimmed(buffer: Any, size: int) -> Any:
    if size <= TRIMMED_BYTES and buffer.size > 2 * size:
        copy = pyarrow.allocate_buffer(size)
        memoryview(copy)[:] = memoryview(buffer)[:size]
        return copy
    return buffer.slice(0, size)
