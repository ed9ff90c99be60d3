"""Canonicalise URLs and pull links out of HTML."""

from urlcore._backend import COMPILED
from urlcore._calls import Canonicalizer, canonicalize, fingerprint, parts
from urlcore._errors import InvalidURL, hide_password
from urlcore._options import TRACKING_PARAMS
from urlcore._parts import Parts
from urlcore._url import URL
from urlcore._visited import VisitedSet

__all__ = [
    "COMPILED",
    "TRACKING_PARAMS",
    "URL",
    "Canonicalizer",
    "InvalidURL",
    "Parts",
    "VisitedSet",
    "canonicalize",
    "fingerprint",
    "hide_password",
    "parts",
]
