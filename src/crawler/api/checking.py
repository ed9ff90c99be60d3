"""`check`: a crawl that takes in assets and unlinked files, then a report on its link graph."""

import os
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from crawler.api.crawling import Crawl, open_store
from crawler.options import Options
from crawler.policy.start import Location
from crawler.records import Report
from crawler.report.baseline import Baseline
from crawler.report.findings import Findings


def check(
    start: Location, *, baseline: str | os.PathLike[str] | None = None, **options: Any
) -> Report:
    """Check the links, assets and fragments of a site, a folder or a text list of URLs.

    The keywords are `crawl`'s. `baseline` is an earlier JSON report, whose broken links go to
    `known`. Raises `CrawlError` if the check cannot be made.
    """
    earlier = None if baseline is None else Baseline(baseline)
    with ExitStack() as cleanup:
        store = open_store(Options(**options), cleanup)
        with checking_crawl(start, **{**options, "store": store}) as run:
            deque(run, maxlen=0)
        if run.error:
            raise run.error
        with run.reporting(earlier) as report:
            return report


def checking_crawl(start: Location, **options: Any) -> "CheckingCrawl":
    """The crawl behind `check`, for a caller that wants to watch or stop it."""
    chosen = Options(**options)._replace(assets=True, every_file=True)
    return CheckingCrawl(start, chosen, checking=True)


class CheckingCrawl(Crawl):
    @contextmanager
    def reporting(self, baseline: Baseline | None = None) -> Iterator[Report]:
        """The report on this crawl, which must have been given an open `Store`.

        Deliver it inside the block. If the block does not end, the next run on the store gives the
        report again without crawling. Raises `StoreError` if another crawl has taken the store.
        """
        journal = self._loop.journal
        with journal.saved() as saved:
            report = Findings(saved, self.exclusions).report()
            if baseline:
                report = baseline.apply(report, saved)
        yield report
        if saved.state.finished:
            journal.mark_reported()
