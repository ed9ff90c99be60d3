"""`find_urls`."""

from typing import Any

from urlcore._delimiters import delimiter_bits
from urlcore._kernels import _cython as cython
from urlcore._parts import ListOf, Shape

if not cython.compiled:
    from urlcore._kernels.api.dispatch import apply_to_any
    from urlcore._kernels.api.rules_cache import rules_named
    from urlcore._kernels.base.memory import ascii_view, is_ascii_text, item_at
    from urlcore._kernels.base.spans import Bytes, Flag, Index, view
    from urlcore._kernels.bridge.parser_pool import borrow_parser, release_parser
    from urlcore._kernels.column.batch import Batch, read_any_text
    from urlcore._kernels.column.emitter import Emitter
    from urlcore._kernels.column.lists import Lists, Strings, close_list
    from urlcore._kernels.column.reader import row_text
    from urlcore._kernels.column.sizes import QUICK_BYTES
    from urlcore._kernels.text.search import add_urls
    from urlcore._kernels.url.rules import Rules
    from urlcore._kernels.url.state import raise_fatal

FINDERS = cython.declare(list, cython.cast(list, []))  # The one emitter, once it is needed.


@cython.final
@cython.cclass
class FindEmitter(Emitter):
    table: bytes
    delimiters: Bytes  # Its contents.
    rules: Rules

    def __init__(self) -> None:
        Emitter.__init__(self, Shape(types=(ListOf(),)), False)
        self.cuts_by_bytes = True
        self.made_by = FindEmitter, ()
        self.table = delimiter_bits()
        self.delimiters = view(self.table)
        self.rules = finding_rules(None)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def read(self, batch: Batch, row: Index) -> Index:
        return read_any_text(batch, row)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def put(self, batch: Batch, row: Index) -> Flag:
        return put_urls(self, batch, cython.cast(Lists, item_at(batch.columns, 0)), row)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def put_urls(finder: FindEmitter, batch: Batch, lists: Lists, row: Index) -> Flag:
    data, size = row_text(batch.rows, row)
    is_done: Flag = add_urls(lists.field, batch.parser, finder.delimiters, data, max(size, 0))
    return is_done and close_list(lists, row)


@cython.cfunc
def finding_rules(threads: object) -> Rules:
    return rules_named({"default_scheme": "https", "threads": threads})


@cython.cfunc
def find_in_one(finder: FindEmitter, text: str) -> list[Any]:
    """A short ASCII text in a loop needs no batch."""
    parser = borrow_parser(finder.rules)
    parser.has_base = False
    found = Strings()
    if not add_urls(found, parser, finder.delimiters, ascii_view(text), len(text)):
        if parser.fatal:
            raise_fatal(parser)
        raise MemoryError
    release_parser(parser)
    return found.to_list()


def find_urls(texts: object, *, threads: object = None) -> Any:
    """The URLs in a text, as they are written and in order, or a list of them for each row.

    A URL starts at `http://`, `https://` or `www.`. The punctuation and brackets of the sentence
    around it are left out. `canonicalize(url, default_scheme="https")` accepts each one.
    """
    if not FINDERS:
        FINDERS.append(FindEmitter())
    finder = cython.cast(FindEmitter, FINDERS[0])
    rules = finder.rules if threads is None else finding_rules(threads)
    if is_ascii_text(texts) and len(cython.cast(str, texts)) <= QUICK_BYTES:
        return find_in_one(finder, cython.cast(str, texts))
    return apply_to_any(finder, rules, texts, None)
