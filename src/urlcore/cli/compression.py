"""gzip, zstd, bzip2 and xz, through the standard library's modules for them."""

import io
import os
import re
import sys
from typing import TYPE_CHECKING, Any, NamedTuple

from urlcore.cli.messages import BadInput

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer


class Compression(NamedTuple):
    name: str
    endings: tuple[str, ...]
    magic: bytes  # A pattern for the first four bytes.

    def open(self, file: Any, mode: str) -> Any:
        """`mode` is "rb" or "wb". Closing the result leaves `file` open."""
        try:
            return _open(self.name, file, mode)
        except ImportError as error:
            raise BadInput(f"needs {self.name}, which this Python lacks ({error})") from None


COMPRESSIONS = (
    Compression("gzip", (".gz",), rb"\x1f\x8b"),
    # A zstd file may start with a frame that is to be skipped, as those of pzstd do.
    Compression("zstd", (".zst", ".zstd"), rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18"),
    Compression("bzip2", (".bz2",), rb"BZh[1-9]"),
    Compression("xz", (".xz",), rb"\xfd7zX"),
)


def compression_of(start: bytes) -> Compression | None:
    return next((kind for kind in COMPRESSIONS if re.match(kind.magic, start)), None)


def named_compression(path: str) -> Compression | None:
    ending = os.path.splitext(path)[1].lower()
    return next((kind for kind in COMPRESSIONS if ending in kind.endings), None)


class Decompressed(io.RawIOBase):
    """The data in a compressed file. Damage to it is raised as `BadInput`."""

    def __init__(self, kind: Compression, file: io.BufferedReader) -> None:
        self._name, self._file, self._stream = kind.name, file, kind.open(file, "rb")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        try:
            size: int = self._stream.readinto1(buffer)
            # bz2 takes a later stream that is damaged for the end of the file.
            if not size and self._file.peek().strip(b"\0"):
                raise EOFError("more bytes follow its end")
        except (BadInput, MemoryError):
            raise
        except Exception as error:  # Each module has errors of its own.
            raise BadInput(f"the {self._name} data is damaged or cut short ({error})") from None
        return size


class _XzStreams(io.RawIOBase):
    """`lzma.open` cannot pass the NULs that the format allows after each stream."""

    def __init__(self, file: io.BufferedReader) -> None:
        from lzma import LZMADecompressor

        self._file, self._new_stream = file, LZMADecompressor
        self._stream = self._new_stream()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view, data = memoryview(buffer), b""
        while not data:
            packed = b""
            if self._stream.eof:
                packed = self._stream.unused_data.lstrip(b"\0")
                while not packed and (more := self._file.read1()):
                    packed = more.lstrip(b"\0")
                if not packed:
                    return 0
                self._stream = self._new_stream()
            elif self._stream.needs_input and not (packed := self._file.read1()):
                raise EOFError("it ends inside a stream")
            data = self._stream.decompress(packed, len(view))
        view[: len(data)] = data
        return len(data)


def _open(name: str, file: Any, mode: str) -> Any:
    if name == "gzip":
        import gzip

        # With no name and no time in the header, the same input always gives the same bytes.
        return gzip.GzipFile("", mode, 6, file, mtime=0)
    if name == "bzip2":
        import bz2

        return bz2.open(file, mode)
    if name == "xz":
        import lzma

        return lzma.open(file, mode) if mode == "wb" else io.BufferedReader(_XzStreams(file))
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd
    if mode == "wb":
        return zstd.ZstdFile(file, "wb", options={zstd.CompressionParameter.checksum_flag: 1})
    # Large public dumps are made with `zstd --long=31`, which is refused by default.
    window = zstd.DecompressionParameter.window_log_max
    return zstd.ZstdFile(file, options={window: window.bounds()[1]})
