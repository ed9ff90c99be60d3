"""A column is its storage, which the kernels read, and its kind, which shapes the result."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from urlcore._backend import core
from urlcore._parts import ColumnType, ListOf, Shape, port_numbers

# Taking rows may copy them, and they may be whole pages.
MEASURED_AT_ONCE = 256


class Sink(Protocol):
    """Gathers one column of results."""

    def put(self, batch: range, column: Any) -> None:
        """`column` is `Texts` or `Lists`. Batches may come in any order, from any thread."""

    def result(self) -> Any: ...


class Storage(Protocol):
    """Rows held as Python objects or as Arrow memory. Results come back held the same way."""

    size: int
    is_split: bool  # Whether it has several chunks.

    def batches(self) -> list[range]: ...

    def measure(self, grains: core.Grains) -> None:
        """Add all the rows to `grains`."""

    def rows(self, batch: range) -> core.Rows: ...

    def sink(self, kind: ColumnType, batches: list[range], keeps_rows: bool) -> Sink:
        """If it `keeps_rows`, the results are made from these rows, and may be these rows."""

    def result(self, kind: ColumnType, column: Any, keeps_rows: bool) -> Any:
        """What a sink would give, if all the rows are one batch and are not split."""

    def ports(self, digits: Any) -> Any: ...


def cut(start: int, stop: int) -> list[range]:
    step = core.BATCH_ROWS
    if 0 < stop - start <= step:
        return [range(start, stop)]
    return [range(first, min(first + step, stop)) for first in range(start, stop, step)]


class ObjectStorage:
    """`take(start, stop)` gives a new list of those rows."""

    is_split = False

    def __init__(self, size: int, take: Callable[[int, int], list[Any]]) -> None:
        self.size = size
        self.take = take
        self.whole: list[Any] | None = None  # The rows, if they are in one list already.

    @classmethod
    def of(cls, values: Sequence[object]) -> ObjectStorage:
        if type(values) is list:
            storage = cls(len(values), lambda start, stop: values[start:stop])
            storage.whole = values
            return storage
        return cls(len(values), lambda start, stop: list(values[start:stop]))

    def batches(self) -> list[range]:
        return cut(0, self.size)

    def measure(self, grains: core.Grains) -> None:
        for start in range(0, self.size, MEASURED_AT_ONCE):
            grains.add_objects(self.take(start, start + MEASURED_AT_ONCE))
        grains.end_chunk()

    def rows(self, batch: range) -> core.Rows:
        if self.whole is None:
            rows = core.object_rows(self.take(batch.start, batch.stop))
        else:
            rows = core.object_rows(self.whole, batch.start, batch.stop)
        if rows.count != len(batch):
            raise RuntimeError("the column changed size while it was being read")
        return rows

    def sink(self, kind: ColumnType, batches: list[range], keeps_rows: bool) -> ListSink:
        return ListSink(self.size, kind)

    def result(self, kind: ColumnType, column: Any, keeps_rows: bool) -> Any:
        return column.to_list(kind.record) if isinstance(kind, ListOf) else column.to_list()

    def ports(self, digits: list[str | None]) -> list[int | None]:
        return port_numbers(digits)


class ListSink:
    def __init__(self, size: int, kind: ColumnType) -> None:
        self.values: list[object] = [None] * size
        self.kind = kind

    def put(self, batch: range, column: Any) -> None:
        if isinstance(self.kind, ListOf):
            column.fill_list(self.values, batch.start, self.kind.record)
        else:
            column.fill_list(self.values, batch.start)

    def result(self) -> list[object]:
        return self.values


class Column:
    """A list, a tuple or any other iterable. Each library's column changes what it must."""

    storage: Storage
    is_coded = False  # Whether it is dictionary-encoded, or categorical.
    labels: Any = None  # The index of a pandas Series.

    def __init__(self, source: Any) -> None:
        self.source = source
        self.storage = ObjectStorage.of(source if type(source) in (list, tuple) else list(source))

    @classmethod
    def of_long_rows(cls, source: Any) -> Column:
        """For rows that may be whole pages, so that even a few are worth reading in place."""
        return cls(source)

    def map_categories(self, convert: Callable[[Any], Any]) -> Any:
        """The coded column with each category converted just once.

        None if that would be slower than going row by row, or would turn a value into a null.
        """
        return None

    def texts(self, result: Any) -> Any:
        return tuple(result) if isinstance(self.source, tuple) else result

    def lists(self, kind: ListOf, result: Any) -> Any:
        return self.texts(result)

    def numbers(self, values: Any, missing: Any) -> Any:
        """`missing` is a NumPy array like `values`, or None if no row is null."""
        numbers = values.tolist()
        if missing is not None:
            for row in missing.nonzero()[0].tolist():
                numbers[row] = None
        return self.texts(numbers)

    def table(self, shape: Shape, columns: list[Any]) -> Any:
        return tuple.__new__(shape.record, map(self.texts, columns))
