"""What every format does with its URLs: compute the results, report the bad rows, drop repeats.

A column is a list or an Arrow array, as the format has it.
"""

from argparse import Namespace
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

import urlcore
from urlcore._options import OptionError
from urlcore._parts import PART_NAMES
from urlcore.cli.messages import Failure, Report, flag, why_bad
from urlcore.cli.new_columns import new_columns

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


class Results(NamedTuple):
    """The results for a batch of rows."""

    canonical: list[Any]  # A column for each `--column`.
    added: list[Any]  # A column for each of `Conversion.added`.
    bad: dict[int, int]  # For each bad row, which `--column` is bad.
    missing: set[int]  # The rows that have no URL, and are not bad.


class Conversion:
    """One run's options, and what it has seen so far."""

    def __init__(self, arguments: Namespace) -> None:
        _check_combination(arguments)
        self.arguments = arguments
        self.columns: list[str] = arguments.column or ["url"]
        self.added = new_columns(self.columns, arguments)
        self.report = Report()
        base, common = arguments.base, {name: getattr(arguments, name) for name in _PASSED_ON}
        tracking = urlcore.TRACKING_PARAMS if arguments.drop_tracking_params else ()
        dropped = [*arguments.drop_params, *tracking]
        options: dict[str, Any] = common | {"drop_params": dropped, "merge": arguments.merge}
        options["keep_params"] = arguments.keep_params
        try:
            self.canonicalize: Any = urlcore.Canonicalizer(base, errors="null", **options)
            self._raising: Any = urlcore.Canonicalizer(base, **options)
            # `--param` must find the fields that other options remove from the URL.
            self._whole_query: Any = urlcore.Canonicalizer(base, errors="null", **common)
        except urlcore.InvalidURL as error:
            raise Failure(f"--base takes an absolute URL, not {error.url!r}") from None
        except OptionError as error:
            raise Failure(error.worded(flag)) from None
        # The results are canonical already. With every rule off, they are compared as written.
        self._as_written: dict[str, Any] = {"normalize_escapes": False, "errors": "null"}
        self._as_written["threads"] = arguments.threads
        self._seen = urlcore.VisitedSet(**self._as_written) if arguments.unique else None

    def results(self, urls: list[Any], bases: Any, faulty: Collection[int] = ()) -> Results:
        """`urls` has a column for each `--column`. Several threads may call this at once."""
        canonical = [self.canonicalize(column, bases) for column in urls]
        added, bad, absent = [], dict.fromkeys(faulty, 0), []
        for source, column in enumerate(urls):
            added += self._new_values(source, column, bases, canonical[source])
            empty = _null_rows(canonical[source])
            absent.append(_null_rows(column) if empty else set())
            bad = dict.fromkeys(empty - absent[-1], source) | bad
        for new, values in zip(self.added, added, strict=True):
            for row in faulty if new.field == "why_invalid" else ():
                values[row] = "bad-row"
        return Results(canonical, added, bad, set.intersection(*absent) - bad.keys())

    def _new_values(self, source: int, urls: Any, bases: Any, canonical: Any) -> list[Any]:
        fields, params = self.arguments.add, self.arguments.param
        values = {"canonical": canonical}
        if wanted := [field for field in fields if field in PART_NAMES]:
            parts = self.canonicalize.parts(urls, bases, fields=wanted)
            values |= {field: parts[field] for field in wanted}
        if "fingerprint" in fields:
            values["fingerprint"] = self.canonicalize.fingerprint(urls, bases)
        if "why_invalid" in fields:
            values["why_invalid"] = self.canonicalize.why_invalid(urls, bases)
        query = self._whole_query.query_params(urls, params, bases) if params else {}
        own = [new for new in self.added if new.source == source]
        return [query[new.param] if new.field == "param" else values[new.field] for new in own]

    def tally(self, results: Results, describe: Callable[[int, int], str]) -> None:
        """Add a batch to the report. `describe(row, source)` says where and why a row is bad."""
        self.report.rows += len(results.canonical[0])
        self.report.missing_urls += len(results.missing)
        bad = results.bad
        self.report.add_bad_rows(len(bad), (describe(row, bad[row]) for row in sorted(bad)))

    def explain(self, url: Any, base: Any = None, source: int = 0) -> str:
        """Say why a URL is bad, in the command's terms."""
        if url is False or base is False:
            key = self.columns[source] if url is False else self.arguments.base_column
            return f"the value of {key!r} is not a string"
        column = f"in {self.columns[source]!r}, " if len(self.columns) > 1 else ""
        try:
            self._raising(url, base)
        except urlcore.InvalidURL as error:
            cause = why_bad(error, has_default_scheme=self.arguments.default_scheme is not None)
            return f"{column}{error.url!r}: {cause}"
        return "its base is not a URL"

    def first_sightings(self, urls: Any) -> Any:
        """A NumPy mask of the canonical URLs that have not been seen before. A null is False."""
        assert self._seen is not None
        return self._seen.add_many(urls)

    def rows_to_keep(self, results: Results) -> Any:
        """For `--unique`, a NumPy mask without the rows whose results repeat an earlier row's."""
        keys = results.canonical[0]
        if len(results.canonical) > 1:
            words = [urlcore.fingerprint(urls, **self._as_written) for urls in results.canonical]
            rows = zip(*(w if isinstance(w, list) else w.to_pylist() for w in words), strict=True)
            keys = [None if at in results.bad else f"row:{row}" for at, row in enumerate(rows)]
        keep = self.first_sightings(keys)
        keep[[*results.bad, *results.missing]] = True
        return keep


def _null_rows(column: Any) -> set[int]:
    if isinstance(column, list):
        return set() if all(column) else {row for row, value in enumerate(column) if value is None}
    if not column.null_count:
        return set()
    return set(column.is_null().to_numpy(zero_copy_only=False).nonzero()[0].tolist())


def _check_combination(arguments: Namespace) -> None:
    if not arguments.column:
        if arguments.base_column is not None or arguments.output_column:
            raise Failure("--base-column and --output-column need --column")
    elif arguments.format == "lines":
        raise Failure("--column is for tables, so it cannot go with --format lines")
    elif len(set(arguments.column)) < len(arguments.column):
        raise Failure("the same --column is given twice")
    if arguments.replace and arguments.output_column:
        raise Failure("--replace keeps the column's name, so it cannot go with --output-column")
    origins = (arguments.base, arguments.base_column, arguments.default_scheme)
    if sum(origin is not None for origin in origins) > 1:
        raise Failure("give only one of --base, --base-column and --default-scheme")
