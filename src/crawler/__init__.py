"""Crawl a site, check its links and search its text."""

from importlib import import_module
from typing import TYPE_CHECKING

from crawler.errors import CrawlError, SiteDown, StoreError
from crawler.options import Options
from crawler.records import Finding, Record, Referrer, Report

if TYPE_CHECKING:
    from crawler.api import Crawl, check, crawl
    from crawler.index import Index

__all__ = ["Crawl", "Index", "Options", "check", "crawl"]
__all__ += ["CrawlError", "Finding", "Record", "Referrer", "Report", "SiteDown", "StoreError"]


def __getattr__(name: str) -> object:
    """The rest are imported on first use, so that the command starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'crawler' has no attribute {name!r}")
    return getattr(import_module("crawler.index" if name == "Index" else "crawler.api"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
