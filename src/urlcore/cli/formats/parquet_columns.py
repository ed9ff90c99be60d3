"""Finds, reads and replaces a column of URLs in Arrow batches. It may lie inside structs."""

from typing import Any

import pyarrow as pa

from urlcore.cli.formats.columns import position
from urlcore.cli.messages import BadInput

# The position of a column, then that of a field in each struct on the way down.
Path = tuple[int, ...]

_TEXT_TYPES = {"string", "large_string", "string_view", "binary", "large_binary", "binary_view"}


def find_text_column(schema: pa.Schema, name: str, flag: str) -> Path:
    """A field of a struct is named as `meta.url`."""
    leaves = _leaves(list(schema), "", ())
    name, path, kind = leaves[position(name, [leaf[0] for leaf in leaves], flag)]
    if str(_value_type(kind)) not in _TEXT_TYPES and not pa.types.is_null(_value_type(kind)):
        raise BadInput(f"the column {name!r} holds {kind}, not text")
    return path


def dotted(schema: pa.Schema, path: Path) -> str:
    return next(name for name, found, _ in _leaves(list(schema), "", ()) if found == path)


def column_at(batch: pa.RecordBatch, path: Path) -> pa.Array:
    column = batch.column(path[0])
    for at in path[1:]:
        column = column.flatten()[at]
    return column


def with_replaced(batch: pa.RecordBatch, path: Path, texts: pa.Array) -> pa.RecordBatch:
    field, column = _replaced(batch.field(path[0]), batch.column(path[0]), path[1:], texts)
    return batch.set_column(path[0], field, column)


def value_bytes(column: pa.Array, row: int) -> bytes | None:
    """One value, not decoded: a bad row may not be UTF-8."""
    value = column[row].value if pa.types.is_dictionary(column.type) else column[row]
    return value.as_buffer().to_pybytes() if value is not None and value.is_valid else None


def _leaves(fields: list[Any], prefix: str, above: Path) -> list[tuple[str, Path, pa.DataType]]:
    leaves = []
    for at, field in enumerate(fields):
        if pa.types.is_struct(field.type):
            leaves += _leaves(list(field.type), f"{prefix}{field.name}.", (*above, at))
        else:
            leaves.append((prefix + field.name, (*above, at), field.type))
    return leaves


def _value_type(kind: pa.DataType) -> pa.DataType:
    return kind.value_type if pa.types.is_dictionary(kind) else kind


def _replaced(field: pa.Field, column: Any, path: Path, texts: Any) -> tuple[pa.Field, pa.Array]:
    if not path:
        kind = _value_type(field.type)
        kind = pa.string() if pa.types.is_null(kind) else kind
        return field.with_type(kind).with_nullable(True), texts.cast(pa.string()).cast(kind)
    at, fields = path[0], list(field.type)
    children = [column.field(place) for place in range(len(fields))]
    fields[at], children[at] = _replaced(fields[at], children[at], path[1:], texts)
    column = pa.StructArray.from_arrays(children, fields=fields, mask=column.is_null())
    return field.with_type(column.type), column
