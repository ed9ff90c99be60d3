"""Rows in Arrow memory: read in place, and written once into buffers of the exact size."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from functools import partial
from itertools import accumulate, chain
from operator import call
from typing import Any

import pyarrow

from urlcore._arrow_binary import checked_binary
from urlcore._backend import core
from urlcore._columns.column import cut
from urlcore._columns.workers import share

STRING, LARGE, VIEW = pyarrow.string(), pyarrow.large_string(), pyarrow.string_view()
RESULT_TYPES = {
    STRING.id: STRING,
    LARGE.id: LARGE,
    VIEW.id: VIEW,
    pyarrow.binary().id: STRING,
    pyarrow.large_binary().id: LARGE,
    pyarrow.binary_view().id: VIEW,
}
ENTRY_WIDTHS = {STRING.id: 4, LARGE.id: 8, VIEW.id: 16}
CODED, PORT = pyarrow.DictionaryType, pyarrow.int32()
NO_ENTRIES = pyarrow.py_buffer(bytes(16))
MAX_NARROW_OFFSET = 2**31 - 1
# Before 19, pyarrow cannot make an array of views from its buffers.
BUILDS_VIEWS = int(pyarrow.__version__.partition(".")[0]) >= 19


def result_type(chunks: list[Any]) -> Any:
    kind = chunks[0].type
    result = RESULT_TYPES.get((kind.value_type if isinstance(kind, CODED) else kind).id)
    if result is None and any(chunk.null_count < len(chunk) for chunk in chunks):
        raise TypeError(f"expected a column of strings or binaries, not of {kind}")
    return STRING if result is None else result


def widened(array: Any) -> Any:
    return checked_binary(array).cast(pyarrow.large_binary())


class ArrowStorage:
    """Results are a list of arrays, one for each of `chunks`."""

    def __init__(self, array: Any) -> None:
        single = isinstance(array, pyarrow.Array)
        self.chunks = [array] if single else array.chunks or [pyarrow.nulls(0, array.type)]
        self.type = result_type(self.chunks)
        self.starts = [0, *accumulate(map(len, self.chunks))]
        self.size = self.starts[-1]
        self.cuts = list(map(cut, self.starts, self.starts[1:]))
        self.dictionaries: dict[tuple[int, ...], Any] = {}

    def batches(self) -> list[range]:
        return list(chain(*self.cuts))

    def rows(self, batch: range) -> core.Rows:
        pieces = []
        row = batch.start
        while row < batch.stop:
            number = bisect_right(self.starts, row) - 1
            piece = self.chunks[number].slice(row - self.starts[number], batch.stop - row)
            pieces.append(self.decoded(piece))
            row += len(piece)
        array = pieces[0]
        if len(pieces) > 1:  # Only a column of bases is cut by another's chunks.
            array = pyarrow.concat_arrays(list(map(widened, pieces)))
        return core.arrow_rows(array, ENTRY_WIDTHS[RESULT_TYPES[array.type.id].id])

    def decoded(self, array: Any) -> Any:
        """The array in a layout that the kernels read."""
        if array.type.id in RESULT_TYPES:
            return array
        if array.null_count == len(array):
            return pyarrow.nulls(len(array), STRING)
        # Every batch has the whole dictionary, and chunks may share one. Each is checked once.
        values = array.dictionary
        addresses = [buffer.address for buffer in values.buffers() if buffer is not None]
        key = (values.offset, len(values), *addresses)
        if key not in self.dictionaries:
            self.dictionaries[key] = widened(values)
        return self.dictionaries[key].take(array.indices)

    def keep(self, texts: core.Texts) -> core.Texts:
        return texts

    def join(self, kept: list[core.Texts], threads: int) -> list[Any]:
        results = []
        kind, first = self.type, 0
        for chunk, cuts in zip(self.chunks, self.cuts, strict=True):
            results.append(ResultChunk(chunk, kept[first : first + len(cuts)]))
            first += len(cuts)
            if kind is STRING and results[-1].size > MAX_NARROW_OFFSET:
                kind = LARGE
        written = LARGE if kind is VIEW and not BUILDS_VIEWS else kind
        writes: list[Callable[[], None]] = []
        for result in results:
            writes += result.allocate(written)
        share(call, writes, threads)
        arrays = [result.array(written) for result in results]
        return arrays if written is kind else [array.cast(kind) for array in arrays]

    def ports(self, digits: list[Any]) -> list[Any]:
        return [
            pyarrow.nulls(len(chunk), PORT) if chunk.null_count == len(chunk) else chunk.cast(PORT)
            for chunk in digits
        ]


class ResultChunk:
    def __init__(self, given: Any, batches: list[core.Texts]) -> None:
        self.given = given
        self.batches = batches
        self.buffers: list[Any] = []
        self.size = self.nulls = self.changes = 0
        for texts in batches:
            size, nulls, changes = texts.tally()
            self.size += size
            self.nulls += nulls
            self.changes += changes

    def allocate(self, kind: Any) -> list[Callable[[], None]]:
        """Give the writes that fill the buffers. If nothing has changed, there are none."""
        if not self.changes and self.nulls == self.given.null_count and self.given.type == kind:
            return []
        rows, width = len(self.given), ENTRY_WIDTHS[kind.id]
        validity = pyarrow.allocate_buffer((rows + 7) // 8) if self.nulls else None
        entries = pyarrow.allocate_buffer(width * (rows + 1)) if rows else NO_ENTRIES
        data = pyarrow.allocate_buffer(self.size)
        self.buffers = [validity, entries, *(windows(data) if kind is VIEW else [data])]
        writes: list[Callable[[], None]] = []
        row = position = 0
        for texts in self.batches:
            writes.append(partial(texts.write_arrow, validity, entries, width, row, data, position))
            row += core.BATCH_ROWS
            position += texts.tally()[0]
        return writes

    def array(self, kind: Any) -> Any:
        if not self.buffers:
            return self.given
        return pyarrow.Array.from_buffers(kind, len(self.given), self.buffers, self.nulls)


def windows(data: Any) -> list[Any]:
    starts = range(0, data.size, 1 << core.VIEW_WINDOW_BITS)
    return [data.slice(start, min(data.size - start, MAX_NARROW_OFFSET)) for start in starts]
