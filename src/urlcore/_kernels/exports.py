"""The interpreted core: the names that `urlcore._native` offers, from the same kernels."""

from urlcore._kernels.batch import Batch
from urlcore._kernels.calls import (
    BATCH_ROWS,
    Canonicalizer,
    canonicalize,
    fingerprint,
    fingerprint_one,
    parts,
    rules_named,
)
from urlcore._kernels.rows import Rows, arrow_rows, object_rows
from urlcore._kernels.rules import Rules
from urlcore._kernels.spans import SIMD
from urlcore._kernels.table import FingerprintTable, move_words
from urlcore._kernels.texts import VIEW_WINDOW_BITS, Texts
from urlcore._kernels.written import split_written

__all__ = [
    "BATCH_ROWS",
    "SIMD",
    "VIEW_WINDOW_BITS",
    "Batch",
    "Canonicalizer",
    "FingerprintTable",
    "Rows",
    "Rules",
    "Texts",
    "arrow_rows",
    "canonicalize",
    "fingerprint",
    "fingerprint_one",
    "move_words",
    "object_rows",
    "parts",
    "rules_named",
    "split_written",
]
