"""`Index`: the public face of the inverted index, with its locking and transactions."""

import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import BinaryIO, Literal, Self

from crawler.index import tables
from crawler.index.formats import write_postings
from crawler.index.hits import Hit, Hits
from crawler.index.passages import passages
from crawler.index.query import Query
from crawler.index.ranking import Match, ranked_matches
from crawler.index.reader import Reader
from crawler.index.snippets import WORDS_AFTER, WORDS_BEFORE, Excerpt
from crawler.index.writer import Writer


class Index:
    """A thread-safe inverted index, kept in the SQLite file `path` or in a temporary one."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self._connection = sqlite3.connect(
            path or "", isolation_level=None, check_same_thread=False
        )
        self._lock = threading.RLock()
        self._writer = Writer(self._connection)
        self._reader = Reader(self._connection)
        if tables.stored_version(self._connection) is None:
            with self.batch():
                tables.create_tables(self._connection)

    def add(self, location: str, text: str | Iterable[str], title: str = "") -> None:
        """Index `text` under `location`, in place of any earlier document there.

        A long text may come in pieces, cut at any points, such as the lines of an open file.
        """
        if isinstance(text, bytes | bytearray):
            raise TypeError(f"the text of {location!r} is bytes; decode it, or use extract_text")
        with self.batch():
            pieces = [text] if isinstance(text, str) else text
            self._writer.put(os.fspath(location), title, passages(pieces))

    def remove(self, location: str) -> bool:
        """Drop the document at `location`, and tell whether there was one."""
        with self.batch():
            return self._writer.remove(os.fspath(location))

    def clear(self) -> None:
        """Drop every document."""
        with self.batch():
            self._writer.clear()

    @contextmanager
    def batch(self) -> Iterator[None]:
        """Commit the changes made in the block together, or none of them. Other threads wait."""
        with self._lock, self._transaction("BEGIN IMMEDIATE"):
            yield

    def search(
        self,
        query: str,
        *,
        partial: bool = False,
        match: Literal["all", "any"] = "all",
        rank: Literal["count", "bm25"] = "count",
        ignore: Iterable[str] = (),
        limit: int | None = None,
        snippets: bool = True,
    ) -> Hits:
        """Find the documents that hold all, or any, of the words of `query`, best first.

        With `partial`, a query word matches every word that starts with it. Words in `ignore`
        count for nothing, in the query or in documents.
        """
        _check_choice("match", match, ("all", "any"))
        _check_choice("rank", rank, ("count", "bm25"))
        if limit is not None and limit < 0:
            raise ValueError(f"limit is {limit}; give a count of hits, or None for all")
        parsed = Query.parse(query, partial, ignore)
        with self._reading() as reader:
            matches = ranked_matches(reader, parsed, need_all=match == "all", bm25=rank == "bm25")
            hits = (self._hit(each, parsed if snippets else None) for each in matches[:limit])
            return Hits(hits, total=len(matches))

    def locations(self) -> list[str]:
        """Where the documents are, sorted."""
        with self._reading() as reader:
            return reader.locations()

    def export(self, file: BinaryIO) -> None:
        """Write every word with its locations and positions, as `crawler index -i` does."""
        with self._reading() as reader:
            write_postings(reader.postings(), file)

    def __len__(self) -> int:
        with self._reading() as reader:
            return reader.size()[0]

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _hit(self, match: Match, query: Query | None) -> Hit:
        excerpt = None
        if query:
            middle = match.telling_position
            start, text = self._reader.text_between(
                match.id, middle - WORDS_BEFORE, middle + WORDS_AFTER
            )
            excerpt = Excerpt(text, middle - start, query)
        location, title, _ = match.document
        return Hit(location, title, match.occurrences, match.position, match.rating, excerpt)

    @contextmanager
    def _reading(self) -> Iterator[Reader]:
        """One snapshot, which includes the changes still held back."""
        with self._lock, self._transaction("BEGIN"):
            self._writer.flush()
            yield self._reader

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        """Join the transaction that is open, or else run one."""
        if self._connection.in_transaction:
            yield
            return
        self._connection.execute(begin)
        try:
            yield
            self._writer.flush()
            self._connection.commit()
        except BaseException:
            self._writer.discard()
            self._connection.rollback()
            raise


def _check_choice(name: str, value: str, choices: tuple[str, str]) -> None:
    if value not in choices:
        raise ValueError(f"{name} is {value!r}; use {choices[0]!r} or {choices[1]!r}")
