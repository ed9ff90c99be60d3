"""One origin's waiting requests, and how fast they may be sent."""

from dataclasses import dataclass
from heapq import heappop, heappush

from crawler import reasons
from crawler.fetch.http.robots import Robots
from crawler.fetch.http.transport import OTHER_HOST_LIMIT, OWN_HOST_LIMIT
from crawler.options import Options
from crawler.records import UNVERIFIED
from crawler.tasks import Fetched, Task

#: The longest `Retry-After` that is waited out.
MAX_PAUSE = 60
#: A longer one may be meant for one URL only, so the next is tried after this pause.
PROBE_PAUSE = 10
#: A host is given up once it has asked for this many seconds of pauses in a row.
MAX_TOTAL_PAUSE = 120
#: Another site is given up after this many timeouts in a row: fewer if it has never answered.
TIMEOUTS_OF_A_SILENT_HOST = 4
TIMEOUTS_OF_A_LIVE_HOST = 16
#: After a pause, one more connection is allowed for every so many good answers.
ANSWERS_PER_STEP = 10


@dataclass(slots=True, eq=False)
class PendingRequest:
    """A request, from the time it is queued until the crawl takes its result."""

    task: Task
    host: "Host"
    #: Requests with lower numbers are needed sooner.
    order: int
    #: Whether it is in its host's queue. It is not while it runs, or waits for a retry.
    is_queued: bool = False
    tries: int = 0
    result: Fetched | None = None
    #: About how many bytes of memory it holds. `MemoryBound` keeps this.
    size: int = 0


class Host:
    def __init__(self, options: Options, is_own: bool) -> None:
        self.is_own = is_own
        self.active = 0
        self.ready_at = 0.0
        self.obeys_robots = not (options.ignore_robots and is_own)
        self.robots: Robots | None = None
        #: Set while robots.txt is under way, which holds up the host's other requests.
        self.robots_request: PendingRequest | None = None
        self._queue: list[tuple[int, int, PendingRequest]] = []
        self._delay = options.delay
        self._limit = options.per_host or (OWN_HOST_LIMIT if is_own else OTHER_HOST_LIMIT)
        self._allowance = self._limit * ANSWERS_PER_STEP
        self._paused_for = 0.0
        self._timeouts_left = TIMEOUTS_OF_A_SILENT_HOST
        self._given_up: Fetched | None = None

    def enqueue(self, request: PendingRequest) -> None:
        request.is_queued = True
        if request is not self.robots_request:
            heappush(self._queue, (request.order, id(request), request))

    def first(self) -> PendingRequest | None:
        """The queued request that is needed soonest. It stays until its `is_queued` is cleared."""
        while self._queue and not self._queue[0][2].is_queued:
            heappop(self._queue)
        return self._queue[0][2] if self._queue else None

    def queued(self) -> list[PendingRequest]:
        return list(dict.fromkeys(entry[2] for entry in self._queue if entry[2].is_queued))

    def has_room(self) -> bool:
        if self.robots_request is not None:
            return self.robots_request.is_queued
        return self.active < (1 if self.delay else self._allowance // ANSWERS_PER_STEP)

    @property
    def delay(self) -> float:
        return max(self._delay, self.robots.delay if self.robots and self.obeys_robots else 0)

    def refusal(self, url: str) -> Fetched | None:
        """The outcome of a URL that is not to be asked for."""
        refusal = self.robots.refusal(url) if self.robots and self.obeys_robots else None
        return refusal or self._given_up

    def rest(self, now: float) -> None:
        self.ready_at = max(self.ready_at, now + self.delay)

    def recover(self) -> None:
        self._paused_for = 0
        self._allowance = min(self._allowance + 1, self._limit * ANSWERS_PER_STEP)

    def back_off(self, now: float, seconds: float, reason: str | None) -> None:
        if now >= self.ready_at:  # Otherwise the request was under way when this pause began.
            self._paused_for += min(seconds, MAX_PAUSE)
        self.ready_at = max(self.ready_at, now + (seconds if seconds <= MAX_PAUSE else PROBE_PAUSE))
        self._allowance = ANSWERS_PER_STEP
        if self._paused_for > MAX_TOTAL_PAUSE and self._given_up is None:
            self._given_up = Fetched(None, UNVERIFIED, f"the host keeps answering {reason}")

    def count_timeouts(self, fetched: Fetched) -> None:
        """Give up on a host that hangs, or each of its URLs would take the whole timeout."""
        if fetched.reason == reasons.TIMEOUT:
            self._timeouts_left -= 1
            if not self._timeouts_left:
                self._given_up = fetched
        elif fetched.status is not None:
            self._timeouts_left = TIMEOUTS_OF_A_LIVE_HOST
