"""Tells which library a column comes from."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from importlib.util import find_spec

from urlcore._coerce import exports_arrow, is_polars_expression
from urlcore._columns.column import Column

# The kind of each type of column that has been seen.
KINDS: dict[type, type[Column]] = {list: Column, tuple: Column}


def kind_of(source: object) -> type[Column]:
    """A value can only come from a library that is already imported."""

    def is_from(library: str, *names: str) -> bool:
        module = sys.modules.get(library)
        return bool(module and isinstance(source, tuple(getattr(module, name) for name in names)))

    if is_from("numpy", "ndarray"):
        from urlcore._columns.numpy_array import NumpyColumn

        return NumpyColumn
    if is_from("pandas", "Series", "Index"):
        from urlcore._columns.pandas_series import PandasColumn

        return PandasColumn
    if is_from("polars", "Series"):
        from urlcore._columns.polars_series import PolarsColumn

        return PolarsColumn
    if is_polars_expression(source):
        raise TypeError("expected a column that holds its values, not a Polars expression")
    if isinstance(source, Mapping) or hasattr(type(source), "columns"):
        raise TypeError(f"expected one column of values, not a whole {type(source).__name__}")
    if exports_arrow(source):
        if find_spec("pyarrow") is None:
            raise ImportError("an Arrow column needs pyarrow; pip install pyarrow")
        from urlcore._columns.arrow_array import ArrowColumn

        return ArrowColumn
    return Column


def open_column(source: object, has_long_rows: bool = False) -> Column:
    kind = KINDS.get(type(source))
    if kind is None:
        kind = KINDS[type(source)] = kind_of(source)
    return kind.of_long_rows(source) if has_long_rows else kind(source)
