"""Reads the crawl that a store holds: for resuming it, for its report and for a viewer."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import starmap

from crawler import reasons
from crawler.records import Record, Referrer
from crawler.store.database import Store
from crawler.store.settings import Settings, decode_settings
from crawler.store.tables import State, Visit, read_state, unpack, unpack_lines
from crawler.tasks import Task
from crawler.urls import key_form
from urlcore import canonicalize

_VISIT = ", ".join(Visit._fields)
_REQUESTED = "outcome NOT IN ('skipped', 'alias')"
#: A URL may have several visits, and the last one counts.
_LATEST = "id = (SELECT max(id) FROM crawl_visits AS later WHERE key = crawl_visits.key)"


@contextmanager
def saved_crawl(store: Store) -> Iterator["SavedCrawl | None"]:
    """One snapshot of the store's crawl, or None if it holds none."""
    with store.reading() as db:
        state = read_state(db)
        yield None if state is None else SavedCrawl(db, state)


class SavedCrawl:
    def __init__(self, db: sqlite3.Connection, state: State) -> None:
        self._run = db.execute
        self.state = state

    @cached_property
    def settings(self) -> Settings:
        return decode_settings(self.state)

    def has_met_prefix(self) -> bool:
        rows = self._run("SELECT key FROM crawl_queue UNION ALL SELECT key FROM crawl_visits")
        return any(key.startswith(self.state.prefix) for (key,) in rows)

    def count_pages(self) -> int:
        return self._number("SELECT count(title) FROM crawl_visits")

    def count_tried(self) -> int:
        """What counts against the page cap. A link and its redirects are one."""
        return self._number(f"SELECT total({_REQUESTED} AND redirects = '') FROM crawl_visits")

    def count_ok(self, but: set[str]) -> int:
        """How many URLs were ok with no redirect."""
        rows = self._run(
            "SELECT DISTINCT +key FROM crawl_visits WHERE outcome = 'ok' AND location ISNULL"
        )
        return sum(key not in but for (key,) in rows)

    def count_unread_pages(self, root: str) -> int:
        """How many pages under `root` were ok, but did not have their links read."""
        return self._number(
            """SELECT count(*) FROM crawl_visits WHERE title ISNULL AND targets NOTNULL
            AND outcome = 'ok' AND location ISNULL AND instr(key, ?) = 1""",
            root,
        )

    def last_entry(self) -> int:
        return self._number("SELECT max(id) FROM crawl_queue")

    def last_visit(self) -> int:
        return self._number("SELECT max(id) FROM crawl_visits")

    def count_waiting(self) -> int:
        return self.last_entry() - self.state.done

    def count_links(self) -> int:
        return self._number("SELECT count(*) FROM crawl_links")

    def _number(self, query: str, *values: object) -> int:
        return int(self._run(query, values).fetchone()[0] or 0)

    # The queue

    def entries(self, after: int = 0, limit: int = -1) -> Iterator[Task]:
        rows = self._run(
            "SELECT * FROM crawl_queue WHERE id > ? ORDER BY id LIMIT ?", (after, limit)
        )
        return (Task(*row[1:]) for row in rows)

    # What became of each URL

    def visit(self, key: str) -> Visit | None:
        query = "SELECT * FROM crawl_visits WHERE key = ? ORDER BY id DESC LIMIT 1"
        row = self._run(query, (key,)).fetchone()
        return None if row is None else Visit(*row[1:])

    def visit_of(self, url: str) -> Visit | None:
        """The keys that urlcore 0.1 wrote still have their session ids."""
        return self.visit(key_form(url)) or self.visit(
            canonicalize(url, drop_fragment=True, drop_userinfo=True)
        )

    def seen_keys(self) -> Iterator[str]:
        """Every URL that was fetched or refused. A nofollow link is not refused for good."""
        query = "SELECT key FROM crawl_visits WHERE reason IS NOT ?"
        return (key for (key,) in self._run(query, (reasons.NOFOLLOW,)))

    def skipped(self) -> Iterator[Visit]:
        """The URLs left out, less those that were let in later by way of another link.

        The fields after `reason` say nothing about such a URL, and are not read.
        """
        return self._visits(
            f"""outcome = 'skipped' AND (reason NOT IN (?, ?)
            OR {_LATEST} AND key NOT IN (SELECT key FROM crawl_queue WHERE id > ?))""",
            *(reasons.TOO_DEEP, reasons.NOFOLLOW, self.state.done),
            columns="url, key, depth, referrer, outcome, reason",
        )

    def failures_and_redirects(self) -> Iterator[Visit]:
        return self._visits(
            f"(outcome IN ('broken', 'unverified') OR outcome = 'ok' AND location NOTNULL)"
            f" AND {_LATEST}"
        )

    def redirect_targets(self) -> list[str]:
        query = "SELECT location FROM crawl_visits WHERE location NOTNULL AND outcome != 'alias'"
        return [url for (url,) in self._run(query)]

    def aliases(self) -> dict[str, str]:
        """The file that answers for each local URL that is not its file's own."""
        return dict(self._run("SELECT key, location FROM crawl_visits WHERE outcome = 'alias'"))

    def named_keys(self) -> Iterator[str]:
        """Every URL that a link names or that was queued, perhaps several times."""
        query = "SELECT key FROM crawl_queue UNION ALL SELECT key FROM crawl_links"
        return (key for (key,) in self._run(query))

    def _visits(self, condition: str, *values: object, columns: str = _VISIT) -> Iterator[Visit]:
        query = f"SELECT {columns} FROM crawl_visits WHERE {condition} ORDER BY id"
        return starmap(Visit, self._run(query, values))

    def pages(self) -> Iterator[tuple[str, str | None, str]]:
        """The URL, first referrer and title of each page."""
        query = "SELECT url, referrer, title FROM crawl_visits WHERE title NOTNULL ORDER BY id"
        return self._run(query)

    def records(self, first: int, last: int) -> list[Record]:
        """The records that the visits `first` to `last` gave, as a resumed crawl repeats them."""
        links: dict[int, list[str]] = {}
        for number, url in self._run(
            "SELECT visit, url FROM crawl_links WHERE visit BETWEEN ? AND ? ORDER BY 1, position",
            (first, last),
        ):
            links.setdefault(number, []).append(url)
        rows = self._run(
            f"""SELECT crawl_visits.*, text, headers, body
            FROM crawl_visits LEFT JOIN crawl_contents ON visit = id
            WHERE id BETWEEN ? AND ? AND {_REQUESTED} ORDER BY id""",
            (first, last),
        )
        return [
            Visit(*row)
            .record(links.get(number, []), text, headers and json.loads(headers), body)
            ._replace(replayed=True)
            for number, *row, text, headers, body in rows
        ]

    # The links

    def links(self) -> Iterator[tuple[str, str]]:
        """The key and URL of each distinct link."""
        return self._run("SELECT key, url FROM crawl_links")

    def links_with_fragments(self) -> Iterator[tuple[str, str]]:
        """The same for those that have a fragment, in order of key."""
        return self._run(
            "SELECT key, url FROM crawl_links WHERE instr(url, '#') ORDER BY key, visit, position"
        )

    def invalid_links(self) -> Iterator[Referrer]:
        """In order of `href`."""
        return map(Referrer._make, self._run("SELECT * FROM crawl_invalid ORDER BY href, rowid"))

    def page_hrefs(self) -> Iterator[tuple[str, str, str]]:
        """The URL, title and packed hrefs of each page that has links."""
        return self._run(
            """SELECT page, title, hrefs FROM crawl_graph JOIN crawl_visits ON id = visit
            WHERE title NOTNULL ORDER BY visit"""
        )

    def places(self, wanted: set[str]) -> Iterator[tuple[str, Referrer]]:
        """Each place where one of these canonical URLs is linked to, in the order of the crawl."""
        query = "SELECT hrefs, lines FROM crawl_graph WHERE visit = ?"
        for visit, page, packed in self._run("SELECT visit, page, urls FROM crawl_graph"):
            urls = canonicalize(unpack(packed))
            if not wanted.isdisjoint(urls):
                [(hrefs, lines)] = self._run(query, (visit,))
                for url, href, line in zip(urls, unpack(hrefs), unpack_lines(lines), strict=True):
                    if url in wanted:
                        yield url, Referrer(page, href, line)
