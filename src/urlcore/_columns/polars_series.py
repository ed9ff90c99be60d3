"""Polars Series: through Arrow memory, or through lists with no pyarrow or before Polars 1.3."""

from __future__ import annotations

from functools import lru_cache
from importlib.util import find_spec
from typing import Any

import polars

from urlcore._columns.column import Column, ObjectStorage
from urlcore._parts import PORT, TEXT, ColumnType, ListOf, Shape

HAS_ARROW = find_spec("pyarrow") is not None and hasattr(polars.Series, "__arrow_c_stream__")
# Up to this many URLs, lists cost less than the handover to Arrow and back does.
FEW_ROWS = 100


@lru_cache(maxsize=64)
def polars_type(kind: ColumnType) -> Any:
    if not isinstance(kind, ListOf):
        return polars.Int32() if kind == PORT else polars.String()
    if kind.record is None:
        return polars.List(polars.String())
    return polars.List(polars.Struct(dict.fromkeys(kind.record._fields, polars.String())))


@lru_cache(maxsize=64)
def table_schema(shape: Shape) -> dict[str, Any]:
    return dict(zip(shape.record._fields, map(polars_type, shape.column_types()), strict=True))


class PolarsColumn(Column):
    def __init__(self, source: Any, has_long_rows: bool = False) -> None:
        self.source = source
        dtype, size = source.dtype, len(source)
        self.is_categorical = False
        if type(dtype) not in (polars.String, polars.Binary):
            self.is_categorical = type(dtype) in (polars.Categorical, polars.Enum)
            if not self.is_categorical and source.null_count() < size:
                raise TypeError(f"expected a column of strings or binaries, not of {dtype}")
            source = source.cast(polars.String)
        if size <= FEW_ROWS and not has_long_rows:
            self.storage = ObjectStorage.of(source.to_list())
        elif HAS_ARROW:
            import pyarrow

            from urlcore._columns.arrow_storage import ArrowStorage

            self.storage = ArrowStorage(pyarrow.chunked_array(source))
        else:
            self.storage = ObjectStorage(size, lambda i, end: source[i:end].to_list())

    @classmethod
    def of_long_rows(cls, source: Any) -> Column:
        return cls(source, has_long_rows=True)

    def series(self, name: str, kind: ColumnType, result: Any) -> Any:
        if isinstance(self.storage, ObjectStorage):
            if isinstance(kind, ListOf) and kind.record:  # Older Polars misreads nested tuples.
                result = [row and [item._asdict() for item in row] for row in result]
            return polars.Series(name, result, polars.String if kind == TEXT else polars_type(kind))
        import pyarrow

        return polars.Series(ArrowStream(pyarrow.chunked_array(result))).alias(name)

    def texts(self, result: Any) -> Any:
        series = self.series(self.source.name, TEXT, result)
        return series.cast(polars.Categorical) if self.is_categorical else series

    def lists(self, kind: ListOf, result: Any) -> Any:
        return self.series(self.source.name, kind, result)

    def numbers(self, values: Any, missing: Any) -> Any:
        series = polars.Series(self.source.name, values)
        return series if missing is None else series.scatter(missing.nonzero()[0], None)

    def table(self, shape: Shape, columns: list[Any]) -> Any:
        if isinstance(self.storage, ObjectStorage) and ListOf not in map(type, shape.types):
            rows = list(zip(*columns, strict=True))  # This is quicker than a Series for each.
            return polars.DataFrame(rows, table_schema(shape), orient="row")
        names = shape.record._fields
        series = map(self.series, names, shape.column_types(), columns)
        return polars.DataFrame(dict(zip(names, series, strict=True)))


class ArrowStream:
    """Offers Polars only the C stream, which it takes over with no copy."""

    def __init__(self, chunks: Any) -> None:
        self.chunks = chunks

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.chunks.__arrow_c_stream__(requested_schema)
