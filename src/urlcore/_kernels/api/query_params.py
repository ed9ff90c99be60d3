"""`query_params`, and the part `params`."""

from typing import Any

from urlcore._kernels import _cython as cython
from urlcore._options import distinct_names
from urlcore._parts import Shape, fields_type

if not cython.compiled:
    from urlcore._kernels.api.dispatch import apply_to_any
    from urlcore._kernels.api.rules_cache import in_order, remembered, rules_named
    from urlcore._kernels.base.memory import item_at
    from urlcore._kernels.base.name_table import NOT_FOUND, NameTable, look_up_name
    from urlcore._kernels.base.padded import NARROW, WIDE
    from urlcore._kernels.base.spans import Bytes, Flag, Index, Word
    from urlcore._kernels.column.batch import Batch
    from urlcore._kernels.column.emitter import Emitter
    from urlcore._kernels.column.lists import Lists, Strings, close_list, close_string
    from urlcore._kernels.column.plain_rows import URLEmitter
    from urlcore._kernels.column.writer import Texts, is_null_row, mark_text
    from urlcore._kernels.url.decoding import (
        UNESCAPED_FORM,
        append_unescaped,
        decode_field_name,
        find_name_end,
        next_field_end,
    )
    from urlcore._kernels.url.name_guide import MAY_BE_LISTED, NameGuide, guess_name
    from urlcore._kernels.url.state import Parser, run_out_of_memory


KNOWN_QUERIES = cython.declare(dict, cython.cast(dict, {}))


@cython.final
@cython.cclass
class QueryEmitter(URLEmitter):
    columns: NameTable
    guide: NameGuide

    def __init__(self, given: object) -> None:
        names = distinct_names("names", given)
        URLEmitter.__init__(
            self, Shape(None if isinstance(given, str) else fields_type(names)), True
        )
        self.gives_ascii = False
        self.made_by = QueryEmitter, (given,)
        encoded = [name.encode("utf-8", "surrogatepass") for name in names]
        self.columns = NameTable({name: place for place, name in enumerate(encoded)})
        self.guide = NameGuide({name + b"=": place for place, name in enumerate(encoded)})

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def put(self, batch: Batch, row: Index) -> Flag:
        text, end = batch.parser.text, batch.parser.fragment
        i = batch.parser.query + 1
        window = i - WIDE
        ampersands: Word = 0
        while i < end:
            stop, window, ampersands = next_field_end(text, end, window, ampersands)
            column, value = guess_name(self.guide, text, i, stop)
            if column == MAY_BE_LISTED:
                column, value = find_column(self, batch.parser, i, stop)
            if column >= 0 and not put_first_value(
                cython.cast(Texts, item_at(batch.columns, column)), row, text, value, stop
            ):
                return False
            i = stop + 1
        return not batch.parser.fatal


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def find_column(emitter: QueryEmitter, parser: Parser, i: Index, end: Index) -> tuple[Index, Index]:
    """The column for the field at `i` or NOT_FOUND, and where its value starts."""
    name_end, is_encoded = find_name_end(parser.text, i, end)
    value = min(name_end + 1, end)
    if i == end:
        return NOT_FOUND, value
    if not is_encoded:
        return look_up_name(emitter.columns, parser.text, i, name_end), value
    if not decode_field_name(parser.decoded, parser.text, i, name_end):
        return run_out_of_memory(parser), value
    return look_up_name(emitter.columns, parser.decoded.data, 0, parser.decoded.size), value


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def put_first_value(texts: Texts, row: Index, text: Bytes, i: Index, end: Index) -> Flag:
    start = texts.text.size
    return not is_null_row(texts, row) or (
        append_unescaped(texts.text, text, i, end, UNESCAPED_FORM, NARROW)
        and mark_text(texts, row, start)
    )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def add_decoded(strings: Strings, text: Bytes, i: Index, end: Index) -> Flag:
    return append_unescaped(strings.text, text, i, end, UNESCAPED_FORM, NARROW) and close_string(
        strings
    )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def put_params(params: Lists, row: Index, parser: Parser) -> Flag:
    """Put the name and value of every field of the padded result, as the part `params`."""
    text, end = parser.text, parser.fragment
    i = parser.query + 1
    window = i - WIDE
    ampersands: Word = 0
    while i < end:
        stop, window, ampersands = next_field_end(text, end, window, ampersands)
        name_end = find_name_end(text, i, stop)[0]
        if i < stop and not (
            add_decoded(params.field, text, i, name_end)
            and add_decoded(
                cython.cast(Strings, item_at(params.fields, 1)), text, min(name_end + 1, stop), stop
            )
        ):
            return False
        i = stop + 1
    return close_list(params, row)


@cython.cfunc
def query_emitter(names: object) -> Emitter:
    given = (in_order("names", names),)
    return cython.cast(Emitter, remembered(KNOWN_QUERIES, QueryEmitter, given))


def query_params(urls: object, names: object, base: object = None, **options: Any) -> Any:
    """The first value in the query for one name, or a table of them for a list of names.

    Names and values are decoded as a browser's `URLSearchParams` decodes them. A name that is
    absent gives None, and one with no value gives "".
    """
    return apply_to_any(query_emitter(names), rules_named(options), urls, base)
