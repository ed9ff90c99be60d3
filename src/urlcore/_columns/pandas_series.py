"""pandas Series and Index. Arrow-backed ones are read in place."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy
import pandas

from urlcore._columns.column import Column, ObjectStorage
from urlcore._columns.numpy_array import array_storage, object_array
from urlcore._parts import PORT, ColumnType, ListOf, Shape


class PandasColumn(Column):
    def __init__(self, source: Any) -> None:
        self.source = source
        self.dtype = source.dtype
        self.is_coded = isinstance(self.dtype, pandas.CategoricalDtype)
        self.labels = source.index if isinstance(source, pandas.Series) else None
        self.arrow: Any = None
        # The type of text results. pandas would guess it from their values.
        given = self.dtype.categories.dtype if self.is_coded else self.dtype
        self.text_type = given if isinstance(given, pandas.StringDtype) else numpy.dtype(object)
        if getattr(self.dtype, "storage", None) == "pyarrow":
            from urlcore._columns.arrow_array import ArrowColumn

            self.arrow = ArrowColumn(source.array.__arrow_array__())
            self.storage = self.arrow.storage
        elif self.is_coded:  # Decoding takes time, and `map_categories` may make it needless.
            objects = cache(lambda: numpy.asarray(source.array, object))
            self.storage = ObjectStorage(len(source), lambda i, end: objects()[i:end].tolist())
        else:
            self.storage = array_storage(numpy.asarray(source.values, object))

    def map_categories(self, convert: Callable[[Any], Any]) -> Any:
        old = self.source.array.codes
        categories = self.dtype.categories
        if len(categories) > len(old) or categories.dtype.kind not in "OU":
            return None
        renumbered, merged = convert(categories).factorize()
        merged = merged.astype(self.text_type)
        codes = numpy.append(renumbered, -1)[old]
        if numpy.count_nonzero(codes < 0) != numpy.count_nonzero(old < 0):
            return None
        return self.shaped(pandas.Categorical.from_codes(codes, merged, validate=False))

    def shaped(self, values: Any) -> Any:
        """An explicit dtype keeps pandas from turning object into its own string type."""
        name, dtype = self.source.name, values.dtype
        if isinstance(self.source, pandas.Index):
            return pandas.Index(values, dtype=dtype, name=name, copy=False)
        return pandas.Series(values, self.source.index, dtype, name, copy=False)

    def text_array(self, result: Any) -> Any:
        if self.arrow is None:
            values = object_array(result)
            is_text = isinstance(self.text_type, pandas.StringDtype)
            return pandas.array(values, self.text_type, copy=False) if is_text else values
        if isinstance(self.dtype, pandas.StringDtype):
            return self.dtype.__from_arrow__(self.arrow.shaped(result))
        return pandas.arrays.ArrowExtensionArray(self.arrow.shaped(result))

    def texts(self, result: Any) -> Any:
        if self.is_coded:
            codes, found = pandas.factorize(object_array(result), sort=True)
            categories = pandas.Index(found, self.text_type)
            return self.shaped(pandas.Categorical.from_codes(codes, categories, validate=False))
        if isinstance(self.dtype, pandas.ArrowDtype):
            return self.shaped(pandas.arrays.ArrowExtensionArray(self.arrow.texts(result)))
        return self.shaped(self.text_array(result))

    def lists(self, kind: ListOf, result: Any) -> Any:
        return self.shaped(self.array(kind, result))

    def array(self, kind: ColumnType, result: Any) -> Any:
        if not isinstance(kind, ListOf):
            return self.port_array(result) if kind == PORT else self.text_array(result)
        if self.arrow is None:
            return object_array(result)
        return pandas.arrays.ArrowExtensionArray(self.arrow.narrow_lists(result))

    def numbers(self, values: Any, missing: Any) -> Any:
        """Nullable even with no null: a later join would make floats of plain integers."""
        mask = numpy.zeros(len(values), bool) if missing is None else missing
        if values.dtype == bool:
            return self.shaped(pandas.arrays.BooleanArray(values, mask))
        return self.shaped(pandas.arrays.IntegerArray(values, mask))

    def table(self, shape: Shape, columns: list[Any]) -> Any:
        index = self.labels
        # In a DataFrame, only a Series keeps the type object.
        arrays = [
            pandas.Series(array, index, object, copy=False)
            if isinstance(array, numpy.ndarray)
            else array
            for array in map(self.array, shape.column_types(), columns)
        ]
        named = dict(zip(shape.record._fields, arrays, strict=True))
        return pandas.DataFrame(named, index, copy=False)

    def port_array(self, ports: Any) -> Any:
        if self.arrow is None:
            return pandas.array(ports, "Int32")
        numbers = self.arrow.shaped(ports).to_numpy()  # A null becomes NaN.
        missing = numpy.isnan(numbers)
        return pandas.arrays.IntegerArray(numpy.where(missing, 0, numbers).astype("int32"), missing)
