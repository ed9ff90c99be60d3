"""The URLs that a crawl takes from its options and its folder, and not from a link."""

import os
from collections.abc import Callable, Iterator
from itertools import filterfalse

from crawler.engine.frontier import Frontier
from crawler.errors import CrawlError
from crawler.fetch.documents import HTML
from crawler.fetch.fetcher import Fetcher
from crawler.options import Options
from crawler.policy.admission import Admission
from crawler.policy.local_site import url_of_path
from crawler.policy.scope import Scope
from crawler.policy.start import locate
from crawler.tasks import SITEMAP, Fetched, Sitemap, Task
from crawler.urls import WEB, directory, key_form, origin, request_form, storable
from urlcore import InvalidURL, canonicalize


class Seeds:
    def __init__(self, scope: Scope, options: Options, admission: Admission) -> None:
        self._admission = admission
        self._scope = scope
        self._options = options
        self._given_sitemaps = list(map(self._sitemap_url, filter(None, options.sitemaps)))

    def first_task(self) -> Task:
        """A check wants to know what the start shows. Any other first page may well be blank."""
        url, folder = self._scope.start.url, self._scope.folder
        gist_of = HTML if self._scope.checking else None
        if folder:
            url = folder.file_url(url)
            if url.endswith("/"):  # The folder has no index.html.
                pages = filterfalse(
                    self._admission.refusal, (Task(p, p) for p in self.folder_pages())
                )
                url = next(pages, Task(url, url)).url
                gist_of = None if next(pages, None) else gist_of
        return Task(url, key_form(url), gist_of=gist_of)

    def folder_pages(self) -> Iterator[str]:
        """Every HTML file, if the start is a folder and its unlinked pages are wanted too."""
        start = self._scope.start
        if self._options.every_file and start.folder and start.directory:
            yield from start.folder.pages(start.directory)

    def last_urls(self) -> Iterator[str]:
        """What to try once no link leads anywhere new."""
        yield from self.folder_pages()
        yield from filter(None, (canonicalize(url, errors="null") for url in self._options.revisit))

    def queue_sitemaps(
        self,
        frontier: Frontier,
        fetcher: Fetcher,
        fetch: Callable[[Task], Fetched],
        public_only: bool,
    ) -> None:
        """Queue the sitemaps that the user named. "" stands for the site's own."""
        frontier.offer(self._given_sitemaps, Task("", "", kind=SITEMAP))
        if "" not in self._options.sitemaps:
            return
        scope, like = self._scope, Task("", "", kind=SITEMAP, public_only=public_only)
        top = scope.folder.url if scope.folder else origin(scope.home)
        usual, inner = top + "sitemap.xml", directory(scope.prefix) + "sitemap.xml"
        task = like._replace(url=inner, key=inner)
        may_ask = inner != usual and inner.startswith(top) and not self._admission.refusal(task)
        if has_inner := may_ask and isinstance((fetched := fetch(task)).detail, Sitemap):
            fetcher.put_back(task, fetched)
            frontier.offer([inner], like)
        listed = canonicalize(fetcher.listed_sitemaps(scope.home), top, errors="null")
        if urls := [storable(url) for url in listed if url]:
            frontier.offer(urls, like._replace(referrer=top + "robots.txt"))
        elif not has_inner:
            frontier.offer([usual], like)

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
