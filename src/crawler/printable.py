"""Keeps text from pages inert on a terminal and in a spreadsheet."""

# C0 and C1 controls, line separators, direction overrides, and two code points that XML forbids.
_UNSAFE = (
    *range(0x20),
    *range(0x7F, 0xA0),
    *range(0x2028, 0x202F),
    *range(0x2066, 0x206A),
    0xFFFE,
    0xFFFF,
)
_ESCAPES = {code: f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}" for code in _UNSAFE}


def printable(text: str) -> str:
    """One line, with each control code spelled out, as in `\\x1b`."""
    return text if text.isprintable() else text.translate(_ESCAPES)


def csv_cell(text: str) -> str:
    """Printable text that a spreadsheet will not run as a formula."""
    is_formula = text.lstrip().startswith(("=", "+", "-", "@"))
    return "'" * is_formula + printable(text)
