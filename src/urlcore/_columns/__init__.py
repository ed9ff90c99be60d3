"""Columns in and columns out. Nothing here imports a library that the caller has not."""

from urlcore._columns.calls import canonicalize, fingerprint, fingerprint_words, parts

__all__ = ["canonicalize", "fingerprint", "fingerprint_words", "parts"]
