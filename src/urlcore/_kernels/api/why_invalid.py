"""`why_invalid`."""

from typing import Any

from urlcore._coerce import is_null
from urlcore._kernels import _cython as cython
from urlcore._parts import Shape

if not cython.compiled:
    from urlcore._kernels.api.dispatch import apply_to_any, is_single
    from urlcore._kernels.api.rules_cache import rules_named
    from urlcore._kernels.base.spans import Bytes, Flag, Index, message_bytes
    from urlcore._kernels.bridge.inputs import parse_value, set_base
    from urlcore._kernels.bridge.parser_pool import borrow_parser, release_parser
    from urlcore._kernels.column.batch import Batch
    from urlcore._kernels.column.emitter import Emitter
    from urlcore._kernels.column.plain_rows import URLEmitter
    from urlcore._kernels.column.writer import mark_text
    from urlcore._kernels.url.rules import Rules
    from urlcore._kernels.url.state import raise_fatal, run_out_of_memory

BAD_BASE = cython.declare(Bytes, b"bad-base:")


@cython.final
@cython.cclass
class CodeEmitter(URLEmitter):
    def __init__(self) -> None:
        URLEmitter.__init__(self, Shape(), False)
        self.reads_only_origin = True
        self.made_by = CodeEmitter, ()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def put_bad(self, batch: Batch, row: Index) -> Flag:
        reason = BAD_BASE if batch.blamed else message_bytes(batch.parser.reason)
        end: Index = 0
        while reason[end] != ord(":"):
            end += 1
        start = batch.column.text.size
        if batch.column.text.append(reason, 0, end):
            return mark_text(batch.column, row, start)
        return run_out_of_memory(batch.parser) >= 0


CODE_EMITTER = cython.declare(Emitter, CodeEmitter())


@cython.cfunc
def why_invalid_any(rules: Rules, urls: object, base: object) -> Any:
    if type(urls) is str:  # A good URL in a loop needs no batch.
        parser = borrow_parser(rules)
        is_good: Flag = set_base(parser, base) and parse_value(parser, urls)
        if parser.fatal:
            raise_fatal(parser)
        release_parser(parser)
        if is_good:
            return None
    elif is_single(urls) and is_null(urls):
        return None
    return apply_to_any(CODE_EMITTER, rules, urls, base)


def why_invalid(urls: object, base: object = None, **options: Any) -> Any:
    """None for a good or null URL. For a bad one, the `code` of its `InvalidURL`."""
    return why_invalid_any(rules_named(options), urls, base)
