"""The Encoding standard's encodings, as the scanner needs them. Labels are `webencodings`'s."""

from __future__ import annotations

import codecs
import functools
import re

import webencodings

from urlcore._html.local_site import CONTROL_OR_SPACE

# Where the codec that webencodings names reads less than the standard's decoder.
WIDER_DECODERS = {"gbk": "gb18030", "iso-2022-jp": "iso2022_jp_ext"}
# In these, a byte that looks like markup may be part of another character.
NOT_ASCII_BASED = ("utf-16le", "utf-16be", "iso-2022-jp", "replacement")
QUERIES_IN_UTF8 = ("utf-8", "utf-16le", "utf-16be", "replacement")


class Charset:
    """`to_utf8` and `encode_query` are None where UTF-8 needs no help."""

    def __init__(self, encoding: webencodings.Encoding) -> None:
        self.name: str = encoding.name
        self.encoder = self.decoder = encoding.codec_info
        if self.name in WIDER_DECODERS:
            self.decoder = codecs.lookup(WIDER_DECODERS[self.name])
        elif self.name.startswith("windows-"):
            self.encoder = self.decoder = with_control_codes(encoding.codec_info)
        self.ascii_based = self.name not in NOT_ASCII_BASED
        self.to_utf8 = self._to_utf8 if self.ascii_based and self.name != "utf-8" else None
        self.encode_query = None if self.name in QUERIES_IN_UTF8 else self._encode_query

    def _to_utf8(self, data: bytes) -> bytes:
        text: str = self.decoder.decode(data, "replace")[0]
        return text.encode()

    def _encode_query(self, href: str) -> str:
        """https://url.spec.whatwg.org/#string-percent-encode-after-encoding"""
        address, hash_mark, fragment = href.partition("#")
        if not hash_mark:
            address = address.rstrip(CONTROL_OR_SPACE)
        path, question_mark, query = address.partition("?")
        query = re.sub("[\t\n\r]", "", query)
        encoded = self.encoder.encode(query, "urlcore.query")[0]
        escaped = re.sub(rb"[^!$-~]", lambda byte: b"%%%02X" % ord(byte[0]), encoded).decode()
        return path + question_mark + escaped + hash_mark + fragment


def escaped_references(error: UnicodeError) -> tuple[str, int]:
    """A character that the encoding lacks is sent as `&#NNN;`, escaped."""
    assert isinstance(error, UnicodeEncodeError)
    missing = error.object[error.start : error.end]
    return "".join(f"%26%23{ord(character)}%3B" for character in missing), error.end


codecs.register_error("urlcore.query", escaped_references)


def with_control_codes(codec: codecs.CodecInfo) -> codecs.CodecInfo:
    """Python leaves gaps from 0x80 to 0x9F in the Windows code pages; browsers fill them."""
    table = "".join(
        codec.decode(bytes([byte]), "ignore")[0] or (chr(byte) if byte < 0xA0 else "\ufffe")
        for byte in range(256)
    )
    inverse = codecs.charmap_build(table)
    return codecs.CodecInfo(
        lambda text, errors="strict": codecs.charmap_encode(text, errors, inverse),
        lambda data, errors="strict": codecs.charmap_decode(data, errors, table),
    )


@functools.lru_cache(maxsize=256)
def charset_of(label: str) -> Charset | None:
    """None if the label is unknown."""
    encoding = webencodings.lookup(label) if label.isascii() else None
    return None if encoding is None else Charset(encoding)


def known_charset(name: str) -> Charset:
    charset = charset_of(name)
    assert charset is not None
    return charset


class Transcoder:
    """Turns a stream that is not based on ASCII into UTF-8."""

    def __init__(self, charset: Charset) -> None:
        self.name = charset.name
        self.decoder = charset.decoder.incrementaldecoder("replace")
        self.held = b""
        self.started = False

    def convert(self, chunk: bytes, final: bool) -> bytes:
        if self.name == "replacement":  # Such a page is one U+FFFD, whatever it holds.
            first, self.started = bool(chunk) and not self.started, bool(chunk) or self.started
            return "\ufffd".encode() if first else b""
        if self.name == "iso-2022-jp":
            chunk = self.with_known_escapes(self.held + chunk, final)
        text: str = self.decoder.decode(chunk, final)
        return text.encode()

    def with_known_escapes(self, chunk: bytes, final: bool) -> bytes:
        """Python's decoder swallows the markup after an unknown escape, or raises."""
        cut = -1 if final else chunk.find(b"\x1b", -2)
        checked = re.sub(rb"\x1b(?!\([BJI]|\$[@B])", b"\xff", chunk)
        self.held = b"" if cut < 0 else chunk[cut:]
        return checked if cut < 0 else checked[:cut]
