"""Stores the output as the inputs are stored: codecs, encodings, sort order and page index."""

from collections.abc import Collection
from itertools import takewhile
from typing import Any

import pyarrow.parquet as pq

from urlcore.cli.formats.parquet_types import written_empty

_CODECS = {"UNCOMPRESSED": "none", "GZIP": "gzip", "ZSTD": "zstd", "BROTLI": "brotli", "LZ4": "lz4"}
# The encodings that a writer chooses in place of a dictionary.
_ENCODINGS = {
    "DELTA_BINARY_PACKED",
    "DELTA_LENGTH_BYTE_ARRAY",
    "DELTA_BYTE_ARRAY",
    "BYTE_STREAM_SPLIT",
}


class Layout:
    """Columns are known by their paths in the output, such as `tags.list.element`."""

    def __init__(self, type_options: dict[str, Any]) -> None:
        self._type_options = type_options
        self._chunks: dict[str, tuple[str, set[str], str]] = {}  # Codec, encodings, physical type.
        self._has_page_index = False
        # Each key is a path, whether it descends, and whether nulls come first.
        self._order: list[tuple[str, bool, bool]] | None = None

    def include(self, file: pq.ParquetFile | None) -> None:
        """Take note of an input. None stands for one that cannot be looked at in advance."""
        if file is None:
            self._order = []
            return
        groups = map(file.metadata.row_group, range(file.metadata.num_row_groups))
        paths = [leaf.path for leaf in written_empty(file.schema_arrow, self._type_options).schema]
        for group in (group for group in groups if group.num_rows):
            if not self._chunks:
                for path, chunk in zip(paths, map(group.column, range(len(paths))), strict=True):
                    encodings = _ENCODINGS.intersection(chunk.encodings)
                    self._chunks[path] = chunk.compression, encodings, chunk.physical_type
                    self._has_page_index |= chunk.has_offset_index
            keys = takewhile(lambda key: 0 <= key.column_index < len(paths), group.sorting_columns)
            order = [(paths[key.column_index], key.descending, key.nulls_first) for key in keys]
            pairs = zip(order, order if self._order is None else self._order, strict=False)
            self._order = [key for key, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]

    def options(self, schema: Any, url_path: str, replaced: Collection[str]) -> dict[str, Any]:
        """The settings of `ParquetWriter`. A new column gets the codec of the URLs' column."""
        leaves = list(written_empty(schema, self._type_options).schema)
        paths = [leaf.path for leaf in leaves]
        codecs = {path: _CODECS.get(chunk[0], "snappy") for path, chunk in self._chunks.items()}
        encodings = {}
        for leaf in leaves:
            _, found, physical_type = self._chunks.get(leaf.path, ("", (), ""))
            if found and physical_type == leaf.physical_type:
                encodings[leaf.path] = min(found)
        order = takewhile(lambda key: key[0] in paths and key[0] not in replaced, self._order or ())
        return self._type_options | {
            "compression": {p: codecs.get(p) or codecs.get(url_path, "snappy") for p in paths},
            "column_encoding": encodings or None,
            "use_dictionary": [path for path in paths if path not in encodings],
            "sorting_columns": [pq.SortingColumn(paths.index(path), *how) for path, *how in order],
            "write_page_index": self._has_page_index,
            "write_page_checksum": True,
        }
