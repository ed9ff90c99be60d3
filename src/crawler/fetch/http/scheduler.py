"""Decides which request goes out next, and retries after transient failures.

Each host has its own queue and its own limit, so a slow host holds up only its own URLs. Among the
hosts that have room, the one whose request the crawl needs soonest goes first.

All of this runs on the crawl's own thread, while that waits for a result. So no worker ever sleeps,
and nothing new is asked for while the caller is not asking for records.
"""

import time
from collections.abc import Callable
from functools import partial
from heapq import heappop, heappush
from itertools import count

from crawler import reasons
from crawler.errors import CrawlError
from crawler.fetch.body import memory_held
from crawler.fetch.http.client import Client
from crawler.fetch.http.hosts import MAX_PAUSE, Host, PendingRequest
from crawler.fetch.http.memory import MemoryBound
from crawler.fetch.http.responses import BUSY
from crawler.fetch.http.robots import Robots, fetch_robots
from crawler.fetch.http.transport import Attempt
from crawler.fetch.http.workers import Workers
from crawler.options import Options
from crawler.policy.start import Start
from crawler.records import SKIPPED
from crawler.tasks import ROBOTS, Fetched, Task, Transient
from crawler.urls import origin

#: The wait before the first retry. It doubles with each further one.
RETRY_SECONDS = 0.25
#: The same for a busy host that does not say how long to wait.
BUSY_SECONDS = 0.5
#: The most results, and the most bytes of them, that may wait for their turn or be read.
HELD_RESULTS = 20_000
HELD_BYTES = 64 * 2**20
#: Once either limit is reached, only the next few requests in the queue may start.
NEXT_FEW = 8
_TICK = 0.05


