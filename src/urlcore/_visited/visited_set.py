"""`VisitedSet`: which URLs have been seen, at about ten bytes each."""

from __future__ import annotations

import copyreg
import io
import os
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from urlcore._backend import core
from urlcore._coerce import is_one_value
from urlcore._options import describe, upgrade_options
from urlcore._visited.locks import new_lock

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import BinaryIO

    import numpy
    from numpy.typing import NDArray

    from urlcore._kernels.api.visited_base import VisitedBase
else:
    VisitedBase = core.VisitedBase

# At 8 bytes a slot this is at most 10.7 bytes a URL, and 19.6 while two tables exist.
MAX_LOAD = 0.9
GROWTH = 1.2
# Up to here the table doubles, and is a bytearray: a small crawl need not import NumPy.
SMALL_LIMIT = 1 << 15
# A long column goes to the table in runs of this many rows, so that Ctrl-C is seen in between.
ROWS_AT_ONCE = 1 << 18
# The options that change no fingerprint.
HANDLING_OPTIONS = ("errors", "threads")


class VisitedSet(VisitedBase):
    """A thread-safe set of URLs, kept as 64-bit fingerprints of their canonical forms.

    The options are those of `Canonicalizer`. Two different URLs share a fingerprint, and so
    count as one, with odds of about n² / 2⁶⁵ in a set of n.
    """

    __module__ = "urlcore"

    def __init__(self, **options: Any) -> None:
        self._rules = core.rules_named(options)
        super().__init__(self._rules)
        self._lock = new_lock()
        self._salt = int.from_bytes(os.urandom(8)) | 1
        self._table = self._new_table(16)
        self._lend(self._table)

    @property
    def options(self) -> dict[str, Any]:
        return self._rules.given()._asdict()

    def add_many(self, urls: Iterable[Any], base: Any = None) -> NDArray[numpy.bool_]:
        """For each row, whether it is new: the first of its kind, and not null.

        A call that raises adds nothing.
        """
        if is_one_value(urls):
            raise TypeError(f"add_many takes a column, not one {type(urls).__name__}; use add")
        return self._add_words(*fingerprints_and_nulls(self._rules, urls, base))

    def contains_many(self, urls: Iterable[Any], base: Any = None) -> NDArray[numpy.bool_]:
        """For each row, whether it is in the set. A null or a bad URL is not. Adds nothing."""
        import numpy

        if is_one_value(urls):
            raise TypeError(f"contains_many takes a column, not one {type(urls).__name__}; use in")
        lenient = core.rules_named(self.options | {"errors": "null"})
        words, missing = fingerprints_and_nulls(lenient, urls, base)
        found = numpy.empty(len(words), numpy.bool_)
        with self._locked():
            for row in range(0, len(words), ROWS_AT_ONCE):
                stop = min(row + ROWS_AT_ONCE, len(words))
                self._table.find_rows(words, missing, found, row, stop)
        return found

    def update(self, other: VisitedSet) -> None:
        """Add every URL of a set that has the same options, `errors` and `threads` aside."""
        if not isinstance(other, VisitedSet):
            raise TypeError(
                f"update takes a VisitedSet, not {type(other).__name__}; add_many takes URLs"
            )
        for name, value in other.options.items():
            if name not in HANDLING_OPTIONS and value != self.options[name]:
                raise ValueError(
                    f"the sets cannot be joined: this one has {name}={self.options[name]!r}, "
                    f"and the other has {name}={value!r}"
                )
        self._add_words(other._words())

    def __len__(self) -> int:
        with self._lock:
            return len(self._table)

    def __sizeof__(self) -> int:
        return object.__sizeof__(self) + memoryview(self._table.words()).nbytes

    def __repr__(self) -> str:
        return f"<{describe('VisitedSet', None, self.options)} of {len(self)} URLs>"

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the set and its options. `path` is replaced only once all is written."""
        from urlcore.files.atomic import atomic_write

        with atomic_write(path) as file:
            self._write(file)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> VisitedSet:
        """Open a saved set. A file that is damaged, newer or not ours raises ValueError."""
        visited = cls.__new__(cls)
        with open(path, "rb") as file:
            visited._read(file, repr(os.fspath(path)))
        return visited

    def __reduce__(self) -> tuple[Any, ...]:
        """Left to themselves, the two oldest pickle protocols would copy the compiled base."""
        return copyreg.__newobj__, (type(self),), self.__getstate__()  # type: ignore[attr-defined]

    def __getstate__(self) -> bytes:
        file = io.BytesIO()
        self._write(file)
        return file.getvalue()

    def __setstate__(self, state: bytes) -> None:
        self._read(io.BytesIO(state), "the pickled set")

    def _write(self, file: BinaryIO) -> None:
        from urlcore._visited.file import write_set

        write_set(file, self.options, self._words())

    def _read(self, file: BinaryIO, name: str) -> None:
        from urlcore._visited.file import read_set

        options, words = read_set(file, name)
        VisitedSet.__init__(self, **upgrade_options(options))
        self._add_words(words)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Keep other threads out, single calls included, until the block ends."""
        with self._lock:
            was_lent = self._lend(None)
            try:
                yield
            finally:
                if was_lent:
                    self._lend(self._table)

    def _words(self) -> Any:
        import numpy

        with self._locked():
            words = numpy.empty(len(self._table), numpy.uint64)
            self._table.write_words(words)
        return words

    def _holds_word(self, word: int) -> bool:
        with self._lock:
            return self._table.holds(word)

    def _add_word(self, word: int) -> bool:
        with self._locked():
            if not self._table.room() and not self._table.holds(word):
                self._grow(1)
            return self._table.add(word)

    def _add_words(self, words: Any, missing: Any = None) -> NDArray[numpy.bool_]:
        import numpy

        fresh = numpy.zeros(len(words), numpy.bool_)
        if missing is None:
            missing = numpy.zeros(len(words), numpy.bool_)
        with self._locked():
            limit = len(self._table) + self._table.room()
            try:
                row = 0
                while row < len(words):
                    stop = min(row + ROWS_AT_ONCE, len(words))
                    row = self._table.add_rows(words, missing, fresh, row, stop)
                    if row < stop:
                        self._grow(len(words) - row)
                self._give_back_room(limit)
            except BaseException:
                self._table.remove_rows(words, fresh, len(words))
                raise
        return fresh

    def _grow(self, coming: int) -> None:
        size = len(self._table)
        self._move(max(size + coming, next_limit(size)))

    def _give_back_room(self, earlier_limit: int) -> None:
        """Room was made for every row of a column, but many may have been repeats."""
        size = len(self._table)
        if size + self._table.room() > max(next_limit(size), earlier_limit):
            self._move(next_limit(size))

    def _move(self, limit: int) -> None:
        table = self._new_table(limit)
        core.move_words(self._table, table)
        self._table = table

    def _new_table(self, limit: int) -> core.FingerprintTable:
        capacity = int(limit / MAX_LOAD) + 1
        if limit <= SMALL_LIMIT:
            return core.FingerprintTable(bytearray(8 * capacity), capacity, limit, self._salt)
        import numpy

        memory = numpy.zeros(capacity, numpy.uint64)
        return core.FingerprintTable(memory, capacity, limit, self._salt)


def fingerprints_and_nulls(rules: core.Rules, urls: object, base: object) -> tuple[Any, Any]:
    from urlcore._columns import fingerprint_words

    return fingerprint_words(rules, urls, base)


def next_limit(size: int) -> int:
    return max(min(2 * size, SMALL_LIMIT), int(size * GROWTH), 16)
