"""Sends Ctrl-C to the process that runs the tests."""

import gc
import signal
import threading
from contextlib import contextmanager

import pytest


@contextmanager
def stopped_by_ctrl_c():
    """Send Ctrl-C while the block runs, and fail unless that stops it."""
    # Python drops a Ctrl-C that arrives in a `__del__`, so earlier tests' garbage goes first.
    gc.collect()
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            yield
    finally:
        timer.cancel()
        timer.join()
