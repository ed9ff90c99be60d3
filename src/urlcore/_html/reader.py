"""Settles a page's encoding, and feeds the page to a tokenizer."""

from __future__ import annotations

import codecs
from collections.abc import Callable

from urlcore._backend import core
from urlcore._html.charsets import Charset, Transcoder, charset_of, known_charset
from urlcore._html.declarations import byte_order_mark, declared_charset

UTF8 = known_charset("utf-8")
# Bounds the copies that converting or checking a large chunk makes.
SLICE_SIZE = 256 * 1024


def transport_charset(label: str | None) -> Charset | None:
    if label is None:
        return None
    if not isinstance(label, str):
        raise TypeError(f"encoding is a label such as 'utf-8', or None, not {type(label).__name__}")
    return charset_of(label)


def as_chunk(html: object) -> bytes | str:
    """A copy is made of whatever could change during the scan."""
    if isinstance(html, str) or type(html) is bytes:
        return html
    try:
        return bytes(memoryview(html))  # type: ignore[arg-type]
    except TypeError:
        raise TypeError(f"HTML is bytes or str, not {type(html).__name__}") from None


def text_as_utf8(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        import re

        return re.sub("[\ud800-\udfff]", "\ufffd", text).encode()


class Reader:
    """Starts from `head`: the whole page, or enough of it to show its encoding."""

    __slots__ = ("charset", "is_text", "tok", "transcoder", "validator")

    def __init__(self, options: int, head: bytes | str, label: Charset | None) -> None:
        self.tok = core.Tokenizer(options)
        self.is_text = isinstance(head, str)
        self.transcoder: Transcoder | None = None
        self.validator: codecs.IncrementalDecoder | None = None
        if isinstance(head, str):
            self.charset = label or UTF8
            self.feed(head.removeprefix("\ufeff"))
            return
        marked, mark_size = byte_order_mark(head)
        charset = marked or label or declared_charset(head)
        self.charset = charset or UTF8
        if charset is None:
            self.validator = codecs.getincrementaldecoder("utf-8")()
        elif not charset.ascii_based:
            self.transcoder = Transcoder(charset)
        self.feed(head[mark_size:])

    def feed(self, chunk: bytes | str) -> None:
        if isinstance(chunk, bytes) and not (self.transcoder or self.validator):
            core.feed_tokenizer(self.tok, chunk)
            return
        for start in range(0, len(chunk), SLICE_SIZE):
            piece = chunk[start : start + SLICE_SIZE]
            data = text_as_utf8(piece) if isinstance(piece, str) else self.prepared(piece, False)
            core.feed_tokenizer(self.tok, data)

    def prepared(self, data: bytes, final: bool) -> bytes:
        """A page that declares nothing is UTF-8 until it turns out not to be."""
        if self.validator:
            try:
                self.validator.decode(data, final)
            except UnicodeDecodeError:
                self.validator = None
                self.charset = known_charset("windows-1252")
        return self.transcoder.convert(data, final) if self.transcoder else data

    def findings(self, relocate: Callable[[str], str] | None) -> core.Findings:
        """Of use until the next `feed`."""
        to_utf8 = None if self.is_text else self.charset.to_utf8
        return core.Findings(self.tok, to_utf8, self.charset.encode_query, relocate)

    def close(self, relocate: Callable[[str], str] | None = None) -> core.Findings:
        if self.transcoder or self.validator:
            core.feed_tokenizer(self.tok, self.prepared(b"", True))
        core.close_tokenizer(self.tok)
        return self.findings(relocate)
