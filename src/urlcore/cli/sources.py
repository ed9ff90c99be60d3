"""Opens the inputs: files or standard input, compressed or not."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from urlcore import COMPILED
from urlcore._columns.workers import usable_cores
from urlcore._errors import hide_in_url
from urlcore.cli.compression import Decompressed, compression_of
from urlcore.cli.messages import BadInput, Failure
from urlcore.files.pipes import is_regular_file
from urlcore.files.text import KEEP_FAULTS, UndecodableText, fault_in, text_chunks

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

LONGEST_LINE = 64 << 20

_STANDARD_INPUT = 0
_MAGIC_SIZE = 4
_CHUNK_SIZE = 1 << 18
# Reading and writing take one thread, which cannot keep more workers than this busy.
_MOST_WORKERS = 4
_MARKS = {b"\xef\xbb\xbf": "utf-8", b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}
_UNREADABLE = {
    b"PK\x03\x04": "is a zip archive or an Excel workbook; unzip it, or save it as CSV",
    b"\xd0\xcf\x11\xe0": "is an Excel workbook or another Office file; save it as CSV",
    b"\x04\x22\x4d\x18": "is compressed with LZ4; pipe it through lz4cat",
}


class InputFile(io.FileIO):
    """A file that counts what is read from it, and whose errors are not taken for the output's."""

    bytes_read = 0

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer)
        try:
            size = more = super().readinto(view) or 0
            # A pipe may give a byte at a time, but one look at the start must show the magic.
            while more and self.bytes_read + size < min(_MAGIC_SIZE, len(view)):
                size += (more := super().readinto(view[size:]) or 0)
        except OSError as error:
            raise BadInput(f"cannot be read: {error.strerror}") from None
        self.bytes_read += size
        return size


class Source(NamedTuple):
    """One open input. `stream` gives its bytes, decompressed, and `start` is the first of them."""

    name: str
    file: InputFile
    stream: io.BufferedIOBase
    start: bytes
    encoding: str | None

    def line_blocks(self) -> Iterator[bytes]:
        """Yield the text as UTF-8, in blocks of whole lines that end in LF, CRLF or CR.

        Bytes that do not decode are passed on as they are, so that only their row is bad.
        """
        pieces: list[bytes] = []
        waiting = 0
        for chunk in self._utf8_chunks():
            # A CR at the very end may be half of a CRLF.
            end = chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -1) + 1
            if end:
                yield b"".join([*pieces, memoryview(chunk)[:end]])
                pieces, waiting = [], 0
            pieces.append(chunk[end:])
            waiting += len(chunk) - end
            if waiting > LONGEST_LINE:
                raise BadInput(f"has a line of over {LONGEST_LINE >> 20} MiB, which is the limit")
        if waiting:
            yield b"".join(pieces)

    def _utf8_chunks(self) -> Iterator[bytes]:
        if self.encoding is None and b"\0" in self.start[:2]:
            raise UndecodableText("utf-8", "it starts with a NUL, as UTF-16 with no mark does")
        if self.encoding is None and self.start[:1].isascii():  # So it has no byte order mark.
            # From a pipe, take what has come, and do not wait for a whole chunk.
            read = self.stream.read if is_regular_file(self.file) else self.stream.read1
            return iter(lambda: read(_CHUNK_SIZE), b"")
        chunks = text_chunks(self.stream, self.encoding, KEEP_FAULTS)
        return (text.encode(errors="surrogateescape") for text in chunks)

    def undecodable(self, text: bytes, line: int, errors: str) -> str | None:
        """What to say of a row that did not decode. Unless `errors` is "null", it stops the run."""
        if (fault := fault_in(text)) is None:
            return None
        marked = (name for mark, name in _MARKS.items() if self.start.startswith(mark))
        encoding = next(marked, self.encoding or "utf-8")
        if errors == "null":
            return str(UndecodableText(encoding, fault))
        cause = UndecodableText(encoding, f"{fault} on line {line}")
        raise BadInput(f"{cause}, or pass --errors null to go on past such rows")

    def workers(self, threads: int | None, *, caller_waits: bool = False) -> int:
        """How many threads to start. Reading ahead in a pipe could hold back finished rows.

        If the caller mostly waits for them, it needs no core of its own.
        """
        size = os.fstat(self.file.fileno()).st_size if is_regular_file(self.file) else 0
        cores = threads or usable_cores()
        if size < 1 << 22 or cores == 1 or not COMPILED:
            return 0
        return min(cores if caller_waits and not threads else cores - 1, _MOST_WORKERS)


def name_of(path: str) -> str:
    return "standard input" if path == "-" else path


def stat_input(path: str) -> os.stat_result:
    """Look at an input without opening it, so that a wrong name stops the run before it starts."""
    try:
        return os.stat(_STANDARD_INPUT if path == "-" else path)
    except OSError as error:
        hint = "; to canonicalise a URL, give it on standard input" if "://" in path else ""
        raise Failure(f"{hide_in_url(name_of(path))}: {error.strerror}{hint}") from None


@contextmanager
def open_source(path: str, encoding: str | None) -> Iterator[Source]:
    """Open one input. Whatever is found wrong with it inside the block is told with its name."""
    try:
        with _open_file(path) as file:
            stream: io.BufferedReader[Any] = io.BufferedReader(file)
            if compression := compression_of(stream.peek()):
                stream = io.BufferedReader(Decompressed(compression, stream))
            start = stream.peek()
            if problem := _UNREADABLE.get(start[:_MAGIC_SIZE]):
                raise BadInput(problem)
            yield Source(name_of(path), file, stream, start, encoding)
    except (BadInput, UndecodableText) as error:
        raise Failure(f"{name_of(path)}: {error}") from None


def _open_file(path: str) -> InputFile:
    try:
        return InputFile(_STANDARD_INPUT, closefd=False) if path == "-" else InputFile(path)
    except OSError as error:
        raise BadInput(error.strerror) from None
