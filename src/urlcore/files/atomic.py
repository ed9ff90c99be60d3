"""Writes a file so that readers see all of the old content or all of the new."""

import errno
import io
import os
import stat
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import TYPE_CHECKING, BinaryIO

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_WRITEBACK_SIZE = 1 << 23


def atomic_write(
    path: str | os.PathLike[str], *, private: bool = False
) -> AbstractContextManager[BinaryIO]:
    """Give a binary file that replaces `path`, durably, only if the `with` block succeeds.

    A symbolic link is followed, and an existing file keeps its permissions, unless the new
    one is `private`: then only its owner may read it. What cannot be replaced (a device, a pipe,
    `/dev/stdout`) is written to directly.
    """
    path = os.fspath(path)
    try:
        old = os.stat(path)
    except FileNotFoundError:
        if not os.path.basename(path):
            raise
        return _replacing(path, None, private)
    if (descriptor := _descriptor_named_by(path)) is not None:
        return open(descriptor, "wb", closefd=False)
    if not stat.S_ISREG(old.st_mode):
        return open(path, "wb")
    if not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
    return _replacing(path, None if private else old, private)


def _descriptor_named_by(path: str) -> int | None:
    """Find the open file behind a name like `/dev/stdout`; a shell may be appending to it."""
    while True:
        folder, name = os.path.split(path)
        if name.isdigit() and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
            return int(name)
        if not os.path.islink(path):
            return None
        path = os.path.join(folder, os.readlink(path))


class _DraftFile(io.FileIO):
    """Sends a large file to the disk while it is written, so that the final `fsync` is short."""

    _unsent = 0

    def write(self, data: "ReadableBuffer") -> int:
        size = super().write(data)
        self._unsent += size
        if self._unsent >= _WRITEBACK_SIZE and hasattr(os, "posix_fadvise"):
            start = max(self.tell() - self._unsent, 0)
            with suppress(OSError):  # On Linux, this advice starts writing those pages.
                os.posix_fadvise(self.fileno(), start, self._unsent, os.POSIX_FADV_DONTNEED)
            self._unsent = 0
        return size


@contextmanager
def _replacing(path: str, old: os.stat_result | None, private: bool) -> Iterator[BinaryIO]:
    target = os.path.realpath(path)
    folder = os.path.dirname(target)
    draft = os.path.join(folder, f".urlcore-{os.urandom(8).hex()}.tmp")
    mode = 0o600 if old or private else 0o666
    try:
        raw = _DraftFile(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode))
        with io.BufferedWriter(raw) as file:
            yield file
            file.flush()
            if old:
                _copy_access(old, draft)
            os.fsync(file.fileno())
        os.replace(draft, target)
    except BaseException as error:
        with suppress(OSError):
            os.unlink(draft)
        if isinstance(error, OSError) and error.filename == draft:
            raise OSError(error.errno, error.strerror, path) from None
        raise
    _sync_folder(folder)


def _copy_access(old: os.stat_result, path: str) -> None:
    if hasattr(os, "chown"):
        # Anyone may choose among their own groups, but only root may give a file away.
        with suppress(OSError):
            os.chown(path, -1, old.st_gid)
            os.chown(path, old.st_uid, -1)
    os.chmod(path, stat.S_IMODE(old.st_mode))


def _sync_folder(folder: str) -> None:
    """Make the rename itself durable, on the systems that let a folder be synced."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
