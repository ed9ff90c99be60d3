"""Keeps text from pages inert on a terminal, in a CI log and in a spreadsheet."""

import re

from urlcore.files.spreadsheet import without_formulas

# C0 and C1 controls, line separators, direction overrides, and the code points that XML forbids.
_UNSAFE = (
    *range(0x20),
    *range(0x7F, 0xA0),
    *range(0x2028, 0x202F),
    *range(0x2066, 0x206A),
    *range(0xD800, 0xE000),
    0xFFFE,
    0xFFFF,
)
_ESCAPES = {code: f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}" for code in _UNSAFE}
#: GitHub and Azure run `##[name]` and `##vso[name]` as commands, wherever in a line they stand.
_LOG_COMMAND = r"(?i)(##(?:vso)?)\["
#: The most that Excel takes in a cell, in UTF-16 units.
_CELL_SIZE = 32_767


def printable(text: str) -> str:
    """One line, with each control code spelled out, as in `\\x1b`."""
    if "##" in text:
        text = re.sub(_LOG_COMMAND, r"\1\\x5b", text)
    return text if text.isprintable() else text.translate(_ESCAPES)


def csv_cell(text: str) -> str:
    """Printable text that a spreadsheet will not run as a formula, cut to fit in a cell."""
    cell = printable(without_formulas(text[: _CELL_SIZE + 1]))
    units = cell.encode("utf-16-le")
    if len(units) <= 2 * _CELL_SIZE:
        return cell
    return units[: 2 * (_CELL_SIZE - 1)].decode("utf-16-le", "ignore") + "…"
