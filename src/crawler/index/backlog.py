"""Holds a crawl's changes to the index, and writes them while the crawl goes on."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self

from crawler.index.entry import Entry
from crawler.index.inverted import Index

_BATCH_BYTES = 1 << 19
_LINK_BYTES = 200  # roughly what a link's row takes in memory


class Backlog:
    """Inside a `with` block, every commit of the store includes all the changes made so far.

    A full batch is committed by another thread. SQLite works without the GIL, so on two cores this
    takes a fifth off the time to index a site.
    """

    def __init__(self, index: Index, must_clear: bool) -> None:
        self._index = index
        #: Whether the next commit first empties the index.
        self.must_clear = must_clear
        self._changes: deque[Entry | str] = deque()  # entries to put, and URLs to drop
        self._in_commit = 0  # how many of them the open transaction holds
        self._bytes = 0  # added since the last batch was handed over
        self._thread = ThreadPoolExecutor(1, "index")
        self._writing: Future[None] | None = None

    def put(self, entry: Entry) -> None:
        """The text is split into words here, which leaves the other thread little but SQL."""
        passages = list(entry.passages)
        self._changes.append(entry._replace(passages=passages))
        self._bytes += sum(len(each.text) for each in passages) + _LINK_BYTES * len(entry.links)

    def drop(self, url: str) -> None:
        self._changes.append(url)

    def write_if_full(self) -> None:
        """Waits for the batch before, so that at most two are in memory, and raises its error."""
        if self._bytes > _BATCH_BYTES:
            if self._writing:
                self._writing.result()
            self._bytes, self._writing = 0, self._thread.submit(self._commit)

    def discard(self) -> None:
        with self._index.store.lock:
            self.must_clear = False
            self._changes.clear()

    def __enter__(self) -> Self:
        self._index.store.before_commit.append(self._write)
        self._index.store.after_commit.append(self._forget)
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self._thread.shutdown()
            self._commit()  # this also tries again what the thread failed to write
        finally:
            self._index.store.before_commit.remove(self._write)
            self._index.store.after_commit.remove(self._forget)

    def _commit(self) -> None:
        with self._index.store.transaction():
            pass  # committing calls _write

    def _write(self) -> None:
        changes = self._changes.copy()
        self._in_commit = len(changes)
        if not (changes or self.must_clear):
            return
        with self._index.batch():
            if self.must_clear:
                self._index.clear()
            entries: list[Entry] = []
            for change in changes:
                if isinstance(change, Entry):
                    entries.append(change)
                else:
                    self._index.put(*entries)
                    entries.clear()
                    self._index.remove(change)
            self._index.put(*entries)

    def _forget(self) -> None:
        self.must_clear = False
        for _ in range(self._in_commit):
            self._changes.popleft()
