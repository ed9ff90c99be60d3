"""Writes a crawl to its store so that it can resume from any commit.

Rows wait in memory. `checkpoint` marks the end of a queue entry, and only rows before the last mark
are ever written, so the store never holds half of an entry.
"""

import json
import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count, repeat
from typing import Any

from crawler.errors import Advice, StoreError
from crawler.options import Options
from crawler.policy.scope import Scope
from crawler.records import SKIPPED, Record
from crawler.store.database import Store
from crawler.store.saved import SavedCrawl, saved_crawl
from crawler.store.settings import encode_settings, should_resume
from crawler.store.tables import (
    FINISHED,
    INDEX,
    TABLES,
    UNFINISHED,
    UNREPORTED,
    State,
    Visit,
    pack,
    pack_lines,
)
from crawler.tasks import Links, Task
from crawler.urls import key_form, quotable

COMMIT_SECONDS = 1.0
#: Texts and bodies are written early once this many bytes of them are waiting.
_MOST_CONTENT_HELD = 16 * 2**20
#: How many records a resumed crawl reads back at a time, if they have no text or body.
_REPLAY_BATCH = 2000
#: sqlite3 is slow to bind None, so the visit of a skipped URL leaves its empty columns out.
_SKIPS = """crawl_visits
    (id, url, key, depth, referrer, outcome, reason, redirects, media_type, noindex)"""


