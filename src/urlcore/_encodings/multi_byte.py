"""Makes one of Python's East Asian codecs read and write what browsers do."""

from __future__ import annotations

import functools
from collections.abc import Container, Iterable, Iterator, Mapping
from typing import ClassVar

from urlcore._encodings.codec import Codec


def pairs(leads: Iterable[int], *trails: range) -> Iterator[bytes]:
    return (bytes([lead, trail]) for lead in leads for run in trails for trail in run)


def table(text: str) -> dict[bytes, str]:
    """Reads entries such as `a1c1～`: bytes in hexadecimal, then their character."""
    return {bytes.fromhex(entry[:-1]): entry[-1] for entry in text.split(" ")}


class MultiByte(Codec):
    python_name: ClassVar[str]
    leads: ClassVar[Container[int]] = range(0x81, 0xFF)
    #: What Python does not read, or reads as another character.
    corrections: ClassVar[Mapping[bytes, str | None]] = {}
    #: Characters that are written as some other character is.
    written_as: ClassVar[Mapping[str, bytes]] = {}

    def sequences(self) -> Iterable[bytes]:
        """What the encoder may write. Of two that give one character, it takes the first."""
        raise NotImplementedError

    def character(self, code: bytes) -> str | None:
        if code in self.corrections:
            return self.corrections[code]
        try:
            return code.decode(self.python_name)
        except UnicodeDecodeError:
            return None

    @functools.cached_property
    def codes(self) -> dict[str, bytes]:
        """The decoder turned round. It is built for the first query that is not ASCII."""
        codes = dict(self.written_as)
        for code in self.sequences():
            if character := self.character(code):
                codes.setdefault(character, code)
        return codes

    def encode(self, character: str) -> bytes | None:
        return self.codes.get(character)
