"""`Index`, the public class: its methods, locking and transactions."""

import os
import sqlite3
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, BinaryIO, Literal, Self

from crawler.index.entry import Entry, make_entry
from crawler.index.export import index_as_text
from crawler.index.hits import Hits
from crawler.index.tables import decode_location, encode_location, prepare_tables, upgrade_tables
from crawler.index.writer import Writer
from crawler.store import Store

if TYPE_CHECKING:
    from crawler.index.search.lookup import Lookup


class Index:
    """A thread-safe inverted index, kept in the SQLite file `path` or in a temporary one.

    `path` may also be an open `Store`, to share it with a crawl. The caller then closes it.
    """

    def __init__(self, path: str | os.PathLike[str] | Store | None = None) -> None:
        self.store = path if isinstance(path, Store) else Store(path)
        self._owns_store = self.store is not path
        self._writer = Writer(self.store.db)
        self._in_batch = False
        self._lookup: tuple[object, Lookup] | None = None
        try:
            prepare_tables(self.store)
        except BaseException:
            self.close()
            raise

    def add(
        self,
        location: str,
        text: str | Iterable[str],
        title: str = "",
        *,
        links: Iterable[tuple[str, str | None]] = (),
        canonical: str | None = None,
    ) -> None:
        """Index `text` under `location`, in place of any earlier document there.

        A long text may come in pieces, cut at any points, such as the lines of an open file.
        `links` are the document's links, as `(location, text)`. Ranking by relevance credits each
        text to the document that it leads to, and gives one hit for each `canonical` location.
        """
        self.put(make_entry(location, text, title, links, canonical))

    def put(self, *entries: Entry) -> None:
        """Add documents that were prepared ahead, perhaps on another thread."""
        with self.batch():
            self._writer.put(entries)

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
        with self.store.transaction() as db:
            if self._in_batch:
                yield
                return
            upgrade_tables(db)
            self._in_batch = True
            try:
                yield
                self._writer.flush()
            finally:
                self._in_batch, self._lookup = False, None
                self._writer.discard()

    def search(
        self,
        query: str,
        *,
        partial: bool = False,
        match: Literal["all", "any"] = "all",
        rank: Literal["count", "bm25"] = "count",
        ignore: Iterable[str] = (),
        limit: int | None = None,
        offset: int = 0,
        snippets: bool = True,
    ) -> Hits:
        """Find the documents that hold all, or any, of the words of `query`, best first.

        With `partial`, a query word matches every word that starts with it. Words in `ignore`
        count for nothing, in the query or in documents. `rank="bm25"` orders by relevance, and
        also matches other forms of an English word, titles and the text of links.
        """
        _check_choice("match", match, ("all", "any"))
        _check_choice("rank", rank, ("count", "bm25"))
        if limit is not None and limit < 0:
            raise ValueError(f"limit is {limit}; give a count of hits, or None for all")
        if offset < 0:
            raise ValueError(f"offset is {offset}; give the count of hits to skip")
        # Imported late, because NumPy takes longer to load than most commands take to run.
        from crawler.index.search.lookup import Lookup
        from crawler.index.search.query import parse_query
        from crawler.index.search.ranking import search

        parsed = parse_query(query, partial, ignore, by_count=rank == "count")
        wanted = slice(offset, None if limit is None else offset + limit)
        with self._reading() as db:
            state = db.execute("PRAGMA data_version").fetchall(), db.total_changes
            if self._lookup is None or self._lookup[0] != state:
                self._lookup = state, Lookup(db)
            return search(self._lookup[1], parsed, match == "all", wanted, snippets)

    def locations(self) -> list[str]:
        """Where the documents are, sorted."""
        with self._reading() as db:
            rows = db.execute("SELECT location FROM search_documents ORDER BY location")
            return [decode_location(location) for (location,) in rows]

    def export(self, file: BinaryIO) -> None:
        """Write every word with its locations and positions, as `crawler index -i` does."""
        with closing(self._as_text()) as pieces:
            for piece in pieces:
                file.write(piece.encode())

    def __len__(self) -> int:
        with self._reading() as db:
            return int(db.execute("SELECT count(*) FROM search_documents").fetchall()[0][0])

    def __contains__(self, location: str) -> bool:
        with self._reading() as db:
            sql = "SELECT 1 FROM search_documents WHERE location = ?"
            return bool(db.execute(sql, (encode_location(os.fspath(location)),)).fetchall())

    def close(self) -> None:
        if self._owns_store:
            self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _as_text(self) -> Generator[str, None, None]:
        """A generator, so that an error in writing the file is not reported as a damaged store."""
        with self._reading() as db:
            yield from index_as_text(db)

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        """One snapshot, which includes the changes that the writer has yet to flush."""
        with self.store.reading() as db:
            self._writer.flush()
            yield db


def _check_choice(name: str, value: str, choices: tuple[str, str]) -> None:
    if value not in choices:
        raise ValueError(f"{name} is {value!r}; use {choices[0]!r} or {choices[1]!r}")
