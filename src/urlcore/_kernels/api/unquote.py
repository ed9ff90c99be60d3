"""`unquote`, which reads any text and parses no URL."""

from typing import Any

from urlcore._kernels import _cython as cython
from urlcore._parts import Shape

if not cython.compiled:
    from urlcore._kernels.api.dispatch import apply_to_any
    from urlcore._kernels.api.rules_cache import rules_named
    from urlcore._kernels.base.memory import ascii_view, is_ascii_text
    from urlcore._kernels.base.padded import WIDE
    from urlcore._kernels.base.spans import Flag, Index, find, skip_many
    from urlcore._kernels.column.batch import (
        Batch,
        padded_row,
        read_any_text,
    )
    from urlcore._kernels.column.emitter import Emitter
    from urlcore._kernels.column.reader import (
        is_padded_row,
        may_hold_surrogates,
        prefetch_row,
        row_text,
    )
    from urlcore._kernels.column.writer import copies_rows, mark_text, put_as_given
    from urlcore._kernels.url.decoding import UNESCAPED_TEXT, append_unescaped
    from urlcore._kernels.url.rules import DEFAULT_RULES


# The first byte of a lone surrogate, and of some other characters of three bytes.
SURROGATE_LEAD = cython.declare(cython.const[Index], 0xED)


@cython.final
@cython.cclass
class UnquoteEmitter(Emitter):
    def __init__(self) -> None:
        Emitter.__init__(self, Shape(), False)
        self.gives_ascii = False
        self.made_by = UnquoteEmitter, ()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def read(self, batch: Batch, row: Index) -> Index:
        return read_any_text(batch, row)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def put_plain_rows(self, batch: Batch, row: Index) -> Index:
        """Arrow rows that are copied anyway need no other check."""
        while copies_rows(batch.column) and row < batch.count:
            data, size = row_text(batch.rows, row)
            if size < 0 or not is_padded_row(batch.rows, row, data, size):
                break
            prefetch_row(batch.rows, row)
            start = batch.column.text.size
            if not append_unescaped(batch.column.text, data, 0, size, UNESCAPED_TEXT, WIDE):
                break
            mark_text(batch.column, row, start)
            row += 1
        return row

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def put(self, batch: Batch, row: Index) -> Flag:
        data, size = row_text(batch.rows, row)
        size = max(size, 0)
        data = padded_row(batch, row, data, size)
        if batch.parser.fatal:
            return False
        if not copies_rows(batch.column) and skip_many(data, 0, size, UNESCAPED_TEXT) == size:
            return put_as_given(batch.column, row, size)
        start = batch.column.text.size
        i: Index = 0
        # Python's `unquote` keeps the lone surrogates of a `str`, so they must not be repaired.
        while may_hold_surrogates(batch.rows, row):
            stop = find(data, i, size, SURROGATE_LEAD)
            if stop == size:
                break
            if not (
                append_unescaped(batch.column.text, data, i, stop, UNESCAPED_TEXT, WIDE)
                and batch.column.text.append(data, stop, stop + 3)
            ):
                return False
            i = stop + 3
        return append_unescaped(
            batch.column.text, data, i, size, UNESCAPED_TEXT, WIDE
        ) and mark_text(batch.column, row, start)


UNQUOTE_EMITTER = cython.declare(Emitter, UnquoteEmitter())


def unquote(texts: object, *, threads: object = None) -> Any:
    """What `urllib.parse.unquote` gives, for one text or for each row of a column."""
    rules = DEFAULT_RULES if threads is None else rules_named({"threads": threads})
    if is_ascii_text(texts):
        size: Index = len(cython.cast(str, texts))
        if find(ascii_view(texts), 0, size, ord("%")) == size:
            return texts
    return apply_to_any(UNQUOTE_EMITTER, rules, texts, None)
