"""`crawl` and `check`, and the handle on a running crawl."""

import os
from collections import deque
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from typing import Any, Self

from crawler.engine.loop import Loop
from crawler.errors import CrawlError
from crawler.options import Options, checked
from crawler.policy.scope import Scope
from crawler.policy.start import Location, Start
from crawler.records import Progress, Record, Report
from crawler.report.baseline import Baseline
from crawler.report.findings import Findings
from crawler.store import Store


def crawl(start: Location, **options: Any) -> "Crawl":
    """Crawl breadth first from an http(s) or `file:` URL or a local path, giving `Record`s lazily.

    The keywords are the fields of `Options`. Bad ones, or a start that is no URL and no file,
    raise `CrawlError`. A page that cannot be loaded is a record with an `error`.
    """
    return Crawl(start, Options(**options))


def check(
    start: Location, *, baseline: str | os.PathLike[str] | None = None, **options: Any
) -> Report:
    """Check the links, assets and fragments of a site, a folder or a text list of URLs.

    The keywords are `crawl`'s. `baseline` is an earlier JSON report, whose broken links go to
    `known`. Raises `CrawlError` if the check cannot be made.
    """
    earlier = None if baseline is None else Baseline(baseline)
    chosen = Options(**options)._replace(checking=True)
    with _opened(chosen.store) as store:
        with Crawl(start, chosen._replace(store=store)) as run:
            deque(run, maxlen=0)
        if run.error:
            raise run.error
        with run.reporting(earlier) as report:
            return report


class Crawl:
    """An iterator of `Record`s. Closing or dropping it stops the workers and saves the state."""

    def __init__(self, given: Location, options: Options) -> None:
        options = checked(options)
        start = Start(given, options)
        with ExitStack() as cleanup:
            store = cleanup.enter_context(_opened(options.store))
            self._loop = Loop(start, options, store)
            self._records = self._loop.records()
            cleanup.callback(self._records.close)
            self._cleanup = cleanup.pop_all()
        self.start = start.url
        self.has_credentials = bool(start.credentials)
        self.exclusions = self._loop.exclusions
        self.resumed = self._loop.journal.resumed
        #: How many URLs each limit, robots.txt and the prefix have left out, by reason.
        self.left_out = self._loop.left_out

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Record:
        try:
            return next(self._records)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """End the crawl, from the thread that iterates."""
        self._cleanup.close()

    def stop(self) -> None:
        """Ask the iteration to end soon, from any thread. With a store, the crawl can resume."""
        self._loop.stopping = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __del__(self) -> None:
        if hasattr(self, "_cleanup"):
            self.close()

    def progress(self) -> Progress:
        """The counts so far. Any thread may ask."""
        return self._loop.progress()

    def is_forbidden(self, url: str) -> bool:
        """Whether `exclude`, a robots.txt already read, or a symbolic link rules the URL out."""
        loop, folder = self._loop, self.scope.start.folder
        if self.exclusions.match(url) or loop.fetcher.forbids(url):
            return True
        return folder is not None and folder.is_behind_link(url)

    @contextmanager
    def reporting(self, baseline: Baseline | None = None) -> Iterator[Report]:
        """The report on a check, which must have been given an open `Store`.

        Deliver it inside the block. If the block does not end, the next run on the store gives the
        report again without crawling. Raises `StoreError` if another crawl has taken the store.
        """
        with self._loop.journal.saved() as saved:
            report = Findings(saved, self.exclusions).report()
            if baseline:
                report = baseline.apply(report, saved)
        yield report
        if saved.state.finished:
            self._loop.journal.mark_reported()

    @property
    def scope(self) -> Scope:
        """It is final once the first record has come."""
        return self._loop.journal.scope

    @property
    def prefix(self) -> str:
        return self.scope.prefix

    @property
    def error(self) -> CrawlError | None:
        """Why the whole crawl failed, if it did. Most often the start could not be loaded."""
        return self._loop.error

    @property
    def failure(self) -> str | None:
        """The message of `error`."""
        return None if self.error is None else str(self.error)

    @property
    def complete(self) -> bool:
        """Whether every queued URL was fetched."""
        return self._loop.complete

    @property
    def is_saved(self) -> bool:
        """Whether the store holds this crawl yet. Until the start has loaded, it does not."""
        return self._loop.journal.owns_store


def _opened(store: str | os.PathLike[str] | Store | None) -> AbstractContextManager[Store]:
    """A store that the caller has opened is theirs to close."""
    return nullcontext(store) if isinstance(store, Store) else Store(store)
