"""Rows in Arrow memory, which the kernels read in place."""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate, chain
from typing import Any

import pyarrow

from urlcore._arrow_binary import checked_binary
from urlcore._backend import core
from urlcore._columns.arrow_sink import ArrowSink, chunk_result
from urlcore._columns.column import Sink, cut
from urlcore._parts import ColumnType

# For each type that the kernels read: the width of an offset or a view, and whether it is binary.
LAYOUTS = {
    pyarrow.string().id: (4, False),
    pyarrow.large_string().id: (8, False),
    pyarrow.string_view().id: (16, False),
    pyarrow.binary().id: (4, True),
    pyarrow.large_binary().id: (8, True),
    pyarrow.binary_view().id: (16, True),
}
CODED, PORT = pyarrow.DictionaryType, pyarrow.int32()


def widened(array: Any) -> Any:
    return checked_binary(array).cast(pyarrow.large_binary())


class ArrowStorage:
    """Results are a list of arrays, one for each of `chunks`."""

    def __init__(self, array: Any) -> None:
        kind = array.type
        chunks = [array] if isinstance(array, pyarrow.Array) else array.chunks
        self.chunks = chunks or [pyarrow.nulls(0, kind)]
        self.is_split = len(chunks) > 1
        self.size = len(array)
        self.starts = [0, *accumulate(map(len, chunks))] if self.is_split else [0, self.size]
        self.is_readable = kind.id in LAYOUTS  # Else it is coded, or holds only nulls.
        layout = LAYOUTS.get((kind.value_type if isinstance(kind, CODED) else kind).id)
        if layout is None and array.null_count < self.size:
            raise TypeError(f"expected a column of strings or binaries, not of {kind}")
        self.width, self.is_binary = layout or (4, False)
        self.dictionaries: dict[tuple[int, ...], Any] = {}
        self.last_reader: tuple[int, Any] = (-1, None)

    def batches(self) -> list[range]:
        if not self.is_split:
            return cut(0, self.size)
        return list(chain(*map(cut, self.starts, self.starts[1:])))

    def measure(self, grains: core.Grains) -> None:
        for chunk in self.chunks:
            if self.is_readable:
                grains.add_chunk(self.reader_of(chunk))
            else:
                for rows in cut(0, len(chunk)):
                    grains.add_sizes(self.coded_sizes(chunk.slice(rows.start, len(rows))))
            grains.end_chunk()

    def coded_sizes(self, array: Any) -> list[int]:
        if array.null_count == len(array):
            return [0] * len(array)
        import numpy

        values = self.dictionary_of(array)
        offsets = numpy.frombuffer(values.buffers()[1], "int64", values.offset + len(values) + 1)
        # An index that is out of range is refused when its row is read.
        places = array.indices.fill_null(0).to_numpy().astype("int64") + values.offset
        sizes = offsets.take(places + 1, mode="clip") - offsets.take(places, mode="clip")
        return sizes.tolist()  # type: ignore[no-any-return]

    def reader_of(self, array: Any) -> core.ArrowChunk:
        return core.ArrowChunk(array, LAYOUTS[array.type.id][0], self.is_binary)

    def rows(self, batch: range) -> core.Rows:
        number = bisect_right(self.starts, batch.start) - 1 if self.is_split else 0
        if batch.stop > self.starts[number + 1] or not self.is_readable:
            return self.reader_of(self.gathered(batch)).rows(0, len(batch))
        last = self.last_reader
        if last[0] != number:
            last = self.last_reader = number, self.reader_of(self.chunks[number])
        reader: core.ArrowChunk = last[1]
        return reader.rows(batch.start - self.starts[number], len(batch))

    def gathered(self, batch: range) -> Any:
        """Rows that are coded, or that another column's batch takes from several chunks."""
        pieces = []
        row = batch.start
        while row < batch.stop:
            number = bisect_right(self.starts, row) - 1
            piece = self.chunks[number].slice(row - self.starts[number], batch.stop - row)
            pieces.append(self.decoded(piece))
            row += len(piece)
        return pyarrow.concat_arrays(list(map(widened, pieces))) if len(pieces) > 1 else pieces[0]

    def decoded(self, array: Any) -> Any:
        """The array in a layout that the kernels read."""
        if self.is_readable:
            return array
        if array.null_count == len(array):
            return pyarrow.nulls(len(array), pyarrow.string())
        return self.dictionary_of(array).take(array.indices)

    def dictionary_of(self, array: Any) -> Any:
        """Every batch has the whole dictionary, and chunks may share one. Each is checked once."""
        values = array.dictionary
        addresses = [buffer.address for buffer in values.buffers() if buffer is not None]
        key = (values.offset, len(values), *addresses)
        if key not in self.dictionaries:
            self.dictionaries[key] = widened(values)
        return self.dictionaries[key]

    def sink(self, kind: ColumnType, batches: list[range], keeps_rows: bool) -> Sink:
        results = [chunk_result(chunk, self.width, kind, keeps_rows) for chunk in self.chunks]
        return ArrowSink(results, self.starts, batches)

    def result(self, kind: ColumnType, column: Any, keeps_rows: bool) -> list[Any]:
        result = chunk_result(self.chunks[0], self.width, kind, keeps_rows)
        result.add((column, column.tally()), 1, 0, [])
        return [result.array()]

    def ports(self, digits: list[Any]) -> list[Any]:
        return [
            pyarrow.nulls(len(chunk), PORT) if chunk.null_count == len(chunk) else chunk.cast(PORT)
            for chunk in digits
        ]