class Journal:
    def __init__(self, store: Store, scope: Scope, options: Options) -> None:
        """Begin a crawl or, if the store holds this one, resume it."""
        self.store = store
        # Queue entries and visits are numbered from 1. Entries up to `done` are complete.
        self.done = self.last_entry = self._last_visit = 0
        self.resumed = False
        #: Whether any URL so far lay under the prefix.
        self.has_met_prefix = False
        self.keeps_links = store.path is not None or scope.checking
        #: The scope that the store keeps. Set it before adding a row, unless the crawl is resumed.
        self.scope = scope
        self._options = options
        self._keeps_text = store.path is not None and options.text and not options.indexed
        self._keeps_body = store.path is not None and options.body
        self._owner = os.urandom(8).hex()
        self._rows: dict[str, list[Sequence[Any]]] = {table: [] for table in (*TABLES, _SKIPS)}
        self._mark: tuple[int, list[int]] | None = None
        self._due = 0.0
        self._content_held = 0
        self._failed = False
        with store.transaction() as db, saved_crawl(store) as saved:
            if saved and not options.fresh and should_resume(saved, scope, options, store.name):
                self._resume(db, saved)
            for table, columns in TABLES.items():
                db.execute(f"CREATE TABLE IF NOT EXISTS {table} {columns}")
            db.execute(INDEX)
            if scope.start.credentials:
                store.make_private()
        self.owns_store = self.resumed

    def _resume(self, db: sqlite3.Connection, saved: SavedCrawl) -> None:
        self.resumed, self.has_met_prefix = True, saved.has_met_prefix()
        start, prefix, home = self.scope.start, saved.state.prefix, saved.state.home
        self.scope = Scope(start, home, prefix, saved.settings.is_list, self.scope.checking)
        self.done = saved.state.done
        self.last_entry, self._last_visit = saved.last_entry(), saved.last_visit()
        encoded = encode_settings(self.scope, self._options)
        db.execute("UPDATE crawl_state SET owner = ?, settings = ?", (self._owner, encoded))

    @property
    def waiting(self) -> int:
        """How many queue entries are not done yet."""
        return self.last_entry - self.done

    # Adding rows

    def add_entry(self, task: Task) -> None:
        self.last_entry += 1
        self._rows["crawl_queue"].append((self.last_entry, *task[:6]))
        self._note_prefix(task.key)

    def add_visit(self, visit: Visit) -> int:
        """Write down what became of a URL, and give the visit's number."""
        self._last_visit += 1
        self._rows["crawl_visits"].append((self._last_visit, *visit))
        self._note_prefix(visit.key)
        return self._last_visit

    def add_skip(self, task: Task, reason: str) -> None:
        """Write down the visit of a URL that is left out."""
        self._last_visit += 1
        self._rows[_SKIPS].append((self._last_visit, *task[:4], SKIPPED, reason, "", "", 0))
        self._note_prefix(task.key)

    def _note_prefix(self, key: str) -> None:
        self.has_met_prefix = self.has_met_prefix or self.scope.covers(key)

    def add_links(self, visit: int, page: str, links: Links, new: list[str]) -> None:
        """One packed row for the page, and one row for each link that no earlier page had."""
        if links.urls:
            row = visit, page, pack(links.urls), pack(links.hrefs), pack_lines(links.lines)
            self._rows["crawl_graph"].append(row)
            self._rows["crawl_links"] += zip(repeat(visit), count(), new, key_form(new))
        for href, line in links.invalid:
            if href.lstrip()[:5].lower() != "data:":  # An oversized inline image is not a fault.
                self._rows["crawl_invalid"].append((page, quotable(href), line))

    def add_contents(self, visit: int, record: Record) -> None:
        """Keep the text, headers and body that a resumed crawl must give again. Never a cookie."""
        if not (self._keeps_text or self._keeps_body):
            return
        text, headers = record.text if self._keeps_text else None, None
        if record.headers is not None:
            kept = {n: value for n, value in record.headers.items() if n.lower() != "set-cookie"}
            headers = json.dumps(kept)
        self._rows["crawl_contents"].append((visit, text, headers, record.body))
        self._content_held += len(text or "") + len(record.body or b"")

    # Committing

    def checkpoint(self, done: int) -> None:
        """Every row so far belongs to a queue entry up to `done`, and these are complete."""
        self._set_mark(done)
        self.commit_if_due()

    def finish(self, succeeded: bool) -> None:
        self._set_mark(self.done)
        finished = UNREPORTED if succeeded and self.scope.checking else FINISHED
        self.commit(finished, force=succeeded)

    def _set_mark(self, done: int) -> None:
        self._mark = done, list(map(len, self._rows.values()))
        self.done = done

    def commit_if_due(self) -> None:
        if time.monotonic() >= self._due or self._content_held > _MOST_CONTENT_HELD:
            self.commit()

    def commit(self, finished: int = UNFINISHED, *, force: bool = False) -> None:
        """Unless forced, wait for a URL under the prefix, so that a typo replaces no crawl."""
        may_write = force or self.has_met_prefix or self.owns_store
        if self._mark is None or self._failed or not may_write:
            return
        self._failed = True  # Until the end: after an error or Ctrl-C in here, nothing is written.
        done, counts = self._mark
        scope, kept = self.scope, encode_settings(self.scope, self._options)
        state = State(scope.start.url, scope.prefix, scope.home, kept, self._owner, done, finished)
        with self.store.transaction() as db:
            self._claim(db)
            _insert(db, "crawl_state", [state])
            for (table, rows), number in zip(self._rows.items(), counts, strict=True):
                _insert(db, table, rows[:number])
                del rows[:number]
        self._mark, self._due, self._content_held = None, time.monotonic() + COMMIT_SECONDS, 0
        self.owns_store, self._failed = True, False

    def _claim(self, db: sqlite3.Connection) -> None:
        """An earlier crawl is cleared only now, when the new one has something to show."""
        if not self.owns_store:
            for table in TABLES:
                db.execute(f"DELETE FROM {table}")
        elif not db.execute("DELETE FROM crawl_state WHERE owner = ?", (self._owner,)).rowcount:
            raise self._taken_over()

    def mark_reported(self) -> None:
        with self.store.transaction() as db:
            db.execute(
                "UPDATE crawl_state SET finished = ? WHERE finished = ? AND owner = ?",
                (FINISHED, UNREPORTED, self._owner),
            )

    # Reading back

    @contextmanager
    def saved(self) -> Iterator[SavedCrawl]:
        """What has been committed. Raises `StoreError` if the store now holds another run's."""
        with saved_crawl(self.store) as saved:
            if saved is None or saved.state.owner != self._owner:
                raise self._taken_over()
            yield saved

    def replay(self) -> Iterator[Record]:
        """What the earlier runs of a resumed crawl gave, in the same order."""
        batch = 1 if self._keeps_text or self._keeps_body else _REPLAY_BATCH
        for first in range(1, self._last_visit + 1, batch):
            with self.saved() as saved:
                records = saved.records(first, first + batch - 1)
            yield from records

    def _taken_over(self) -> StoreError:
        return StoreError(
            f"another crawl has taken over {self.store.name}", Advice.SEPARATE_STORES, "store"
        )


def _insert(db: sqlite3.Connection, table: str, rows: Sequence[Sequence[Any]]) -> None:
    if rows:
        db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)
