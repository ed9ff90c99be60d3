"""`crawl`, and the handle that it returns."""

from contextlib import ExitStack
from typing import Any, Self

from crawler.engine.loop import Loop
from crawler.errors import CrawlError
from crawler.options import Options, checked
from crawler.policy.scope import Scope
from crawler.policy.start import Location
from crawler.records import Progress, Record
from crawler.store import Store


def crawl(start: Location, **options: Any) -> "Crawl":
    """Crawl breadth first from an http(s) or `file:` URL or a local path, giving `Record`s lazily.

    The keywords are the fields of `Options`. Bad ones, or a start that is no URL and no file,
    raise `CrawlError`. A page that cannot be loaded is a record with an `error`.
    """
    return Crawl(start, Options(**options))


class Crawl:
    """An iterator of `Record`s. Closing or dropping it stops the workers and saves the state."""

    def __init__(self, start: Location, options: Options, *, checking: bool = False) -> None:
        options = checked(options)
        self.scope = scope = Scope(start, options, checking=checking)
        with ExitStack() as cleanup:
            store = open_store(options, cleanup)
            self._loop = Loop(scope, options, store)
            self._records = self._loop.records()
            cleanup.callback(self._records.close)
            self._cleanup = cleanup.pop_all()
        self.start = scope.start.url
        self.has_credentials = bool(scope.credentials)
        self.exclusions = self._loop.frontier.admission.exclusions
        self.resumed = self._loop.journal.resumed
        #: How many URLs each limit, robots.txt and the prefix have left out, by reason.
        self.left_out = self._loop.frontier.left_out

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
        loop, folder = self._loop, self.scope.folder
        if self.exclusions.match(url) or loop.fetcher.forbids(url):
            return True
        return folder is not None and folder.is_behind_link(url)

    @property
    def prefix(self) -> str:
        """A default prefix moves when the start redirects within its site."""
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


def open_store(options: Options, cleanup: ExitStack) -> Store:
    """The caller's open store, or a new one that `cleanup` will close."""
    if isinstance(options.store, Store):
        return options.store
    return cleanup.enter_context(Store(options.store))
