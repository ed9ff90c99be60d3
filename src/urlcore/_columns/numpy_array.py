"""NumPy arrays: object, `U`, `S` and `StringDType`, masked or not."""

from __future__ import annotations

from typing import Any

import numpy

from urlcore._columns.column import Column, ObjectStorage
from urlcore._parts import Parts

NULLABLE_STRINGS = numpy.dtypes.StringDType(na_object=None)


def array_storage(array: Any) -> ObjectStorage:
    return ObjectStorage(len(array), lambda start, stop: array[start:stop].tolist())


def object_array(values: list[Any]) -> Any:
    return numpy.fromiter(values, object, len(values))


class NumpyColumn(Column):
    def __init__(self, source: Any) -> None:
        if source.ndim != 1:
            raise ValueError(f"expected one column of URLs, not an array of shape {source.shape}")
        self.source = source
        self.storage = array_storage(source)
        # A `StringDType` may stand for null with any object, even a string.
        if getattr(source.dtype, "na_object", None) is not None:
            self.storage = array_storage(source.astype(NULLABLE_STRINGS))

    def texts(self, result: list[str | None]) -> Any:
        """No canonical URL is empty, so `all` finds the nulls, which not every type can hold."""
        dtype = self.source.dtype
        if dtype.kind == "T":
            if all(result) or getattr(dtype, "na_object", "") is None:
                return numpy.array(result, dtype)
            array = numpy.array(result, NULLABLE_STRINGS)
            return array.astype(dtype) if hasattr(dtype, "na_object") else array
        if dtype.kind in "US" and all(result):
            return numpy.array(result, numpy.str_)
        return object_array(result)

    def fingerprints(self, words: Any, missing: Any) -> Any:
        return words if missing is None else numpy.ma.MaskedArray(words, missing)

    def table(self, parts: Parts[Any, Any]) -> Any:
        return Parts(*map(object_array, parts))
