"""`fingerprint`."""

from typing import Any

from urlcore._kernels import _cython as cython
from urlcore._parts import Shape

if not cython.compiled:
    from urlcore._kernels.api.dispatch import apply_to_many, is_single, parse_one
    from urlcore._kernels.api.rules_cache import rules_named
    from urlcore._kernels.base.spans import Flag, Index
    from urlcore._kernels.base.xxh64 import xxh64
    from urlcore._kernels.bridge.parser_pool import borrow_parser, release_parser
    from urlcore._kernels.column.batch import Batch, pass_plain_rows, put_word
    from urlcore._kernels.column.plain_rows import URLEmitter
    from urlcore._kernels.column.reader import row_text
    from urlcore._kernels.url.rules import Rules


WORD_VALUES = 0x1_0000_0000_0000_0000


@cython.final
@cython.cclass
class FingerprintEmitter(URLEmitter):
    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def put(self, batch: Batch, row: Index) -> Flag:
        return put_word(batch, row, xxh64(batch.parser.text, batch.parser.start, batch.parser.end))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def put_plain_rows(self, batch: Batch, row: Index) -> Index:
        if not batch.parser.rules.keeps_plain:
            return URLEmitter.put_plain_rows(self, batch, row)
        end = pass_plain_rows(batch, row, batch.pending.data)
        for plain_row in range(row, end):
            data, size = row_text(batch.rows, plain_row)
            put_word(batch, plain_row, xxh64(data, 0, max(size, 0)))
        return end


FINGERPRINTS = FingerprintEmitter(Shape(numbers="uint64"), False)
SIGNED_FINGERPRINTS = FingerprintEmitter(Shape(numbers="int64"), False)


@cython.ccall
def fingerprint_one(rules: Rules, url: object, base: object) -> Any:
    parser = borrow_parser(rules)
    number: Any = None
    if parse_one(parser, url, base):
        number = xxh64(parser.text, parser.start, parser.end)
    release_parser(parser)
    return number


@cython.cfunc
def fingerprint_any(rules: Rules, urls: object, base: object, is_signed: Flag) -> Any:
    if not is_single(urls):
        return apply_to_many(SIGNED_FINGERPRINTS if is_signed else FINGERPRINTS, rules, urls, base)
    number = fingerprint_one(rules, urls, base)
    return number - WORD_VALUES if is_signed and number and number >> 63 else number


def fingerprint(urls: object, base: object = None, *, signed: Flag = False, **options: Any) -> Any:
    """XXH64, with seed 0, of the canonical form. `signed` gives the same bits as an int64."""
    return fingerprint_any(rules_named(options), urls, base, signed)
