"""Runs any of the public functions over columns, a batch at a time."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from urlcore._backend import core
from urlcore._coerce import is_one_value, is_polars_expression
from urlcore._columns.batches import Plan, plan_by_bytes, plan_by_rows
from urlcore._columns.column import Column
from urlcore._columns.kinds import KINDS, open_column
from urlcore._columns.workers import share
from urlcore._parts import PORT, TEXT, ListOf


def apply(
    emitter: core.Emitter, rules: core.Rules, given: dict[str, Any], missing: Any = None
) -> Any:
    """`given` has the emitter's inputs by name. The result is like the first that is a column.

    For a table, `missing` may be a bytearray of zeros. It gets a 1 for each null or bad row.
    """
    shape = emitter.shape()
    for value in given.values():
        if value is not None and type(value) not in KINDS and is_polars_expression(value):
            from urlcore._columns.polars_expression import mapped

            return mapped(partial(apply, emitter, rules), shape, given)
    model, inputs = open_inputs(given)
    if shape.numbers:
        values, missing = write_numbers(emitter, rules, model, inputs)
        if 1 not in missing:
            return model.numbers(values, None)
        import numpy

        return model.numbers(values, numpy.frombuffer(missing, bool))
    if shape.record:
        return model.table(shape, write_columns(emitter, rules, model, inputs, missing))
    (kind,) = shape.column_types()
    if model.is_coded and kind == TEXT and sum(isinstance(one, Column) for one in inputs) == 1:
        name = next(name for name, value in given.items() if not is_one_value(value))
        lenient = core.Rules(rules.given()._replace(errors="null"))
        coded = model.map_categories(lambda rows: apply(emitter, lenient, given | {name: rows}))
        if coded is not None:
            return coded
    (result,) = write_columns(emitter, rules, model, inputs, None)
    return model.lists(kind, result) if isinstance(kind, ListOf) else model.texts(result)


def open_inputs(given: dict[str, Any]) -> tuple[Column, list[Any]]:
    """The first column, and all the inputs, with each column opened and checked against it."""
    inputs = []
    columns: dict[str, Column] = {}
    for name, value in given.items():
        if type(value) in KINDS or not (value is None or is_one_value(value)):
            value = columns[name] = open_column(value)
        inputs.append(value)
    if len(columns) > 1:
        check_alignment(columns)
    return next(iter(columns.values())), inputs


def check_alignment(columns: dict[str, Column]) -> None:
    (first, model), *others = columns.items()
    for name, other in others:
        if other.storage.size != model.storage.size:
            raise ValueError(
                f"{name} has {other.storage.size} rows, but {first} has {model.storage.size}"
            )
    labelled = [(name, one.labels) for name, one in columns.items() if one.labels is not None]
    for name, labels in labelled[1:]:
        if not labels.equals(labelled[0][1]):
            raise ValueError(
                f"the index of {name} differs from that of {labelled[0][0]}; align them with "
                f".reindex(), or pass {name}.to_numpy() to pair the rows by position"
            )


def plan_for(emitter: core.Emitter, rules: core.Rules, model: Column, inputs: list[Any]) -> Plan:
    threads = rules.given().threads
    if emitter.has_long_rows():
        return plan_by_bytes(model.storage, threads, None if inputs[0] is model else inputs[0])
    return plan_by_rows(model.storage, threads)


def run_batches(
    work: Callable[[core.Batch, range], None], rules: core.Rules, inputs: list[Any], plan: Plan
) -> None:
    def run(rows: range) -> None:
        given = [one.storage.rows(rows) if isinstance(one, Column) else one for one in inputs]
        work(core.Batch(rules, rows.start, len(rows), given), rows)

    share(run, *plan)


def write_columns(
    emitter: core.Emitter, rules: core.Rules, model: Column, inputs: list[Any], missing: Any
) -> list[Any]:
    """Each column of the result, held as the model's rows are."""
    storage, shape = model.storage, emitter.shape()
    plan = plan_for(emitter, rules, model, inputs)
    # Only the first input's rows can be handed on as they are, and only to a single column.
    keeps_rows = not shape.record and inputs[0] is model
    kinds = shape.column_types()
    sinks = [storage.sink(kind, plan[0], keeps_rows) for kind in kinds]

    def keep(batch: core.Batch, rows: range) -> None:
        if missing is not None:
            batch.note_missing(missing)
        for sink, column in zip(sinks, emitter.texts(batch), strict=True):
            sink.put(rows, column)

    run_batches(keep, rules, inputs, plan)
    results = [sink.result() for sink in sinks]
    if PORT in kinds:
        results[kinds.index(PORT)] = storage.ports(results[kinds.index(PORT)])
    return results


def write_numbers(
    emitter: core.Emitter, rules: core.Rules, model: Column, inputs: list[Any]
) -> tuple[Any, bytearray]:
    """A NumPy array of the results, and a byte for each row that is 1 if it is null."""
    import numpy

    values = numpy.zeros(model.storage.size, emitter.shape().numbers)
    missing = bytearray(b"\1") * model.storage.size
    plan = plan_for(emitter, rules, model, inputs)
    run_batches(lambda batch, _: emitter.write_numbers(batch, values, missing), rules, inputs, plan)
    return values, missing


def fingerprint_words(rules: core.Rules, urls: object, base: object) -> tuple[Any, bytearray]:
    """What `write_numbers` gives for fingerprints, whatever the kind of column."""
    return write_numbers(core.FINGERPRINTS, rules, *open_inputs({"urls": urls, "base": base}))
