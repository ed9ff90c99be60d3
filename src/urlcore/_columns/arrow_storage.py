"""Rows in Arrow memory: read in place, and written once into buffers of the exact size."""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate
from typing import Any

import pyarrow

from urlcore._arrow_binary import checked_binary
from urlcore._backend import core
from urlcore._columns.column import cut
from urlcore._columns.workers import Workers
from urlcore._parts import registrable_domain

STRING, LARGE, VIEW = pyarrow.string(), pyarrow.large_string(), pyarrow.string_view()
RESULT_TYPES = {
    STRING.id: STRING,
    LARGE.id: LARGE,
    VIEW.id: VIEW,
    pyarrow.binary().id: STRING,
    pyarrow.large_binary().id: LARGE,
    pyarrow.binary_view().id: VIEW,
    pyarrow.null().id: STRING,
}
ENTRY_WIDTHS = {STRING.id: 4, LARGE.id: 8, VIEW.id: 16}
MAX_NARROW_OFFSET = 2**31 - 1


def is_coded(kind: Any) -> bool:
    return isinstance(kind, pyarrow.DictionaryType)


def result_type(kind: Any, all_null: bool) -> Any:
    result = RESULT_TYPES.get((kind.value_type if is_coded(kind) else kind).id)
    if result is None and not all_null:
        raise TypeError(f"expected a column of strings or binaries, not of {kind}")
    return result or STRING


def decoded(array: Any) -> Any:
    """The array in a layout that the kernels read."""
    if array.null_count == len(array):
        return pyarrow.nulls(len(array), STRING)
    if not is_coded(array.type):
        return array
    return checked_binary(array.dictionary).take(array.indices)


def data_buffers(data: Any, kind: Any) -> list[Any]:
    if kind is not VIEW:
        return [data]
    window = 1 << core.VIEW_WINDOW_BITS
    starts = range(0, data.size, window)
    return [data.slice(start, min(data.size - start, MAX_NARROW_OFFSET)) for start in starts]


class ArrowStorage:
    """Results are a list of arrays, one for each of `chunks`."""

    def __init__(self, chunks: list[Any]) -> None:
        self.chunks = chunks
        self.type = result_type(
            chunks[0].type, all(chunk.null_count == len(chunk) for chunk in chunks)
        )
        self.starts = [0, *accumulate(map(len, chunks))]

    @classmethod
    def of(cls, array: Any) -> ArrowStorage:
        if isinstance(array, pyarrow.Array):
            return cls([array])
        return cls(array.chunks or [pyarrow.array([], array.type)])

    def __len__(self) -> int:
        return self.starts[-1]

    def batches(self) -> list[range]:
        spans = zip(self.starts, self.starts[1:], strict=False)
        return [batch for start, stop in spans for batch in cut(start, stop)]

    def rows(self, batch: range) -> core.Rows:
        """Only a column of bases can be asked for rows that lie in several chunks."""
        pieces = []
        row = batch.start
        while row < batch.stop:
            number = bisect_right(self.starts, row) - 1
            piece = self.chunks[number].slice(row - self.starts[number], batch.stop - row)
            pieces.append(decoded(piece))
            row += len(piece)
        if len(pieces) == 1:
            return core.arrow_rows(pieces[0])
        return core.arrow_rows(pyarrow.concat_arrays(list(map(checked_binary, pieces))))

    def keep(self, texts: core.Texts) -> core.Texts:
        return texts

    def join(self, kept: list[core.Texts], workers: Workers) -> list[Any]:
        batches = iter(kept)
        groups = [[next(batches) for _ in cut(0, len(chunk))] for chunk in self.chunks]
        kind = self.type
        if kind is STRING and any(_tally(group)[0] > MAX_NARROW_OFFSET for group in groups):
            kind = LARGE
        writes: list[tuple[Any, ...]] = []
        plans = [
            _plan(chunk, group, kind, writes)
            for chunk, group in zip(self.chunks, groups, strict=True)
        ]
        workers.map(lambda write: write[0].write_arrow(*write[1:]), writes)
        return [
            pyarrow.Array.from_buffers(kind, len(chunk), *plan) if plan else chunk
            for chunk, plan in zip(self.chunks, plans, strict=True)
        ]

    def ports(self, digits: list[Any]) -> list[Any]:
        return [_unviewed(chunk).cast(pyarrow.int32()) for chunk in digits]

    def domains(self, hosts: list[Any]) -> list[Any]:
        results = []
        for chunk in hosts:
            coded = chunk.dictionary_encode()
            names = [registrable_domain(host) for host in coded.dictionary.to_pylist()]
            results.append(pyarrow.array(names, LARGE).take(coded.indices).cast(chunk.type))
        return results


def _unviewed(array: Any) -> Any:
    return array.cast(LARGE) if array.type == VIEW else array


def _tally(group: list[core.Texts]) -> list[int]:
    return [
        sum(counts) for counts in zip((0, 0, 0), *(texts.tally() for texts in group), strict=True)
    ]


def _plan(
    chunk: Any, group: list[core.Texts], kind: Any, writes: list[tuple[Any, ...]]
) -> tuple[list[Any], int] | None:
    """Allocate a chunk's result, and list the writes that fill it. None if nothing changed."""
    size, nulls, changes = _tally(group)
    if not changes and nulls == chunk.null_count and chunk.type == kind:
        return None
    width = ENTRY_WIDTHS[kind.id]
    validity = pyarrow.allocate_buffer((len(chunk) + 7) // 8) if nulls else None
    entries = pyarrow.allocate_buffer(width * (len(chunk) + 1))
    memoryview(entries).cast("B")[:width] = bytes(width)
    data = pyarrow.allocate_buffer(size)
    position = 0
    for number, texts in enumerate(group):
        writes.append((texts, validity, entries, width, number * core.BATCH_ROWS, data, position))
        position += texts.tally()[0]
    return [validity, entries, *data_buffers(data, kind)], nulls
