"""The URLs that a crawl takes from its options and its folder, and not from a link."""

import os
from collections.abc import Iterator

from crawler.engine.frontier import Frontier
from crawler.errors import CrawlError
from crawler.fetch.fetcher import Fetcher
from crawler.options import Options
from crawler.policy.local_site import url_of_path
from crawler.policy.scope import Scope
from crawler.policy.start import Start, locate
from crawler.tasks import SITEMAP, Task
from crawler.urls import WEB, directory, origin, request_form, storable
from urlcore import InvalidURL, canonicalize


def folder_pages(start: Start, options: Options) -> Iterator[str]:
    """Every HTML file, if the start is a folder and its unlinked pages are wanted too."""
    if options.every_file and start.folder and start.directory:
        yield from start.folder.pages(start.directory)


def last_urls(start: Start, options: Options) -> Iterator[str]:
    """What to try once no link leads anywhere new."""
    yield from folder_pages(start, options)
    yield from filter(None, (canonicalize(url, errors="null") for url in options.revisit))


def sitemap_url(text: str, start: Start) -> str:
    """The URL of a sitemap that the user has named."""
    location, folder = locate(text), start.folder
    if location.startswith(WEB):
        return request_form(location)
    if folder is None and os.path.isfile(location):
        return url_of_path(os.path.realpath(location))
    if folder is None:
        try:
            return request_form(text, start.url)
        except InvalidURL as error:
            raise CrawlError(f"{{option}}: {error}", option="sitemaps") from None
    if not location.startswith(folder.root):
        raise CrawlError(f"the sitemap {location} lies outside the folder {folder.root}")
    return folder.url_of(location)


def queue_own_sitemaps(
    scope: Scope, frontier: Frontier, fetcher: Fetcher, public_only: bool
) -> None:
    """Those that robots.txt names and the one under the prefix, or else the one at the top."""
    template = Task("", "", kind=SITEMAP, public_only=public_only)
    top = scope.start.folder.url if scope.start.folder else origin(scope.home)
    listed = canonicalize(fetcher.listed_sitemaps(scope.home), top, errors="null")
    urls = [storable(url) for url in listed if url]
    usual, inner = top + "sitemap.xml", directory(scope.prefix) + "sitemap.xml"
    task = template._replace(url=inner, key=inner)
    may_ask = inner != usual and inner.startswith(top) and not frontier.admission.refusal(task)
    if may_ask and fetcher.has_sitemap(task):
        frontier.offer([inner], template)
    elif not urls:
        frontier.offer([usual], template)
    frontier.offer(urls, template._replace(referrer=top + "robots.txt"))
