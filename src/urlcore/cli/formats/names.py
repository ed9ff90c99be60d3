"""The formats' names, and which format an input is in."""

import os

from urlcore.cli.compression import named_compression
from urlcore.cli.sources import Source

FORMATS = {
    "lines": "one URL a line",
    "csv": "CSV",
    "tsv": "TSV",
    "jsonl": "JSON Lines",
    "parquet": "Parquet",
}

_ENDINGS = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".parquet": "parquet",
    ".pq": "parquet",
}
# Byte order marks, white space, and the other half of a UTF-16 character.
_BEFORE_TEXT = b"\xef\xbb\xbf\xff\xfe \t\r\n\0"


def named_format(path: str) -> str | None:
    path = os.path.splitext(path)[0] if named_compression(path) else path
    return _ENDINGS.get(os.path.splitext(path)[1].lower())


def format_of(source: Source, *, is_table: bool) -> str:
    if source.start.startswith(b"PAR1"):
        return "parquet"
    if named := named_format(source.name):
        return named
    if not is_table:
        return "lines"
    text = source.start.replace(b"\0", b"").lstrip(_BEFORE_TEXT)
    if text.lstrip(b"[ \t\r\n").startswith(b"{"):
        return "jsonl"
    return "tsv" if b"\t" in b"".join(text.splitlines()[:1]) else "csv"
