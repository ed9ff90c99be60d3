"""Opens Parquet inputs, and reads them in batches of a bounded size."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from urlcore.cli.formats.parquet_types import open_parquet
from urlcore.cli.messages import BadInput
from urlcore.cli.sources import Source
from urlcore.files.pipes import is_regular_file

# Dictionary encoding hides how long the rows are, so they are read in small batches.
_BATCH_ROWS = 8192
_BATCH_BYTES = 16 << 20
_CATEGORICAL_BATCH_BYTES = 512 << 20
_CATEGORICAL_BATCH_ROWS = 1 << 20


def previews(paths: Iterable[str]) -> Iterator[pq.ParquetFile | None]:
    """Open each input before its turn. None stands for a pipe, or a fault to be reported later."""
    for path in paths:
        with ExitStack() as stack:
            file = None
            with suppress(BadInput), reading():
                if os.path.isfile(path):
                    file = open_parquet(stack.enter_context(open(path, "rb")))
            yield file


@contextmanager
def seekable(source: Source) -> Iterator[Any]:
    """Parquet is read from its end, so a pipe or a compressed file is first copied to disk."""
    if is_regular_file(source.file) and getattr(source.stream, "raw", None) is source.file:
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
def reading() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise BadInput(f"cannot be read as Parquet: {str(error).strip()}") from None


def batches(file: pq.ParquetFile, index: int) -> Iterator[pa.RecordBatch]:
    with reading():
        group = file.metadata.row_group(index)
        size, most = _BATCH_BYTES, _BATCH_ROWS
        if _has_large_categories(group, file.schema_arrow):
            size, most = _CATEGORICAL_BATCH_BYTES, _CATEGORICAL_BATCH_ROWS
        rows = min(max(size * group.num_rows // max(group.total_byte_size, 1), 1), most)
        yield from file.iter_batches(rows, row_groups=[index], use_threads=False)


def _has_large_categories(group: pq.RowGroupMetaData, schema: pa.Schema) -> bool:
    """Every batch of a categorical column carries all its categories, so batches must be few."""
    coded = tuple(f"{field.name}." for field in schema if "dictionary<" in str(field.type))
    return any(
        f"{column.path_in_schema}.".startswith(coded) and column.total_uncompressed_size > 1 << 18
        for column in map(group.column, range(group.num_columns if coded else 0))
    )
