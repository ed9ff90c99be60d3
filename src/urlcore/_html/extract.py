"""Links or text from a whole page, in one call."""

from __future__ import annotations

from typing import TYPE_CHECKING

from urlcore._backend import core
from urlcore._html.reader import Reader, as_chunk, transport_charset

if TYPE_CHECKING:
    from urlcore._html.scanner import Address, Markup


def extract_links(
    html: Markup, url: Address | None = None, *, encoding: str | None = None, assets: bool = False
) -> list[str]:
    """The `href` of every `a` and `area`, in source order with repeats, as a browser resolves it.

    A value that does not parse is left out. With no `url`, the values are decoded but not resolved.
    `encoding` is the transport's label, and is ignored if unknown. `assets` adds `src`, `srcset`,
    `link`, `poster` and `object`.
    """
    options = core.SCAN_PAGE | core.SCAN_ASSETS if assets else core.SCAN_LINKS
    found = Reader(options, as_chunk(html), transport_charset(encoding)).close()
    if assets:
        urls: list[str] = core.list_links(found, url, False)[0][0]
        return urls
    return core.anchor_urls(found, url)


def extract_text(html: Markup, *, encoding: str | None = None) -> str:
    """The page's text, with a newline between blocks and without tags, scripts or styles."""
    return Reader(core.SCAN_TEXT, as_chunk(html), transport_charset(encoding)).close().text()
