"""Arrow arrays in buffers of the exact size, whole or with damaged offsets."""

import struct
from itertools import accumulate

import numpy
import pyarrow

DAMAGED = object()  # In place of a row that points outside the array's buffers.
ENTRY_FORMATS = {"string": "i", "binary": "i", "large_string": "q", "large_binary": "q"}
TYPES = [*ENTRY_FORMATS, "string_view", "binary_view"]
WILD_NUMBERS = [-1, -(2**31), 2**31 - 1, 2**30, 13]


def allocate(size):
    """pyarrow's own allocator pads, and is hidden from AddressSanitizer."""
    return pyarrow.py_buffer(numpy.full(size, 0xA5, numpy.uint8))


def buffer_of(data):
    buffer = allocate(len(data))
    if data:
        memoryview(buffer).cast("B")[:] = data
    return buffer


def view_of(text, rows_before):
    """Long rows take turns between two buffers."""
    if len(text) <= 12:
        return struct.pack("i12s", len(text), text)
    which = len(rows_before) % 2
    return struct.pack("i4sii", len(text), text, which, sum(map(len, rows_before[which::2])))


def build(rows, kind):
    texts = [row or b"" for row in rows]
    if kind in ENTRY_FORMATS:
        offsets = [0, *accumulate(map(len, texts))]
        parts = [struct.pack(f"{len(offsets)}{ENTRY_FORMATS[kind]}", *offsets), b"".join(texts)]
    else:
        views = b"".join(view_of(text, texts[:row]) for row, text in enumerate(texts))
        parts = [views, b"".join(texts[::2]), b"".join(texts[1::2])]
    bits = sum((row is not None) << place for place, row in enumerate(rows))
    validity = buffer_of(bits.to_bytes((len(rows) + 7) // 8, "little")) if None in rows else None
    buffers = [validity, *map(buffer_of, parts)]
    return pyarrow.Array.from_buffers(getattr(pyarrow, kind)(), len(rows), buffers)


def damage(array, place, amount):
    """Change one offset, or one field of a view. Arrow checks neither when it reads a file."""
    entries = memoryview(array.buffers()[1]).cast("B").cast(ENTRY_FORMATS.get(str(array.type), "i"))
    wild = WILD_NUMBERS[amount % len(WILD_NUMBERS)]
    place %= len(entries)
    entries[place] = wild if amount > 200 else (entries[place] + amount - 100) % 2**31


def read(array):
    """The rows as the Arrow format defines them, worked out here and not by the code under test."""
    validity, entries, *data = (buffer and buffer.to_pybytes() for buffer in array.buffers())
    rows = []
    for row in range(array.offset, array.offset + len(array)):
        if validity and not validity[row // 8] >> row % 8 & 1:
            rows.append(None)
        elif code := ENTRY_FORMATS.get(str(array.type)):
            rows.append(span(data[0], *memoryview(entries).cast(code)[row : row + 2]))
        else:
            rows.append(viewed(entries[16 * row : 16 * row + 16], data))
    return rows


def viewed(entry, data):
    size, _, which, start = struct.unpack("4i", entry)
    if size <= 12:
        return span(entry[4:], 0, size)
    return span(data[which], start, start + size) if 0 <= which < len(data) else DAMAGED


def span(data, start, end):
    data = data or b""
    return data[start:end] if 0 <= start <= end <= len(data) else DAMAGED
