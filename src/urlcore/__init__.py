"""Canonicalise URLs and pull links out of HTML."""

from importlib import import_module
from typing import TYPE_CHECKING

from urlcore._backend import COMPILED
from urlcore._calls import (
    Blocklist,
    Canonicalizer,
    canonicalize,
    domain,
    find_urls,
    fingerprint,
    from_request,
    hide_password,
    parts,
    query_params,
    unquote,
    why_invalid,
)
from urlcore._errors import InvalidURL
from urlcore._html.calls import decode_text, extract_links, extract_text, page_parts
from urlcore._html.fragments import fragment_matches
from urlcore._html.page import Link, Page, Refresh, Style, TooManyLinks
from urlcore._html.scanner import LinkScanner
from urlcore._options import TRACKING_PARAMS
from urlcore._parts import Parts
from urlcore._url import URL
from urlcore._visited.visited_set import VisitedSet

__version__ = "0.3.0"

__all__ = [
    "COMPILED",
    "TRACKING_PARAMS",
    "URL",
    "Blocklist",
    "Canonicalizer",
    "InvalidURL",
    "Link",
    "LinkScanner",
    "Page",
    "Parts",
    "Refresh",
    "Style",
    "TooManyLinks",
    "VisitedSet",
    "canonicalize",
    "decode_text",
    "domain",
    "extract_links",
    "extract_text",
    "find_urls",
    "fingerprint",
    "fragment_matches",
    "from_request",
    "hide_password",
    "page_parts",
    "parts",
    "query_params",
    "unquote",
    "why_invalid",
]

if not TYPE_CHECKING:  # Type checkers would take any misspelt name for one of these.

    def __getattr__(name: str) -> object:
        """`urlcore.duckdb` and `urlcore.scrapy` are imported when they are first used."""
        if name in ("duckdb", "scrapy"):
            return import_module(f"urlcore.{name}")
        raise AttributeError(f"module 'urlcore' has no attribute {name!r}")
