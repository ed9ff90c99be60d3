"""Reads the links of a page, an SVG file, a stylesheet or a manifest."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from crawler.fetch.chunks import joined
from crawler.fetch.css import css_links, decode_stylesheet
from crawler.fetch.links import LinkCollector, loads_something
from crawler.options import Options
from crawler.tasks import MANIFEST, PAGE, Document, Fetched, Task
from crawler.urls import WEB, origin
from urlcore import LinkScanner, Page, Refresh, decode_text

HTML = "text/html"
XHTML = "application/xhtml+xml"
SVG = "image/svg+xml"
CSS = "text/css"
PLAIN_TEXT = "text/plain"
HTML_TYPES = (HTML, XHTML)


class Hints(NamedTuple):
    """What is known from outside the body."""

    #: Whether the URL is on the site that the user named.
    is_own: bool
    charset: str | None = None
    #: The value of the `Refresh` header.
    refresh: str | None = None
    #: The URL of the local folder that stands for `/`.
    root: str | None = None

    def content_type(self, media_type: str) -> str:
        return f"{media_type}; charset={self.charset}" if self.charset else media_type


def read_document(
    task: Task, head: Fetched, chunks: Iterator[bytes], options: Options, hints: Hints
) -> Fetched:
    """Add the page and the links to `head`. May raise `TooManyLinks` or `UnreadableBody`."""
    kind, is_crawled = head.media_type, task.kind == PAGE
    found, page = LinkCollector(), None
    if kind in HTML_TYPES:
        assets, text = options.assets and is_crawled, options.text and is_crawled
        page = _scan(task.url, chunks, hints, kind, assets=assets, text=text)
        if is_crawled:
            _ = page.urls  # Build them here, so that `TooManyLinks` fails only this URL.
            _add_styles(found, page)
            _add_refresh_out_of_subpath(found, page, hints.root)
    elif kind == PLAIN_TEXT and options.text and is_crawled:
        page = _plain_page(task.url, joined(chunks), hints.content_type(kind))
    elif kind == SVG and options.assets and (is_crawled or hints.is_own):
        image = _scan(task.url, chunks, hints, kind, assets=True, text=False)
        links = zip(image.hrefs, image.lines, strict=True)
        invalid = ((link.href, link.line) for link in image.invalid_links)
        found.resolve(image, (link for link in chain(links, invalid) if loads_something(link[0])))
        _add_styles(found, image)
    elif kind == CSS and options.assets and (is_crawled or hints.is_own):
        css = decode_stylesheet(joined(chunks), hints.charset)
        found.resolve(_empty_page(task.url, hints), css_links(css))
    elif task.kind == MANIFEST and hints.is_own:
        from crawler.fetch.manifests import manifest_links

        found.resolve(_empty_page(task.url, hints), manifest_links(joined(chunks)))
    else:
        return head
    refresh = (_refresh_header(found, task.url, hints) or page.refresh) if page else None
    return head._replace(detail=Document(found.links, page, refresh))


def _scan(
    url: str, chunks: Iterable[bytes], hints: Hints, media_type: str, *, assets: bool, text: bool
) -> Page:
    scanner = LinkScanner(
        url,
        encoding=hints.content_type(media_type),
        root=hints.root,
        frames=True,
        assets=assets,
        styles=assets,
        forms=assets and hints.root is not None,  # On a live site, a form may change things.
        text=text,
    )
    for chunk in chunks:
        scanner.feed(chunk)
    return scanner.close()


def _empty_page(url: str, hints: Hints) -> Page:
    """A page with nothing on it, which resolves links against `url`."""
    return LinkScanner(url, encoding="utf-8", root=hints.root).close()


def _add_styles(found: LinkCollector, page: Page) -> None:
    for style in page.styles:
        links = css_links(style.css, first_line=style.line, is_inline=True)
        found.resolve(page, links, style.base)


def _add_refresh_out_of_subpath(found: LinkCollector, page: Page, root: str | None) -> None:
    """Add a refresh that leaves the site's subpath as a link, so that it can be reported."""
    if root and root.startswith(WEB) and page.refresh and page.refresh_href:
        url = page.refresh.url or ""
        if url.startswith(origin(root)) and not url.startswith(root):
            found.add(url, page.refresh_href, 0)


def _refresh_header(found: LinkCollector, url: str, hints: Hints) -> Refresh | None:
    """Its target is also a link, on line 0."""
    refresh = Refresh.parse(hints.refresh) if hints.refresh else None
    if refresh is None or refresh.url is None:
        return None
    [target] = _empty_page(url, hints).resolve([refresh.url])
    found.add(target, refresh.url, 0)
    return Refresh(refresh.delay, target) if target else None


def _plain_page(url: str, body: bytes, content_type: str) -> Page:
    scanner = LinkScanner(url, text=True)
    scanner.feed("<plaintext>" + decode_text(body, content_type))
    return scanner.close()
