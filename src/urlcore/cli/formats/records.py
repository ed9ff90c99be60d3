"""Reads CSV and TSV records, each with the text that it was written as."""

import csv
import io
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from urlcore.cli.messages import BadInput
from urlcore.cli.sources import LONGEST_LINE, Source


class Dialect(NamedTuple):
    delimiter: str
    spaced: bool = False  # A space follows each delimiter and is no part of the value.


class Record(NamedTuple):
    line: int
    text: str
    fields: list[str]


class RecordReader:
    """Gives the `csv` module its lines, and keeps the ones that each record took."""

    def __init__(self, source: Source) -> None:
        csv.field_size_limit(LONGEST_LINE)
        self.waiting: deque[str] = deque()
        self._blocks = source.line_blocks()
        self._taken: list[str] = []
        self._line = 1
        self._refilled = False

    def refill(self) -> bool:
        """Read more lines into `waiting`, if there are any."""
        block = next(self._blocks, b"")
        self.waiting.extend(io.StringIO(block.decode(), newline=""))
        self._refilled = True
        return bool(block)

    def skip(self, lines: int) -> None:
        for _ in range(lines):
            self.waiting.popleft()
        self._line += lines

    def batches(self, dialect: Dialect) -> Iterator[list[Record]]:
        """Yield the records, in a list for about each block that is read."""
        while self.waiting or self.refill():
            self._refilled = False
            yield list(self._batch(dialect))

    def _batch(self, dialect: Dialect) -> Iterator[Record]:
        taken = self._taken
        reader = self._reader(dialect)
        while self.waiting and not self._refilled:
            try:
                fields = next(reader)
            except csv.Error as error:
                fields = self._without_quoting(dialect, error)
                reader = self._reader(dialect)
            yield Record(self._line, "".join(taken).rstrip("\r\n"), fields)
            self._line += len(taken)
            taken.clear()

    def _reader(self, dialect: Dialect) -> Iterator[list[str]]:
        return csv.reader(
            self._lines(), delimiter=dialect.delimiter, skipinitialspace=dialect.spaced, strict=True
        )

    def _lines(self) -> Iterator[str]:
        waiting, taken = self.waiting, self._taken
        while waiting or self.refill():
            taken.append(line := waiting.popleft())
            yield line

    def _without_quoting(self, dialect: Dialect, error: csv.Error) -> list[str]:
        """Spreadsheets quote TSV as they do CSV, but in a database's dump a quote is just text."""
        if dialect.delimiter != "\t":
            raise BadInput(
                f"line {self._line}: a quoted value is not closed properly ({error});"
                ' close it, and write each " inside it as ""'
            ) from None
        self.waiting.extendleft(reversed(self._taken[1:]))
        del self._taken[1:]
        return self._taken[0].rstrip("\r\n").split("\t")
