"""Scans a Scrapy response."""

from __future__ import annotations

from typing import TYPE_CHECKING

from urlcore._encodings.labels import name_for_python_codec
from urlcore._html.scanner import LinkScanner

if TYPE_CHECKING:
    from scrapy.http import TextResponse

    from urlcore._html.page import Page


def scan_response(response: TextResponse) -> Page:
    """The page is read in the encoding that Scrapy chose for it."""
    label = name_for_python_codec(response.encoding)  # None if browsers lack the encoding.
    media_type = (response.headers.get("Content-Type") or b"").lower()
    is_xml = media_type.startswith((b"application/xhtml+xml", b"image/svg+xml"))
    scanner = LinkScanner(response.url, encoding=label, text=True, xml=is_xml)
    scanner.feed(response.body if label else response.text)
    return scanner.close()
