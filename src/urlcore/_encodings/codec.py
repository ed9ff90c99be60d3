"""What every encoding offers, and the encodings that need no tables."""

from __future__ import annotations

import codecs
from collections.abc import Callable, Container
from typing import ClassVar

#: Takes the next chunk and whether it is the last.
StreamDecoder = Callable[[bytes, bool], str]


class Codec:
    """An encoding that is based on ASCII has `character`, and any other has `stream`.

    The kernels decode the first kind themselves, from a table that they fill with `character`.
    """

    #: The bytes that start a code of several bytes.
    leads: ClassVar[Container[int]] = ()

    def character(self, code: bytes) -> str | None:
        """What one code outside ASCII stands for. None if it is invalid."""
        raise NotImplementedError

    def stream(self) -> StreamDecoder:
        """A new decoder for chunks. It gives U+FFFD for what is invalid."""
        raise NotImplementedError

    def encode(self, character: str) -> bytes | None:
        """One character outside ASCII. None if the encoding lacks it."""
        raise NotImplementedError

    def encode_query(self, query: str) -> bytes:
        return b"".join(
            character.encode()
            if character.isascii()
            else self.encode(character) or lacking(character)
            for character in query
        )


def lacking(character: str) -> bytes:
    """A character that the encoding lacks is sent as `&#NNN;`, escaped."""
    return b"%%26%%23%d%%3B" % ord(character)


class Utf16(Codec):
    def __init__(self, name: str) -> None:
        self.name = name

    def stream(self) -> StreamDecoder:
        return codecs.getincrementaldecoder(self.name)("replace").decode


class Replacement(Codec):
    """Stands for encodings that browsers refuse: any such page is a single U+FFFD."""

    def stream(self) -> StreamDecoder:
        unsent = ["\ufffd"]
        return lambda chunk, _final: unsent.pop() if chunk and unsent else ""
