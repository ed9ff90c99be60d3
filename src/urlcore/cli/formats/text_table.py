"""What CSV, TSV and JSON Lines share: split a block of rows, compute its results, write it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any, BinaryIO, NamedTuple, TypeVar

from urlcore._backend import core
from urlcore.cli.conversion import Conversion, Results
from urlcore.cli.sources import Source
from urlcore.files.read_ahead import in_order

_Piece = TypeVar("_Piece")


class _Batch(NamedTuple):
    records: core.RecordBlock
    urls: list[Any]
    bases: Any
    results: Results
    text: bytes | None  # None if it must wait for `--unique` to choose its rows.


class TextTable(ABC):
    _delimiter: str | None = None  # Between the cells that are written.
    _workers_split_rows = False

    def __init__(self, job: Conversion, output: BinaryIO) -> None:
        self._job = job
        self._output = output

    def close(self) -> None:  # noqa: B027 (Text has no footer.)
        pass

    @abstractmethod
    def _explain_fault(self, records: core.RecordBlock, row: int, fault: str) -> str:
        """Say what is wrong with a malformed row."""

    def _as_cells(self, values: core.Values, *, is_canonical: bool) -> core.Values:
        """Make a column of results safe to write, in place."""
        return values

    def _replacing(self, records: core.RecordBlock, results: Results) -> list[Any]:
        """The columns to write in place of the URLs, if any."""
        columns = results.canonical if self._job.arguments.replace else []
        return [self._as_cells(urls, is_canonical=True) for urls in columns]

    def _convert(
        self,
        source: Source,
        pieces: Iterable[_Piece],
        split: Callable[[_Piece], core.RecordBlock],
        base_place: int | None,
        first_line: int,
    ) -> Iterable[core.RecordBlock]:
        """Write each piece of the input, and yield its rows just before that.

        The wanted values of a row start with those of the `--column`s.
        """
        job = self._job

        def work(piece: _Piece) -> _Batch:
            records = split(piece)
            urls = [records.values(place) for place in range(len(job.columns))]
            bases = None if base_place is None else records.values(base_place)
            results = job.results(urls, bases, records.faults())
            text = None if job.arguments.unique else self._written(records, results, None)
            return _Batch(records, urls, bases, results, text)

        workers = source.workers(job.arguments.threads, caller_waits=self._workers_split_rows)
        for batch in in_order(work, pieces, workers):
            yield batch.records
            first_line += self._tally(source, batch, first_line)
            text = batch.text
            if text is None:
                keep = job.rows_to_keep(batch.results).tobytes()
                text = self._written(batch.records, batch.results, keep)
            self._output.write(text)
            self._output.flush()

    def _tally(self, source: Source, batch: _Batch, first_line: int) -> int:
        """Add the batch to the report, and return how many lines it has."""
        job, records, faults = self._job, batch.records, batch.records.faults()
        undecodable = {}
        for row in faults:
            line, text = records.row(row)
            undecodable[row] = source.undecodable(text, first_line + line, job.arguments.errors)

        def describe(row: int, column: int) -> str:
            line, _ = records.row(row)
            if row in faults:
                cause = undecodable[row] or self._explain_fault(records, row, faults[row])
            else:
                base = None if batch.bases is None else batch.bases.get(row)
                cause = job.explain(batch.urls[column].get(row), base, column)
            return f"{source.name}, line {first_line + line}: {cause}"

        job.tally(batch.results, describe)
        _, blanks, lines = records.counts()
        job.report.blank_rows += blanks
        return lines

    def _written(self, records: core.RecordBlock, results: Results, keep: bytes | None) -> bytes:
        arguments = self._job.arguments
        added = [
            self._as_cells(values, is_canonical=new.field == "canonical")
            if new.type in ("string", "list")
            else values
            for new, values in zip(self._job.added, results.added, strict=True)
        ]
        pieces = records.write(self._replacing(records, results), added, keep)
        if len(pieces) > 1 and arguments.replace and arguments.drop_userinfo:
            from urlcore.cli.formats.passwords import row_without_passwords

            # Every second piece is a malformed row.
            pieces[1::2] = [row_without_passwords(row, self._delimiter) for row in pieces[1::2]]
        return b"".join(pieces)
