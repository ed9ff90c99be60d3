"""`parts`, and `domain`, which is one of them."""

from typing import Any

from urlcore._kernels import _cython as cython
from urlcore._options import distinct_names
from urlcore._parts import PART_NAMES, PORT, TEXT, ListOf, Param, Parts, Shape, fields_type

if not cython.compiled:
    from urlcore._kernels.api.dispatch import apply_to_any, is_single, parse_one
    from urlcore._kernels.api.query_params import put_params
    from urlcore._kernels.api.rules_cache import in_order, remembered, rules_named
    from urlcore._kernels.api.suffixes import Suffixes, split_host
    from urlcore._kernels.base.memory import item_at, new_record
    from urlcore._kernels.base.spans import Bytes, Flag, Index, ascii_text
    from urlcore._kernels.base.vectors import IndexVector
    from urlcore._kernels.bridge.parser_pool import borrow_parser, release_parser
    from urlcore._kernels.column.batch import Batch
    from urlcore._kernels.column.emitter import Emitter
    from urlcore._kernels.column.lists import Lists
    from urlcore._kernels.column.plain_rows import URLEmitter
    from urlcore._kernels.column.writer import Texts, put_text
    from urlcore._kernels.url.authority import read_port
    from urlcore._kernels.url.edits import pad_result
    from urlcore._kernels.url.rules import Rules
    from urlcore._kernels.url.state import Parser


EVERY_PART = (*PART_NAMES, "params")
# Each part's place in that.
SCHEME_PART = cython.declare(cython.const[Index], 0)
HOST_PART = cython.declare(cython.const[Index], 1)
PORT_PART = cython.declare(cython.const[Index], 2)
PATH_PART = cython.declare(cython.const[Index], 3)
QUERY_PART = cython.declare(cython.const[Index], 4)
FRAGMENT_PART = cython.declare(cython.const[Index], 5)
DOMAIN_PART = cython.declare(cython.const[Index], 6)
SUFFIX_PART = cython.declare(cython.const[Index], 7)
PARAMS_PART = cython.declare(cython.const[Index], 9)  # Those before it are spans of text.
PART_TYPES: dict[str, Any] = {"port": PORT, "params": ListOf(Param)}
KNOWN_PARTS = cython.declare(dict, cython.cast(dict, {}))
USUAL_PARTS = cython.declare(list, [None, None])  # For `parts` and `domain`, with no keyword.


@cython.final
@cython.cclass
class PartsEmitter(URLEmitter):
    columns: IndexVector  # For each part, the column that it goes to, or -1.
    needs_suffixes: Flag
    gives_only_domain: Flag
    suffixes: Suffixes

    def __init__(self, names: tuple[str, ...], record: Any, private_suffixes: Flag) -> None:
        types = tuple([PART_TYPES.get(name, TEXT) for name in names])
        needs_query: Flag = not {"path", "query", "fragment", "params"}.isdisjoint(names)
        URLEmitter.__init__(self, Shape(record, types), needs_query)
        self.reads_only_origin = not needs_query
        self.columns = IndexVector()
        for name in EVERY_PART:
            if not self.columns.push(names.index(name) if name in names else -1):
                raise MemoryError
        self.needs_suffixes = "domain" in names or "suffix" in names or "subdomain" in names
        self.gives_only_domain = names == ("domain",)
        if self.needs_suffixes:
            self.suffixes = Suffixes(private_suffixes)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def put(self, batch: Batch, row: Index) -> Flag:
        return put_parts(self, batch, row)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def put_parts(emitter: PartsEmitter, batch: Batch, row: Index) -> Flag:
    if emitter.needs_suffixes and not split_host(emitter.suffixes, batch.parser):
        return False
    if emitter.gives_only_domain:
        return put_part(batch, 0, row, DOMAIN_PART)
    for part in range(PARAMS_PART):
        column = emitter.columns.data[part]
        if column >= 0 and not put_part(batch, column, row, part):
            return False
    column = emitter.columns.data[PARAMS_PART]
    return column < 0 or put_params(
        cython.cast(Lists, item_at(batch.columns, column)), row, batch.parser
    )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def put_part(batch: Batch, column: Index, row: Index, part: Index) -> Flag:
    text, i, end = part_span(batch.parser, part)
    return not 0 <= i <= end or put_text(
        cython.cast(Texts, item_at(batch.columns, column)), row, text, i, end
    )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def part_span(url: Parser, part: Index) -> tuple[Bytes, Index, Index]:
    """An absent part starts at -1 or past its end. The last three need `split_host` first."""
    if part == SCHEME_PART:
        return url.text, url.start, url.scheme_end - 1
    if part == HOST_PART:
        return url.text, (url.host if url.host < url.host_end else -1), url.host_end
    if part == PORT_PART:
        return url.text, (url.host_end + 1 if url.host >= 0 else -1), url.authority_end
    if part == PATH_PART:
        return url.text, url.path, url.query
    if part == QUERY_PART:
        return url.text, url.query + 1, url.fragment
    if part == FRAGMENT_PART:
        return url.text, url.fragment + 1, url.end
    if part == DOMAIN_PART:
        return url.name_text, url.domain, url.name_end
    if part == SUFFIX_PART:
        return url.name_text, url.suffix, url.name_end
    return url.name_text, url.subdomain, url.domain - 1


