"""What a Python value other than a plain `str` means as a URL."""

import sys


def is_null(value: object) -> bool:
    if value is None or (isinstance(value, float) and value != value):
        return True
    pandas, numpy = sys.modules.get("pandas"), sys.modules.get("numpy")
    if pandas and (value is pandas.NA or value is pandas.NaT):
        return True
    return bool(numpy and isinstance(value, numpy.floating) and value != value)


def url_bytes(value: object) -> bytes | None:
    """The value in UTF-8, or None if it is not text. A lone surrogate is left to the parser."""
    if isinstance(value, str):
        return str.encode(value, "utf-8", "surrogatepass")
    if isinstance(value, bytes | bytearray):
        return bytes(value)
    from urlcore._url import URL

    return url_bytes(str(value)) if isinstance(value, URL) else None


def shown(value: object) -> str:
    """The value as an error names it."""
    if isinstance(value, bytes | bytearray):
        return value.decode("utf-8", "backslashreplace")
    return str(value)


def is_one_value(value: object) -> bool:
    """Whether this is meant as one URL, a valid one or not, rather than a column."""
    if isinstance(value, (str, bytes, bytearray)):
        return True
    return not (hasattr(value, "__iter__") or hasattr(value, "__arrow_c_stream__"))
