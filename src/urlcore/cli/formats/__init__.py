"""The file formats: which one an input is in, and the converter for each."""

import os
from typing import BinaryIO, Protocol

from urlcore.cli.compression import named_compression
from urlcore.cli.conversion import Conversion
from urlcore.cli.messages import BadInput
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


class Converter(Protocol):
    def add(self, source: Source) -> None:
        """Write one input's rows to the output, with their results."""

    def close(self) -> None:
        """End the output."""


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


def converter_for(name: str, written: str, job: Conversion, output: BinaryIO) -> Converter:
    """The converter from one format to the format `written`.

    Only the one that is needed is imported, so that a short run starts quickly.
    """
    if written == "lines":
        from urlcore.cli.formats.lines import Lines

        return Lines(job, output)
    if name != "lines" and not job.arguments.column:
        hint = "" if name == "parquet" else ", or pass --format lines if each line is just a URL"
        raise BadInput(f"is {FORMATS[name]}; name the column of URLs with --column{hint}")
    if name == "jsonl":
        from urlcore.cli.formats.jsonl import JsonLines

        return JsonLines(job, output)
    if name == "parquet":
        return _parquet_converter(job, output)
    from urlcore.cli.formats.delimited import Delimited, LinesAsTable

    kind = LinesAsTable if name == "lines" else Delimited
    return kind(job, output, "\t" if written == "tsv" else ",")


def _parquet_converter(job: Conversion, output: BinaryIO) -> Converter:
    try:
        from urlcore.cli.formats.parquet import Parquet
    except ImportError as error:
        raise BadInput(f"Parquet needs pyarrow ({error}); pip install pyarrow") from None
    return Parquet(job, output)
