"""Makes each kind of column from a list, and a list from each."""

import numpy
import pandas
import polars
import pyarrow

TEXT_TYPES = [pyarrow.string(), pyarrow.large_string(), pyarrow.string_view()]
BINARY_TYPES = [pyarrow.binary(), pyarrow.large_binary(), pyarrow.binary_view()]


def chunked(values):
    return pyarrow.chunked_array([values[:1], [], values[1:]], pyarrow.string())


KINDS = {
    "list": list,
    "tuple": tuple,
    "numpy object": lambda values: numpy.array(values, object),
    "numpy strings": lambda values: numpy.array(values, numpy.dtypes.StringDType(na_object=None)),
    **{
        f"arrow {kind}": lambda values, kind=kind: pyarrow.array(values, kind)
        for kind in TEXT_TYPES + BINARY_TYPES
    },
    "arrow slice": lambda values: pyarrow.array(["x", None, "y", *values, "z"])[3:-1],
    "arrow view slice": lambda values: pyarrow.array(["x", *values], pyarrow.string_view())[1:],
    "arrow chunks": chunked,
    "arrow dictionary": lambda values: pyarrow.array(values, "string").dictionary_encode(),
    "arrow dictionary chunks": lambda values: chunked(values).dictionary_encode(),
    **{
        f"pandas {dtype}": lambda values, dtype=dtype: pandas.Series(values, dtype=dtype)
        for dtype in ["object", "str", "string[python]", "string[pyarrow]", "category"]
    },
    "pandas arrow": lambda values: pandas.Series(values, dtype=pandas.ArrowDtype(TEXT_TYPES[0])),
    "pandas index": lambda values: pandas.Index(values, dtype="str"),
    "polars": lambda values: polars.Series(values, dtype=polars.String),
    "polars categorical": lambda values: polars.Series(values, dtype=polars.Categorical),
}
KINDS["polars through arrow"] = KINDS["polars"]


def plain(column):
    """A list of the rows. A null is None, and a struct is a dict."""
    if hasattr(column, "to_pylist"):
        return column.to_pylist()
    if isinstance(column, polars.Series):
        return column.to_list()
    return list(map(plain_value, column.tolist() if hasattr(column, "tolist") else column))


def plain_value(value):
    if isinstance(value, list):
        return [item._asdict() if isinstance(item, tuple) else item for item in value]
    return None if pandas.isna(value) else value


def plain_table(table):
    """Any library's table, or a tuple of columns, as a dict of lists in the table's order."""
    if isinstance(table, tuple):
        return {name: plain(column) for name, column in table._asdict().items()}
    names = table.column_names if isinstance(table, pyarrow.Table) else table.columns
    return {name: plain(table[name]) for name in names}
