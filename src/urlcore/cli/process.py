"""Settings for the command's process, which mostly concern memory."""

import atexit
import gc
import os
from contextlib import suppress
from importlib import import_module


def prepare_process() -> None:
    atexit.register(gc.freeze)  # No collection is needed on the way out.
    # Once it has freed a block this large, glibc keeps freed memory for the next rows. Otherwise
    # it returns that to the system, and each batch of rows pays for its page faults again.
    with suppress(MemoryError):
        bytes(1 << 24)


def load_numpy() -> None:
    """Raise `MemoryError` if NumPy has no room. Its BLAS would end the process with status 1."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    bytes(1 << 27)  # This takes address space for a moment, and no real memory.
    import_module("numpy")
