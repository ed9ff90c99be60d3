"""Writes documents in batches, because FTS5 pays a fixed price for each write."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from itertools import chain, islice

from crawler.index.passages import Passage
from crawler.index.tables import LAST_POSITION, POSITION_BITS, encode_location

BATCH_PASSAGES = 500

_PASSAGES_OF_STALE = f"""
    FROM json_each(?) AS stale CROSS JOIN search_passages AS passage
    ON passage.id BETWEEN stale.value << {POSITION_BITS}
        AND (stale.value << {POSITION_BITS}) + {LAST_POSITION}"""


class Writer:
    """Holds changes back until `flush`. The caller provides the lock and the transaction."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._last_id = 0
        self.discard()

    def discard(self) -> None:
        """Forget the changes that are held back."""
        self._documents: dict[bytes, tuple[int, bytes, bytes, int]] = {}
        self._passages: list[tuple[int, bytes, bytes | None]] = []
        self._stale: set[int] = set()

    def put(self, location: str, title: str, passages: Iterable[Passage]) -> None:
        """Add or replace a document. If `passages` raises, the earlier version stays."""
        key, stored_title = encode_location(location), title.encode(errors="replace")
        rest = iter(passages)
        head = list(islice(rest, BATCH_PASSAGES))
        old = self._find(key)
        if old and len(head) < BATCH_PASSAGES and self._is_unchanged(old, stored_title, head):
            return
        document = self._new_id()
        try:
            length = self._put_passages(document, chain(head, rest))
        except BaseException:
            self._stale.add(document)
            raise
        self._documents[key] = (document, key, stored_title, length)
        if old:
            self._stale.add(old)
        if len(self._documents) >= BATCH_PASSAGES:
            self.flush()

    def remove(self, location: str) -> bool:
        document = self._find(encode_location(location))
        if document:
            self._stale.add(document)
        return document is not None

    def clear(self) -> None:
        self.discard()
        self._connection.execute("INSERT INTO search_words (search_words) VALUES ('delete-all')")
        self._connection.execute("DELETE FROM search_passages")
        self._connection.execute("DELETE FROM search_documents")

    def flush(self) -> None:
        """Write all that is held back, or none of it."""
        if not (self._documents or self._passages or self._stale):
            return
        self._connection.execute("SAVEPOINT search_flush")
        try:
            self._write_passages()
            self._delete_stale()
            self._insert("search_documents", list(self._documents.values()))
        except BaseException:
            if self._connection.in_transaction:
                self._connection.execute("ROLLBACK TO search_flush")
                self._connection.execute("RELEASE search_flush")
            else:  # SQLite has undone the whole transaction, as it may when the disk is full
                self.discard()
            raise
        self.discard()
        self._connection.execute("RELEASE search_flush")

    def _find(self, key: bytes) -> int | None:
        if key in self._documents:
            self.flush()
        sql = "SELECT id FROM search_documents WHERE location = ?"
        rows = self._connection.execute(sql, (key,)).fetchall()
        return rows[0][0] if rows and rows[0][0] not in self._stale else None

    def _is_unchanged(self, document: int, title: bytes, passages: list[Passage]) -> bool:
        first = document << POSITION_BITS
        stored = self._connection.execute(
            """SELECT title, NULL FROM search_documents WHERE id = ? UNION ALL SELECT * FROM (
                SELECT text, folded FROM search_passages
                WHERE id BETWEEN ? AND ? ORDER BY id LIMIT ?
            )""",
            (document, first, first + LAST_POSITION, BATCH_PASSAGES),
        ).fetchall()
        return stored == [(title, None), *((each.text, each.folded) for each in passages)]

    def _new_id(self) -> int:
        if not self._documents:  # another process may have written since the last batch
            sql = "SELECT coalesce(max(id), 0) FROM search_documents"
            self._last_id = max(self._last_id, self._connection.execute(sql).fetchall()[0][0])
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
            self._connection.execute(
                """INSERT INTO search_words (rowid, words)
                SELECT id, coalesce(folded, text) FROM search_passages WHERE id >= ?""",
                (self._passages[0][0],),
            )

    def _delete_stale(self) -> None:
        if self._stale:
            stale = (json.dumps(sorted(self._stale)),)
            for sql in (
                f"""INSERT INTO search_words (search_words, rowid, words)
                SELECT 'delete', passage.id, coalesce(folded, text) {_PASSAGES_OF_STALE}""",
                f"DELETE FROM search_passages WHERE id IN (SELECT passage.id {_PASSAGES_OF_STALE})",
                "DELETE FROM search_documents WHERE id IN (SELECT value FROM json_each(?))",
            ):
                self._connection.execute(sql, stale)

    def _insert(self, table: str, rows: Sequence[tuple[object, ...]]) -> None:
        """One statement for all rows: `executemany` would queue for the GIL after each."""
        if rows:
            row = f"({','.join('?' * len(rows[0]))})"
            sql = f"INSERT INTO {table} VALUES {','.join([row] * len(rows))}"
            self._connection.execute(sql, list(chain.from_iterable(rows)))
