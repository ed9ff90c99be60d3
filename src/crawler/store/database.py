"""The one SQLite file that holds a crawl and its index: opening, version and transactions."""

import os
import sqlite3
import struct
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Self

from crawler.errors import Advice, StoreError

APPLICATION_ID = int.from_bytes(b"UrlC")
VERSION = 1

#: What code raises on a row with garbage in it. SQLite notices damage only to its own structures.
_SIGNS_OF_GARBAGE = (TypeError, ValueError, LookupError, AttributeError, SyntaxError, struct.error)


class Store:
    """An open store. With no path it is a temporary file, in which only a check keeps links."""

    def __init__(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        create: bool = True,
        name: str | None = None,
    ) -> None:
        """`name` is what errors call the store, if its path would mean nothing to the user."""
        self.path = None if path is None else os.path.abspath(path)
        self.name = name or (f"the store {self.path}" if self.path else "the temporary store")
        self.lock = threading.RLock()
        self.before_commit: list[Callable[[], object]] = []
        self.after_commit: list[Callable[[], object]] = []
        is_new = self.path is None or _is_new(self.path, name, create)
        self.read_only = self.path is not None and not is_new and not _is_writable(self.path)
        with self._named_errors():
            self.db = sqlite3.connect(
                self._address(), timeout=30, isolation_level=None, check_same_thread=False, uri=True
            )
            try:
                self._prepare(is_new)
            except BaseException:
                self.db.close()
                raise

    def _address(self) -> str:
        if self.path is None:
            return ""
        if not self.read_only:
            return _uri(self.path)
        # To read in WAL mode SQLite makes files beside the store, unless told that it is immutable.
        # If those files are there already, they may hold the latest rows, and must be read.
        has_log = os.path.exists(os.path.realpath(self.path) + "-wal")
        return _uri(self.path) + ("?mode=ro" if has_log else "?mode=ro&immutable=1")

    def _prepare(self, is_new: bool) -> None:
        if is_new:
            # Stamped before WAL mode begins, so that the header in the main file says whose it is.
            self.db.executescript(
                f"PRAGMA page_size = 16384; BEGIN; PRAGMA application_id = {APPLICATION_ID};"
                f"PRAGMA user_version = {VERSION}; COMMIT"
            )
        if self.path is not None:
            try:
                self.db.execute("SELECT count(*) FROM sqlite_master").fetchall()
            except UnicodeDecodeError:  # SQLite's message quotes a garbled table definition.
                raise self._unusable("its schema is malformed") from None
            # The log may hold a later version than the header that `_is_new` read.
            _check_version(self.path, self.db.execute("PRAGMA user_version").fetchone()[0])
            if not self.read_only:
                self.db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
        self.db.execute("PRAGMA cache_size = -16384")

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Write all or nothing. The outermost block runs the hooks around its commit."""
        if self.read_only:
            raise StoreError(f"cannot write to {self.name}: it or its folder is read-only")
        with self.lock:
            with self._begin("BEGIN IMMEDIATE") as outermost:
                yield self.db
                for hook in self.before_commit if outermost else ():
                    hook()
            for hook in self.after_commit if outermost else ():
                hook()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Read from one snapshot, even while a crawl writes. Garbage in a row is a `StoreError`."""
        with self._begin("BEGIN"):
            try:
                yield self.db
            except _SIGNS_OF_GARBAGE as error:
                if self.path is None:
                    raise
                raise self._unusable("it holds a row that cannot be read") from error

    def make_private(self) -> None:
        """Let only the file's owner read it, since it holds pages that were behind a login."""
        for ending in ("", "-wal", "-shm") if self.path else ():
            try:
                with suppress(FileNotFoundError):
                    os.chmod(os.path.realpath(self.path or "") + ending, 0o600)
            except OSError as error:
                cause = f"it cannot be closed to other users ({error.strerror})"
                raise self._unusable(cause, "name a file of your own") from error

    @contextmanager
    def _begin(self, statement: str) -> Iterator[bool]:
        with self.lock, self._named_errors():
            if self.db.in_transaction:
                yield False
                return
            with self.db:
                self.db.execute(statement)
                yield True

    @contextmanager
    def _named_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            # A table that is missing or garbled gives the general code, or none.
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR)
            advice = Advice.REPLACE_STORE
            if isinstance(error, sqlite3.OperationalError) and code != sqlite3.SQLITE_ERROR:
                advice = Advice.FREE_SPACE
            raise self._unusable(str(error)[:200], advice) from error

    def _unusable(self, cause: str, advice: str = Advice.REPLACE_STORE) -> StoreError:
        return StoreError(f"cannot use {self.name}: {cause}", advice)

    def close(self) -> None:
        with self.lock:
            self.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _is_new(path: str, name: str | None, create: bool) -> bool:
    """Tell a missing or empty file from a store, and refuse anything else without touching it."""
    if not os.path.exists(path) or (os.path.isfile(path) and os.path.getsize(path) == 0):
        if not create:
            cause = f"cannot find {name}" if name else f"there is no store at {path}"
            raise StoreError(cause, Advice.MAKE_STORE, "store")
        return True
    if not os.path.isfile(path):
        raise StoreError(f"{path} is not a file", "name a file for the store")
    if (stamp := _read_stamp(path)) is None:
        raise StoreError(
            f"{path} is not a crawler store, so it was left alone", "name another file"
        )
    _check_version(path, stamp)
    return False


def _is_writable(path: str) -> bool:
    return os.access(path, os.W_OK) and os.access(os.path.dirname(os.path.realpath(path)), os.W_OK)


def _uri(path: str) -> str:
    return "file:" + "".join(f"%{byte:02X}" for byte in os.fsencode(path))


def _read_stamp(path: str) -> int | None:
    """The format version in the file's header, or None if the file is not ours.

    An immutable connection writes nothing, not even a journal. Plain `open` would not do: closing
    any descriptor drops the locks that SQLite holds on that file elsewhere in this process.
    """
    try:
        db = sqlite3.connect(_uri(path) + "?mode=ro&immutable=1", uri=True)
    except sqlite3.DatabaseError as error:
        raise StoreError(
            f"cannot open the store {path}: {error}", "check its permissions"
        ) from error
    try:
        # A checkpoint under way, or cut short, leaves the file shorter than its header says.
        db.execute("PRAGMA writable_schema = ON")
        if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            return None
        return int(db.execute("PRAGMA user_version").fetchone()[0])
    except sqlite3.DatabaseError:
        return None
    finally:
        db.close()


def _check_version(path: str, version: int) -> None:
    if version > VERSION:
        raise StoreError(
            f"{path} is from a newer version (format {version}; this one reads {VERSION}), "
            "so it was left alone",
            "upgrade urlcore or name another file",
        )
