"""Parquet. Columns pass through Arrow a batch at a time, with no Python object per row."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from urlcore.cli.formats import parquet_types
from urlcore.cli.formats.columns import Positions, find_columns, other_columns
from urlcore.cli.job import Job
from urlcore.cli.messages import BadInput, Failure
from urlcore.cli.sources import Source

# Dictionary encoding hides how long the rows are, so they are read in small batches.
_BATCH_ROWS = 8192
_BATCH_BYTES = 16 << 20
_CATEGORICAL_BATCH_BYTES = 512 << 20
_ROW_GROUP_ROWS = 1 << 20
_ROW_GROUP_BYTES = 32 << 20
_TEXT_TYPES = {"string", "large_string", "string_view", "binary", "large_binary", "binary_view"}


class Parquet:
    def __init__(self, job: Job, output: BinaryIO) -> None:
        if output.isatty():
            raise Failure("Parquet is not for a terminal; name an output file with -o")
        self._job = job
        self._output = output
        self._writer: pq.ParquetWriter | None = None
        self._schema = pa.schema([])
        self._row_group: list[pa.RecordBatch] = []
        self._group_rows = self._group_bytes = 0

    def add(self, source: Source) -> None:
        try:
            self._add(source)
        except pa.ArrowException as error:
            raise BadInput(f"has values that pyarrow cannot write back: {error}") from None

    def _add(self, source: Source) -> None:
        with _seekable(source) as stream:
            with _reading():
                file = parquet_types.open_parquet(stream)
                positions = _text_columns(file.schema_arrow, self._job)
                options = parquet_types.writer_options(file)
                parquet_types.refuse_changed_types(file, options)
            self._start(file.schema_arrow, options)
            first_row = 1
            for group in range(file.metadata.num_row_groups):
                for batch in _batches(file, group):
                    self._keep(self._with_results(source, batch, positions, first_row))
                    first_row += batch.num_rows
                self._write_row_group()

    def close(self) -> None:
        if self._writer is not None:
            self._writer.close()

    def _start(self, columns: pa.Schema, options: dict[str, Any]) -> None:
        schema = parquet_types.with_column(columns, self._job.output_column)
        if self._writer is None:
            self._schema = schema
            self._writer = pq.ParquetWriter(self._output, schema, **options)
        elif not schema.equals(self._schema):
            raise other_columns(*_differences(schema, self._schema))

    def _with_results(
        self, source: Source, batch: pa.RecordBatch, positions: Positions, first_row: int
    ) -> pa.RecordBatch:
        job, urls = self._job, batch.column(positions.url)
        bases = None if positions.base is None else batch.column(positions.base)
        results = job.canonicalize(urls, bases).cast(pa.string())
        job.report.rows += len(urls)
        job.report.missing_urls += urls.null_count
        if results.null_count > urls.null_count:
            bad = np.flatnonzero(_nulls(results) & ~_nulls(urls))
            job.report.add_bad_rows(
                len(bad),
                (
                    f"{source.name}, row {first_row + row}: "
                    + job.explain(_bytes(urls, row), None if bases is None else _bytes(bases, row))
                    for row in map(int, bad)
                ),
            )
        batch = pa.RecordBatch.from_arrays([*batch.columns, results], schema=self._schema)
        if job.arguments.unique:
            return _filtered(batch, job.first_sightings(results) | _nulls(results))
        return batch

    def _keep(self, batch: pa.RecordBatch) -> None:
        if batch.num_rows:
            self._row_group.append(batch)
            self._group_rows += batch.num_rows
            self._group_bytes += batch.get_total_buffer_size()
        if self._group_rows >= _ROW_GROUP_ROWS or self._group_bytes >= _ROW_GROUP_BYTES:
            self._write_row_group()

    def _write_row_group(self) -> None:
        if self._row_group and self._writer is not None:
            self._writer.write_table(pa.Table.from_batches(self._row_group))
        self._row_group = []
        self._group_rows = self._group_bytes = 0


@contextmanager
def _seekable(source: Source) -> Iterator[Any]:
    """Parquet is read from its end, so a pipe or a gzipped file is first copied to disk."""
    if source.file.seekable() and getattr(source.stream, "raw", None) is source.file:
        yield source.stream
        return
    with tempfile.TemporaryFile(buffering=0) as copy:
        while data := source.stream.read(1 << 20):
            try:
                shutil.copyfileobj(pa.BufferReader(data), copy)
            except OSError as error:
                raise BadInput(
                    f"cannot be copied to {tempfile.gettempdir()}: {error.strerror};"
                    " set TMPDIR to a folder with more room"
                ) from None
        yield copy


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise BadInput(f"cannot be read as Parquet: {str(error).strip()}") from None


def _batches(file: pq.ParquetFile, index: int) -> Iterator[pa.RecordBatch]:
    with _reading():
        group = file.metadata.row_group(index)
        size, most = _BATCH_BYTES, _BATCH_ROWS
        if _has_large_categories(group, file.schema_arrow):
            size, most = _CATEGORICAL_BATCH_BYTES, _ROW_GROUP_ROWS
        rows = min(max(size * group.num_rows // max(group.total_byte_size, 1), 1), most)
        yield from file.iter_batches(rows, row_groups=[index], use_threads=False)


def _has_large_categories(group: pq.RowGroupMetaData, schema: pa.Schema) -> bool:
    """Every batch of a categorical column carries all its categories, so batches must be few."""
    coded = tuple(f"{field.name}." for field in schema if "dictionary<" in str(field.type))
    return any(
        f"{column.path_in_schema}.".startswith(coded) and column.total_uncompressed_size > 1 << 18
        for column in map(group.column, range(group.num_columns if coded else 0))
    )


def _text_columns(schema: pa.Schema, job: Job) -> Positions:
    positions = find_columns(schema.names, job)
    for field in (schema.field(at) for at in positions if at is not None):
        kind = field.type.value_type if pa.types.is_dictionary(field.type) else field.type
        if str(kind) not in _TEXT_TYPES and not pa.types.is_null(kind):
            raise BadInput(f"the column {field.name!r} holds {field.type}, not text")
    return positions


def _differences(one: pa.Schema, other: pa.Schema) -> tuple[list[str], list[str]]:
    """Describe two schemas by their names, or if those agree, by the fields that do not."""
    if one.names != other.names:
        return one.names[:-1], other.names[:-1]
    pairs = [(new, old) for new, old in zip(one, other, strict=True) if new != old]
    return [_described(new) for new, _ in pairs], [_described(old) for _, old in pairs]


def _described(field: pa.Field) -> str:
    return f"{field.name}: {field.type}{'' if field.nullable else ' not null'}"


def _nulls(column: pa.Array) -> Any:
    return column.is_null().to_numpy(zero_copy_only=False)


def _bytes(column: pa.Array, row: int) -> bytes | None:
    """One value, not decoded: a bad row may not be UTF-8."""
    value = column[row].value if pa.types.is_dictionary(column.type) else column[row]
    return value.as_buffer().to_pybytes() if value is not None and value.is_valid else None


def _filtered(batch: pa.RecordBatch, keep: Any) -> pa.RecordBatch:
    try:
        return batch.filter(keep)
    except pa.ArrowNotImplementedError:
        # Arrow cannot filter its view types, but it can join slices of them.
        runs = [list(rows) for kept, rows in groupby(range(len(keep)), keep.__getitem__) if kept]
        slices = [batch.slice(rows[0], len(rows)) for rows in runs]
        return pa.concat_batches(slices or [batch.slice(0, 0)])
