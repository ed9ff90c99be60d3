"""Sends a call to the code for one value, for a short list, or for any other column."""

from typing import Any

from urlcore._coerce import is_one_value
from urlcore._kernels import _cython as cython
from urlcore._parts import port_numbers

if not cython.compiled:
    from urlcore._kernels.base.spans import Flag, Index
    from urlcore._kernels.bridge.inputs import parse_value, refusal, set_base, url_source
    from urlcore._kernels.column.batch import NO_COLUMN, Batch
    from urlcore._kernels.column.emitter import Emitter
    from urlcore._kernels.column.reader import object_rows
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


@cython.ccall
def list_results(
    emitter: Emitter, rules: Rules, first: Index, values: list[object], base: object
) -> list[Any]:
    """Each column of text for one batch of Python objects."""
    rows = object_rows(values)
    batch = Batch(rules, first, rows.count, [rows, base])
    return [cython.cast(Texts, texts).to_list() for texts in emitter.texts(batch)]


@cython.cfunc
def apply_to_one(emitter: Emitter, rules: Rules, url: object, base: object) -> Any:
    if not isinstance(url, str):
        url_source(url, "a URL")
    values = [column[0] for column in list_results(emitter, rules, NO_COLUMN, [url], base)]
    record = emitter.record
    return values[0] if record is None else tuple.__new__(record, values)


@cython.cfunc
def apply_to_many(emitter: Emitter, rules: Rules, urls: Any, base: object) -> Any:
    """A short list needs none of the work that goes into a long column."""
    is_short: Flag = type(urls) is list and len(urls) <= BATCH_ROWS
    if not (is_short and emitter.width and (base is None or type(base) is str)):
        return apply_to_columns(emitter, rules, {"urls": urls, "base": base})
    columns = list_results(emitter, rules, 0, urls, base)
    record, port, _ = emitter.result_shape
    if port is not None:
        columns[port] = port_numbers(columns[port])
    return columns[0] if record is None else tuple.__new__(record, columns)


@cython.cfunc
def apply_to_any(emitter: Emitter, rules: Rules, urls: object, base: object) -> Any:
    """A function that is often called in a loop has a quicker way of its own for one URL."""
    if is_single(urls):
        return apply_to_one(emitter, rules, urls, base)
    return apply_to_many(emitter, rules, urls, base)
