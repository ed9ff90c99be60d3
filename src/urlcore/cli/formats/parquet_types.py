"""Carries a Parquet file's types through Arrow, or refuses to change them."""

import inspect
import io
import re
from collections import Counter
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from urlcore.cli.formats.parquet_metadata import SPARK_SCHEMA
from urlcore.cli.messages import BadInput

_UTC_TIME = "Time(isAdjustedToUTC=true"
# The annotations that Arrow has no type for, or that only some of its versions write.
_FRAGILE = re.compile(
    rf" \((Interval|Variant|Enum|BSON|UUID|JSON|Geometry|Geography|{re.escape(_UTC_TIME)})"
)


def open_parquet(file: Any) -> pq.ParquetFile:
    """Open a file so that its pages are read as they are needed, and its timestamps stay whole."""
    options = {"buffer_size": 1 << 20, "pre_buffer": False, "page_checksum_verification": True}
    wide = pq.ParquetFile(file, coerce_int96_timestamp_unit="us", **options)
    exact = pq.ParquetFile(file, metadata=wide.metadata, **options)
    # An INT96 timestamp has nanoseconds and any year, and Arrow's has one or the other.
    # Spark puts only microseconds in them.
    fields = zip(wide.schema_arrow, exact.schema_arrow, strict=True)
    names = [one.name for one, other in fields if one != other]
    if names and SPARK_SCHEMA in (wide.schema_arrow.metadata or {}):
        return wide
    for batch in wide.iter_batches(columns=names, use_threads=False) if names else ():
        try:
            batch.cast(pa.schema(map(exact.schema_arrow.field, batch.schema.names)))
        except pa.ArrowInvalid:
            return wide
    return exact


def type_options(file: pq.ParquetFile) -> dict[str, Any]:
    """The settings of `ParquetWriter` that give the columns the types that they have in `file`."""
    options: dict[str, Any] = {}
    physical = {column.physical_type for column in file.schema}
    logical = {column.logical_type.type for column in file.schema}
    if "INT96" in physical and "TIMESTAMP" not in logical:
        options["use_deprecated_int96_timestamps"] = True
    if "write_time_adjusted_to_utc" in inspect.signature(pq.ParquetWriter).parameters:
        options["write_time_adjusted_to_utc"] = _UTC_TIME in _annotations(file)
    return options


def written_empty(schema: pa.Schema, options: dict[str, Any]) -> pq.ParquetFile:
    """A file with no rows, which shows what pyarrow makes of a schema."""
    trial = io.BytesIO()
    pq.ParquetWriter(trial, schema, **options).close()
    return pq.ParquetFile(trial)


def refuse_changed_types(file: pq.ParquetFile, options: dict[str, Any]) -> None:
    before, after = _annotations(file), _annotations(written_empty(file.schema_arrow, options))
    if changed := (before - after) + (after - before):
        kinds = ", ".join(kind.partition("(")[0] for kind in changed)
        why = ", since it writes all times with a zone or all without" * (_UTC_TIME in changed)
        raise BadInput(
            f"has a column of the Parquet type {kinds}, which pyarrow cannot write back"
            f" unchanged{why}; cast that column, or call urlcore from the engine that wrote it"
        )


def _annotations(file: pq.ParquetFile) -> Counter[str]:
    return Counter(_FRAGILE.findall(str(file.schema)))


def widened(schema: pa.Schema, other: pa.Schema, options: dict[str, Any]) -> pa.Schema:
    """`schema`, with types that also hold the values of another part of the same data set."""
    if schema.names != other.names or schema.equals(other, check_metadata=True):
        return schema
    return pa.schema([_wider(*fields, options) for fields in zip(schema, other, strict=True)])


def fits(field: pa.Field, target: pa.Field, options: dict[str, Any]) -> bool:
    """Whether a part's column can be written as `target` with no change of meaning."""
    if field.name != target.name or field.nullable > target.nullable:
        return False
    return field.type == pa.null() or _same_in_parquet(field.type, target.type, options)


def _wider(one: pa.Field, other: pa.Field, options: dict[str, Any]) -> pa.Field:
    if pa.null() in (one.type, other.type):  # A column of nulls may be stored with no type.
        return (other if one.type == pa.null() else one).with_nullable(True)
    if not _same_in_parquet(one.type, other.type, options):
        return one
    shared = (one.metadata or {}).items() & (other.metadata or {}).items()
    kind = _wider_type(one.type, other.type)
    return pa.field(one.name, kind, one.nullable or other.nullable, dict(sorted(shared)) or None)


def _wider_type(one: pa.DataType, other: pa.DataType) -> pa.DataType:
    if one == other:
        return one
    if pa.types.is_timestamp(one) and one.unit != other.unit:
        return one if other.unit == "ns" else other  # See `open_parquet` on INT96.
    try:
        schemas = [pa.schema({"": kind}) for kind in (one, other)]
        return pa.unify_schemas(schemas, promote_options="permissive").types[0]
    except pa.ArrowException:
        # A dictionary's indexes may be too narrow for the other part's values.
        return _without_hints(one, {}) if "dictionary<" in str(one) else one


def _same_in_parquet(one: pa.DataType, other: pa.DataType, options: dict[str, Any]) -> bool:
    """Whether two types differ only in Arrow's hints, as `string` and `large_string` do."""
    if one == other:
        return True
    # Parquet has no durations, so only the hint gives their unit.
    units = [re.findall(r"duration\[\w+\]", str(kind)) for kind in (one, other)]
    return units[0] == units[1] and _without_hints(one, options) == _without_hints(other, options)


def _without_hints(kind: pa.DataType, options: dict[str, Any]) -> pa.DataType:
    file = written_empty(pa.schema({"column": kind}), options | {"store_schema": False})
    return file.schema_arrow.types[0]
