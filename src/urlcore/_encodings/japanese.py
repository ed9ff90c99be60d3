"""Shift_JIS, EUC-JP and ISO-2022-JP. Browsers read all three with Windows's character set."""

from __future__ import annotations

import codecs
import functools
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from typing import ClassVar

from urlcore._encodings.codec import Codec, StreamDecoder, lacking
from urlcore._encodings.multi_byte import MultiByte, pairs, table

KATAKANA = "".join(map(chr, range(0xFF61, 0xFFA0)))  # The half-width forms.
ROMAN = {"¥": b"\\", "‾": b"~"}


class ShiftJis(MultiByte):
    python_name = "cp932"
    leads = (*range(0x81, 0xA0), *range(0xE0, 0xFD))
    corrections = dict.fromkeys([b"\xa0", b"\xfd", b"\xfe", b"\xff"])
    written_as: ClassVar[Mapping[str, bytes]] = {**ROMAN, "−": b"\x81\x7c"}

    def sequences(self) -> Iterable[bytes]:
        # Leads 0xED and 0xEE repeat later characters, and 0xF0 to 0xF9 are for private use.
        leads = [*range(0x81, 0xA0), *range(0xE0, 0xED), *range(0xFA, 0xFD)]
        singles = [bytes([byte]) for byte in (0x80, *range(0xA1, 0xE0))]
        return [*singles, *pairs(leads, range(0x40, 0x7F), range(0x80, 0xFD))]


class EucJp(MultiByte):
    python_name = "euc_jp"
    leads = (0x8E, 0x8F, *range(0xA1, 0xFF))
    corrections = table("a1c1～ a1c2∥ a1dd－ a1f1￠ a1f2￡ a2cc￢ 8fa2b7～")
    written_as: ClassVar[Mapping[str, bytes]] = {**ROMAN, "−": b"\xa1\xdd"}

    def character(self, code: bytes) -> str | None:
        return super().character(code) or self.windows_character(code)

    def windows_character(self, code: bytes) -> str | None:
        """NEC's and IBM's characters, such as ①, are read from the same place in Shift_JIS."""
        if len(code) != 2 or min(code) < 0xA1 or max(code) == 0xFF:
            return None
        lead, trail = divmod((code[0] - 0xA1) * 94 + code[1] - 0xA1, 188)
        lead += 0x81 if lead < 0x1F else 0xC1
        trail += 0x40 if trail < 0x3F else 0x41
        try:
            return bytes([lead, trail]).decode("cp932")
        except UnicodeDecodeError:
            return None

    def sequences(self) -> Iterable[bytes]:
        return [*pairs([0x8E], range(0xA1, 0xE0)), *pairs(range(0xA1, 0xFF), range(0xA1, 0xFF))]


# ISO-2022-JP switches between character sets with these.
TO_ASCII, TO_ROMAN, TO_KATAKANA, TO_KANJI = b"\x1b(B", b"\x1b(J", b"\x1b(I", b"\x1b$B"
ESCAPE = re.compile(rb"(\x1b(?:\([BJI]|\$[@B]))")
CUT_ESCAPE = re.compile(rb"\x1b[($]?\Z")
ASCII = re.sub("[\x0e\x0f\x1b]", "\ufffd", bytes(range(128)).decode())
ONE_BYTE_SETS = {
    TO_ASCII: ASCII,
    TO_ROMAN: ASCII.replace("\\", "¥").replace("~", "‾"),
    TO_KATAKANA: "\ufffd" * 0x21 + KATAKANA,
}
# Its two-byte characters are those of EUC-JP without the high bits.
AS_EUC_JP = bytes(byte | 0x80 if 0x21 <= byte <= 0x7E else 0xFF for byte in range(256))
TWO_BYTE_CODE = re.compile(rb"[\xa1-\xfe].?|\xff")
# It writes half-width katakana in full width.
WIDENED = {half: unicodedata.normalize("NFKC", half) for half in KATAKANA} | {"ﾞ": "゛", "ﾟ": "゜"}


class Iso2022Jp(Codec):
    def __init__(self) -> None:
        self.euc_jp = EucJp()
        self.kanji = functools.cache(lambda code: self.euc_jp.character(code) or "\ufffd")

    def stream(self) -> StreamDecoder:
        return Iso2022JpStream(self.kanji).decode

    def encode_query(self, query: str) -> bytes:
        out, current = bytearray(), TO_ASCII
        for character in query:
            escape, code = self.set_and_code(character)
            if escape == TO_ASCII and current == TO_ROMAN and code not in ROMAN.values():
                escape = TO_ROMAN  # It has the rest of ASCII too.
            out += code if escape == current else escape + code
            current = escape
        return bytes(out if current == TO_ASCII else out + TO_ASCII)

    def set_and_code(self, character: str) -> tuple[bytes, bytes]:
        if character.isascii():
            return TO_ASCII, character.encode() if character in ASCII else lacking("\ufffd")
        if character in ROMAN:
            return TO_ROMAN, ROMAN[character]
        if code := self.euc_jp.encode(WIDENED.get(character, character)):
            return TO_KANJI, bytes(byte & 0x7F for byte in code)
        return TO_ASCII, lacking(character)


class Iso2022JpStream:
    def __init__(self, kanji: Callable[[bytes], str]) -> None:
        self.kanji = kanji
        self.escape = TO_ASCII
        self.held = b""  # Half a character, the start of an escape, or both.

    def decode(self, chunk: bytes, final: bool) -> str:
        *pieces, last = ESCAPE.split(self.held + chunk)
        texts = []
        for run, escape in zip(pieces[::2], pieces[1::2], strict=True):
            texts.append(self.decode_run(run))
            self.escape = escape
        whole = len(last) if final else self.whole_size(last)
        self.held = last[whole:]
        return "".join(texts) + self.decode_run(last[:whole])

    def whole_size(self, run: bytes) -> int:
        cut = CUT_ESCAPE.search(run, max(len(run) - 2, 0))
        size = cut.start() if cut else len(run)
        if self.escape in ONE_BYTE_SETS:
            return size
        since_error = size - 1 - run.translate(AS_EUC_JP).rfind(0xFF, 0, size)
        return size - since_error % 2

    def decode_run(self, run: bytes) -> str:
        if self.escape in ONE_BYTE_SETS:
            return codecs.charmap_decode(run, "replace", ONE_BYTE_SETS[self.escape])[0]
        return "".join(map(self.kanji, TWO_BYTE_CODE.findall(run.translate(AS_EUC_JP))))
