"""Recognises pipes, in ways that also hold on Windows."""

import errno
import io
import os
import stat
import sys


def is_regular_file(file: io.IOBase) -> bool:
    """Use this in place of `seekable()`, which is true for a pipe on Windows before Python 3.16."""
    return stat.S_ISREG(os.fstat(file.fileno()).st_mode)


def is_closed_pipe(error: OSError) -> bool:
    """Whether a write failed because the reader has gone, as `head` does."""
    if isinstance(error, BrokenPipeError):
        return True
    # Windows also gives EINVAL for a bad file name, but then the error names the file.
    return sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
