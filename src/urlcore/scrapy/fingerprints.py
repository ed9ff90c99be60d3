"""Tells which requests are the same."""

from __future__ import annotations

import hashlib
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Self
from urllib.parse import urljoin

from scrapy import signals

from urlcore._calls import Canonicalizer

if TYPE_CHECKING:
    from scrapy import Request
    from scrapy.crawler import Crawler
    from scrapy.http import Response

SETTING = "URLCORE_OPTIONS"
# Scrapy's own fingerprinter ignores these two differences as well.
DEFAULT_OPTIONS = {"drop_fragment": True, "sort_query": True}


class RequestFingerprinter:
    """For `REQUEST_FINGERPRINTER_CLASS`. The options are those of `Canonicalizer`."""

    def __init__(self, **options: Any) -> None:
        self._canonical = Canonicalizer(**{**DEFAULT_OPTIONS, **options, "errors": "null"})

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        """Takes the options from the setting `URLCORE_OPTIONS`, a dict."""
        if crawler.settings.getbool("HTTPCACHE_ENABLED"):
            crawler.signals.connect(_resolve_location, signals.response_downloaded)
        try:
            return cls(**crawler.settings.getdict(SETTING))
        except (TypeError, ValueError) as error:
            raise ValueError(f"the setting {SETTING} is wrong: {error}") from error

    def fingerprint(self, request: Request) -> bytes:
        """20 bytes that stand for the method, the canonical URL, the body and the handler."""
        meta = request.meta
        url = self._key(request.url, meta)
        handler = meta.get("download_handler")
        if handler is None or url.startswith(f"{handler}:"):  # That is the usual handler.
            handler = ""
        head = f"{request.method} {handler} {len(url)} {url}"
        if "redirect_urls" in meta and (visits := self._earlier_visits(request, url)):
            head = f"{visits} {head}"
        data = head.encode("utf-8", "surrogatepass") + request.body
        return hashlib.sha1(data, usedforsecurity=False).digest()

    def _key(self, url: str, meta: dict[str, Any]) -> str:
        if meta.get("verbatim_url"):
            return url
        return self._canonical(url) or url  # Scrapy may fetch a URL that browsers refuse.

    def _earlier_visits(self, request: Request, key: str) -> int:
        """How many of the redirects that led to this request had its canonical URL.

        If `/docs` redirects to `/docs/` and both had one fingerprint, the filter would drop
        the target as seen, and the HTTP cache would answer it with the redirect again.
        """
        chain = request.meta["redirect_urls"]
        # One return to the very same URL is normal: the cache may answer `/docs/` with the
        # redirect of `/docs`. A second return is a loop, which the filter must see as a repeat.
        if chain.count(request.url) > 1:
            return 0
        return sum(self._key(url, request.meta) == key for url in chain)


def _resolve_location(response: Response, request: Request) -> None:
    """The cache may replay `Location: docs/` for `/docs/`, where it would mean another page."""
    location = response.headers.get("Location")
    if location and not location.startswith((b"/", b"http:", b"https:")):
        with suppress(ValueError):  # Scrapy reports a Location that cannot be parsed.
            target = urljoin(request.url, location.decode("latin-1"))
            response.headers["Location"] = target.encode("latin-1")
