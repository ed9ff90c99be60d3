"""`Blocklist`: whether URLs lie under any of a great many domains or prefixes."""

from __future__ import annotations

import os
from typing import Any

from urlcore._backend import core
from urlcore._coerce import is_one_value
from urlcore._errors import InvalidURL
from urlcore._options import Options, describe, upgrade_options

# At 8 bytes a slot this is 10.7 bytes an entry. Most lookups miss, which is slow in a fuller table.
LOAD = 0.75
# Version 2 adds the number of entries, since a prefix may have two keys.
PICKLE_VERSION = 2
# These say how to read a URL, and would only get in the way of reading an entry.
NOT_FOR_ENTRIES: dict[str, Any] = {
    "schemes": None,
    "default_scheme": None,
    "errors": "raise",
    "threads": 1,
}


class Blocklist:
    """Domains and URL prefixes to test URLs against. Immutable, thread-safe and picklable.

    A domain matches itself and every name below it. A prefix such as `example.com/ads` matches
    whole path segments, whatever the scheme or `www.`. Each argument is one entry or a column of
    them. The options are those of `Canonicalizer`, and apply to the entries and the URLs alike.
    They only ever add matches.
    """

    __module__ = "urlcore"

    def __init__(self, domains: Any = (), prefixes: Any = (), **options: Any) -> None:
        from urlcore._columns import open_column

        rules = core.rules_named(options)
        domains, prefixes = (
            open_column([entries] if is_one_value(entries) else entries)
            for entries in (domains, prefixes)
        )
        for_prefixes = core.Rules(rules.given()._replace(**NOT_FOR_ENTRIES))
        # A domain keeps its `www.`, or it would come to cover every name beside it too.
        for_domains = core.Rules(for_prefixes.given()._replace(merge=()))
        respells = for_prefixes.respells_paths()
        rows = domains.storage.size + prefixes.storage.size * (2 if respells else 1)
        table = _new_table(rows)
        blocks = core.BlockTable(table, 0, 0)
        _add_entries(blocks, "domains", domains, for_domains)
        _add_entries(blocks, "prefixes", prefixes, for_prefixes)
        size = len(table)
        if respells:  # A URL is also tested with no option, and needs these keys for that.
            _add_entries(blocks, "prefixes", prefixes, core.Rules(Options(threads=1)))
        if len(table) < 0.9 * rows:  # Many entries were repeats.
            table, roomy = _new_table(len(table)), table
            core.move_words(roomy, table)
        self._start(rules, table, blocks.depths(), size)

    def _start(self, rules: core.Rules, table: Any, depths: tuple[int, int], size: int) -> None:
        self._size = size
        self._options = rules.given()._asdict()
        self._rules = _matching_rules(self._options)
        self._table = table
        self._depths = depths
        self._matcher = core.MatchEmitter(core.BlockTable(table, *depths))

    def matches(self, urls: Any, base: Any = None, **options: Any) -> Any:
        """Whether the URL is listed, or for a column whether each row is. A null stays null.

        Options given here replace the list's own, for the URLs alone.
        """
        rules = _matching_rules(self._options | options) if options else self._rules
        return self._matcher.matches(rules, urls, base)

    def __len__(self) -> int:
        """How many different entries there are."""
        return self._size

    def __sizeof__(self) -> int:
        return object.__sizeof__(self) + memoryview(self._table.words()).nbytes

    def __repr__(self) -> str:
        return f"<{describe('Blocklist', None, self._options)} of {len(self)} entries>"

    def __getstate__(self) -> tuple[Any, ...]:
        import numpy

        words = numpy.empty(len(self._table), numpy.uint64)
        self._table.write_words(words)
        words.sort()
        return (
            PICKLE_VERSION,
            self._options,
            self._depths,
            words.astype("<u8", copy=False).tobytes(),
            self._size,
        )

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        import numpy

        if state[0] not in (1, PICKLE_VERSION):
            raise ValueError(f"this Blocklist was pickled in format {state[0]}: upgrade urlcore")
        version, options, depths, data = state[:4]
        words = numpy.frombuffer(data, "<u8").astype(numpy.uint64)
        table = _new_table(len(words))
        skipped, fresh = numpy.zeros((2, len(words)), numpy.bool_)
        table.add_rows(words, skipped, fresh, 0, len(words))
        size = len(table) if version == 1 else state[4]
        self._start(core.rules_named(upgrade_options(options)), table, depths, size)


def _add_entries(blocks: core.BlockTable, name: str, column: Any, rules: core.Rules) -> None:
    from urlcore._columns import write_numbers

    try:
        write_numbers(core.EntryEmitter(blocks, name == "prefixes"), rules, column, [column, None])
    except InvalidURL as error:
        raise InvalidURL(error.url, f"in {name}, {error.reason}", error.row, error.code) from None


def _matching_rules(options: dict[str, Any]) -> core.Rules:
    """A URL keeps its `www.`, which a domain may name. Prefixes ignore it anyway."""
    given = core.rules_named(options).given()
    merge = tuple(name for name in given.merge if name != "www")
    return core.rules_named(given._replace(merge=merge)._asdict())


def _new_table(entries: int) -> core.FingerprintTable:
    import numpy

    capacity = int(entries / LOAD) + 1
    salt = int.from_bytes(os.urandom(8)) | 1
    return core.FingerprintTable(numpy.zeros(capacity, numpy.uint64), capacity, entries, salt)
