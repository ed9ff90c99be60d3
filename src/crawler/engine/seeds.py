"""The URLs that a crawl takes from its options and its folder, and not from a link."""

import os
from collections.abc import Iterator

from crawler.engine.frontier import Frontier
from crawler.errors import CrawlError
from crawler.fetch.fetcher import Fetcher
from crawler.options import Options
from crawler.policy.admission import Admission
from crawler.policy.local_site import url_of_path
from crawler.policy.scope import Scope
from crawler.policy.start import locate
from crawler.tasks import ANY_TYPE, SITEMAP, Task
from crawler.urls import WEB, directory, key_form, origin, request_form, storable
from urlcore import InvalidURL, canonicalize


class Seeds:
    def __init__(self, scope: Scope, options: Options, admission: Admission) -> None:
        self._scope = scope
        self._options = options
        self._refusal = admission.refusal
        self._given_sitemaps = list(map(self._sitemap_url, filter(None, options.sitemaps)))

    def first_task(self) -> Task:
        """The start, or else the first page of a folder that has no index.html."""
        url, folder = self._scope.start.url, self._scope.folder
        url, is_among_others = folder.file_url(url) if folder else url, False
        if folder and url.endswith("/"):
            pages = (page for page in self.folder_pages() if not self._refusal(Task(page, page)))
            url, is_among_others = next(pages, url), any(pages)
        # A blank start leaves a check incomplete, unless it is just the first of a folder's pages.
        wants_gist = self._scope.checking and not is_among_others
        return Task(url, key_form(url), gist_of=ANY_TYPE if wants_gist else None)

    def folder_pages(self) -> Iterator[str]:
        """Every HTML file, if the start is a folder and its unlinked pages are wanted too."""
        start = self._scope.start
        if self._options.every_file and start.folder and start.directory:
            yield from start.folder.pages(start.directory)

    def may_meet_prefix(self) -> bool:
        """Whether a URL under the prefix may come from here. From a sitemap, one always may."""
        return bool(self._options.sitemaps) or any(map(self._scope.covers, self.folder_pages()))

    def last_urls(self) -> Iterator[str]:
        """What to try once no link leads anywhere new."""
        yield from self.folder_pages()
        yield from filter(None, (canonicalize(url, errors="null") for url in self._options.revisit))

    def queue_sitemaps(self, frontier: Frontier, fetcher: Fetcher, public_only: bool) -> None:
        """Queue the sitemaps that the user named. "" stands for the site's own."""
        frontier.offer(self._given_sitemaps, Task("", "", kind=SITEMAP))
        if "" not in self._options.sitemaps:
            return
        scope, like = self._scope, Task("", "", kind=SITEMAP, public_only=public_only)
        top = scope.folder.url if scope.folder else origin(scope.home)
        listed = canonicalize(fetcher.listed_sitemaps(scope.home), top, errors="null")
        urls = [storable(url) for url in listed if url]
        usual, inner = top + "sitemap.xml", directory(scope.prefix) + "sitemap.xml"
        task = like._replace(url=inner, key=inner)
        may_ask = inner != usual and inner.startswith(top) and not self._refusal(task)
        if may_ask and fetcher.has_sitemap(task):
            frontier.offer([inner], like)
        elif not urls:
            frontier.offer([usual], like)
        frontier.offer(urls, like._replace(referrer=top + "robots.txt"))

    def _sitemap_url(self, text: str) -> str:
        location, folder = locate(text), self._scope.folder
        if location.startswith(WEB):
            return request_form(location)
        if folder is None and os.path.isfile(location):
            return url_of_path(os.path.realpath(location))
        if folder is None:
            try:
                return request_form(text, self._scope.start.url)
            except InvalidURL as error:
                raise CrawlError(f"{{option}}: {error}", option="sitemaps") from None
        if not location.startswith(folder.root):
            raise CrawlError(f"the sitemap {location} lies outside the folder {folder.root}")
        return folder.url_of(location)
