"""What a Python value other than a plain `str` means as a URL."""

import sys


def is_null(value: object) -> bool:
    if value is None or (isinstance(value, float) and value != value):
        return True
    pandas, numpy = sys.modules.get("pandas"), sys.modules.get("numpy")
    if pandas and (value is pandas.NA or value is pandas.NaT):
        return True
    if numpy and isinstance(value, numpy.floating):
        return bool(value != value)
    masked_arrays = sys.modules.get("numpy.ma")
    return bool(masked_arrays and value is masked_arrays.masked)


def url_bytes(value: object) -> bytes | None:
    """The value in UTF-8, or None if it is not text. A lone surrogate is left to the parser."""
    if isinstance(value, str):
        return str.encode(value, "utf-8", "surrogatepass")
    if isinstance(value, bytes | bytearray | memoryview):
        return bytes(value)
    # `URL` is built on the core, which imports this module, so it is known by a mark.
    return url_bytes(str(value)) if hasattr(type(value), "_is_urlcore_url") else None


def exact_text(value: str) -> str:
    """A plain `str` of the same characters. `str(value)` would give an `Enum` member's name."""
    return str.__str__(value)


def shown(value: object) -> str:
    """The value as an error names it."""
    if isinstance(value, bytes | bytearray | memoryview):
        return bytes(value).decode("utf-8", "backslashreplace")
    return exact_text(value) if isinstance(value, str) else str(value)


def exports_arrow(value: object) -> bool:
    return hasattr(value, "__arrow_c_array__") or hasattr(value, "__arrow_c_stream__")


def is_polars_expression(value: object) -> bool:
    polars = sys.modules.get("polars")
    return bool(polars and isinstance(value, polars.Expr))


def is_one_value(value: object) -> bool:
    """Whether this is meant as one URL, a valid one or not, rather than a column."""
    if isinstance(value, (str, bytes, bytearray, memoryview)):
        return True
    return not (hasattr(value, "__iter__") or exports_arrow(value) or is_polars_expression(value))


def byte_buffer(value: object) -> memoryview | None:
    """The value's memory, if that is a plain run of bytes."""
    try:
        memory = memoryview(value)  # type: ignore[arg-type]
    except (TypeError, ValueError):  # NumPy raises ValueError for an array of dates.
        return None
    return memory if memory.ndim == 1 and memory.format.lstrip("@=<>!") in ("B", "b", "c") else None


def is_one_page(value: object) -> bool:
    return is_one_value(value) or byte_buffer(value) is not None
