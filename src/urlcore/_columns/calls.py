"""Runs any of the public functions over columns, a batch at a time."""

from __future__ import annotations

from functools import partial
from itertools import repeat
from typing import Any

from urlcore._backend import core
from urlcore._coerce import is_one_value, is_polars_expression
from urlcore._columns.batches import Plan, plan_by_bytes, plan_by_rows
from urlcore._columns.column import Column, ObjectStorage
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
    model, inputs = open_inputs(given, emitter.has_long_rows())
    if shape.numbers:
        values, missing = write_numbers(emitter, rules, model, inputs)
        if 1 not in missing:
            return model.numbers(values, None)
        import numpy

        return model.numbers(values, numpy.frombuffer(missing, bool))
    if shape.record:
        return model.table(shape, write_columns(emitter, rules, model, inputs, missing))
    (kind,) = emitter.column_types()
    if model.is_coded and kind == TEXT and sum(isinstance(one, Column) for one in inputs) == 1:
        name = next(name for name, value in given.items() if not is_one_value(value))
        lenient = core.Rules(rules.given()._replace(errors="null"))
        coded = model.map_categories(lambda rows: apply(emitter, lenient, given | {name: rows}))
        if coded is not None:
            return coded
    (result,) = write_columns(emitter, rules, model, inputs, None)
    return model.lists(kind, result) if isinstance(kind, ListOf) else model.texts(result)


def open_inputs(given: dict[str, Any], has_long_rows: bool = False) -> tuple[Column, list[Any]]:
    """The first column, and all the inputs, with each column opened and checked against it."""
    inputs: list[Any] = []
    columns: dict[str, Column] = {}
    for name, value in given.items():
        if type(value) in KINDS or not (value is None or is_one_value(value)):
            value = columns[name] = open_column(value, has_long_rows and not inputs)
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
    if emitter.has_long_rows():
        return plan_by_bytes(model.storage, rules, None if inputs[0] is model else inputs[0])
    return plan_by_rows(model.storage, rules)


def batch_of(rules: core.Rules, inputs: list[Any], rows: range, missing: Any = None) -> core.Batch:
    given = [one.storage.rows(rows) if isinstance(one, Column) else one for one in inputs]
    batch = core.Batch(rules, rows.start, len(rows), given)
    if missing is not None:
        batch.note_missing(missing)
    return batch


def write_columns(
    emitter: core.Emitter, rules: core.Rules, model: Column, inputs: list[Any], missing: Any
) -> list[Any]:
    """Each column of the result, held as the model's rows are."""
    storage, kinds = model.storage, emitter.column_types()
    if type(storage) is ObjectStorage and inputs[0] is model and missing is None:
        is_short = storage.size <= core.BATCH_ROWS and not emitter.has_long_rows()
        values = storage.take(0, storage.size) if is_short else storage.whole
        results = core.short_list_results(emitter, rules, [values, *inputs[1:]])
        if results is not None:
            return results
    batches, threads = plan_for(emitter, rules, model, inputs)
    # Only the first input's rows can be handed on as they are, and only to a single column.
    keeps_rows = inputs[0] is model and not emitter.shape().record
    if len(batches) == 1 and not storage.is_split:  # There is nothing to put in order.
        columns = emitter.texts(batch_of(rules, inputs, batches[0], missing))
        results = list(map(storage.result, kinds, columns, repeat(keeps_rows)))
    else:
        sinks = [storage.sink(kind, batches, keeps_rows) for kind in kinds]

        def keep(rows: range) -> None:
            columns = emitter.texts(batch_of(rules, inputs, rows, missing))
            for sink, column in zip(sinks, columns, strict=True):
                sink.put(rows, column)

        share(keep, batches, threads)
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
    share(
        lambda rows: emitter.write_numbers(batch_of(rules, inputs, rows), values, missing),
        *plan_for(emitter, rules, model, inputs),
    )
    return values, missing


def fingerprint_words(rules: core.Rules, urls: object, base: object) -> tuple[Any, bytearray]:
    """What `write_numbers` gives for fingerprints, whatever the kind of column."""
    return write_numbers(core.FINGERPRINTS, rules, *open_inputs({"urls": urls, "base": base}))
