"""The encodings with one byte for each character."""

from __future__ import annotations

import codecs

from urlcore._encodings.codec import Codec

# Where browsers differ from Python, apart from the control codes.
CORRECTIONS = {"koi8-u": {0xAE: "ў", 0xBE: "Ў"}, "windows-1255": {0xCA: "\u05ba"}}


class SingleByte(Codec):
    def __init__(self, name: str, python: codecs.CodecInfo) -> None:
        corrections = CORRECTIONS.get(name, {})
        # Python leaves gaps from 0x80 to 0x9F in the Windows code pages. Browsers read controls.
        self.characters = [
            corrections.get(byte)
            or python.decode(bytes([byte]), "ignore")[0]
            or (chr(byte) if byte < 0xA0 else None)
            for byte in range(256)
        ]
        self.codes = {character: bytes([byte]) for byte, character in enumerate(self.characters)}

    def character(self, code: bytes) -> str | None:
        return self.characters[code[0]]

    def encode(self, character: str) -> bytes | None:
        return self.codes.get(character)
