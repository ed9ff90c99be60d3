"""Polars expressions, which a lazy query runs on one piece of a column at a time."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy
import polars

from urlcore._coerce import is_one_value
from urlcore._columns.pieces import without_row_numbers
from urlcore._columns.polars_series import polars_type, table_schema
from urlcore._parts import Shape

NUMBER_TYPES = {"uint64": polars.UInt64(), "int64": polars.Int64(), "bool": polars.Boolean()}


def result_type(shape: Shape) -> Any:
    if shape.record:
        return polars.Struct(table_schema(shape))
    return NUMBER_TYPES[shape.numbers] if shape.numbers else polars_type(*shape.column_types())


def with_nulls(structs: Any, missing: bytearray) -> Any:
    is_present = polars.Series(~numpy.frombuffer(missing, bool))
    return structs.zip_with(is_present, structs.clear(1))


def mapped(apply: Callable[..., Any], shape: Shape, given: dict[str, Any]) -> Any:
    """Text is always `String`. A table is a struct, which is null for a null or bad row."""
    names = [name for name, value in given.items() if isinstance(value, polars.Expr)]
    for name, value in given.items():
        if name not in names and not is_one_value(value):
            raise TypeError(f"beside a Polars expression, {name} is an expression or one value")

    @without_row_numbers
    def run(columns: Sequence[Any]) -> Any:
        # A literal comes as one row, whatever the length of the others.
        size = next((len(column) for column in columns if len(column) != 1), 1)
        columns = [
            column if len(column) == size else column.new_from_index(0, size) for column in columns
        ]
        inputs = given | dict(zip(names, columns, strict=True))
        if shape.record is None:
            return apply(inputs).cast(dtype)
        missing = bytearray(size)
        structs = apply(inputs, missing).to_struct(columns[0].name)
        return with_nulls(structs, missing) if 1 in missing else structs

    dtype = result_type(shape)
    if len(names) == 1:
        return given[names[0]].map_batches(lambda one: run([one]), dtype, is_elementwise=True)
    return polars.map_batches([given[name] for name in names], run, dtype, is_elementwise=True)
