"""CSV and TSV. A row is copied as it was written, and its results are put after it."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, BinaryIO, TypeVar

from urlcore._backend import core
from urlcore.cli.conversion import Conversion, Results
from urlcore.cli.formats.blocks import small_blocks
from urlcore.cli.formats.cells import escape_breaks, guard_formulas
from urlcore.cli.formats.columns import check_new_names, loosely, other_columns, position
from urlcore.cli.formats.header import Header, find_header
from urlcore.cli.formats.names import named_format
from urlcore.cli.formats.text_table import TextTable
from urlcore.cli.messages import BadInput, count
from urlcore.cli.sources import LONGEST_LINE, Source

_Item = TypeVar("_Item")

_LONG_ROW = 1 << 16
_DELIMITERS = ",;\t|"
_NOT_CLOSED = (
    'a quoted value is not closed properly; close it, and write each " inside it as "",'
    " or pass --quoting none if quotes in this file are ordinary text"
)
_TOO_LONG = f"a quoted value is not closed within {LONGEST_LINE >> 20} MiB, the limit for a row"
_AMBIGUOUS = (
    'a value that starts with " runs on over what looks like other cells or whole rows; pass'
    " --quoting none if quotes in this file are ordinary text, or --quoting standard if not"
)


class Delimited(TextTable):
    def __init__(self, job: Conversion, output: BinaryIO, delimiter: str) -> None:
        super().__init__(job, output)
        self._delimiter: str = job.arguments.delimiter or delimiter
        self._quoting: str = job.arguments.quoting or "auto"
        self._names: list[str] = []
        self._source_delimiter = self._delimiter

    def add(self, source: Source) -> None:
        job, blocks = self._job, source.line_blocks()
        header = self._header(source, blocks)
        if header is None:
            job.report.notes.append(f"{source.name}: is empty")
            return
        self._source_delimiter = header.delimiter
        dialect = core.Dialect(header.delimiter, self._delimiter, self._quoting, header.spaced)
        source.undecodable(header.text, header.lines_above + 1, job.arguments.errors)
        wanted = [position(name, header.names, "--column") for name in job.columns]
        if len(set(wanted)) < len(wanted):
            raise BadInput("two of the names given to --column mean the same column")
        base_place = None
        if job.arguments.base_column is not None:
            base = position(job.arguments.base_column, header.names, "--base-column")
            wanted = list(dict.fromkeys([*wanted, base]))
            base_place = wanted.index(base)
        check_new_names(header.names, job)
        first_line = self._write_header(header, dialect, wanted)
        rows = self._split(source, chain([header.rest], blocks), dialect, wanted, first_line)
        for _ in self._convert(source, rows, lambda records: records, base_place, first_line):
            pass

    def _header(self, source: Source, blocks: Iterator[bytes]) -> Header | None:
        job, arguments = self._job, self._job.arguments
        delimiters = arguments.delimiter or self._delimiter + _DELIMITERS
        header = find_header(blocks, job.columns[0], delimiters, self._quoting)
        if header and header.titled:
            above = count(header.lines_above, "line")
            job.report.notes.append(f"{source.name}: left out the {above} above the header")
        # If nothing names the format, the header chooses. A title above it may look like either.
        named = named_format(source.name) or named_format(arguments.output) or arguments.format
        if header and not (self._names or named or arguments.delimiter):
            self._delimiter = "\t" if header.delimiter == "\t" else ","
        return header

    def _write_header(self, header: Header, dialect: core.Dialect, wanted: list[int]) -> int:
        """Return the number of the line that follows it."""
        records = core.DelimitedBlock(header.text, dialect, len(header.names), wanted, 0)
        _, fault = records.split(True)
        rows, _, lines = records.counts()
        if fault or rows != 1:
            raise _bad_quotes(fault, header.lines_above + 1)
        if not self._names:
            self._names = header.names
            names = [core.Values(1) for _ in self._job.added]
            for cell, new in zip(names, self._job.added, strict=True):
                cell.put(0, new.name.encode())
                self._as_cells(cell, is_canonical=True)
            self._output.writelines(records.write([], names, None))
            self._output.flush()
        elif list(map(loosely, header.names)) != list(map(loosely, self._names)):
            raise other_columns(header.names, self._names)
        return header.lines_above + lines + 1

    def _split(
        self,
        source: Source,
        texts: Iterable[bytes],
        dialect: core.Dialect,
        wanted: list[int],
        line: int,
    ) -> Iterator[core.RecordBlock]:
        """A row whose quoted value goes on past the end of a block waits for the next blocks."""
        job, width = self._job, len(self._names)
        growth = job.growth() + width
        waiting: list[bytes] = []
        again: deque[bytes | None] = deque()
        size = least = 0
        for block in _taking_first(again, chain(small_blocks(texts, growth), [None])):
            waiting.append(block or b"")
            size += len(waiting[-1])
            if block is not None and size < least:
                continue
            text, longest = b"".join(waiting), 0 if block is None else LONGEST_LINE
            records = core.DelimitedBlock(text, dialect, width, wanted, longest)
            # The rows that waited behind a long one could be too many for one block.
            done, fault = records.split(job.arguments.keep_blank_lines, 1 if least else -1)
            lines = records.counts()[2]
            if least and size > LONGEST_LINE and lines == 1:
                note = f"{_TOO_LONG}, so its quotes are read as text"
                job.report.notes.append(f"{source.name}, line {line}: {note}")
            line, size = line + lines, size - done
            if fault and (fault != "unclosed" or size > longest):
                raise _bad_quotes(fault, line, size)
            yield records
            waiting = [text[done:]]
            if size and not fault:
                rest = [*small_blocks(waiting, growth), *[None] * (block is None)]
                again.extendleft(reversed(rest))
                waiting, size = [], 0
            # Each try reads the row from its start, so a long one is tried less and less often.
            least = min(2 * size, LONGEST_LINE + 1) if size > _LONG_ROW else 0

    def _as_cells(self, values: core.Values, *, is_canonical: bool) -> core.Values:
        if not is_canonical:  # A canonical URL starts with a letter or a slash.
            guard_formulas(values)
        if self._quoting == "none" and self._delimiter == self._source_delimiter:
            escape_breaks(values, self._delimiter)
        return values

    def _explain_fault(self, records: core.RecordBlock, row: int, fault: str) -> str:
        assert isinstance(records, core.DelimitedBlock)
        width, delimiter = len(self._names), self._source_delimiter
        # A header of one column does not show which delimiter its file has.
        other_way = ", or name another delimiter with --delimiter" if width == 1 else ""
        return (
            f"{records.cells(row)} fields where the header has {width};"
            f" a value that holds {delimiter!r} needs quotes{other_way}"
        )


class LinesAsTable(Delimited):
    """One URL a line, with `--add` or `--param`. The output is a table that starts with `url`."""

    def _header(self, source: Source, blocks: Iterator[bytes]) -> Header:
        # No line holds this delimiter, so each is one cell.
        self._quoting = "none"
        return Header(["url"], b"url", b"", "\n", lines_above=-1)

    def _replacing(self, records: core.RecordBlock, results: Results) -> list[Any]:
        """The lines were not cells before, so they must not become formulas either."""
        if self._job.arguments.replace:
            return super()._replacing(records, results)
        return [self._as_cells(records.values(0), is_canonical=False)]


def _taking_first(queue: deque[_Item], others: Iterable[_Item]) -> Iterator[_Item]:
    """Whatever is put in `queue` meanwhile comes before the next of `others`."""
    for item in others:
        yield item
        while queue:
            yield queue.popleft()


def _bad_quotes(fault: str, line: int, size: int = 0) -> BadInput:
    cause = _AMBIGUOUS if fault == "ambiguous" else _NOT_CLOSED
    if fault == "unclosed" and size > LONGEST_LINE:
        cause = f"{_TOO_LONG}; pass --quoting none if quotes in this file are ordinary text"
    return BadInput(f"line {line}: {cause}")
