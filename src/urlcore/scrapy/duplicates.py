"""Remembers the requests that were seen."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, NoReturn, Self

from scrapy.dupefilters import RFPDupeFilter

from urlcore._visited.visited_set import VisitedSet
from urlcore.scrapy.fingerprints import RequestFingerprinter

if TYPE_CHECKING:
    from scrapy import Request, Spider
    from scrapy.crawler import Crawler
    from scrapy.utils.request import RequestFingerprinterProtocol

SEEN_FILE = "requests.urlcore"
# The requests seen since the set was saved, one a line. Saving the whole set each time is too slow.
JOURNAL_FILE = "requests.urlcore-journal"


class DupeFilter(RFPDupeFilter):
    """For `DUPEFILTER_CLASS`. It keeps about ten bytes a request, and saves them in `JOBDIR`."""

    def __init__(
        self,
        path: str | None = None,
        debug: bool = False,
        *,
        fingerprinter: RequestFingerprinterProtocol | None = None,
    ) -> None:
        super().__init__(None, debug, fingerprinter=fingerprinter or RequestFingerprinter())
        self.path = Path(path, SEEN_FILE) if path else None
        self.seen = VisitedSet.load(self.path) if self.path and self.path.exists() else VisitedSet()
        self._journal = Path(path or "", JOURNAL_FILE)
        self._sync_every = 0
        self._unsynced: list[str] = []
        if path and self._journal.exists():
            self._recover()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        dupefilter = super().from_crawler(crawler)
        if dupefilter.path:
            dupefilter._sync_every = crawler.settings.getint("JOBDIR_SYNC_EVERY")
        return dupefilter

    @classmethod
    def from_spider(cls, spider: Spider) -> NoReturn:
        """Only the scheduler of scrapy-redis calls this."""
        raise ValueError(
            "urlcore.scrapy.DupeFilter lives in one process, so the workers of scrapy-redis cannot"
            " share it; set DUPEFILTER_CLASS to the SharedFilter of urlcore's docs/scrapy.md"
        )

    def request_seen(self, request: Request) -> bool:
        # The set holds URLs. Spelling the fingerprint as one lets any fingerprinter decide.
        key = f"request:{self.fingerprinter.fingerprint(request).hex()}"
        if not self.seen.add(key):
            return True
        if self._sync_every:
            self._unsynced.append(f"{key}\n")
            if len(self._unsynced) >= self._sync_every:
                with self._journal.open("a", encoding="ascii") as journal:
                    journal.writelines(self._unsynced)
                self._unsynced.clear()
        return False

    def close(self, reason: str) -> None:
        self._save()

    def _recover(self) -> None:
        """Add the journal of a killed crawl to the set. Its last line may be cut short."""
        with self._journal.open("rb") as journal:
            for line in journal:
                if line.startswith(b"request:") and line.endswith(b"\n"):
                    self.seen.add(line.rstrip())
        self._save()

    def _save(self) -> None:
        if self.path:
            self.seen.save(self.path)
            self._journal.unlink(missing_ok=True)
