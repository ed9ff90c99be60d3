"""CSV and TSV. A row is copied as it was written, and its result is put after it."""

from itertools import chain
from typing import BinaryIO

from urlcore.cli.formats import named_format
from urlcore.cli.formats.columns import Positions, find_columns, loosely, other_columns
from urlcore.cli.formats.header import find_header
from urlcore.cli.formats.records import Record, RecordReader
from urlcore.cli.job import Job, Rows
from urlcore.cli.messages import count
from urlcore.cli.sources import Source

_DELIMITERS = ",;\t|"


class Delimited:
    def __init__(self, job: Job, output: BinaryIO, delimiter: str) -> None:
        self._job = job
        self._output = output
        self._delimiter: str = job.arguments.delimiter or delimiter
        self._names: list[str] = []
        self._source_delimiter = self._delimiter

    def add(self, source: Source) -> None:
        arguments, notes = self._job.arguments, self._job.report.notes
        reader = RecordReader(source)
        delimiters = arguments.delimiter or self._delimiter + _DELIMITERS
        header = find_header(reader, arguments.column, delimiters)
        if header is None:
            notes.append(f"{source.name}: is empty")
            return
        if header.titled:
            above = count(header.lines_above, "line")
            notes.append(f"{source.name}: left out the {above} above the header")
        reader.skip(header.lines_above)
        self._source_delimiter = header.dialect.delimiter
        if not self._names and not self._is_format_named(source):
            self._delimiter = "\t" if self._source_delimiter == "\t" else ","
        batches = reader.batches(header.dialect)
        names, *first_batch = next(batches)
        positions = find_columns(names.fields, self._job)
        self._write_header(names)
        for batch in chain([first_batch], batches):
            self._write_batch(source, batch, positions)

    def close(self) -> None:
        pass

    def _is_format_named(self, source: Source) -> bool:
        """If not, the header chooses between CSV and TSV: a title above it may look like either."""
        arguments = self._job.arguments
        named = named_format(source.name) or named_format(arguments.output)
        return bool(named or arguments.format or arguments.delimiter)

    def _write_header(self, header: Record) -> None:
        if not self._names:
            self._names = header.fields
            self._output.write(self._line(header, self._job.output_column).encode())
        elif list(map(loosely, header.fields)) != list(map(loosely, self._names)):
            raise other_columns(header.fields, self._names)

    def _write_batch(self, source: Source, records: list[Record], positions: Positions) -> None:
        if not self._job.arguments.keep_blank_lines:
            blank, before = " \t" + self._source_delimiter, len(records)
            records = [record for record in records if record.text.strip(blank)]
            self._job.report.blank_rows += before - len(records)
        rows = Rows(
            lines=[record.line for record in records],
            urls=_column(records, positions.url),
            bases=None if positions.base is None else _column(records, positions.base),
            faults=self._overfull(records),
        )
        kept = self._job.canonicalize_rows(source, rows, records)
        self._output.write("".join([self._line(row, url or "") for row, url in kept]).encode())
        self._output.flush()

    def _overfull(self, records: list[Record]) -> dict[int, str]:
        """A stray delimiter may have cut the URL short, or pushed another value into its column."""
        width = len(self._names)
        # A header of one column does not show which delimiter its file has.
        other_way = ", or name another delimiter with --delimiter" if width == 1 else ""
        return {
            row: f"{len(fields)} fields where the header has {width};"
            f" a value that holds {self._source_delimiter!r} needs quotes{other_way}"
            for row, (_, _, fields) in enumerate(records)
            if len(fields) > width and "".join(fields[width:]).strip()
        }

    def _line(self, record: Record, result: str) -> str:
        delimiter, width, fields = self._delimiter, len(self._names), record.fields
        missing = width - (len(fields) or 1)
        if missing >= 0 and delimiter == self._source_delimiter:
            return f"{record.text}{delimiter * (missing + 1)}{self._quoted(result)}\n"
        padded = (fields or [""]) + [""] * missing
        extra = padded[width:] if "".join(padded[width:]) else []
        return delimiter.join(map(self._quoted, [*padded[:width], result, *extra])) + "\n"

    def _quoted(self, value: str) -> str:
        if self._delimiter in value or '"' in value or "\n" in value or "\r" in value:
            return '"' + value.replace('"', '""') + '"'
        return value


def _column(records: list[Record], position: int) -> list[str | None]:
    """An empty cell is these formats' null."""
    return [
        fields[position] if position < len(fields) and fields[position].strip() else None
        for _, _, fields in records
    ]
