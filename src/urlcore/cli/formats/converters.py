"""Chooses the converter for a format."""

from typing import BinaryIO, Protocol

from urlcore.cli.conversion import Conversion
from urlcore.cli.formats.names import FORMATS
from urlcore.cli.messages import BadInput
from urlcore.cli.process import load_numpy
from urlcore.cli.sources import Source


class Converter(Protocol):
    def add(self, source: Source) -> None:
        """Write one input's rows to the output, with their results."""

    def close(self) -> None:
        """End the output."""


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
    load_numpy()  # pyarrow imports it.
    try:
        from urlcore.cli.formats.parquet import Parquet
    except ModuleNotFoundError as error:
        raise BadInput(f"Parquet needs pyarrow ({error}); pip install pyarrow") from None
    return Parquet(job, output)
