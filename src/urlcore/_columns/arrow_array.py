"""pyarrow arrays and chunked arrays, and whatever else exports itself as Arrow."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy
import pyarrow

from urlcore._columns.arrow_builder import MAX_NARROW_OFFSET
from urlcore._columns.arrow_storage import CODED, ArrowStorage
from urlcore._columns.column import Column
from urlcore._parts import ListOf, Shape

NUMBER_TYPES = {"u": pyarrow.uint64(), "i": pyarrow.int64(), "b": pyarrow.bool_()}


class ArrowColumn(Column):
    def __init__(self, source: Any) -> None:
        if not isinstance(source, (pyarrow.Array, pyarrow.ChunkedArray)):
            source = imported(source)
        self.source = source
        self.storage: ArrowStorage = ArrowStorage(source)
        self.is_coded = isinstance(source.type, CODED)

    def map_categories(self, convert: Callable[[Any], Any]) -> Any:
        results = []
        for chunk in self.storage.chunks:
            if len(chunk.dictionary) > len(chunk):
                return None
            coded = convert(chunk.dictionary).dictionary_encode()
            indices = coded.indices.take(chunk.indices)
            if indices.null_count != chunk.indices.null_count:
                return None
            results.append(pyarrow.DictionaryArray.from_arrays(indices, coded.dictionary))
        return self.shaped(results)

    def shaped(self, chunks: list[Any]) -> Any:
        return (
            chunks[0] if isinstance(self.source, pyarrow.Array) else pyarrow.chunked_array(chunks)
        )

    def texts(self, result: list[Any]) -> Any:
        if self.is_coded:
            result = [chunk.dictionary_encode() for chunk in result]
        return self.shaped(result)

    def lists(self, kind: ListOf, result: list[Any]) -> Any:
        return self.shaped(result)

    def narrow_lists(self, result: list[Any]) -> Any:
        """With 32-bit offsets where they fit, since pandas 2 cannot explode a `large_list`."""
        lists = self.shaped(result)
        if any(len(chunk.values) > MAX_NARROW_OFFSET for chunk in result):
            return lists
        return lists.cast(pyarrow.list_(lists.type.value_type))

    def numbers(self, values: Any, missing: Any) -> Any:
        return self.shaped([number_array(values, missing)])

    def table(self, shape: Shape, columns: list[Any]) -> Any:
        return pyarrow.Table.from_arrays(list(map(self.shaped, columns)), shape.record._fields)


def imported(source: Any) -> Any:
    """Another library's column. One that offers both exports may still have several chunks."""
    if not hasattr(source, "__arrow_c_stream__"):
        return pyarrow.array(source)
    chunks = pyarrow.chunked_array(source)
    single = chunks.num_chunks == 1 and hasattr(source, "__arrow_c_array__")
    return chunks.chunk(0) if single else chunks


def number_array(values: Any, missing: Any) -> Any:
    """`pyarrow.array` would do, but it imports pandas."""
    kind = values.dtype.kind
    data = bitmap(values) if kind == "b" else pyarrow.py_buffer(values)
    validity = None if missing is None else bitmap(~missing)
    return pyarrow.Array.from_buffers(NUMBER_TYPES[kind], len(values), [validity, data])


def bitmap(flags: Any) -> Any:
    return pyarrow.py_buffer(numpy.packbits(flags, bitorder="little"))
