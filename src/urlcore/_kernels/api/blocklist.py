"""Fills and searches the table of a `Blocklist`.

An entry is kept as a 64-bit key. A key is built piece by piece, so one pass over a URL gives the
key of each entry that would match it: a host's labels from the last, or a path's from the first.
"""

from typing import Any

from urlcore._kernels import _cython as cython
from urlcore._parts import Shape

if not cython.compiled:
    from urlcore._kernels.api.blocklist_entries import prefix_end, read_entry
    from urlcore._kernels.api.dispatch import apply_to_columns, is_single
    from urlcore._kernels.api.rules_cache import rules_named
    from urlcore._kernels.base.byte_classes import to_lower
    from urlcore._kernels.base.name_table import hash_name
    from urlcore._kernels.base.spans import (
        Bytes,
        Flag,
        Index,
        Word,
        copy,
        equal,
        find,
        find_last,
    )
    from urlcore._kernels.bridge.inputs import url_source
    from urlcore._kernels.column.batch import (
        NO_COLUMN,
        Batch,
    )
    from urlcore._kernels.column.emitter import Emitter
    from urlcore._kernels.column.plain_rows import URLEmitter
    from urlcore._kernels.column.reader import object_rows
    from urlcore._kernels.url.edits import pad_result
    from urlcore._kernels.url.merge import find_bare_host
    from urlcore._kernels.url.rules import DEFAULT_RULES, Rules
    from urlcore._kernels.url.scheme import OTHER
    from urlcore._kernels.url.state import Parser
    from urlcore._kernels.visited.table import (
        FingerprintTable,
        holds_word,
        insert_word,
        prefetch_slots,
    )


DOMAIN_SEED = cython.declare(Word, 1)
PREFIX_SEED = cython.declare(Word, 2)
# The table is far larger than the processor's caches, so keys wait here while their slots load.
PENDING_KEYS = cython.declare(cython.const[Index], 2 * 32)


@cython.final
@cython.cclass
class BlockTable:
    """A depth is how many pieces a key is made of. Only those that some entry has are tried."""

    table: FingerprintTable
    domain_depths: Word
    prefix_depths: Word

    def __init__(self, table: FingerprintTable, domain_depths: Word, prefix_depths: Word) -> None:
        self.table = table
        self.domain_depths = domain_depths
        self.prefix_depths = prefix_depths

    def depths(self) -> tuple[int, int]:
        return self.domain_depths, self.prefix_depths

    def __reduce__(self) -> tuple[Any, ...]:
        return BlockTable, (self.table, self.domain_depths, self.prefix_depths)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def depth_bit(depth: Index) -> Word:
    return cython.cast(Word, 1) << min(depth, 63)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def queue_key(blocks: BlockTable, batch: Batch, row: Index, key: Word) -> Flag:
    prefetch_slots(blocks.table, key)
    return batch.pending.push(row) and batch.pending.push(cython.cast(Index, key))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def queue_domain_keys(
    blocks: BlockTable,
    batch: Batch,
    row: Index,
    text: Bytes,
    host: Index,
    end: Index,
    is_entry: Flag,
) -> Flag:
    """Queue the key of an entry's host, or those of each name that a URL's host lies under."""
    while end - 1 > host and text[end - 1] == ord("."):
        end -= 1
    key = DOMAIN_SEED
    depth: Index = 0
    while end >= host and (is_entry or blocks.domain_depths >> min(depth, 63)):
        dot = find_last(text, host, end, ord("."))
        key = hash_name(text, dot + 1, end, key)
        if is_entry and dot < host:
            blocks.domain_depths |= depth_bit(depth)
        is_wanted: Flag = dot < host if is_entry else blocks.domain_depths & depth_bit(depth) != 0
        if is_wanted and not queue_key(blocks, batch, row, key):
            return False
        end = dot
        depth += 1
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def queue_prefix_keys(
    blocks: BlockTable, batch: Batch, row: Index, text: Bytes, is_entry: Flag
) -> Flag:
    """The same for a prefix, whose pieces start at each `/`, at the `?` and at each `&`."""
    host, host_end = find_bare_host(text, batch.parser.host, batch.parser.host_end)
    i, query, end = batch.parser.path, batch.parser.query, batch.parser.fragment
    port = batch.parser.host_end
    if equal(text, port, i, b":80") or equal(text, port, i, b":443"):  # The scheme does not count.
        port = i
    key = hash_name(text, port, i, hash_name(text, host, host_end, PREFIX_SEED))
    if is_entry:
        end = prefix_end(batch.parser)
    depth: Index = 0
    while is_entry or blocks.prefix_depths >> min(depth, 63):
        if is_entry and i >= end:
            blocks.prefix_depths |= depth_bit(depth)
        is_wanted: Flag = i >= end if is_entry else blocks.prefix_depths & depth_bit(depth) != 0
        if is_wanted and not queue_key(blocks, batch, row, key):
            return False
        if i >= end:
            break
        stop = find(text, i + 1, query, ord("/")) if i < query else find(text, i + 1, end, ord("&"))
        key = hash_name(text, i, stop, key)
        i = stop
        depth += 1
    return True


