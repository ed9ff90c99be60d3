"""The link graph: one packed row for each page, and one row for each distinct link."""

from collections.abc import Iterable, Sequence
from itertools import chain, count, repeat
from typing import TypeVar

from crawler.store.journal import Journal
from crawler.store.saved import SavedCrawl
from crawler.store.tables import pack, pack_lines
from crawler.tasks import Links
from crawler.urls import all_storable, key_form, shortened
from urlcore import Page, VisitedSet, hide_password

#: How much is kept of a link that does not parse.
_INVALID_CHARACTERS = 2000

T = TypeVar("T")


class Graph:
    def __init__(self, journal: Journal, is_kept: bool) -> None:
        """A graph that is not kept writes nothing, and only tells new links from old."""
        self._journal = journal
        self.is_kept = is_kept
        self._seen = VisitedSet()

    def restore(self, saved: SavedCrawl) -> None:
        for _, url in saved.links():
            self._seen.add(url)

    def add(
        self,
        visit: int,
        url: str,
        sources: Sequence[Page | Links],
        invalid: Iterable[tuple[str, int]],
    ) -> list[str]:
        """Take in the links of one URL's body, and give those that no earlier body had."""
        found = _joined([each.urls for each in sources])
        urls = all_storable(found)
        new = list(filter(self._seen.add, urls))
        if not self.is_kept:
            return new
        hrefs = _joined([each.hrefs for each in sources])
        if urls != found:  # What was taken out of a URL must not stay behind in its href.
            both = zip(hrefs, found, urls, strict=True)
            hrefs = [href if kept == whole else kept for href, whole, kept in both]
        if urls:
            lines = _joined([each.lines for each in sources])
            row = visit, url, pack(urls), pack(hrefs), pack_lines(lines)
            self._journal.add_rows("crawl_graph", [row])
            self._journal.add_rows("crawl_links", zip(repeat(visit), count(), new, key_form(new)))
        for href, line in invalid:
            if href.lstrip()[:5].lower() != "data:":  # An oversized inline image is not a fault.
                shown = shortened(hide_password(href), _INVALID_CHARACTERS)
                self._journal.add_rows("crawl_invalid", [(url, shown, line)])
        return new


def _joined(lists: list[list[T]]) -> list[T]:
    return lists[0] if not any(lists[1:]) else list(chain.from_iterable(lists))
