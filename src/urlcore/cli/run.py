"""One run of `urlcore canonicalize`: every input, in order, into one output."""

import os
import stat
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import AbstractContextManager, closing, nullcontext
from typing import BinaryIO

from urlcore.cli.conversion import Conversion
from urlcore.cli.formats.converters import Converter, converter_for
from urlcore.cli.formats.names import FORMATS, format_of, named_format
from urlcore.cli.messages import BadInput, Failure, Report
from urlcore.cli.output import open_output, refuse_to_overwrite
from urlcore.cli.sources import InputFile, Source, open_source, stat_input

_DELIMITED = {"csv", "tsv"}


def run(arguments: Namespace) -> Report:
    job = Conversion(arguments)
    arguments.files = [path for name in arguments.files or ["-"] for path in _files(name, job)]
    inputs = [(path, stat_input(path)) for path in arguments.files]
    refuse_to_overwrite(arguments.output, inputs)
    with (
        open_output(arguments.output) as output,
        closing(_Merger(job, output)) as merger,
        _progress([status for _, status in inputs], output, merger.position),
    ):
        for path, _ in inputs:
            with open_source(path, arguments.encoding) as source:
                merger.add(source)
    return job.report


def _files(name: str, job: Conversion) -> list[str]:
    if name == "-" or not os.path.isdir(name):
        return [name]
    from urlcore.cli.folders import parquet_files

    return parquet_files(name, job.report)


class _Merger:
    """Sends the inputs through one converter, which the first of them chooses."""

    def __init__(self, job: Conversion, output: BinaryIO) -> None:
        self._job = job
        self._output = output
        self._format = ""
        self._converter: Converter | None = None
        self._files: list[InputFile] = []

    def add(self, source: Source) -> None:
        arguments = self._job.arguments
        self._files.append(source.file)
        found = arguments.format or format_of(source, is_table=bool(arguments.column))
        if not source.start and found != "parquet":
            if found != "lines":
                self._job.report.notes.append(f"{source.name}: is empty")
            return
        if self._converter is None:
            self._format, written = found, _output_format(found, arguments)
            self._converter = converter_for(found, written, self._job, self._output)
        elif not _compatible(found, self._format):
            raise BadInput(
                f"is {FORMATS[found]} and the inputs before it are {FORMATS[self._format]};"
                " give each format a run of its own"
            )
        self._converter.add(source)

    def position(self) -> tuple[int, int]:
        return sum(file.bytes_read for file in self._files), self._job.report.rows

    def close(self) -> None:
        if self._converter is not None:
            self._converter.close()


def _compatible(one: str, other: str) -> bool:
    return one == other or {one, other} == _DELIMITED


def _output_format(found: str, arguments: Namespace) -> str:
    """The input's format, unless the output's name chooses between CSV and TSV."""
    if found == "lines" and (arguments.add or arguments.param):
        found = "csv"
    wanted = named_format(arguments.output) or found
    if _compatible(found, wanted):
        return wanted
    if arguments.format:
        return found
    raise Failure(
        f"{arguments.output}: is named as {FORMATS[wanted]}, but the output is in the input's"
        f" format, {FORMATS[found]}; rename it, or confirm the input's format with --format"
    )


def _progress(
    inputs: list[os.stat_result], output: BinaryIO, position: Callable[[], tuple[int, int]]
) -> AbstractContextManager[None]:
    # A bar would scribble over results on the screen, or over URLs being typed.
    typed = any(stat.S_ISCHR(status.st_mode) for status in inputs)
    if sys.stderr is None or not sys.stderr.isatty() or output.isatty() or typed:
        return nullcontext()
    from urlcore.cli.progress import showing_progress

    sized = all(stat.S_ISREG(status.st_mode) for status in inputs)
    return showing_progress(sum(status.st_size for status in inputs) if sized else None, position)
