"""Opens the output: never an input, and never left half written."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import BinaryIO

from urlcore.cli.compression import named_compression
from urlcore.cli.messages import BadInput, Failure
from urlcore.cli.sources import name_of
from urlcore.files.atomic import atomic_write
from urlcore.files.pipes import is_closed_pipe

STANDARD_OUTPUT = 1

_OTHER_PACKINGS = (".zip", ".7z", ".lz4", ".br", ".xlsx", ".xls")


def refuse_to_overwrite(path: str, inputs: Iterable[tuple[str, os.stat_result]]) -> None:
    """Stop if the output is one of the inputs, under any name or through the shell's `>>`."""
    try:
        output = os.stat(STANDARD_OUTPUT if path == "-" else path)
    except OSError:
        return
    for source, status in inputs:
        if stat.S_ISREG(status.st_mode) and os.path.samestat(status, output):
            raise Failure(
                f"{name_of(source)}: is both an input and the output; write to a new file"
            )


@contextmanager
def open_output(path: str) -> Iterator[BinaryIO]:
    """Open the output, and explain any failure to write to it inside the block."""
    name = "standard output" if path == "-" else path
    if path.lower().endswith(_OTHER_PACKINGS):
        raise Failure(
            f"{name}: cannot be written; use the input's format, plain or as .gz, .zst, .bz2 or .xz"
        )
    try:
        with ExitStack() as stack:
            file: BinaryIO
            if path == "-":
                # `sys.stdout` would retry a failed write at exit, and under -u may write only part.
                file = stack.enter_context(open(STANDARD_OUTPUT, "wb", closefd=False))
            else:
                file = stack.enter_context(atomic_write(path))
            if compression := named_compression(path):
                file = stack.enter_context(compression.open(file, "wb"))
            yield file
    except OSError as error:
        if is_closed_pipe(error):
            raise BrokenPipeError from None
        raise Failure(f"cannot write {name}: {error.strerror or error}") from None
    except BadInput as error:
        raise Failure(f"{name}: {error}") from None
