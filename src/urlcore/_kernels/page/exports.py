"""The page layer's part of the interpreted core."""

from urlcore._kernels.page.declarations import DECLARATION_REACH
from urlcore._kernels.page.document import as_chunk
from urlcore._kernels.page.reader import SPARE_READERS
from urlcore._kernels.page.refresh import parse_refresh
from urlcore._kernels.page.resolve import TooManyLinks
from urlcore._kernels.page.scanned import (
    MIXED_CHUNKS,
    ScannedPage,
    page_url,
    resolve_links,
    scan_settings,
)

__all__ = [
    "DECLARATION_REACH",
    "MIXED_CHUNKS",
    "SPARE_READERS",
    "ScannedPage",
    "TooManyLinks",
    "as_chunk",
    "page_url",
    "parse_refresh",
    "resolve_links",
    "scan_settings",
]
