"""Faster stand-ins for Scrapy's link extractor, request fingerprinter and duplicate filter."""

try:
    from urlcore.scrapy.duplicates import DupeFilter
    from urlcore.scrapy.fingerprints import RequestFingerprinter
    from urlcore.scrapy.links import LinkExtractor
except ModuleNotFoundError as error:
    if error.name != "scrapy":
        raise
    raise ImportError("urlcore.scrapy needs Scrapy; pip install scrapy") from error

__all__ = ["DupeFilter", "LinkExtractor", "RequestFingerprinter"]
