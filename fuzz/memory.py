"""Takes away the slack around inputs and outputs, in which AddressSanitizer sees no overrun."""

import ctypes
import sys

from urlcore._backend import core

_poison = None
if sys.platform == "linux":
    _poison = getattr(ctypes.CDLL(None), "__asan_poison_memory_region", None)
SANITIZED = _poison is not None


def fenced(data):
    """A copy of `data` whose final NUL, and the cached hash before its start, may not be read."""
    copy = bytes(bytearray(data))
    if SANITIZED and copy:
        start = id(copy) + bytes.__basicsize__ - 1
        _poison(ctypes.c_void_p(start - 8), ctypes.c_size_t(8))
        _poison(ctypes.c_void_p(start + len(copy)), ctypes.c_size_t(1))
    return copy


def drop_spare_parser():
    """The core reuses one parser, whose buffers stay as large as any input has made them."""
    inputs = [core.object_rows([]), None]
    core.Batch(core.rules_named({}), 0, 0, inputs)  # Borrows it for good.


def drop_spare_readers():
    """The same holds for what reads pages."""
    core.SPARE_READERS.clear()
