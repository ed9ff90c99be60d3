"""Full-text search over crawled pages and text files."""

from crawler.index.hits import Hit, Hits
from crawler.index.inverted import Index

__all__ = ["Hit", "Hits", "Index"]
