"""Rows in Arrow memory, which the kernels read in place."""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate, chain
from typing import Any

import pyarrow

from urlcore._arrow_binary import checked_binary
from urlcore._backend import core
from urlcore._columns.arrow_builder import ENTRY_WIDTHS, LARGE, STRING, VIEW
from urlcore._columns.arrow_sink import ArrowSink
from urlcore._columns.column import Sink, cut
from urlcore._parts import ColumnType

RESULT_TYPES = {
    STRING.id: STRING,
    LARGE.id: LARGE,
    VIEW.id: VIEW,
    pyarrow.binary().id: STRING,
    pyarrow.large_binary().id: LARGE,
    pyarrow.binary_view().id: VIEW,
}
CODED, PORT = pyarrow.DictionaryType, pyarrow.int32()


def widened(array: Any) -> Any:
    return checked_binary(array).cast(pyarrow.large_binary())


class ArrowStorage:
    """Results are a list of arrays, one for each of `chunks`."""

    def __init__(self, array: Any) -> None:
        single = isinstance(array, pyarrow.Array)
        self.chunks = [array] if single else array.chunks or [pyarrow.nulls(0, array.type)]
        kind = array.type
        given = (kind.value_type if isinstance(kind, CODED) else kind).id
        if given not in RESULT_TYPES and array.null_count < len(array):
            raise TypeError(f"expected a column of strings or binaries, not of {kind}")
        self.type = RESULT_TYPES.get(given, STRING)
        self.is_binary = given != self.type.id
        self.is_readable = kind.id in RESULT_TYPES  # Else it is coded, or holds only nulls.
        self.starts = [0, *accumulate(map(len, self.chunks))]
        self.size = self.starts[-1]
        self.dictionaries: dict[tuple[int, ...], Any] = {}
        self.last_reader: tuple[int, Any] = (-1, None)

    def batches(self) -> list[range]:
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
        return core.ArrowChunk(array, ENTRY_WIDTHS[RESULT_TYPES[array.type.id].id], self.is_binary)

    def rows(self, batch: range) -> core.Rows:
        number = bisect_right(self.starts, batch.start) - 1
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
            return pyarrow.nulls(len(array), STRING)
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
        return ArrowSink(self.chunks, self.starts, batches, self.type, kind, keeps_rows)

    def ports(self, digits: list[Any]) -> list[Any]:
        return [
            pyarrow.nulls(len(chunk), PORT) if chunk.null_count == len(chunk) else chunk.cast(PORT)
            for chunk in digits
        ]
