"""The URLs that a crawl takes from its options and its folder, and not from a link."""

from collections.abc import Iterator
from itertools import filterfalse

from crawler.errors import CrawlError
from crawler.options import Options
from crawler.policy.admission import Admission
from crawler.policy.scope import Scope
from crawler.policy.start import locate
from crawler.tasks import Task
from crawler.urls import WEB, key_form, origin, request_form, storable
from urlcore import InvalidURL, canonicalize


def first_task(scope: Scope, options: Options, admission: Admission) -> Task:
    url = scope.start.url
    if scope.folder:
        url = scope.folder.file_url(url)
        if url.endswith("/"):  # The folder has no index.html.
            pages = (Task(page, page) for page in folder_pages(scope, options))
            return next(filterfalse(admission.refusal, pages), Task(url, url))
    return Task(url, key_form(url))


def folder_pages(scope: Scope, options: Options) -> Iterator[str]:
    """Every HTML file, if the start is a folder and its unlinked pages are wanted too."""
    if options.every_file and scope.folder and scope.start.directory:
        yield from scope.folder.pages(scope.start.directory)


def late_seeds(scope: Scope, options: Options) -> Iterator[str]:
    """What to try once no link leads anywhere new."""
    yield from folder_pages(scope, options)
    yield from filter(None, (canonicalize(url, errors="null") for url in options.revisit))


def given_sitemaps(scope: Scope, options: Options) -> list[str]:
    """The URLs of the sitemaps that the user named."""
    urls = []
    for text in filter(None, options.sitemaps):
        place = locate(text)
        if place.startswith(WEB):
            urls.append(request_form(place))
        elif scope.folder is None:
            try:
                urls.append(request_form(text, scope.start.url))
            except InvalidURL as error:
                raise CrawlError(f"{{option}}: {error}", option="sitemaps") from None
        elif place.startswith(scope.folder.root):
            urls.append(scope.folder.url_of(place))
        else:
            raise CrawlError(f"the sitemap {place} lies outside the folder {scope.folder.root}")
    return urls


def own_sitemaps(scope: Scope, listed: list[str]) -> tuple[list[str], str | None]:
    """The sitemaps that robots.txt lists, and that file's URL; or else the usual place and None."""
    top = scope.folder.url if scope.folder else origin(scope.home)
    if urls := list(filter(None, (canonicalize(text, top, errors="null") for text in listed))):
        return list(map(storable, urls)), top + "robots.txt"
    return [top + "sitemap.xml"], None
