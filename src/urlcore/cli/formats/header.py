"""Finds the header of a CSV or TSV file: the first row that names the wanted column."""

import csv
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from urlcore.cli.formats.columns import loosely, no_such_column
from urlcore.cli.formats.records import Dialect, RecordReader
from urlcore.cli.messages import BadInput

SEARCHED_LINES = 50


class Header(NamedTuple):
    lines_above: int
    dialect: Dialect
    titled: bool  # Something other than blank lines is above it.


class _Row(NamedTuple):
    lines_above: int
    delimiter: str
    cells: list[str]


def find_header(reader: RecordReader, column: str, delimiters: str) -> Header | None:
    """Look through the first lines, split in each way. None means that the file is blank."""
    lines: list[str] = []
    while len(lines) < SEARCHED_LINES and reader.refill():
        lines = list(islice(reader.waiting, SEARCHED_LINES))
        rows = [row for delimiter in delimiters for row in _rows(lines, delimiter) if row.cells]
        if naming := [row for row in rows if loosely(column) in map(loosely, row.cells)]:
            return _header(min(naming, key=lambda row: row.lines_above), rows, lines)
    if len(lines) < SEARCHED_LINES and not "".join(lines).strip():
        return None
    widest = max(rows, key=lambda row: (-row.lines_above, len(row.cells)), default=None)
    raise no_such_column(column, widest.cells if widest else [], "--column")


def _rows(lines: Sequence[str], delimiter: str) -> Iterator[_Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    lines_above = 0
    try:
        for fields in reader:
            yield _Row(lines_above, delimiter, [field for field in fields if field.strip()])
            lines_above = reader.line_num
    except csv.Error:
        return  # The wrong delimiter can make nonsense of the quotes.


def _header(found: _Row, rows: list[_Row], lines: list[str]) -> Header:
    delimiter, start = found.delimiter, found.lines_above
    above = [row for row in rows if row.delimiter == delimiter and row.lines_above < start]
    # A title is narrower than its table, or set apart from it. Anything else may be data.
    last = above[-1].cells if above and lines[start - 1].strip(delimiter + " \t\r\n") else []
    if len(last) >= len(found.cells) and (len(last) > 1 or len(above) > 1):
        raise BadInput(
            f"the column's name is on line {start + 1}, below rows that may be data;"
            " remove the rows above the header, or check --column"
        )
    fields = next(csv.reader(lines[start:], delimiter=delimiter))
    spaced = len(fields) > 1 and all(field.startswith(" ") for field in fields[1:])
    return Header(start, Dialect(delimiter, spaced), titled=bool(above))
