"""Reads one store while its crawl runs or after it, and keeps the report, which is slow to make.

Each read has a connection of its own, so it holds up neither the crawl nor another read.
"""

import os
import threading
import time
from functools import cached_property

from crawler import results
from crawler.index import Hits, Index
from crawler.index.tables import holds_index
from crawler.records import BROKEN, UNVERIFIED, Finding, Report
from crawler.report import read_report
from crawler.results import LinkRow
from crawler.store import Store
from crawler.urls import key_form
from crawler.web.tree import Tree
from urlcore import canonicalize

#: While a crawl runs, wait this many times as long as a report took before making the next.
_PAUSE_FACTOR = 5


class ReportSnapshot:
    """The report on a crawl at one moment."""

    def __init__(self, store: Store) -> None:
        with store.reading():
            self.revision = results.revision(store)
            self.report: Report = read_report(store)
            self._pages = results.pages(store)

    def findings(self, outcome: str) -> list[Finding]:
        return self.report.unverified if outcome == UNVERIFIED else self.report.broken

    @cached_property
    def tree(self) -> Tree:
        return Tree(self._pages, self.report.broken)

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


class StoreView:
    """A store as the page reads it."""

    def __init__(self, path: str, name: str | None = None) -> None:
        """`name` is what errors call the store, if not its path."""
        self.path, self._name = path, name
        #: Tells the page when another crawl has taken the place of the one that it shows.
        self.id = os.urandom(8).hex()
        self.last_snapshot: ReportSnapshot | None = None
        self._lock = threading.Lock()
        self._next_report_at = 0.0

    def open(self, create: bool = False) -> Store:
        return Store(self.path, create=create, name=self._name)

    def is_empty(self) -> bool:
        """Whether the file holds neither a crawl nor an index."""
        if not os.path.exists(self.path) or not os.path.getsize(self.path):
            return True
        with self.open() as store:
            return results.revision(store) is None and not holds_index(store)

    def snapshot(self, may_lag: bool) -> ReportSnapshot:
        with self._lock:
            if self.last_snapshot and may_lag and time.monotonic() < self._next_report_at:
                return self.last_snapshot
            began = time.monotonic()
            with self.open() as store:
                if not self.last_snapshot or self.last_snapshot.revision != results.revision(store):
                    self.last_snapshot = ReportSnapshot(store)
            self._next_report_at = began + (time.monotonic() - began) * (1 + _PAUSE_FACTOR)
            return self.last_snapshot

    def search(self, query: str, offset: int = 0, limit: int | None = None) -> Hits:
        with self.open() as store:
            if not holds_index(store):  # Opening an index would add its tables to the file.
                return Hits()
            return Index(store).search(query, partial=True, rank="bm25", offset=offset, limit=limit)
