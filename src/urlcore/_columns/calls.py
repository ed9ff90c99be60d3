"""`canonicalize`, `fingerprint` and `parts` over a column, a batch at a time."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from urlcore._backend import core
from urlcore._cells import is_one_value
from urlcore._columns.column import Column
from urlcore._columns.workers import Workers
from urlcore._parts import Parts

Result = TypeVar("Result")
_kinds: dict[type, type[Column]] = {list: Column, tuple: Column}


def kind_of(source: object) -> type[Column]:
    """A value can only come from a library that is already imported."""

    def is_from(library: str, *names: str) -> bool:
        module = sys.modules.get(library)
        return bool(module and isinstance(source, tuple(getattr(module, name) for name in names)))

    if is_from("numpy", "ndarray"):
        from urlcore._columns.numpy_array import NumpyColumn

        return NumpyColumn
    if is_from("pandas", "Series", "Index"):
        from urlcore._columns.pandas_series import PandasColumn

        return PandasColumn
    if is_from("polars", "Series"):
        from urlcore._columns.polars_series import PolarsColumn

        return PolarsColumn
    if isinstance(source, Mapping) or hasattr(type(source), "columns"):
        raise TypeError(f"expected one column of URLs, not a whole {type(source).__name__}")
    if hasattr(source, "__arrow_c_array__") or hasattr(source, "__arrow_c_stream__"):
        from urlcore._columns.arrow_array import ArrowColumn

        return ArrowColumn
    return Column


def open_column(source: object) -> Column:
    kind = _kinds.get(type(source))
    if kind is None:
        kind = _kinds[type(source)] = kind_of(source)
    return kind(source)


class Run:
    """One pass over a column, with its base or column of bases."""

    def __init__(self, rules: core.Rules, column: Column, base: object) -> None:
        self.rules = rules
        self.storage = column.storage
        self.workers = Workers(rules.given().threads, len(self.storage))
        self.base = base
        self.bases = None if base is None or is_one_value(base) else open_column(base).storage
        if self.bases is not None and len(self.bases) != len(self.storage):
            raise ValueError(f"base has {len(self.bases)} rows, but urls has {len(self.storage)}")

    def each_batch(self, work: Callable[[core.Batch], Result]) -> list[Result]:
        def run(batch: range) -> Result:
            base = self.base if self.bases is None else self.bases.rows(batch)
            return work(core.Batch(self.rules, self.storage.rows(batch), batch.start, base))

        return self.workers.map(run, self.storage.batches())


def lenient(rules: core.Rules) -> core.Rules:
    return core.Rules(rules.given()._replace(errors="null"))


def canonicalize(rules: core.Rules, urls: object, base: object) -> Any:
    column = open_column(urls)
    if base is None or is_one_value(base):
        coded = column.map_categories(lambda values: canonicalize(lenient(rules), values, base))
        if coded is not None:
            return coded
    run = Run(rules, column, base)
    kept = run.each_batch(lambda batch: run.storage.keep(batch.canonical_texts()))
    return column.texts(run.storage.join(kept, run.workers))


def fingerprint_words(
    rules: core.Rules, urls: object, base: object
) -> tuple[Column, Any, Any, int]:
    """The column, then NumPy arrays of its fingerprints and of its nulls, then how many nulls."""
    import numpy

    column = open_column(urls)
    words = numpy.empty(len(column.storage), numpy.uint64)
    missing = numpy.zeros(len(words), numpy.bool_)
    nulls = Run(rules, column, base).each_batch(
        lambda batch: batch.write_fingerprints(words, missing)
    )
    return column, words, missing, sum(nulls)


def fingerprint(rules: core.Rules, urls: object, base: object, signed: bool) -> Any:
    column, words, missing, nulls = fingerprint_words(rules, urls, base)
    return column.fingerprints(words.view("int64") if signed else words, missing if nulls else None)


def parts(rules: core.Rules, urls: object, base: object) -> Any:
    column = open_column(urls)
    storage = column.storage
    run = Run(rules, column, base)
    kept = run.each_batch(lambda batch: [storage.keep(texts) for texts in batch.part_texts()])
    scheme, host, port, path, query, fragment = (
        storage.join([batch[part] for batch in kept], run.workers) for part in range(6)
    )
    return column.table(
        Parts(scheme, host, storage.ports(port), path, query, fragment, storage.domains(host))
    )
