"""Reads a user's text file: UTF-8, unless a byte order mark or `--encoding` says otherwise."""

import codecs
import io
from argparse import ArgumentTypeError
from collections.abc import Iterator
from functools import partial
from typing import IO

import webencodings

_File = IO[bytes] | io.BufferedIOBase

BROKEN_CHARACTER = "a lone surrogate or an incomplete character"
#: An error handler like "surrogateescape", which also takes what that cannot, as in UTF-16.
#: Encoded as UTF-8 with "surrogateescape", each fault gives bytes that are not valid UTF-8.
KEEP_FAULTS = "urlcore.keep-faults"


class UndecodableText(ValueError):
    """The message gives the cause and names `--encoding`; the caller adds the file's name."""

    def __init__(self, encoding: str, cause: str) -> None:
        super().__init__(
            f"not valid {encoding} text ({cause}); name its encoding with --encoding,"
            " such as --encoding cp1252 or --encoding utf-16-le"
        )


def text_chunks(file: _File, encoding: str | None = None, errors: str = "strict") -> Iterator[str]:
    """Yield the text as it arrives. `encoding` is any of Python's names; a mark overrules it."""
    codec = codecs.lookup(encoding or "utf-8")
    data = iter(partial(getattr(file, "read1", file.read), 1 << 18), b"")
    try:
        yield from webencodings.iter_decode(data, webencodings.Encoding("", codec), errors)[0]
    except UnicodeDecodeError as error:
        name = codec.name if error.encoding == "charmap" else error.encoding
        byte = f"byte 0x{error.object[error.start]:02X}"
        raise UndecodableText(name, BROKEN_CHARACTER if _is_wide(error) else byte) from None
    except UnicodeError as error:
        raise UndecodableText(codec.name, str(error)) from None


def _is_wide(error: UnicodeDecodeError) -> bool:
    return error.encoding.startswith(("utf-16", "utf-32"))


def _keep_fault(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    fault = error.object[error.start : error.end]
    if not _is_wide(error) and fault[0] >= 0x80:
        return chr(0xDC00 + fault[0]), error.start + 1
    try:
        surrogate = fault.decode(error.encoding, "surrogatepass") if _is_wide(error) else "\udfff"
    except UnicodeError:
        surrogate = "\udfff"
    return surrogate.encode(errors="surrogatepass").decode(errors="surrogateescape"), error.end


codecs.register_error(KEEP_FAULTS, _keep_fault)


def fault_in(text: bytes) -> str | None:
    """What is wrong with text that should be UTF-8, if anything."""
    try:
        text.decode()
    except UnicodeDecodeError as error:
        is_surrogate = b"\xed\xa0" <= text[error.start : error.start + 2] <= b"\xed\xbf"
        return BROKEN_CHARACTER if is_surrogate else f"byte 0x{text[error.start]:02X}"
    return None


def text_lines(file: _File, encoding: str | None = None) -> Iterator[str]:
    """Yield the lines as they arrive, without the LF, CRLF or CR that ends each."""
    newlines, rest = io.IncrementalNewlineDecoder(None, translate=True), ""
    for chunk in text_chunks(file, encoding):
        *lines, rest = (rest + newlines.decode(chunk)).split("\n")
        yield from lines
    if rest:
        yield rest


def known_encoding(name: str) -> str:
    """The argparse type of `--encoding`."""
    try:
        "".encode(name)
    except (LookupError, ValueError):
        raise ArgumentTypeError(
            f"unknown encoding {name!r}; it takes a name such as utf-8, cp1252 or utf-16-le"
        ) from None
    return name
