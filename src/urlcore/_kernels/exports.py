"""The interpreted core: the names that `urlcore._native` offers, from the same kernels."""

from urlcore._kernels.batch import Batch
from urlcore._kernels.calls import (
    BATCH_ROWS,
    Canonicalizer,
    canonical_list,
    canonicalize,
    fingerprint,
    parts,
    parts_list,
)
from urlcore._kernels.choose import rules_named
from urlcore._kernels.html_declarations import DECLARATION_REACH
from urlcore._kernels.html_findings import Findings
from urlcore._kernels.html_links import list_links
from urlcore._kernels.html_reader import (
    MIXED_CHUNKS,
    PageReader,
    as_chunk,
    links_of_page,
    page_options,
    text_of_page,
)
from urlcore._kernels.html_resolve import anchor_urls, page_base, page_url, resolve_on_page
from urlcore._kernels.rows import Rows, arrow_rows, object_rows
from urlcore._kernels.rules import Rules
from urlcore._kernels.single import fingerprint_one
from urlcore._kernels.spans import SIMD
from urlcore._kernels.table import FingerprintTable, move_words
from urlcore._kernels.texts import VIEW_WINDOW_BITS, Texts
from urlcore._kernels.written import Written

__all__ = [
    "BATCH_ROWS",
    "DECLARATION_REACH",
    "MIXED_CHUNKS",
    "SIMD",
    "VIEW_WINDOW_BITS",
    "Batch",
    "Canonicalizer",
    "Findings",
    "FingerprintTable",
    "PageReader",
    "Rows",
    "Rules",
    "Texts",
    "Written",
    "anchor_urls",
    "arrow_rows",
    "as_chunk",
    "canonical_list",
    "canonicalize",
    "fingerprint",
    "fingerprint_one",
    "links_of_page",
    "list_links",
    "move_words",
    "object_rows",
    "page_base",
    "page_options",
    "page_url",
    "parts",
    "parts_list",
    "resolve_on_page",
    "rules_named",
    "text_of_page",
]
