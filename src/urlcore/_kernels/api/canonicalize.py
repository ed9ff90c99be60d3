"""`canonicalize`."""

from typing import Any

from urlcore._kernels import _cython as cython
from urlcore._parts import Shape

if not cython.compiled:
    from urlcore._kernels.api.dispatch import apply_to_many, is_single, parse_one
    from urlcore._kernels.api.rules_cache import frozen, rules_for
    from urlcore._kernels.base.memory import ascii_view, is_ascii_text
    from urlcore._kernels.base.spans import Flag, Index
    from urlcore._kernels.bridge.inputs import result_text
    from urlcore._kernels.bridge.parser_pool import borrow_parser, release_parser
    from urlcore._kernels.column.batch import Batch, pass_plain_rows
    from urlcore._kernels.column.emitter import Emitter
    from urlcore._kernels.column.plain_rows import URLEmitter
    from urlcore._kernels.column.reader import row_text
    from urlcore._kernels.column.writer import (
        cells_for_given,
        copies_rows,
        put_as_given,
        put_whole_url,
    )
    from urlcore._kernels.url.rules import Rules
    from urlcore._kernels.url.state import is_unchanged


@cython.final
@cython.cclass
class CanonicalEmitter(URLEmitter):
    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def put(self, batch: Batch, row: Index) -> Flag:
        if not copies_rows(batch.column):
            data, size = row_text(batch.rows, row)
            if is_unchanged(batch.parser, data, size):
                return put_as_given(batch.column, row, size)
        return put_whole_url(
            batch.column, row, batch.parser.text, batch.parser.start, batch.parser.end
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def put_plain_rows(self, batch: Batch, row: Index) -> Index:
        if not batch.parser.rules.keeps_plain:
            return URLEmitter.put_plain_rows(self, batch, row)
        return pass_plain_rows(batch, row, cells_for_given(batch.column))


CANONICAL_EMITTER = cython.declare(Emitter, CanonicalEmitter(Shape(), False))


@cython.cfunc
@cython.inline
def canonical_one(rules: Rules, url: object, base: object) -> Any:
    parser = borrow_parser(rules)
    if not parse_one(parser, url, base):
        url = None
    elif not is_ascii_text(url) or (
        parser.changed and not is_unchanged(parser, ascii_view(url), len(cython.cast(str, url)))
    ):
        url = result_text(parser)
    release_parser(parser)
    return url


@cython.cfunc
def canonical_any(rules: Rules, urls: object, base: object) -> Any:
    if is_single(urls):
        return canonical_one(rules, urls, base)
    return apply_to_many(CANONICAL_EMITTER, rules, urls, base)


def canonicalize(
    urls: object,
    base: object = None,
    *,
    schemes: object = None,
    default_scheme: object = None,
    normalize_escapes: object = True,
    drop_fragment: object = False,
    drop_userinfo: object = False,
    drop_params: object = (),
    sort_query: object = False,
    strict: object = False,
    errors: object = "raise",
    threads: object = None,
    merge: object = (),
    keep_params: object = None,
) -> Any:
    """The canonical form of one URL, or of each row of a column, as the same kind of column.

    That is the WHATWG parse against `base`, then RFC 3986's rule for escapes in the path and
    query. A bad URL raises `InvalidURL`, or gives None with `errors="null"`. `Canonicalizer`
    describes the options.
    """
    given = (
        frozen(schemes),
        default_scheme,
        normalize_escapes,
        drop_fragment,
        drop_userinfo,
        frozen(drop_params),
        sort_query,
        strict,
        errors,
        threads,
        frozen(merge),
        frozen(keep_params),
    )
    return canonical_any(rules_for(given), urls, base)
