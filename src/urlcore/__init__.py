"""Canonicalise URLs and pull links out of HTML."""

from urlcore._backend import COMPILED

__all__ = ["COMPILED"]
