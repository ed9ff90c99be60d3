"""Fuzz targets. Each has `check(data)`, `SEEDS` to start from, and `WORDS` to splice in."""

TARGETS = ("canonicalizer", "columns", "finder", "records", "scanner", "shortcuts")
