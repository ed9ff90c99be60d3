"""What goes to the fetcher, and what comes back."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Final, NamedTuple

from crawler.errors import CrawlError
from crawler.records import OK
from crawler.urls import key_form, request_form

if TYPE_CHECKING:
    from urlcore import Page, Refresh

# What a URL is fetched for. A leaf is checked, but its links are not followed.
PAGE: Final = "page"
LEAF: Final = "leaf"
SITEMAP: Final = "sitemap"
MANIFEST: Final = "manifest"
ROBOTS: Final = "robots"

ANY_TYPE: Final = "*/*"
TEMPORARY_REDIRECTS: Final = (302, 303, 307)


class Task(NamedTuple):
    #: As a browser would send it.
    url: str
    #: The same for every spelling of the URL.
    key: str
    depth: int = 0
    referrer: str | None = None
    kind: str = PAGE
    #: A public address led here, so the URL must not be on a private one.
    public_only: bool = False
    #: The URLs that redirected here, and whether any of them set a cookie.
    redirects: tuple[str, ...] = ()
    has_cookie: bool = False
    #: The answer gets a `Gist` if it has this media type.
    gist_of: str | None = None


def leaf_task(url: str, public_only: bool = False) -> Task:
    """A request of the crawler's own, which no link has led to."""
    return Task(request_form(url), key_form(url), kind=LEAF, public_only=public_only)


class Links(NamedTuple):
    """Links in the same three columns as a `Page` has: resolved, as written, and their lines."""

    urls: list[str]
    hrefs: list[str]
    lines: list[int]
    #: The links that do not parse, as written and with their lines.
    invalid: list[tuple[str, int]]


class Document(NamedTuple):
    """A page, a stylesheet, an SVG file, a manifest, a sitemap or a list of URLs."""

    #: The links that `page.urls` lacks, such as those of CSS and of a `Refresh` header.
    links: Links
    page: Page | None = None
    #: The page's `Refresh` header or, failing that, its `<meta http-equiv="refresh">`.
    refresh: Refresh | None = None
    #: Whether it is an index of sitemaps.
    is_index: bool = False


class Redirect(NamedTuple):
    sets_cookie: bool
    #: When the request began, by `time.monotonic`.
    asked_at: float


class Transient(NamedTuple):
    """A failure that may be gone on another try."""

    retry_after: float | None = None


class Gist(NamedTuple):
    """What a body shows to a visitor."""

    text: str
    #: Whether a page has no link, image or text without a script.
    is_blank: bool
    asks_password: bool = False


class Fetched(NamedTuple):
    """What every answer has. What only one kind of answer has is in `detail`."""

    status: int | None = None
    outcome: str = OK
    reason: str | None = None
    #: An error is a fault of the user's own setup. It ends the crawl if no retry gets past it.
    detail: Document | Redirect | Transient | CrawlError | None = None
    media_type: str = ""
    location: str | None = None
    noindex: bool = False
    #: Whether it came from a public address.
    is_public: bool = False
    #: These two are set with `body=True` only, except that robots.txt always has its body.
    headers: Mapping[str, str] | None = None
    body: bytes | None = None
    gist: Gist | None = None

    @property
    def document(self) -> Document | None:
        return self.detail if isinstance(self.detail, Document) else None

    @property
    def page(self) -> Page | None:
        return self.detail.page if isinstance(self.detail, Document) else None

    def failed(self, outcome: str, reason: str) -> Fetched:
        """The same answer, judged a failure, and so with nothing left to follow."""
        return self._replace(outcome=outcome, reason=reason, location=None, detail=None)
