"""Reads one store while its crawl runs or after it, and keeps the report, which is slow to make.

Each read has a connection of its own, so it holds up neither the crawl nor another read.
"""

import os
import sqlite3
import threading
import time
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from crawler import results
from crawler.errors import StoreError
from crawler.index import Hits, Index
from crawler.index.tables import holds_index
from crawler.records import BROKEN, UNVERIFIED, Finding
from crawler.report import read_report
from crawler.results import LinkRow, PageRow, Settings, Summary
from crawler.store import Store
from crawler.store.saved import saved_crawl
from crawler.urls import WEB, key_form
from crawler.web.messages import FormError
from crawler.web.tree import Tree
from urlcore import canonicalize

#: While a crawl runs, wait this many times as long as a report took before making the next.
_PAUSE_FACTOR = 5


class Contents(NamedTuple):
    #: Changes whenever the crawl or the size of the index does.
    revision: str
    #: How many documents the index has.
    texts: int
    #: Both are None if there is only an index.
    settings: Settings | None
    summary: Summary | None


class ReportSnapshot:
    """The report on a crawl at one moment."""

    def __init__(self, store: Store) -> None:
        with store.reading():
            self.revision = results.revision(store)
            self.report = read_report(store)
            self._pages = results.pages(store)
            self._loaded_by = _pages_that_load(store, self._pages, self.report.broken)

    def findings(self, outcome: str) -> list[Finding]:
        return self.report.unverified if outcome == UNVERIFIED else self.report.broken

    @cached_property
    def tree(self) -> Tree:
        return Tree(self._pages, self.report.broken, self._loaded_by)

    def judged(self, link: LinkRow) -> LinkRow:
        """The link with the report's verdict, which also covers its redirects and its fragment."""
        url = self._verdicts and canonicalize(link.url, errors="null")
        if url and (verdict := self._verdicts.get(url) or self._verdicts.get(key_form(url))):
            return link._replace(outcome=verdict[0], reason=verdict[1])
        return link

    @cached_property
    def _verdicts(self) -> dict[str | None, tuple[str, str]]:
        return {
            canonicalize(finding.url, errors="null"): (outcome, finding.reason)
            for outcome in (UNVERIFIED, BROKEN)
            for finding in self.findings(outcome)
        }


def _pages_that_load(store: Store, pages: list[PageRow], broken: list[Finding]) -> dict[str, str]:
    """For each stylesheet or image that has a broken link, the first page that loads it."""
    urls, found = {page.url for page in pages}, {}
    with saved_crawl(store) as saved:
        for file in {place.page for each in broken for place in each.referrers} - urls:
            url: str | None = file
            seen = set()  # Stylesheets may import each other.
            while saved and url and "://" in url and url not in urls and url not in seen:
                seen.add(url)
                url = visit.referrer if (visit := saved.visit_of(url)) else None
            found[file] = url or file
    return found


class StoreView:
    """A store as the page reads it."""

    def __init__(self, path: str, name: str | None = None) -> None:
        """`name` is what errors call the store, if not its path."""
        self.path, self._name = path, name
        #: Tells the page when another crawl has taken the place of the one that it shows.
        self.id = os.urandom(8).hex()
        self.is_being_crawled = False
        self._snapshot: ReportSnapshot | None = None
        self._contents: Contents | None = None
        self._lock = threading.Lock()
        self._next_report_at = 0.0

    def open(self, create: bool = False) -> Store:
        return Store(self.path, create=create, name=self._name)

    def contents(self) -> Contents | None:
        """None if the store holds neither a crawl nor an index."""
        if not os.path.exists(self.path) or not os.path.getsize(self.path):
            return None
        with self.open() as store, store.reading():
            texts = len(Index(store)) if holds_index(store) else 0
            revision, found = f"{results.revision(store)}.{texts}", self._contents
            if found is None or found.revision != revision:
                found = Contents(revision, texts, results.settings(store), results.summary(store))
        self._contents = found
        return found if found.texts or found.summary else None

    def copy_from(self, other: "StoreView", revision: object) -> None:
        """Replace all that the store holds, in one transaction, unless it is past `revision`."""

        def after_page(status: int, remaining: int, total: int) -> None:
            if status == sqlite3.SQLITE_BUSY:  # Python would try again for ever.
                raise sqlite3.OperationalError("another program is writing to it")
            if remaining == total - 1:  # From its first page on, the copy holds the write lock.
                self.insist_on(revision)
                if settings and (settings.has_password or settings.has_credentials):
                    target.make_private()

        with other.open() as source, self.open(create=True) as target:
            settings = results.settings(source)
            try:
                source.db.backup(target.db, pages=1, progress=after_page)
            except sqlite3.Error as error:
                raise StoreError(f"cannot save to {self.path}: {error}; it is unchanged") from None
        self.id = other.id

    def insist_on(self, revision: object) -> None:
        """`revision` is the one that the user was shown before saving. It is None for no crawl."""
        if revision != ((found := self.contents()) and found.revision):
            raise FormError("status", "nothing was saved: a crawl has changed since you looked")

    def foreign(self, locations: Iterable[str]) -> set[str]:
        """Those of the index's documents that the store's crawl did not put there."""
        with self.open() as store, saved_crawl(store) as saved:
            if saved and not saved.settings.options["indexed"]:
                return set(locations)
            # The page's own crawl starts with an empty index, and may write to that first.
            if saved is None or (self.is_being_crawled and saved.settings.checking):
                return set()
            visits = {u: u.startswith((*WEB, "file:///")) and saved.visit_of(u) for u in locations}
            return {url for url, visit in visits.items() if not visit or visit.title is None}

    def snapshot(self) -> ReportSnapshot:
        """The report. While the crawl runs, it may be a little behind."""
        with self._lock:
            began = time.monotonic()
            if self._snapshot and self.is_being_crawled and began < self._next_report_at:
                return self._snapshot
            with self.open() as store:
                if not self._snapshot or self._snapshot.revision != results.revision(store):
                    self._snapshot = ReportSnapshot(store)
            self._next_report_at = began + (time.monotonic() - began) * (1 + _PAUSE_FACTOR)
            return self._snapshot

    def links(self, contains: str, offset: int = 0, limit: int = -1) -> list[LinkRow]:
        with self.open() as store:
            rows = results.links(store, contains, offset, limit)
        # While the crawl runs, this list does not wait for a new report.
        snapshot = (self.is_being_crawled and self._snapshot) or self.snapshot()
        return list(map(snapshot.judged, rows))

    def search(self, query: str, offset: int = 0, limit: int | None = None) -> Hits:
        with self.open() as store:
            if not holds_index(store):  # Opening an index would add its tables to the file.
                return Hits()
            return Index(store).search(query, partial=True, rank="bm25", offset=offset, limit=limit)
