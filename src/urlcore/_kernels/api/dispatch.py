"""Sends a call to the code for one value, for a short list, or for any other column."""

from typing import Any

from urlcore._coerce import is_one_value
from urlcore._kernels import _cython as cython
from urlcore._parts import PORT, port_numbers

if not cython.compiled:
    from urlcore._kernels.base.spans import Flag, Index
    from urlcore._kernels.bridge.inputs import parse_value, refusal, set_base, url_source
    from urlcore._kernels.column.batch import NO_COLUMN, Batch
    from urlcore._kernels.column.emitter import Emitter
    from urlcore._kernels.column.reader import object_rows
    from urlcore._kernels.column.sizes import is_little_work
    from urlcore._kernels.column.writer import Texts
    from urlcore._kernels.url.rules import Rules
    from urlcore._kernels.url.state import Parser


BATCH_ROWS = 8192
COLUMN_LOADERS = cython.declare(list, cython.cast(list, []))


def set_column_loader(load: Any) -> None:
    """`load()` gives the module that handles columns, which is itself built on the core."""
    COLUMN_LOADERS[:] = [load]


@cython.cfunc
def apply_to_columns(emitter: Emitter, rules: Rules, inputs: dict[str, Any]) -> Any:
    return COLUMN_LOADERS[0]().apply(emitter, rules, inputs)


@cython.cfunc
@cython.inline
def is_single(urls: object) -> Flag:
    if isinstance(urls, (str, bytes)):
        return True
    return type(urls) is not list and is_one_value(urls)


@cython.cfunc
@cython.inline
def parse_one(parser: Parser, url: object, base: object) -> Flag:
    """False for a bad URL with `errors="null"`."""
    if base is None:
        parser.has_base = False
    else:
        set_base(parser, base)
    if parse_value(parser, url):
        return True
    if parser.rules.raises or parser.fatal:
        raise refusal(parser, url, None, "")
    return False


@cython.cfunc
def list_results(emitter: Emitter, rules: Rules, first: Index, inputs: list[Any]) -> list[Any]:
    """Each column of the result for one batch. The first input is a list, and is replaced."""
    rows = object_rows(inputs[0])
    inputs[0] = rows
    columns = emitter.texts(Batch(rules, first, rows.count, inputs))
    return [listed(columns[place], emitter.types[place]) for place in range(emitter.width)]


@cython.cfunc
def listed(column: Any, kind: Any) -> Any:
    if not isinstance(column, Texts):
        return column.to_list(kind.record)
    return port_numbers(column.to_list()) if kind == PORT else column.to_list()


@cython.cfunc
def one_result(emitter: Emitter, rules: Rules, inputs: list[Any]) -> Any:
    """The result for inputs that are all single values."""
    inputs[0] = [inputs[0]]
    values = [column[0] for column in list_results(emitter, rules, NO_COLUMN, inputs)]
    record = emitter.record
    return values[0] if record is None else tuple.__new__(record, values)


@cython.cfunc
def apply_to_one(emitter: Emitter, rules: Rules, url: object, base: object) -> Any:
    if not isinstance(url, str):
        url_source(url, "a text" if emitter.cuts_by_bytes else "a URL")
    return one_result(emitter, rules, [url, base])


@cython.ccall
def short_list_results(emitter: Emitter, rules: Rules, inputs: list[Any]) -> list[Any] | None:
    """`list_results`, if the first input is a list that makes one batch and no other is a column.

    Such a list needs none of the work of a long column.
    """
    values = inputs[0]
    if type(values) is not list or len(values) > BATCH_ROWS or not emitter.width:
        return None
    for place in range(1, len(inputs)):
        if inputs[place] is not None and type(inputs[place]) is not str:
            return None
    if emitter.cuts_by_bytes and not is_little_work(values):
        return None
    return list_results(emitter, rules, 0, inputs)


@cython.cfunc
def apply_to_inputs(
    emitter: Emitter, rules: Rules, names: tuple[str, ...], inputs: list[Any]
) -> Any:
    """At least one input is a column."""
    columns = short_list_results(emitter, rules, inputs)
    if columns is None:
        named = {names[place]: inputs[place] for place in range(len(names))}
        return apply_to_columns(emitter, rules, named)
    record = emitter.record
    return columns[0] if record is None else tuple.__new__(record, columns)


@cython.cfunc
def apply_to_many(emitter: Emitter, rules: Rules, urls: Any, base: object) -> Any:
    return apply_to_inputs(emitter, rules, ("urls", "base"), [urls, base])


@cython.cfunc
def apply_to_any(emitter: Emitter, rules: Rules, urls: object, base: object) -> Any:
    """A function that is often called in a loop has a quicker way of its own for one URL."""
    if is_single(urls):
        return apply_to_one(emitter, rules, urls, base)
    return apply_to_many(emitter, rules, urls, base)
