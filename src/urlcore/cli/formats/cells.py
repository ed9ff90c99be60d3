"""Keeps a value that was taken from a URL from doing harm in a CSV or TSV file."""

import re

from urlcore._backend import core
from urlcore.files.spreadsheet import CELL_BREAKS, SAFE_STARTS, without_formulas

_UNSAFE_STARTS = bytes(set(range(256)).difference(SAFE_STARTS))


def guard_formulas(values: core.Values) -> None:
    """Put `'` before each value, or piece of one, that a spreadsheet would run."""
    for row in values.rows_holding(_UNSAFE_STARTS, CELL_BREAKS):
        text = (values.get(row) or b"").decode()
        values.put(row, without_formulas(text).encode())


def escape_breaks(values: core.Values, delimiter: str) -> None:
    """Percent-encode what would end a cell in a file that has no quoting."""
    breaks = re.compile(rb"[\r\n]|" + re.escape(delimiter.encode()))
    for row in values.rows_holding(b"", b"\r\n" + delimiter.encode()[:1]):
        values.put(row, breaks.sub(_escaped, values.get(row) or b""))


def _escaped(found: re.Match[bytes]) -> bytes:
    return b"".join(b"%%%02X" % byte for byte in found[0])
