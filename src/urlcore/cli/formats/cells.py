"""Keeps a value that was taken from a URL from doing harm in a CSV or TSV file."""

import re

from urlcore.files.spreadsheet import without_formulas


def guarded_cells(texts: list[str | None]) -> list[str | None]:
    """Put `'` before each value, or piece of one, that a spreadsheet would run."""
    return [text and without_formulas(text) for text in texts]


def without_breaks(texts: list[str | None], delimiter: str) -> list[str | None]:
    """Percent-encode what would end a cell in a file that has no quoting."""
    breaks = re.compile(f"[\r\n{re.escape(delimiter)}]")
    if not breaks.search("".join(filter(None, texts))):
        return texts
    return [text and breaks.sub(lambda found: _escaped(found[0]), text) for text in texts]


def _escaped(character: str) -> str:
    return "".join(f"%{byte:02X}" for byte in character.encode())
