"""What every format does with its URLs: canonicalise, report the bad ones, drop the repeats."""

from argparse import Namespace
from collections.abc import Iterator
from itertools import compress
from typing import Any, NamedTuple, TypeVar

import urlcore
from urlcore.cli.messages import Failure, Report, with_flags
from urlcore.cli.sources import Source

_Row = TypeVar("_Row")

_PASSED_ON = (
    "schemes",
    "default_scheme",
    "normalize_escapes",
    "drop_fragment",
    "drop_userinfo",
    "sort_query",
    "strict",
    "threads",
)


class Rows(NamedTuple):
    """A batch of a text table, by column. `faults` says what is wrong with a malformed row."""

    lines: list[int]
    urls: list[str | None]
    bases: list[str | None] | None
    faults: dict[int, str]


class Job:
    def __init__(self, arguments: Namespace) -> None:
        _check_combination(arguments)
        self.arguments = arguments
        self.output_column: str = arguments.output_column or "canonical"
        self.report = Report()
        options = {name: getattr(arguments, name) for name in _PASSED_ON}
        tracking = urlcore.TRACKING_PARAMS if arguments.drop_tracking_params else ()
        options["drop_params"] = (*arguments.drop_params, *tracking)
        try:
            self.canonicalize: Any = urlcore.Canonicalizer(arguments.base, errors="null", **options)
            self._raising: Any = urlcore.Canonicalizer(arguments.base, **options)
        except urlcore.InvalidURL as error:
            raise Failure(f"--base takes an absolute URL, not {error.url!r}") from None
        except ValueError as error:
            raise Failure(with_flags(str(error))) from None
        # The results are canonical already; with no rule left on, they are compared as printed.
        self._seen = (
            urlcore.VisitedSet(normalize_escapes=False, errors="null", threads=arguments.threads)
            if arguments.unique
            else None
        )

    def explain(self, url: str | bytes | None, base: str | bytes | None = None) -> str:
        """Say why a row is bad, in the command's terms."""
        try:
            self._raising(url, base)
        except urlcore.InvalidURL as error:
            return f"{error.url!r}: {with_flags(error.reason)}"
        return "its base is not a URL"

    def first_sightings(self, results: Any) -> Any:
        """A NumPy mask of the results that have not been seen before. A bad row is False."""
        assert self._seen is not None
        return self._seen.add_many(results)

    def canonicalize_rows(
        self, source: Source, rows: Rows, records: list[_Row]
    ) -> Iterator[tuple[_Row, str | None]]:
        """Pair each record that is to be written with its result."""
        results = self.canonicalize(rows.urls, rows.bases)
        for row in rows.faults:
            results[row] = None
        empty = [row for row, result in enumerate(results) if result is None]
        bad = [row for row in empty if row in rows.faults or rows.urls[row] is not None]
        self.report.rows += len(results)
        self.report.missing_urls += len(empty) - len(bad)
        self.report.add_bad_rows(len(bad), (self._describe(source, rows, row) for row in bad))
        pairs = zip(records, results, strict=True)
        if not self.arguments.unique:
            return pairs
        keep = self.first_sightings(results)
        keep[empty] = True
        return compress(pairs, keep.tolist())

    def _describe(self, source: Source, rows: Rows, row: int) -> str:
        base = None if rows.bases is None else rows.bases[row]
        cause = rows.faults.get(row) or self.explain(rows.urls[row], base)
        return f"{source.name}, line {rows.lines[row]}: {cause}"


def _check_combination(arguments: Namespace) -> None:
    if arguments.column is None:
        if arguments.base_column is not None or arguments.output_column is not None:
            raise Failure("--base-column and --output-column need --column")
    elif arguments.format == "lines":
        raise Failure("--column is for tables, so it cannot go with --format lines")
    origins = (arguments.base, arguments.base_column, arguments.default_scheme)
    if sum(origin is not None for origin in origins) > 1:
        raise Failure("give only one of --base, --base-column and --default-scheme")
    if arguments.output_column is not None and not arguments.output_column.isprintable():
        raise Failure(f"--output-column takes a printable name, not {arguments.output_column!r}")
