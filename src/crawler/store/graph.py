"""The link graph: one packed row for each page, and one row for each distinct link."""

from itertools import chain, count, repeat
from typing import TypeVar

from crawler.store.journal import Journal
from crawler.store.saved import SavedCrawl
from crawler.store.tables import pack, pack_lines
from crawler.tasks import Document, Links, Sitemap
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
        for url in saved.links():
            self._seen.add(url)

    def add(self, visit: int, url: str, page: Page | None, body: Document | Sitemap) -> list[str]:
        """Take in the links of one URL's body, and give those that no earlier body had."""
        sources: list[Page | Links] = [page, body.links] if page else [body.links]
        found = _joined([each.urls for each in sources])
        urls = all_storable(found)
        new = list(filter(self._seen.add, urls))
        if not self.is_kept:
            return new
        hrefs = _joined([each.hrefs for each in sources])
        if urls != found:
            hrefs = list(map(_storable_href, hrefs, found, urls))
        if urls:
            lines = _joined([each.lines for each in sources])
            row = visit, url, pack(urls), pack(hrefs), pack_lines(lines)
            self._journal.add_rows("crawl_graph", [row])
            self._journal.add_rows("crawl_links", zip(repeat(visit), count(), new, key_form(new)))
        in_page = [(link.href, link.line) for link in page.invalid_links] if page else []
        for href, line in (*in_page, *body.invalid):
            if href.lstrip()[:5].lower() != "data:":  # An oversized inline image is not a fault.
                shown = shortened(hide_password(href), _INVALID_CHARACTERS)
                self._journal.add_rows("crawl_invalid", [(url, shown, line)])
        return new


def _joined(lists: list[list[T]]) -> list[T]:
    return lists[0] if not any(lists[1:]) else list(chain.from_iterable(lists))


def _storable_href(href: str, url: str, stored_url: str) -> str:
    """What was taken out of a URL must not stay behind in the text that it came from."""
    if stored_url == url:
        return href
    return stored_url if len(stored_url) < len(url) / 2 else hide_password(href)
