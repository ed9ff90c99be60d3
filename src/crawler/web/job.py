"""One crawl, run on a thread of its own."""

import itertools
import logging
import threading
from contextlib import ExitStack
from typing import Any

from crawler.api import crawl
from crawler.errors import Advice, CrawlError, StoreError
from crawler.index import Index
from crawler.index.pages import IndexingCrawl
from crawler.web.messages import FormError
from crawler.web.store_view import StoreView

_numbers = itertools.count(1)


class BackgroundCrawl:
    def __init__(self, view: StoreView, start: str, options: dict[str, Any]) -> None:
        """Begin to crawl into the store of `view`. Bad options raise `CrawlError` here."""
        #: Lets a tab tell the crawl that it began from one that another tab did.
        self.number = next(_numbers)
        self.view, self.start, self.options = view, start, options
        self.fault: FormError | None = None
        self.is_stopping = False
        self._indexing: IndexingCrawl | None = None
        with ExitStack() as cleanup:
            store = cleanup.enter_context(view.open(create=True))
            cleanup.callback(store.before_commit.clear)  # A cycle would keep the view's files.
            if options["indexed"]:
                self._indexing = IndexingCrawl(Index(store), start, **options)
                self.crawl = cleanup.enter_context(self._indexing).crawl
            else:  # Another command began this crawl, without an index.
                self.crawl = cleanup.enter_context(crawl(start, **{**options, "store": store}))
            store.before_commit.append(self._refuse_to_replace)
            view.is_being_crawled = True
            self._cleanup = cleanup.pop_all()
        self._thread = threading.Thread(target=self._run, name="crawl", daemon=True)
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def stop(self) -> None:
        self.is_stopping = True
        self.crawl.stop()

    def wait(self) -> None:
        self._thread.join()

    def _refuse_to_replace(self) -> None:
        """A crawl's first commit would erase any crawl that has got into the store meanwhile."""
        if not self.crawl.is_saved and self.view.contents():
            cause = "the file holds another crawl, which only Save replaces"
            raise StoreError(cause, "press Ready to start over")

    def _run(self) -> None:
        try:
            with self._cleanup:
                self._crawl()
            if failure := self.crawl.error:
                field = "prefix" if failure.option == "prefix" else "start"
                self.fault = FormError("status" if self.crawl.resumed else field, failure)
        except (CrawlError, OSError) as error:
            needs_password = isinstance(error, CrawlError) and error.advice == Advice.SIGN_IN
            self.fault = FormError("start" if needs_password else "status", error)
        except Exception as error:
            logging.getLogger(__name__).exception("the crawl of %s failed", self.crawl.start)
            self.fault = FormError("status", f"the crawl failed with {type(error).__name__}")
        finally:
            self.view.is_being_crawled = False

    def _crawl(self) -> None:
        for record in self.crawl:
            if self._indexing:
                self._indexing.take(record)
        if not self._indexing and self.crawl.scope.checking:
            # The page shows the report, so the next `crawler check` must crawl, not repeat it.
            with self.crawl.reporting():
                pass
