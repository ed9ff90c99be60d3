"""`hide_password`."""

from typing import Any

from urlcore._errors import hide_in_text
from urlcore._kernels import _cython as cython
from urlcore._parts import Shape

if not cython.compiled:
    from urlcore._kernels.api.dispatch import apply_to_any
    from urlcore._kernels.api.rules_cache import rules_named
    from urlcore._kernels.base.spans import Bytes, Flag, Index, find, skip, to_bytes, view
    from urlcore._kernels.base.utf8 import ASCII_BYTES
    from urlcore._kernels.bridge.inputs import ABSENT, NOT_TEXT
    from urlcore._kernels.bridge.parser_pool import release_parser
    from urlcore._kernels.column.batch import NOT_TEXT_REASON, Batch, batch_error, refuse_row
    from urlcore._kernels.column.emitter import Emitter
    from urlcore._kernels.column.reader import may_hold_surrogates, row_text
    from urlcore._kernels.column.writer import Texts, mark_text, put_as_given


@cython.final
@cython.cclass
class PasswordEmitter(Emitter):
    """It keeps the GIL, since the patterns are Python's. Most rows have no `@`, and need none."""

    def __init__(self) -> None:
        Emitter.__init__(self, Shape(), False)
        self.cuts_by_bytes = True
        self.made_by = PasswordEmitter, ()

    def texts(self, batch: Batch) -> list[Any]:
        self.take_inputs(batch)
        texts = Texts(batch.rows, False)
        row: Index
        for row in range(batch.count):
            data, size = row_text(batch.rows, row)
            if size == NOT_TEXT:
                refuse_row(batch, 0, NOT_TEXT_REASON)
                raise batch_error(batch, row)
            if size != ABSENT:
                put_hidden(texts, row, data, size)
        release_parser(batch.parser)
        return [texts]


@cython.cfunc
def put_hidden(texts: Texts, row: Index, data: Bytes, size: Index) -> Flag:
    if find(data, 0, size, ord("@")) == size and skip(data, 0, size, ASCII_BYTES) == size:
        return put_as_given(texts, row, size)
    errors = "surrogatepass" if may_hold_surrogates(texts.rows, row) else "replace"
    text = hide_in_text(to_bytes(data, 0, size).decode("utf-8", errors))
    hidden: bytes = text.encode("utf-8", "surrogatepass")
    start = texts.text.size
    if not texts.text.append(view(hidden), 0, len(hidden)):
        raise MemoryError
    return mark_text(texts, row, start)


PASSWORD_EMITTER = cython.declare(Emitter, PasswordEmitter())


def hide_password(url: object) -> Any:
    """A URL or any other text, or a column of them, with each URL's password replaced by `***`.

    A user name that has no password is replaced too, since it is often a token.
    """
    if type(url) is str:
        return hide_in_text(url)
    return apply_to_any(PASSWORD_EMITTER, rules_named({"threads": 1}), url, None)
