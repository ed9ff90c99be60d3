"""The file that `VisitedSet.save` writes. `docs/limits.md` gives the format."""

from __future__ import annotations

import json
import os
import struct
import zlib
from typing import Any, BinaryIO

import numpy

MAGIC = b"\x89urlcore visited\n"
# Version 2 adds the option `merge`, and 3 adds `keep_params`. A set is written in the lowest
# version that holds its options, so an older release either reads it rightly or refuses it.
VERSIONS = (1, 2, 3)
HEADER = struct.Struct("<IIQ")  # The version, the size of the options, the number of URLs.
CHECKSUM = struct.Struct("<I")
WORD = numpy.dtype("<u8")


def write_set(file: BinaryIO, options: dict[str, Any], words: Any) -> None:
    """Sorts `words` in place, so that the same set always gives the same bytes."""
    words.sort()
    words = words.astype(WORD, copy=False)
    stored = dict(options)
    if not stored["merge"]:
        del stored["merge"]
    if stored["keep_params"] is None:
        del stored["keep_params"]
    version = 3 if "keep_params" in stored else 2 if "merge" in stored else 1
    text = json.dumps(stored).encode()
    head = MAGIC + HEADER.pack(version, len(text), len(words)) + text
    file.write(head)
    file.write(words.data)
    file.write(CHECKSUM.pack(zlib.crc32(words.data, zlib.crc32(head))))


def read_set(file: BinaryIO, name: str) -> tuple[dict[str, Any], Any]:
    head = file.read(len(MAGIC) + HEADER.size)
    if not head.startswith(MAGIC):
        raise ValueError(f"{name} is not a saved VisitedSet")
    if len(head) < len(MAGIC) + HEADER.size:
        raise ValueError(f"{name} is damaged: it is cut short")
    version, text_size, count = HEADER.unpack_from(head, len(MAGIC))
    if version not in VERSIONS:
        raise ValueError(
            f"{name} has format version {version}, and this urlcore reads up to {VERSIONS[-1]}: "
            "upgrade urlcore, unless the file is damaged"
        )
    size = file.seek(0, os.SEEK_END)
    expected = len(head) + text_size + WORD.itemsize * count + CHECKSUM.size
    if size != expected:
        raise ValueError(f"{name} is damaged: it has {size} bytes, where it should have {expected}")
    file.seek(len(head))
    text, body = file.read(text_size), file.read(WORD.itemsize * count)
    if file.read() != CHECKSUM.pack(zlib.crc32(body, zlib.crc32(head + text))):
        raise ValueError(f"{name} is damaged: its checksum does not match")
    return json.loads(text), numpy.frombuffer(body, WORD).astype(numpy.uint64)
