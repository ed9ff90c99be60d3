"""Writes documents in batches, because FTS5 pays a fixed price for each write."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from itertools import chain, islice

from crawler.index.entry import Entry
from crawler.index.passages import Passage
from crawler.index.tables import LAST_POSITION, POSITION_BITS, encode_location, rows_of_documents

BATCH_PASSAGES = 500
_BATCH_LINKS = 5000
_ROWS_AT_ONCE = 128  # before 3.32, SQLite takes at most 999 values in a statement


class Writer:
    """Holds changes back until `flush`. The caller provides the lock and the transaction."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._last_id = 0
        self.discard()

    def discard(self) -> None:
        """Forget the changes that are held back."""
        self._documents: dict[bytes, tuple[int, bytes, bytes, int]] = {}
        self._passages: list[tuple[int, bytes, bytes | None]] = []
        self._pages: list[tuple[int, bytes, bytes | None, int]] = []
        self._links: list[tuple[int, str, bytes]] = []
        self._stale: set[int] = set()

    def put(self, entries: Sequence[Entry]) -> None:
        """Add or replace documents. If reading one's passages raises, its earlier version stays."""
        for start in range(0, len(entries), _ROWS_AT_ONCE):
            some = entries[start : start + _ROWS_AT_ONCE]
            # One look-up for all of them, since every statement ends in a wait for the GIL.
            keys = [entry.location for entry in some]
            marks = ",".join("?" * len(keys))
            sql = f"SELECT location FROM search_documents WHERE location IN ({marks})"
            known = {key for (key,) in self._db.execute(sql, keys).fetchall()}
            known |= self._documents.keys() & keys
            for entry in some:
                self._put(entry, self._find(entry.location) if entry.location in known else None)
                known.add(entry.location)

    def _put(self, entry: Entry, old: int | None) -> None:
        key, rest = entry.location, iter(entry.passages)
        head = list(islice(rest, BATCH_PASSAGES))
        if old and len(head) < BATCH_PASSAGES and self._is_unchanged(old, entry.checksum, head):
            return
        document = self._new_id()
        try:
            length = self._put_passages(document, chain(head, rest))
        except BaseException:
            self._stale.add(document)
            raise
        self._documents[key] = (document, key, entry.title, length)
        self._pages.append((document, entry.name, entry.canonical, entry.checksum))
        self._links += (
            (id_, *row) for id_, row in enumerate(entry.links, document << POSITION_BITS)
        )
        if old:
            self._stale.add(old)
        if len(self._documents) >= BATCH_PASSAGES or len(self._links) >= _BATCH_LINKS:
            self.flush()

    def remove(self, location: str) -> bool:
        document = self._find(encode_location(location))
        if document:
            self._stale.add(document)
        return document is not None

    def clear(self) -> None:
        self.discard()
        self._db.execute("INSERT INTO search_words (search_words) VALUES ('delete-all')")
        for table in "search_passages", "search_documents", "search_pages", "search_links":
            self._db.execute(f"DELETE FROM {table}")

    def flush(self) -> None:
        """Write all that is held back, or none of it."""
        if not (self._documents or self._passages or self._stale):
            return
        self._db.execute("SAVEPOINT search_flush")
        try:
            self._write_passages()
            self._delete_stale()
            self._insert("search_documents", list(self._documents.values()))
            self._insert("search_pages", self._pages)
            self._insert("search_links (rowid, words, target)", self._links)
        except BaseException:
            if self._db.in_transaction:
                self._db.execute("ROLLBACK TO search_flush")
                self._db.execute("RELEASE search_flush")
            else:  # SQLite has undone the whole transaction, as it may when the disk is full
                self.discard()
            raise
        self.discard()
        self._db.execute("RELEASE search_flush")

    def _find(self, key: bytes) -> int | None:
        if key in self._documents:
            self.flush()
        sql = "SELECT id FROM search_documents WHERE location = ?"
        rows = self._db.execute(sql, (key,)).fetchall()
        return rows[0][0] if rows and rows[0][0] not in self._stale else None

    def _is_unchanged(self, document: int, checksum: int, passages: list[Passage]) -> bool:
        first = document << POSITION_BITS
        stored = self._db.execute(
            """SELECT checksum, NULL FROM search_pages WHERE id = ? UNION ALL SELECT * FROM (
                SELECT text, folded FROM search_passages
                WHERE id BETWEEN ? AND ? ORDER BY id LIMIT ?
            )""",
            (document, first, first + LAST_POSITION, BATCH_PASSAGES),
        ).fetchall()
        return stored == [(checksum, None), *((each.text, each.folded) for each in passages)]

    def _new_id(self) -> int:
        if not self._documents:  # another process may have written since the last batch
            sql = "SELECT coalesce(max(id), 0) FROM search_documents"
            self._last_id = max(self._last_id, self._db.execute(sql).fetchall()[0][0])
        self._last_id += 1
        return self._last_id

    def _put_passages(self, document: int, passages: Iterable[Passage]) -> int:
        """Queue a document's passages, and return its length in words."""
        words = 0
        for position, length, text, folded in passages:
            words += length
            if words > LAST_POSITION:
                raise ValueError(f"a document may hold {LAST_POSITION:,} words; split this one")
            self._passages.append((document << POSITION_BITS | position, text, folded))
            if len(self._passages) >= BATCH_PASSAGES:
                self.flush()
        return words

    def _write_passages(self) -> None:
        if self._passages:
            self._insert("search_passages", self._passages)
            self._db.execute(
                """INSERT INTO search_words (rowid, words)
                SELECT id, coalesce(folded, text) FROM search_passages WHERE id >= ?""",
                (self._passages[0][0],),
            )

    def _delete_stale(self) -> None:
        if not self._stale:
            return
        stale = (json.dumps(sorted(self._stale)),)
        self._db.execute(
            f"""INSERT INTO search_words (search_words, rowid, words)
            SELECT 'delete', owned.id, coalesce(folded, text)
            FROM {rows_of_documents("search_passages")}""",
            stale,
        )
        for table in "search_passages", "search_links":
            rows = f"SELECT owned.rowid FROM {rows_of_documents(table)}"
            self._db.execute(f"DELETE FROM {table} WHERE rowid IN ({rows})", stale)
        for table in "search_documents", "search_pages":
            sql = f"DELETE FROM {table} WHERE id IN (SELECT value FROM json_each(?))"
            self._db.execute(sql, stale)

    def _insert(self, table: str, rows: Sequence[tuple[object, ...]]) -> None:
        """Many rows to a statement, since `executemany` would wait for the GIL after each row.

        The count is a power of two. Each distinct statement stays cached with its last values.
        """
        start = 0
        while start < len(rows):
            count = min(1 << ((len(rows) - start).bit_length() - 1), _ROWS_AT_ONCE)
            row = f"({','.join('?' * len(rows[0]))})"
            sql = f"INSERT INTO {table} VALUES {','.join([row] * count)}"
            self._db.execute(sql, list(chain.from_iterable(rows[start : start + count])))
            start += count
