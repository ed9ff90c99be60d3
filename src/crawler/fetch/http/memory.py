"""Bounds the memory of the answers that are being read, or are waiting for their turn."""

import math
import threading
from collections.abc import Iterator

from crawler.fetch.http.hosts import PendingRequest
from crawler.fetch.http.transport import Attempt

#: A byte of a body that is being read counts as this many, since its links will take more.
_GROWTH = 8
#: A request that counts for less than this never waits.
_SMALL = 1 << 20


class MemoryBound:
    """Past the limit, large bodies stop being read, except the one that the crawl needs next."""

    def __init__(self, limit: float) -> None:
        self._limit = limit
        self._used = 0
        self._exempt: PendingRequest | None = None
        self._changed = threading.Condition()

    @property
    def is_full(self) -> bool:
        return self._used >= self._limit

    def resize(self, request: PendingRequest, size: int) -> None:
        with self._changed:
            self._used += size - request.size
            request.size = size
            self._changed.notify_all()

    def exempt(self, request: PendingRequest) -> None:
        if request is not self._exempt:
            with self._changed:
                self._exempt = request
                self._changed.notify_all()

    def close(self) -> None:
        """Let every waiting worker go on."""
        with self._changed:
            self._limit = math.inf
            self._changed.notify_all()

    def metered(
        self, request: PendingRequest, attempt: Attempt, chunks: Iterator[bytes]
    ) -> Iterator[bytes]:
        """The chunks, on a worker's thread. Time spent waiting does not count toward a timeout."""
        for chunk in chunks:
            with self._changed:
                seconds = attempt.seconds_left()
                request.size += _GROWTH * len(chunk)
                self._used += _GROWTH * len(chunk)
                if self._must_wait(request):
                    attempt.deadline = math.inf
                    while self._must_wait(request):
                        self._changed.wait()
                    attempt.resume(seconds)
            yield chunk

    def _must_wait(self, request: PendingRequest) -> bool:
        return request.size > _SMALL and self.is_full and request is not self._exempt