@cython.final
@cython.cclass
class EntryEmitter(Emitter):
    """Adds domains or prefixes to a table that has room. Only one thread may run it."""

    blocks: BlockTable
    is_prefix: Flag
    as_written: Parser  # Reads a prefix again, with no option.

    def __init__(self, blocks: BlockTable, is_prefix: Flag) -> None:
        Emitter.__init__(self, Shape(numbers="bool"), True)
        self.blocks = blocks
        self.is_prefix = is_prefix
        self.as_written = Parser(DEFAULT_RULES)
        self.as_written.needs_query = True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def read(self, batch: Batch, row: Index) -> Index:
        return read_entry(batch, row, self.is_prefix, self.as_written)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def put(self, batch: Batch, row: Index) -> Flag:
        if batch.pending.size >= PENDING_KEYS:
            self.finish(batch)
        if not pad_result(batch.parser):
            return False
        text = batch.parser.text
        if self.is_prefix:
            return queue_prefix_keys(self.blocks, batch, row, text, True)
        host, end = batch.parser.host, batch.parser.host_end
        return queue_domain_keys(self.blocks, batch, row, text, host, end, True)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def finish(self, batch: Batch) -> Flag:
        for place in range(0, batch.pending.size, 2):
            insert_word(self.blocks.table, cython.cast(Word, batch.pending.data[place + 1]))
        batch.pending.size = 0
        return True


@cython.final
@cython.cclass
class MatchEmitter(URLEmitter):
    """An option can move a URL out from under a prefix, as by sorting another field to the front.

    So that no option unblocks a URL, each is then tested a second time, with no option.
    """

    blocks: BlockTable
    is_second_test: Flag  # It adds matches, and leaves it to the first to say which rows are null.

    def __init__(self, blocks: BlockTable, is_second_test: Flag = False) -> None:
        URLEmitter.__init__(self, Shape(numbers="bool"), blocks.prefix_depths != 0)
        self.reads_only_origin = not blocks.prefix_depths
        self.blocks = blocks
        self.is_second_test = is_second_test
        self.made_by = MatchEmitter, (blocks,)

    def write_numbers(self, batch: Batch, values: object, missing: object) -> None:
        rules = batch.parser.rules
        Emitter.write_numbers(self, batch, values, missing)
        if self.blocks.prefix_depths and rules.respells_paths():
            plain = rules_named({"default_scheme": rules.options.default_scheme, "errors": "null"})
            again = Batch(plain, batch.first, batch.count, batch.inputs)
            MatchEmitter(self.blocks, True).write_numbers(again, values, missing)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def put(self, batch: Batch, row: Index) -> Flag:
        if batch.pending.size >= PENDING_KEYS:
            self.finish(batch)
        if not self.is_second_test:
            batch.missing[max(batch.first, 0) + row] = False
        text: Bytes = batch.parser.text
        host, end = batch.parser.host, batch.parser.host_end
        if host == end:
            return True
        if batch.parser.kind == OTHER:  # The parser leaves the host of such a scheme as it is.
            if not batch.parser.decoded.reserve(batch.parser.end):
                return False
            copy(batch.parser.decoded.data, 0, text, 0, batch.parser.end)
            for place in range(host, end):
                batch.parser.decoded.data[place] = to_lower(text[place])
            text = batch.parser.decoded.data
        return queue_domain_keys(self.blocks, batch, row, text, host, end, False) and (
            not self.blocks.prefix_depths or queue_prefix_keys(self.blocks, batch, row, text, False)
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def finish(self, batch: Batch) -> Flag:
        pending, first = batch.pending.data, max(batch.first, 0)
        for place in range(0, batch.pending.size, 2):
            key = cython.cast(Word, pending[place + 1])
            batch.flags[first + pending[place]] |= holds_word(self.blocks.table, key)
        batch.pending.size = 0
        return True

    def matches(self, rules: Rules, urls: object, base: object) -> Any:
        if not is_single(urls):
            return apply_to_columns(self, rules, {"urls": urls, "base": base})
        if not isinstance(urls, str):
            url_source(urls, "a URL")
        found, missing = bytearray(1), bytearray(b"\1")
        self.write_numbers(Batch(rules, NO_COLUMN, 1, [object_rows([urls]), base]), found, missing)
        return None if missing[0] else found[0] != 0
