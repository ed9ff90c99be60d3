"""Keeps an index in step with a crawl."""

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import compress
from typing import Any, Self

from crawler import reasons, results
from crawler.api import crawl
from crawler.fetch.documents import HTML_TYPES, PLAIN_TEXT
from crawler.index.backlog import Backlog
from crawler.index.entry import Entry, make_entry
from crawler.index.folder import is_deleted
from crawler.index.inverted import Index
from crawler.index.tables import merge_segments
from crawler.index.tally import Tally
from crawler.options import Options
from crawler.policy.local_site import path_of
from crawler.policy.start import Start
from crawler.records import OK, Record
from crawler.store import Store
from crawler.urls import WEB, key_form, origin
from urlcore import Canonicalizer, Page

_GONE = (404, 410)
_DENIED = (401, 403)
_MOVED_FOR_GOOD = (301, 308)
_TEXT_TYPES = (*HTML_TYPES, PLAIN_TEXT)
# A page is indexed without its session id, or each crawl would add it again.
_location_of = Canonicalizer(normalize_escapes=False, merge="session")


class IndexingCrawl:
    """A crawl into the index's store. Inside a `with` block, `take` each record of `crawl`.

    A page's words are written in the transaction that marks the page done, or an earlier one, so a
    crawl that is killed and resumed misses none.
    """

    def __init__(self, index: Index, start: str, **options: Any) -> None:
        fresh = bool(options.get("fresh"))
        self._store = index.store
        self._backlog = Backlog(index, must_clear=fresh)
        self._earlier = set() if fresh else set(index.locations())
        self.tally = Tally("page")
        # If the store's crawl of this start could go to any site, start over and drop those pages.
        self._from_anywhere = _pages_from_anywhere(index.store, start, Options(**options))
        options |= {"text": True, "indexed": True, "store": index.store}
        options |= {
            "fresh": fresh or bool(self._from_anywhere),
            "revisit": self._earlier_in_scope(),
        }
        self.crawl = crawl(start, **options)

    def take(self, record: Record) -> None:
        record = record._replace(url=_location_of(record.url))
        if record.page is not None and record.location is None and not record.noindex:
            self._backlog.put(self._entry(record.url, record.page))
            self.tally.indexed += 1
        elif record.replayed and record.outcome == OK and record.url in self._earlier:
            self.tally.indexed += 1
        else:
            self._leave_out(record)
        if not self._must_wait_for_start():
            self._backlog.write_if_full()

    def __enter__(self) -> Self:
        self._backlog.__enter__()
        return self

    def __exit__(self, error: object, *_: object) -> None:
        with ExitStack() as finish:
            finish.push(self._backlog)
            finish.callback(self._last_changes)
            self.crawl.close()
        # Merging rewrites the whole index, which is out of proportion to adding a few pages.
        if not error and self.crawl.is_saved and 2 * self.tally.indexed > len(self._earlier):
            merge_segments(self._store)

    def _entry(self, own: str, page: Page) -> Entry:
        text = "\n\n".join([*(page.blocks or ()), *page.readings])
        prefix = self.crawl.prefix
        scope = origin(prefix) or prefix or WEB
        # A page may have thousands of links, so no Python code runs for each of them.
        urls = key_form(page.urls)
        wanted = {url for url in set(urls) if url.startswith(scope)} - {key_form(own)}
        links = compress(zip(urls, page.link_texts, strict=True), map(wanted.__contains__, urls))
        return make_entry(own, text, page.title, links, page.canonical)

    def _earlier_in_scope(self) -> Iterator[str]:
        """This site's earlier pages. One that nothing links to any more may well be gone."""
        scope = self.crawl.prefix or origin(self.crawl.start)
        yield from sorted(url for url in self._earlier if url.startswith(scope))

    def _must_wait_for_start(self) -> bool:
        """Until its start has loaded, a crawl must not empty the index: the URL may be mistyped."""
        return self._backlog.must_clear and not self.crawl.is_saved

    def _last_changes(self) -> None:
        if self._must_wait_for_start():
            self._backlog.discard()
        # Some earlier pages must go though the crawl has no record of them.
        for url in self._from_anywhere if self.crawl.is_saved else ():
            if not url.startswith(self.crawl.prefix):
                self._drop(url)
        for url in [url for url in self._earlier if url.startswith(self.crawl.prefix)]:
            is_gone = url.startswith("file:") and is_deleted(path_of(url))
            if is_gone or self.crawl.is_forbidden(url):
                self._drop(url)

    def _leave_out(self, record: Record) -> None:
        if reason := _reason(record):
            self.tally.left_out[reason] += 1
        if _is_withdrawn(record):
            self._drop(record.url)

    def _drop(self, url: str) -> None:
        if url in self._earlier:
            self._earlier.remove(url)
            self._backlog.drop(url)
            self.tally.dropped += 1


def _pages_from_anywhere(store: Store, start: str, options: Options) -> list[str]:
    """The pages of the store's crawl, if that had this start and the option `anywhere`."""
    earlier = None if options.anywhere else results.settings(store)
    if earlier and earlier.options["anywhere"] and earlier.start == Start(start, options).location:
        return [_location_of(page.url) for page in results.pages(store)]
    return []


def _is_withdrawn(record: Record) -> bool:
    """Whether the site says that there is no text here for us. A transient fault does not."""
    if record.status in (*_GONE, *_DENIED) or record.error == reasons.SIGN_ON:
        return True
    if record.outcome != OK:
        return False
    if record.status != 200:
        return record.status in _MOVED_FOR_GOOD
    # A page that was only checked, as an external link is, still has its text.
    return record.noindex or record.location is not None or record.media_type not in _TEXT_TYPES


def _reason(record: Record) -> str | None:
    """Why a record gives no document. A redirect needs none: its target has its own record."""
    if record.status and record.status >= 400:
        return "not found" if record.status in _GONE else f"status {record.status}"
    if record.outcome != OK:
        return "could not be loaded"
    if record.location is not None:
        return "meta refresh" if record.status == 200 else None
    return "marked noindex" if record.noindex else "not HTML or text"
