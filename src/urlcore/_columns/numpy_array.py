"""NumPy arrays: object, `U`, `S` and `StringDType`, masked or not."""

from __future__ import annotations

from typing import Any

import numpy

from urlcore._columns.column import Column, ObjectStorage
from urlcore._parts import ListOf, Shape

NULLABLE_STRINGS = numpy.dtypes.StringDType(na_object=None)


def array_storage(array: Any) -> ObjectStorage:
    return ObjectStorage(len(array), lambda start, stop: array[start:stop].tolist())


def object_array(values: list[Any]) -> Any:
    return numpy.fromiter(values, object, len(values))


class NumpyColumn(Column):
    def __init__(self, source: Any) -> None:
        if source.ndim != 1:
            raise ValueError(f"expected one column of values, not an array of shape {source.shape}")
        self.source = source
        self.storage = array_storage(source)
        # A `StringDType` may stand for null with any object, even a string.
        if getattr(source.dtype, "na_object", None) is not None:
            self.storage = array_storage(source.astype(NULLABLE_STRINGS))

    def texts(self, result: list[Any]) -> Any:
        """Not every type can hold a null, and `U` would lose a NUL at the end of a text."""
        dtype = self.source.dtype
        if dtype.kind == "T":
            if None not in result or getattr(dtype, "na_object", "") is None:
                return numpy.array(result, dtype)
            array = numpy.array(result, NULLABLE_STRINGS)
            return array.astype(dtype) if hasattr(dtype, "na_object") else array
        if dtype.kind in "US" and None not in result and "\0" not in "".join(result):
            return numpy.array(result, numpy.str_)
        return object_array(result)

    def lists(self, kind: ListOf, result: list[Any]) -> Any:
        return object_array(result)

    def numbers(self, values: Any, missing: Any) -> Any:
        return values if missing is None else numpy.ma.MaskedArray(values, missing)

    def table(self, shape: Shape, columns: list[Any]) -> Any:
        return tuple.__new__(shape.record, map(object_array, columns))
