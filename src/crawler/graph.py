"""The link graph: one packed row for each page, and one row for each distinct link."""

from __future__ import annotations

from itertools import count, repeat
from typing import TYPE_CHECKING

from crawler.journal import Journal
from crawler.tables import pack, pack_lines
from crawler.urls import key_form, without_password
from urlcore import Page, VisitedSet, hide_password

if TYPE_CHECKING:
    from crawler.sitemaps import Sitemap


class Graph:
    def __init__(self, journal: Journal, is_kept: bool) -> None:
        """A graph that nobody will read only tells new links from old."""
        self._rows = journal.rows
        self._is_kept = is_kept
        self._seen = VisitedSet()
        if journal.resumed:
            for (url,) in journal.read("SELECT url FROM crawl_links"):
                self._seen.add(url)

    def add(self, visit: int, url: str, source: Page | Sitemap) -> list[str]:
        """Take in a page's links, and give those that no earlier page had."""
        urls = source.urls
        packed = pack(urls)
        if has_at_sign := "@" in packed:
            urls = [without_password(link) if "@" in link else link for link in urls]
        new = list(filter(self._seen.add, urls))
        if not self._is_kept:
            return new
        hrefs = source.hrefs
        if has_at_sign and urls != source.urls:
            packed, hrefs = pack(urls), list(map(hide_password, hrefs))
        if urls:
            row = visit, url, packed, pack(hrefs), pack_lines(source.lines)
            self._rows["crawl_graph"].append(row)
            self._rows["crawl_links"] += zip(repeat(visit), count(), new, key_form(new))
        if isinstance(source, Page) and source.invalid:
            self._rows["crawl_invalid"] += (
                (url, hide_password(link.href), link.line)
                for link in source.invalid_links
                if not link.href.lstrip().lower().startswith("data:")  # Merely too long.
            )
        return new
