"""Collects the links of a sitemap, an SVG file or CSS, up to a limit."""

import re
from collections.abc import Iterator
from itertools import islice

from crawler.fetch.chunks import UnreadableBody
from crawler.tasks import Links
from urlcore import Page

#: Ten times what the sitemap protocol allows in one file.
MAX_LINKS = 500_000
#: A short relative link may resolve to a long URL, so the size of the body does not bound this.
MAX_CHARACTERS = 64 * 2**20
TOO_MANY_LINKS = "too many links"


def loads_something(href: str) -> bool:
    """An empty link and `#id` mean the file itself, and a `data:` URL holds its own content."""
    return not re.match(r"(?i)\s*(?:#|data:|\Z)", href)


class LinkCollector:
    def __init__(self) -> None:
        self.links = Links([], [], [], [])
        self._count = self._characters = 0

    def resolve(
        self, page: Page, links: Iterator[tuple[str, int]], base: str | None = None
    ) -> None:
        """Add links, given as written and with their lines, as if they stood on `page`."""
        while batch := list(islice(links, 1000)):
            urls = page.resolve([href for href, _ in batch], base)
            for url, (href, line) in zip(urls, batch, strict=True):
                self.add(url, href, line)

    def add(self, url: str | None, href: str, line: int) -> None:
        """`url` is None for a link that does not parse."""
        self._count += 1
        self._characters += len(url or "")
        if self._count > MAX_LINKS or self._characters > MAX_CHARACTERS:
            raise UnreadableBody(TOO_MANY_LINKS)
        if url is None:
            self.links.invalid.append((href, line))
        else:
            self.links.urls.append(url)
            self.links.hrefs.append(href)
            self.links.lines.append(line)
