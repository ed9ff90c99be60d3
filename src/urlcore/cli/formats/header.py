"""Finds the header of a CSV or TSV file: the first row that names the wanted column."""

import csv
from collections.abc import Iterator
from typing import Any, NamedTuple

from urlcore.cli.formats.columns import loosely, no_such_column
from urlcore.cli.messages import BadInput
from urlcore.cli.sources import LONGEST_LINE

SEARCHED_LINES = 50
# Splitting takes much memory, so below the first lines with text, a longer line ends the search.
_LONG_LINE = 1 << 22


class Header(NamedTuple):
    names: list[str]
    text: bytes
    rest: bytes  # What has been read of the lines below it.
    delimiter: str
    lines_above: int
    spaced: bool = False  # A space follows each delimiter and is no part of the value.
    titled: bool = False  # Something other than blank lines is above it.


class _Row(NamedTuple):
    lines_above: int
    dialect: dict[str, Any]  # For `csv.reader`.
    cells: list[str]  # Those that are not blank.


def find_header(
    blocks: Iterator[bytes], column: str, delimiters: str, quoting: str
) -> Header | None:
    """Look through the first lines, split in each way. None means that the file is blank."""
    csv.field_size_limit(LONGEST_LINE)
    quote = None if quoting == "none" else '"'
    dialects = [{"delimiter": delimiter, "quotechar": quote} for delimiter in delimiters]
    read: list[bytes] = []
    rows: list[_Row] = []
    while len(read) < SEARCHED_LINES and (block := next(blocks, b"")):
        if rows and len(block) > _LONG_LINE:
            break
        read += block.splitlines(keepends=True)
        lines = [line.decode(errors="replace") for line in read[:SEARCHED_LINES]]
        rows = [row for dialect in dialects for row in _rows(lines, dialect) if row.cells]
        if naming := [row for row in rows if loosely(column) in map(loosely, row.cells)]:
            return _header(min(naming, key=lambda row: row.lines_above), rows, lines, read)
    if len(read) < SEARCHED_LINES and not b"".join(read).strip():
        return None
    widest = max(rows, key=lambda row: (-row.lines_above, len(row.cells)), default=None)
    raise no_such_column(column, widest.cells if widest else [], "--column")


def _rows(lines: list[str], dialect: dict[str, Any]) -> Iterator[_Row]:
    reader = csv.reader(lines, skipinitialspace=True, **dialect)
    lines_above = 0
    try:
        for fields in reader:
            yield _Row(lines_above, dialect, [field for field in fields if field.strip()])
            lines_above = reader.line_num
    except csv.Error:
        return  # The wrong delimiter can make nonsense of the quotes.


def _header(found: _Row, rows: list[_Row], lines: list[str], read: list[bytes]) -> Header:
    delimiter, start = found.dialect["delimiter"], found.lines_above
    above = [row for row in rows if row.dialect is found.dialect and row.lines_above < start]
    # A title is narrower than its table, or set apart from it. Anything else may be data.
    last = above[-1].cells if above and lines[start - 1].strip(delimiter + " \t\r\n") else []
    if len(last) >= len(found.cells) and (len(last) > 1 or len(above) > 1):
        raise BadInput(
            f"the column's name is on line {start + 1}, below rows that may be data;"
            " remove the rows above the header, or check --column"
        )
    fields = next(csv.reader(lines[start:], **found.dialect))
    spaced = len(fields) > 1 and all(field.startswith(" ") for field in fields[1:])
    reader = csv.reader(lines[start:], skipinitialspace=spaced, **found.dialect)
    names, end = next(reader), start + reader.line_num
    text, rest = b"".join(read[start:end]), b"".join(read[end:])
    return Header(names, text, rest, delimiter, start, spaced, titled=bool(above))