def make_parts_emitter(fields: object, is_table: bool, private_suffixes: object) -> Emitter:
    if private_suffixes not in (True, False):
        raise TypeError(f"private_suffixes must be True or False, not {private_suffixes!r}")
    names = Parts._fields if fields is None else distinct_names("fields", fields)
    for name in names:
        if name not in EVERY_PART:
            raise ValueError(f"fields takes any of {', '.join(EVERY_PART)}, not {name!r}")
    record = Parts if fields is None else fields_type(names) if is_table else None
    emitter: Emitter = PartsEmitter(names, record, bool(private_suffixes))
    emitter.made_by = make_parts_emitter, (fields, is_table, private_suffixes)
    return emitter


@cython.cfunc
def parts_emitter(fields: object, is_table: Flag, private_suffixes: object) -> PartsEmitter:
    is_usual: Flag = private_suffixes is True and (fields is None or not is_table)
    emitter: Any = USUAL_PARTS[is_table] if is_usual else None
    if emitter is None:
        given = (in_order("fields", fields), is_table, private_suffixes)
        emitter = remembered(KNOWN_PARTS, make_parts_emitter, given)
        if is_usual:
            USUAL_PARTS[is_table] = emitter
    return cython.cast(PartsEmitter, emitter)


@cython.cfunc
@cython.inline
def part_value(parser: Parser, part: Index) -> Any:
    text, i, end = part_span(parser, part)
    if not 0 <= i <= end:
        return None
    if part == PORT_PART:
        return read_port(text, i, end)
    return ascii_text(text, i, end)


@cython.cfunc
def parts_one(emitter: PartsEmitter, rules: Rules, url: object, base: object) -> Any:
    """`put_parts` for a loop over single URLs, which a batch for each would slow down."""
    parser = borrow_parser(rules)
    parser.needs_query |= emitter.needs_query
    found: list[Any] = [None] * emitter.width
    if parse_one(parser, url, base):
        if emitter.needs_suffixes and not (
            pad_result(parser) and split_host(emitter.suffixes, parser)
        ):
            raise MemoryError
        for part in range(PARAMS_PART):
            if emitter.columns.data[part] >= 0:
                found[emitter.columns.data[part]] = part_value(parser, part)
    release_parser(parser)
    return found[0] if emitter.record is None else new_record(emitter.record, found)


@cython.cfunc
def parts_any(emitter: PartsEmitter, rules: Rules, urls: object, base: object) -> Any:
    if is_single(urls) and emitter.columns.data[PARAMS_PART] < 0:
        return parts_one(emitter, rules, urls, base)
    return apply_to_any(emitter, rules, urls, base)


def parts(
    urls: object,
    base: object = None,
    *,
    fields: object = None,
    private_suffixes: object = True,
    **options: Any,
) -> Any:
    """The canonical form's scheme, host, port, path, query, fragment and registrable domain.

    `fields` picks some of those, or `suffix`, `subdomain` and `params`, in its order. One URL
    gives a tuple with named items; a column gives its library's table, or else a tuple of columns.
    """
    return parts_any(
        parts_emitter(fields, True, private_suffixes), rules_named(options), urls, base
    )


def domain(
    urls: object, base: object = None, *, private_suffixes: object = True, **options: Any
) -> Any:
    """The registrable domain by the Public Suffix List, or None for a host that has none.

    With `private_suffixes=False`, only the list's ICANN section counts, and so the domain of
    `a.github.io` is `github.io`.
    """
    emitter = parts_emitter("domain", False, private_suffixes)
    return parts_any(emitter, rules_named(options), urls, base)
