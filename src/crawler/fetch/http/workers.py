"""Worker threads, and the watchdog that ends a request when its time is up."""

import threading
import time
from collections.abc import Callable
from queue import Empty, SimpleQueue

from crawler.fetch.http.hosts import PendingRequest
from crawler.fetch.http.transport import Attempt
from crawler.tasks import Fetched

#: How long closing waits for a thread that cannot be woken, such as one in a name lookup.
_JOIN_SECONDS = 0.5


class Workers:
    """Only the crawl's own thread calls these methods."""

    def __init__(self, fetch: Callable[[PendingRequest, Attempt], Fetched], timeout: float) -> None:
        self.running: dict[Attempt, PendingRequest] = {}
        self._fetch = fetch
        self._timeout = timeout
        self._todo: SimpleQueue[tuple[PendingRequest, Attempt] | None] = SimpleQueue()
        self._done: SimpleQueue[tuple[Attempt, Fetched]] = SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._idle = 0

    def start(self, request: PendingRequest) -> None:
        attempt = Attempt(self._timeout)
        self.running[attempt] = request
        if self._idle:
            self._idle -= 1
        else:
            self._threads.append(threading.Thread(target=self._work, name="crawler", daemon=True))
            self._threads[-1].start()
        self._todo.put((request, attempt))

    def _work(self) -> None:
        for request, attempt in iter(self._todo.get, None):
            self._done.put((attempt, self._fetch(request, attempt)))

    def collect(self, seconds: float) -> list[tuple[PendingRequest, Fetched]]:
        """Wait up to `seconds` for a request to end, and give all that have."""
        ended = []
        try:
            while True:
                attempt, fetched = self._done.get(seconds > 0, seconds)
                seconds = 0
                self._idle += 1
                if request := self.running.pop(attempt, None):
                    ended.append((request, fetched))
        except Empty:
            return ended + self._expire()

    def _expire(self) -> list[tuple[PendingRequest, Fetched]]:
        """An overdue request ends now, whether or not its thread can be woken."""
        now = time.monotonic()
        overdue = [attempt for attempt in self.running if attempt.deadline <= now]
        for attempt in overdue:
            attempt.abort()
        return [(self.running.pop(attempt), attempt.failure(TimeoutError())) for attempt in overdue]

    def abort(self) -> None:
        for attempt in self.running:
            attempt.abort()

    def join(self) -> None:
        for _ in self._threads:
            self._todo.put(None)
        deadline = time.monotonic() + _JOIN_SECONDS
        for thread in self._threads:
            if thread.is_alive() and thread is not threading.current_thread():
                thread.join(max(0, deadline - time.monotonic()))