class Scheduler:
    def __init__(
        self,
        start: Start,
        options: Options,
        own_origins: set[str],
        next_hop: Callable[[Task, Fetched], Task | None],
    ) -> None:
        self._own_origins = own_origins
        self._options = options
        self._next_hop = next_hop
        self._client = Client(start, options, own_origins)
        self._workers = Workers(self._fetch, options.timeout)
        self._pending: dict[tuple[str, str], PendingRequest] = {}
        self._hosts: dict[str, Host] = {}
        # A heap of hosts by the order of their first request. An entry is stale if its order is not
        # the one in `_first_orders`.
        self._ready: list[tuple[int, int, Host]] = []
        self._first_orders: dict[Host, int] = {}
        self._timers: list[tuple[float, int, Callable[[], None]]] = []
        self._orders = count()
        #: The order of the request that the crawl has got to.
        self._turn = 0
        #: How many results are waiting to be taken.
        self._held = 0
        self._memory = MemoryBound(HELD_BYTES)

    def add(self, task: Task, order: int | None = None) -> PendingRequest:
        """Queue a request, unless one for exactly that URL is pending."""
        if (request := self._pending.get(_identity(task))) is None:
            order = next(self._orders) if order is None else order
            request = PendingRequest(task, self._host(task.url), order)
            self._pending[_identity(task)] = request
            self._enqueue(request)
        return request

    def take(self, task: Task, while_waiting: Callable[[], None]) -> Fetched:
        """Wait for a task's result, and keep the workers busy meanwhile."""
        asked, fetched = self._wait_for(task, while_waiting)
        is_private = origin(task.url) in self._client.private_origins
        if is_private and asked.public_only != task.public_only:
            # A public and a private page both lead here, and the answer was for the other one.
            _, fetched = self._wait_for(task, while_waiting)
        if isinstance(fetched.detail, CrawlError):
            raise fetched.detail
        return fetched

    def _wait_for(self, task: Task, while_waiting: Callable[[], None]) -> tuple[Task, Fetched]:
        request = self.add(task, self._turn)
        if not task.redirects:
            self._turn = max(self._turn, request.order)
        self._collect(0)
        while request.result is None:
            pause = self._dispatch(request)
            self._memory.exempt(self._blocker(request) or request)
            if request.result is None:
                while_waiting()
                self._collect(pause)
        del self._pending[_identity(task)]
        self._held -= 1
        self._memory.resize(request, 0)
        if self._held <= 2 * self._options.workers:  # Start no more while many results wait.
            self._dispatch(request)
        # An idle worker still refers to the request, and must not keep a large result alive.
        fetched, request.result = request.result, None
        return request.task, fetched

    def sitemaps(self, url: str) -> list[str]:
        robots = self._host(url).robots
        return robots.sitemaps if robots else []

    def forbids(self, url: str) -> bool:
        host = self._hosts.get(origin(url))
        refusal = host.refusal(url) if host else None
        return refusal is not None and refusal.reason in (reasons.ROBOTS, reasons.OTHER_ROBOTS)

    def close(self) -> None:
        self._workers.abort()
        self._memory.close()
        self._workers.join()
        self._client.close()

    def _host(self, url: str) -> Host:
        if (site := origin(url)) not in self._hosts:
            self._hosts[site] = Host(self._options, is_own=site in self._own_origins)
        return self._hosts[site]

    def _enqueue(self, request: PendingRequest) -> None:
        request.host.enqueue(request)
        self._mark_ready(request.host)

    def _mark_ready(self, host: Host) -> None:
        """Have `_dispatch` look at a host, after a change that may let a request start."""
        first = host.first()
        if first and (host not in self._first_orders or first.order < self._first_orders[host]):
            self._first_orders[host] = first.order
            heappush(self._ready, (first.order, id(host), host))

    def _set_timer(self, when: float, action: Callable[[], None]) -> None:
        heappush(self._timers, (when, id(action), action))

    def _dispatch(self, awaited: PendingRequest) -> float:
        """Start what may start, `awaited` first. Give the seconds until something more might."""
        now = time.monotonic()
        while self._timers and self._timers[0][0] <= now:
            heappop(self._timers)[2]()
        if awaited.is_queued and self._has_free_worker():
            self._first_orders.pop(awaited.host, None)
            self._advance(awaited, now)
        while self._ready and self._has_free_worker():
            is_full = self._held >= HELD_RESULTS or self._memory.is_full
            if is_full and self._ready[0][0] > self._turn + NEXT_FEW:
                break
            order, _, host = heappop(self._ready)
            if self._first_orders.get(host) == order:
                del self._first_orders[host]
                if request := host.first():
                    self._advance(request, now)
        return min(_TICK, self._timers[0][0] - now) if self._timers else _TICK

    def _blocker(self, awaited: PendingRequest) -> PendingRequest | None:
        """A running request that must end before the awaited one can start."""
        host = awaited.host
        if not awaited.is_queued or (host.has_room() and self._has_free_worker()):
            return None
        running = self._workers.running.values()
        return next((each for each in running if host.has_room() or each.host is host), None)

    def _has_free_worker(self) -> bool:
        return len(self._workers.running) < self._options.workers

    def _advance(self, request: PendingRequest, now: float) -> None:
        """Refuse or start a request. A host that must wait comes up again when it is ready."""
        host = request.host
        if not host.has_room():
            return
        if refusal := host.refusal(request.task.url):
            self._end(request, refusal)
        elif host.ready_at > now:
            return
        else:
            self._start(host.robots_request or self._robots_before(request) or request)
        self._mark_ready(host)

    def _robots_before(self, request: PendingRequest) -> PendingRequest | None:
        host = request.host
        if host.robots is None and (host.obeys_robots or "" in self._options.sitemaps):
            task = request.task._replace(url=origin(request.task.url) + "robots.txt", kind=ROBOTS)
            host.robots_request = PendingRequest(task, host, request.order)
        return host.robots_request

    def _start(self, request: PendingRequest) -> None:
        request.is_queued = False
        request.tries += 1
        request.host.active += 1
        self._workers.start(request)

    def _fetch(self, request: PendingRequest, attempt: Attempt) -> Fetched:
        if request.task.kind == ROBOTS:
            return fetch_robots(self._client, request.task, attempt)
        meter = partial(self._memory.metered, request, attempt)
        return self._client.get(request.task, attempt, meter)

    def _collect(self, seconds: float) -> None:
        for request, fetched in self._workers.collect(seconds):
            now, host = time.monotonic(), request.host
            host.active -= 1
            wait, is_busy = _seconds_to_wait(fetched, request.tries), fetched.status in BUSY
            if is_busy:
                host.back_off(now, wait, fetched.reason)
            else:
                host.recover()
            if request is not host.robots_request and not host.is_own:
                host.count_timeouts(fetched)
            if self._may_retry(request, fetched) and wait <= MAX_PAUSE:
                self._memory.resize(request, 0)
                self._set_timer(now if is_busy else now + wait, partial(self._enqueue, request))
            elif request is host.robots_request:
                self._learn_robots(request, fetched)
            else:
                self._end(request, fetched)
            host.rest(now)
            self._mark_ready(host)
            if host.ready_at > now:
                self._set_timer(host.ready_at, partial(self._mark_ready, host))

    def _may_retry(self, request: PendingRequest, fetched: Fetched) -> bool:
        is_accepted = request.task.kind != ROBOTS and fetched.status in self._options.accept
        is_transient = isinstance(fetched.detail, Transient | CrawlError)
        return is_transient and not is_accepted and request.tries <= self._options.retries

    def _end(self, request: PendingRequest, fetched: Fetched) -> None:
        request.is_queued = False
        request.result = fetched
        self._held += 1
        self._memory.resize(request, memory_held(request.task, fetched))
        if hop := self._next_hop(request.task, fetched):
            self.add(hop, request.order)

    def _learn_robots(self, request: PendingRequest, fetched: Fetched) -> None:
        host = request.host
        host.robots_request = None
        if fetched.outcome != SKIPPED:
            host.robots = Robots(fetched, self._client.identity.product, host.is_own)
            return
        # The address is private. That bars the requests that a public page led to, and no others.
        for waiting in host.queued():
            if waiting.task.public_only:
                self._end(waiting, fetched)


def _seconds_to_wait(fetched: Fetched, tries: int) -> float:
    is_busy, detail = fetched.status in BUSY, fetched.detail
    if is_busy and isinstance(detail, Transient) and detail.retry_after is not None:
        return detail.retry_after
    return (BUSY_SECONDS if is_busy else RETRY_SECONDS) * 2.0 ** (tries - 1)


def _identity(task: Task) -> tuple[str, str]:
    """Tasks that agree in this can share one answer."""
    return task.url, task.kind
