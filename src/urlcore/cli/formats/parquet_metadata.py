"""Carries the key-values of a Parquet footer over, and adds the new columns to schemas there."""

import json
from contextlib import suppress
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

SPARK_SCHEMA = b"org.apache.spark.sql.parquet.row.metadata"
_SPARK_TYPES = {"string": "string", "int32": "integer", "int64": "long", "uint64": "decimal(20,0)"}
_PANDAS_TYPES = {"int32": "Int32", "uint64": "UInt64"}
# A reader that found one of these would not see the new columns.
_OTHER_SCHEMAS = (b"parquet.avro.schema", b"avro.schema", b"iceberg.schema")


def key_values(file: pq.ParquetFile) -> dict[bytes, bytes]:
    """Where there is an Arrow schema, pyarrow shows only the keys inside it. Both kinds count."""
    found = (file.schema_arrow.metadata or {}) | (file.metadata.metadata or {})
    return {key: found[key] for key in found if key not in (b"ARROW:schema", *_OTHER_SCHEMAS)}


def plain_key_values(file: pq.ParquetFile) -> dict[bytes, bytes]:
    """Those that do not describe the columns."""
    found = key_values(file)
    return {key: found[key] for key in found if key not in (b"pandas", SPARK_SCHEMA)}


def with_new_columns(metadata: dict[bytes, bytes], fields: list[pa.Field]) -> dict[bytes, bytes]:
    metadata = dict(metadata)
    if spark := metadata.pop(SPARK_SCHEMA, None):
        with suppress(ValueError, KeyError, TypeError):  # Spark then goes by the Parquet types.
            described = json.loads(spark)
            described["fields"] += map(_spark_field, fields)
            metadata[SPARK_SCHEMA] = json.dumps(described).encode()
    if numbers := [field for field in fields if str(field.type) in _PANDAS_TYPES]:
        with suppress(ValueError, KeyError, TypeError):  # pandas could not read it before either.
            metadata[b"pandas"] = _with_nullable_numbers(metadata.get(b"pandas"), numbers)
    return metadata


def _spark_field(field: pa.Field) -> dict[str, Any]:
    return {"name": field.name, "type": _spark_type(field.type), "nullable": True, "metadata": {}}


def _spark_type(kind: pa.DataType) -> object:
    if pa.types.is_list(kind):
        return {"type": "array", "elementType": _spark_type(kind.value_type), "containsNull": True}
    if pa.types.is_struct(kind):
        return {"type": "struct", "fields": list(map(_spark_field, kind))}
    return _SPARK_TYPES[str(kind)]


def _with_nullable_numbers(stored: bytes | None, fields: list[pa.Field]) -> bytes:
    """Unless it is told, pandas reads integers with a null as floats, which spoils fingerprints."""
    described = json.loads(stored or '{"index_columns": [], "column_indexes": [], "columns": []}')
    described["columns"] += [
        {
            "name": field.name,
            "field_name": field.name,
            "pandas_type": str(field.type),
            "numpy_type": _PANDAS_TYPES[str(field.type)],
            "metadata": None,
        }
        for field in fields
    ]
    return json.dumps(described).encode()
