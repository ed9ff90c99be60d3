"""Scans a page as it arrives."""

from __future__ import annotations

from _thread import allocate_lock
from typing import TYPE_CHECKING, TypeAlias

from urlcore._backend import core
from urlcore._html.local_site import site_root
from urlcore._html.page import Page

if TYPE_CHECKING:
    from urlcore._url import URL

    Address: TypeAlias = str | bytes | URL
    Markup: TypeAlias = str | bytes | bytearray | memoryview

LONGEST_BYTE_ORDER_MARK = 3


class LinkScanner:
    """Takes a page in chunks, cut at any point, and keeps only what a `Page` holds.

    `url` is the page's own, and `encoding` a label or a whole `Content-Type`. `frames` adds the
    links of frames, and `assets` those and everything else that the page loads. `forms` adds where
    GET forms lead. `styles` keeps the inline CSS, and `text` the page's text and each link's. `xml`
    is for XHTML and SVG files, and by default follows the `Content-Type`. `root` is the folder that
    stands for `/` when a site's pages are read from `file:` URLs.
    """

    __module__ = "urlcore"

    def __init__(
        self,
        url: Address | None = None,
        *,
        encoding: str | None = None,
        assets: bool = False,
        frames: bool = False,
        forms: bool = False,
        styles: bool = False,
        text: bool = False,
        xml: bool | None = None,
        root: Address | None = None,
    ) -> None:
        self._url = None if url is None else core.page_url(url)
        self._root = None if root is None else core.page_url(root)
        self._options, self._label = core.scan_settings(
            encoding, assets, frames, forms, styles, text, xml
        )
        self._lock = allocate_lock()  # The scan runs without the GIL.
        self._head = bytearray()  # The first bytes, while too few to settle the encoding.
        self._reader: core.ScannedPage | None = None
        self._closed: Page | None = None

    def feed(self, chunk: Markup) -> None:
        """Scan the next chunk. The chunks of one page are all bytes or all `str`."""
        data = core.as_chunk(chunk)
        with self._lock:
            if self._closed is not None:
                raise ValueError("this LinkScanner is closed; make a new one for each page")
            if self._reader is not None:
                self._reader.feed(data)
            elif data:
                self._begin(data)

    def _begin(self, data: bytes | str) -> None:
        if isinstance(data, bytes):
            needed = LONGEST_BYTE_ORDER_MARK if self._label else core.DECLARATION_REACH
            if len(self._head) + len(data) < needed:
                self._head += data
                return
            data = bytes(self._head) + data
        elif self._head:
            raise TypeError(core.MIXED_CHUNKS)
        self._reader = self._scan(data)

    def _scan(self, head: bytes | str) -> core.ScannedPage:
        return core.ScannedPage(self._options, self._label, head, self._url, site_root(self._root))

    def _read(self, final: bool) -> Page:
        reader = self._reader or self._scan(bytes(self._head))
        if final:
            reader.finish()
        return Page(reader, self._url, self._root)

    def page(self) -> Page:
        """What has been seen so far. A later `base` or encoding may yet change it."""
        with self._lock:
            return self._closed or self._read(final=False)._built()

    def close(self) -> Page:
        """End the page and return it."""
        with self._lock:
            if self._closed is None:
                self._closed = self._read(final=True)
            return self._closed
