"""Measures rows that may be of any size, such as pages, so that batches can be cut by bytes."""

from typing import Any

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.spans import Flag, Index
    from urlcore._kernels.column.reader import (
        ArrowChunk,
        Rows,
        holds_objects,
        row_text,
        stored_size,
    )

# Work on fewer bytes takes less time than handing the GIL over, or than starting a thread.
QUICK_BYTES = cython.declare(cython.const[Index], 16384)
BYTES_PER_THREAD = 1 << 20
# Even an empty row takes about as long as this many bytes do.
ROW_BYTES = cython.declare(cython.const[Index], 64)


@cython.final
@cython.cclass
class Grains:
    """Groups a column's rows into grains: runs that have `least` bytes, or that end a chunk.

    Each row counts as if the single value `beside` were part of it.
    """

    least: Index
    row_bytes: Index
    rows: Index
    size: Index  # Of the grain that is still open.
    grains: list[tuple[int, int]]
    chunks: list[list[tuple[int, int]]]

    def __init__(self, least: Index, beside: object) -> None:
        self.least = least
        self.row_bytes = ROW_BYTES + object_size(beside)
        self.rows = self.size = 0
        self.grains = []
        self.chunks = []

    def add_objects(self, values: list[Any]) -> None:
        for value in values:
            add_to_grain(self, object_size(value))

    def add_chunk(self, chunk: ArrowChunk) -> None:
        for row in range(chunk.count):
            add_to_grain(self, min(max(stored_size(chunk, row), 0), 0x7FFF_FFFF))

    def add_sizes(self, sizes: list[int]) -> None:
        for size in sizes:
            add_to_grain(self, size)

    def end_chunk(self) -> None:
        if self.size:
            close_grain(self)
        self.chunks.append(self.grains)
        self.grains = []

    def by_chunk(self) -> list[list[tuple[int, int]]]:
        """For each grain, the row after its last, and its size."""
        return self.chunks


@cython.cfunc
@cython.inline
def add_to_grain(grains: Grains, size: Index) -> Flag:
    grains.rows += 1
    grains.size += size + grains.row_bytes
    return grains.size < grains.least or close_grain(grains)


@cython.cfunc
def close_grain(grains: Grains) -> Flag:
    grains.grains.append((grains.rows, grains.size))
    grains.size = 0
    return True


@cython.cfunc
@cython.inline
def object_size(value: object) -> Index:
    """For a `str` this counts characters, which is near enough."""
    return len(value) if isinstance(value, (str, bytes, bytearray, memoryview)) else 0


@cython.cfunc
def is_little_work(values: list[Any]) -> Flag:
    """Whether the rows are too few and too short for a second thread."""
    size: Index = 0
    for value in values:
        size += object_size(value) + ROW_BYTES
    return size < 2 * BYTES_PER_THREAD


@cython.cfunc
def is_long_row(rows: Rows) -> Flag:
    """Whether the first row is worth releasing the GIL for."""
    if holds_objects(rows):
        return object_size(rows.values[0]) > QUICK_BYTES
    return row_text(rows, 0)[1] > QUICK_BYTES
