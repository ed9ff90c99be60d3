"""Keeps a value that was taken from a URL from doing harm in a CSV or TSV file."""

import re
from functools import cache

from urlcore._backend import core
from urlcore.files.spreadsheet import CELL_BREAKS, SAFE_STARTS, without_formulas

_NO_FORMULA = core.ValueTest(SAFE_STARTS, CELL_BREAKS)


def guard_formulas(values: core.Values) -> None:
    """Put `'` before each value, or piece of one, that a spreadsheet would run."""
    for row in values.rows_failing(_NO_FORMULA):
        text = (values.get(row) or b"").decode()
        values.put(row, without_formulas(text).encode())


def escape_breaks(values: core.Values, delimiter: str) -> None:
    """Percent-encode what would end a cell in a file that has no quoting."""
    breaks = re.compile(rb"[\r\n]|" + re.escape(delimiter.encode()))
    for row in values.rows_failing(_no_break(delimiter)):
        values.put(row, breaks.sub(_escaped, values.get(row) or b""))


@cache
def _no_break(delimiter: str) -> core.ValueTest:
    return core.ValueTest(bytes(range(256)), b"\r\n" + delimiter.encode()[:1])


def _escaped(found: re.Match[bytes]) -> bytes:
    return b"".join(b"%%%02X" % byte for byte in found[0])
