"""What every format does with its URLs: compute the results, report the bad rows, drop repeats.

A column is `core.Values` in the text formats, and an Arrow array in Parquet.
"""

from argparse import Namespace
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

import urlcore
from urlcore._backend import core
from urlcore._options import OptionError
from urlcore.cli.messages import Failure, Report, flag, why_bad
from urlcore.cli.new_columns import new_columns
from urlcore.cli.process import load_numpy

_PASSED_ON = (
    "schemes",
    "default_scheme",
    "normalize_escapes",
    "drop_fragment",
    "drop_userinfo",
    "sort_query",
    "strict",
    "threads",
    "merge",
    "keep_params",
)
# Any odd number mixes the fingerprints of several columns.
_MIXER = 0x9E37_79B9_7F4A_7C15


class Results(NamedTuple):
    """The results for a batch of rows."""

    canonical: list[Any]  # A column for each `--column`.
    added: list[Any]  # A column for each of `Conversion.added`.
    fingerprints: list[Any]  # With `--unique`, a column for each `--column`.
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
        tracking = urlcore.TRACKING_PARAMS if arguments.drop_tracking_params else ()
        options = {name: getattr(arguments, name) for name in _PASSED_ON}
        options["drop_params"] = [*arguments.drop_params, *tracking]
        try:
            self.canonicalize: Any = urlcore.Canonicalizer(arguments.base, errors="null", **options)
            self._raising: Any = urlcore.Canonicalizer(arguments.base, **options)
        except urlcore.InvalidURL as error:
            raise Failure(f"--base takes an absolute URL, not {error.url!r}") from None
        except OptionError as error:
            raise Failure(error.worded(flag)) from None
        self._rules = core.rules_named(self.canonicalize.options)
        fields = arguments.add + ["fingerprint"] * arguments.unique
        self._emitter = core.TableEmitter(fields, arguments.param)
        if arguments.unique:
            load_numpy()
        # Results are canonical already. With every rule off, they are compared as written.
        self._seen = urlcore.VisitedSet(
            normalize_escapes=False, errors="null", threads=arguments.threads
        )

    def growth(self) -> int:
        """About how many bytes even the shortest row may gain."""
        base = len(self.arguments.base or "")
        return base * len(self.columns) + sum(len(new.name) + 10 + base for new in self.added)

    def results(self, urls: list[Any], bases: Any, faulty: Collection[int] = ()) -> Results:
        """`urls` has a column for each `--column`. Several threads may call this at once."""
        base = self.arguments.base if bases is None else bases
        tables = [self._table(column, base) for column in urls]
        bad = dict.fromkeys(faulty, 0)
        for source, table in enumerate(tables):
            bad = dict.fromkeys(_rows_where(table["why_invalid"], is_null=False), source) | bad
            for row in faulty:
                table["why_invalid"].put(row, b"bad-row")
        canonical = [table["canonical"] for table in tables]
        missing = set.intersection(*(set(_rows_where(one, is_null=True)) for one in canonical))
        added = [tables[new.source][new.field] for new in self.added]
        fingerprints = [table["fingerprint"] for table in tables]
        return Results(canonical, added, fingerprints, bad, missing - bad.keys())

    def _table(self, urls: Any, base: Any) -> Any:
        """Every result for one column of URLs, by name."""
        if isinstance(urls, core.Values):
            return self._emitter.values(self._rules, urls, base)
        from urlcore._columns import apply

        return apply(self._emitter, self._rules, {"urls": urls, "base": base})

    def tally(self, results: Results, describe: Callable[[int, int], str]) -> None:
        """Add a batch to the report. `describe(row, source)` says where and why a row is bad."""
        self.report.rows += len(results.canonical[0])
        self.report.missing_urls += len(results.missing)
        bad = results.bad
        self.report.add_bad_rows(len(bad), (describe(row, bad[row]) for row in sorted(bad)))

    def explain(self, url: Any, base: Any = None, source: int = 0) -> str:
        """Say why a URL is bad, in the command's terms."""
        if core.NOT_A_STRING in (url, base):
            key = self.columns[source] if url == core.NOT_A_STRING else self.arguments.base_column
            return f"the value of {key!r} is not a string"
        column = f"in {self.columns[source]!r}, " if len(self.columns) > 1 else ""
        try:
            self._raising(url, base if base and base.strip() else None)
        except urlcore.InvalidURL as error:
            cause = why_bad(error, has_default_scheme=self.arguments.default_scheme is not None)
            return f"{column}{error.url!r}: {cause}"
        return "its base is not a URL"

    def first_sightings(self, urls: Any) -> Any:
        """A NumPy mask of the canonical URLs that have not been seen before. A null is False."""
        return self._seen.add_many(urls)

    def rows_to_keep(self, results: Results) -> Any:
        """For `--unique`, a NumPy mask without the rows whose results repeat an earlier row's."""
        import numpy

        words, *others = map(_numbers, results.fingerprints)
        for other in others:
            words = words * _MIXER + other
        always = numpy.zeros(len(words), bool)
        always[[*results.bad, *results.missing]] = True
        return self._seen._add_words(words, always) | always


def _rows_where(column: Any, *, is_null: bool) -> list[int]:
    if isinstance(column, core.Values):
        return column.rows_where(is_null)
    if column.null_count == (0 if is_null else len(column)):
        return []
    mask = column.is_null() if is_null else column.is_valid()
    return list(mask.to_numpy(zero_copy_only=False).nonzero()[0].tolist())


def _numbers(digits: Any) -> Any:
    """A NumPy array, with 0 for a null."""
    import numpy

    if not isinstance(digits, core.Values):
        return digits.cast("uint64").fill_null(0).to_numpy().copy()
    words = numpy.empty(len(digits), numpy.uint64)
    digits.write_numbers(words)
    return words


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
