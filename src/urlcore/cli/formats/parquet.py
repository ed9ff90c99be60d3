"""Parquet. Columns pass through Arrow a batch at a time, with no Python object per row."""

from itertools import groupby
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from urlcore.cli.conversion import Conversion
from urlcore.cli.folders import partition_columns
from urlcore.cli.formats import parquet_metadata, parquet_types
from urlcore.cli.formats.columns import check_new_names, loosely, other_columns
from urlcore.cli.formats.parquet_columns import (
    Path,
    column_at,
    dotted,
    find_text_column,
    value_bytes,
    with_replaced,
)
from urlcore.cli.formats.parquet_layout import Layout
from urlcore.cli.formats.parquet_reading import batches, previews, reading, seekable
from urlcore.cli.messages import BadInput, Failure
from urlcore.cli.sources import Source, name_of

_ROW_GROUP_ROWS = 1 << 20
_ROW_GROUP_BYTES = 32 << 20
_PARAMS = pa.list_(pa.struct({"name": pa.string(), "value": pa.string()}))


class Parquet:
    def __init__(self, job: Conversion, output: BinaryIO) -> None:
        if output.isatty():
            raise Failure("Parquet is not for a terminal; name an output file with -o")
        self._job = job
        self._output = output
        self._partitions = partition_columns(job.arguments.files)
        self._writer: pq.ParquetWriter | None = None
        self._stored = self._schema = pa.schema([])  # The inputs', and the output's.
        self._paths: list[Path] = []
        self._type_options: dict[str, Any] = {}
        self._key_values: dict[bytes, bytes] = {}
        self._conflicts: set[bytes] = set()
        self._row_group: list[pa.RecordBatch] = []
        self._group_rows = self._group_bytes = 0

    def add(self, source: Source) -> None:
        try:
            self._add(source)
        except MemoryError:  # pyarrow's own is an `ArrowException` too.
            raise
        except pa.ArrowException as error:
            raise BadInput(f"has values that pyarrow cannot write back: {error}") from None

    def _add(self, source: Source) -> None:
        with seekable(source) as stream:
            with reading():
                file = parquet_types.open_parquet(stream)
            if self._writer is None:
                self._start(source, file)
            else:
                self._join(source, file)
            parquet_types.refuse_changed_types(file, self._type_options)
            partitions, first_row = self._partition_values(source.name, self._stored.names), 1
            for group in range(file.metadata.num_row_groups):
                for batch in batches(file, group):
                    batch = batch if self._stored == batch.schema else batch.cast(self._stored)
                    batch = _with_constants(batch, partitions)
                    self._keep(self._with_results(source, batch, first_row))
                    first_row += batch.num_rows
                # A row group that spanned two of the inputs' would not be sorted.
                self._write_row_group()

    def close(self) -> None:
        if self._writer is not None:
            self._writer.close()

    def _start(self, source: Source, first: pq.ParquetFile) -> None:
        """Open the output, with types and a layout that suit all the inputs."""
        options = self._type_options = parquet_types.type_options(first)
        stored, layout = first.schema_arrow, Layout(options)
        layout.include(first)
        files = self._job.arguments.files
        for file in previews(path for path in files if name_of(path) != source.name):
            layout.include(file)
            stored = parquet_types.widened(stored, file.schema_arrow, options) if file else stored
        self._stored, self._key_values = stored, parquet_metadata.plain_key_values(first)
        no_rows = pa.RecordBatch.from_arrays([pa.nulls(0, f.type) for f in stored], schema=stored)
        no_rows = _with_constants(no_rows, self._partition_values(source.name, stored.names))
        self._paths = self._find_columns(no_rows.schema)
        fields = list(self._with_results(source, no_rows, 1).schema)
        metadata = parquet_metadata.key_values(first)
        metadata = parquet_metadata.with_new_columns(metadata, fields[len(stored) :])
        self._schema = pa.schema(fields, metadata or None)
        urls = [dotted(no_rows.schema, path) for path in self._paths[: len(self._job.columns)]]
        options = layout.options(self._schema, urls[0], urls if self._job.arguments.replace else [])
        self._writer = pq.ParquetWriter(self._output, self._schema, **options)

    def _join(self, source: Source, file: pq.ParquetFile) -> None:
        """Check that a later input has the same columns, and add its key-values."""
        schema, stored = file.schema_arrow, self._stored
        if schema.names != stored.names:
            raise other_columns(schema.names, stored.names)
        pairs = zip(schema, stored, strict=True)
        if misfits := [pair for pair in pairs if not parquet_types.fits(*pair, self._type_options)]:
            raise other_columns(
                *(list(map(_described, side)) for side in zip(*misfits, strict=True))
            )
        assert self._writer is not None
        for key, value in parquet_metadata.plain_key_values(file).items():
            if key not in self._key_values:
                self._key_values[key] = value
                self._writer.add_key_value_metadata({key: value})
            elif value != self._key_values[key] and key not in self._conflicts:
                self._conflicts.add(key)
                self._job.report.notes.append(
                    f"{source.name}: has another value for the metadata key"
                    f" {key.decode(errors='replace')!r}; the output keeps the first"
                )

    def _partition_values(self, path: str, stored: list[str]) -> dict[str, pa.Scalar]:
        """The values that the file's folders give to all its rows. A column in the file wins."""
        scalars = {}
        for name, values in self._partitions.items():
            if loosely(name) not in map(loosely, stored):
                is_number = any(isinstance(value, int) for value in values.values())
                scalars[name] = pa.scalar(values.get(path), "int64" if is_number else "string")
        return scalars

    def _find_columns(self, schema: pa.Schema) -> list[Path]:
        """Those of the URLs, and then that of their bases, if there is one."""
        job, base = self._job, self._job.arguments.base_column
        paths = [find_text_column(schema, name, "--column") for name in job.columns]
        check_new_names(schema.names, job)
        return paths if base is None else [*paths, find_text_column(schema, base, "--base-column")]

    def _with_results(
        self, source: Source, batch: pa.RecordBatch, first_row: int
    ) -> pa.RecordBatch:
        job, urls = self._job, [column_at(batch, path) for path in self._paths]
        bases = urls.pop() if len(urls) > len(job.columns) else None
        results = job.results(urls, bases)

        def describe(row: int, column: int) -> str:
            base = None if bases is None else value_bytes(bases, row)
            cause = job.explain(value_bytes(urls[column], row), base, column)
            return f"{source.name}, row {first_row + row}: {cause}"

        job.tally(results, describe)
        if job.arguments.replace:
            for path, texts in zip(self._paths, results.canonical, strict=False):
                batch = with_replaced(batch, path, _whole(texts))
        for new, values in zip(job.added, results.added, strict=True):
            values = _whole(values)
            batch = batch.append_column(
                new.name, values.cast(_PARAMS if new.type == "list" else new.type)
            )
        return _filtered(batch, job.rows_to_keep(results)) if job.arguments.unique else batch

    def _keep(self, batch: pa.RecordBatch) -> None:
        if batch.num_rows:
            self._row_group.append(batch)
            self._group_rows += batch.num_rows
            self._group_bytes += batch.get_total_buffer_size()
        if self._group_rows >= _ROW_GROUP_ROWS or self._group_bytes >= _ROW_GROUP_BYTES:
            self._write_row_group()

    def _write_row_group(self) -> None:
        if self._row_group and self._writer is not None:
            self._writer.write_table(pa.Table.from_batches(self._row_group, self._schema))
        self._row_group = []
        self._group_rows = self._group_bytes = 0


def _whole(column: Any) -> pa.Array:
    return column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column


def _with_constants(batch: pa.RecordBatch, values: dict[str, pa.Scalar]) -> pa.RecordBatch:
    for name, value in values.items():
        batch = batch.append_column(name, pa.repeat(value, batch.num_rows))
    return batch


def _described(field: pa.Field) -> str:
    return f"{field.name}: {field.type}{'' if field.nullable else ' not null'}"


def _filtered(batch: pa.RecordBatch, keep: Any) -> pa.RecordBatch:
    try:
        return batch.filter(keep)
    except pa.ArrowNotImplementedError:
        # Arrow cannot filter its view types, but it can join slices of them.
        runs = [list(rows) for kept, rows in groupby(range(len(keep)), keep.__getitem__) if kept]
        slices = [batch.slice(rows[0], len(rows)) for rows in runs]
        return pa.concat_batches(slices or [batch.slice(0, 0)])
