"""Scans a page as it arrives."""

from __future__ import annotations

import copy
import threading
from typing import TYPE_CHECKING, TypeAlias

from urlcore._backend import core
from urlcore._html.declarations import DECLARATION_REACH, LONGEST_MARK
from urlcore._html.local_site import site_root
from urlcore._html.page import Page
from urlcore._html.reader import Reader, as_chunk, transport_charset

if TYPE_CHECKING:
    from urlcore import URL

    Address: TypeAlias = str | bytes | URL
    Markup: TypeAlias = str | bytes | bytearray | memoryview


class LinkScanner:
    """Takes a page in chunks, cut at any point, and keeps only what a `Page` holds.

    `url` is the page's own, and `encoding` the transport's label. `assets` makes links of `src`,
    `srcset`, `link`, `poster` and `object`. `text` keeps the page's text and each link's.
    `root` is the folder that stands for `/` when a site's pages are read from `file:` URLs.
    """

    __module__ = "urlcore"

    def __init__(
        self,
        url: Address | None = None,
        *,
        encoding: str | None = None,
        assets: bool = False,
        text: bool = False,
        root: Address | None = None,
    ) -> None:
        self._url = None if url is None else core.page_url(url)
        self._label = transport_charset(encoding)
        self._relocate = None if root is None else site_root(core.page_url(root))
        self._text = text
        self._options = (
            core.SCAN_PAGE | (core.SCAN_ASSETS if assets else 0) | (core.SCAN_TEXT if text else 0)
        )
        self._lock = threading.Lock()  # The scan runs without the GIL.
        self._head = bytearray()  # The first bytes, while too few to settle the encoding.
        self._reader: Reader | None = None
        self._closed: Page | None = None

    def feed(self, chunk: Markup) -> None:
        """Scan the next chunk. The chunks of one page are all bytes or all `str`."""
        data = as_chunk(chunk)
        with self._lock:
            if self._closed is not None:
                raise ValueError("this LinkScanner is closed; make a new one for each page")
            if not data:
                return
            was_text = self._reader is not None and self._reader.is_text
            if isinstance(data, str) != was_text and (self._reader or self._head):
                raise TypeError("the chunks of one page must be all bytes or all str")
            if self._reader is None:
                self._begin(data)
            else:
                self._reader.feed(data)

    def _begin(self, data: bytes | str) -> None:
        if isinstance(data, bytes):
            if len(self._head) + len(data) < (LONGEST_MARK if self._label else DECLARATION_REACH):
                self._head += data
                return
            data = bytes(self._head) + data
            self._head.clear()
        self._reader = Reader(self._options, data, self._label)

    def _current_reader(self) -> Reader:
        return self._reader or Reader(self._options, bytes(self._head), self._label)

    def page(self) -> Page:
        """What has been seen so far. A later `base` or encoding may yet change it."""
        with self._lock:
            if self._closed is not None:
                return self._closed
            reader = self._current_reader()
            # The copy has every member built, and so does not read the tokenizer again.
            return copy.copy(
                Page(reader.findings(self._relocate), self._url, reader.charset.name, self._text)
            )

    def close(self) -> Page:
        """End the page and return it."""
        with self._lock:
            if self._closed is None:
                reader = self._current_reader()
                self._closed = Page(
                    reader.close(self._relocate), self._url, reader.charset.name, self._text
                )
            return self._closed
