"""Decides where a redirect or a meta refresh leads, one hop at a time."""

import time
from collections.abc import Sequence

from crawler import reasons
from crawler.policy.credentials import Credentials
from crawler.records import BROKEN, UNVERIFIED
from crawler.tasks import TEMPORARY_REDIRECTS, Fetched, Redirect, Task
from crawler.urls import key_form, request_form, storable

#: A page that refreshes later than this is meant to be read, so its target is only queued.
REFRESH_SECONDS = 10


class Redirects:
    def __init__(self, credentials: Credentials, limit: int) -> None:
        self._credentials = credentials
        self._limit = limit
        self.gates = CookieGates()
        #: Where each redirect leads, by key. A loop may be spread over several queue entries.
        self._targets: dict[str, str] = {}

    def judge(self, task: Task, fetched: Fetched) -> Fetched:
        """The answer with `location` set if there is a hop, or as a failure if the hop is bad."""
        location = destination(task, fetched)
        if location is None:
            return fetched
        if self._credentials.are_refused(task.url, location):
            return fetched.failed(UNVERIFIED, reasons.SIGN_ON)
        is_loop = fetched.page is None and self._leads_back(key_form(location), task.key)
        if is_loop and not self._may_come_back(hop_of(task, fetched, location)):
            return fetched.failed(BROKEN, reasons.REDIRECT_LOOP)
        if len(task.redirects) >= self._limit:
            return fetched.failed(BROKEN, reasons.TOO_MANY_REDIRECTS)
        return fetched._replace(location=location)

    def learn(
        self, url: str, status: int | None, location: str | None, redirects: Sequence[str]
    ) -> None:
        """Call this for each answer, in its turn."""
        if location and (status or 0) >= 300:
            self._targets[key_form(url)] = key_form(location)
        elif self._targets:
            self._targets.pop(key_form(url), None)
        if redirects and 200 <= (status or 0) < 300:
            self.gates.learn(key_form(url), redirects)

    def again(self, task: Task, judged: Fetched, hop: Task) -> Task | None:
        """What to fetch, if anything, in case the hop's URL has been seen before."""
        if judged.page:
            return None
        if self._may_come_back(hop):
            return hop
        # A login page may set its cookie and then redirect to the home page, and not back to the
        # page that was wanted. That page is asked for again, now with the cookie.
        if task.redirects and judged.status in TEMPORARY_REDIRECTS:
            first = hop_of(task, judged, task.redirects[0])
            return first if self._may_come_back(first) else None
        return None

    def _may_come_back(self, hop: Task) -> bool:
        """Whether to ask again for a URL that has been seen.

        Each chain may pass a cookie gate. It may also return to one of its own URLs: once with a
        cookie, or in another spelling, as `~a` after `%7Ea`.
        """
        visits = key_form(list(hop.redirects)).count(hop.key)
        if not visits:
            return hop.key in self.gates
        return (hop.has_cookie and visits == 1) or hop.url not in hop.redirects

    def _leads_back(self, key: str, source: str) -> bool:
        for _ in range(self._limit + 1):
            if key == source:
                return True
            key = self._targets.get(key, "")
        return False


class CookieGates:
    """URLs that a page redirects to, which set a cookie and then let the visitor back in.

    A gate is known by its path, since its query often names the page to go back to.
    """

    def __init__(self) -> None:
        self._passed_at: dict[str, float] = {}

    def learn(self, key: str, redirects: Sequence[str]) -> None:
        """A chain has ended at `key`. If it was there before, the URLs in between are gates."""
        keys = key_form(list(redirects))
        if key in keys:
            gates = (gate.partition("?")[0] for gate in keys[keys.index(key) :] if gate != key)
            self._passed_at.update(dict.fromkeys(gates, time.monotonic()))

    def __contains__(self, key: str) -> bool:
        return key.partition("?")[0] in self._passed_at

    def came_too_early(self, fetched: Fetched) -> bool:
        """Whether this redirect to a gate was prefetched, before the gate's cookie had come."""
        if not (fetched.location and isinstance(fetched.detail, Redirect)):
            return False
        passed_at = self._passed_at.get(key_form(fetched.location).partition("?")[0])
        return passed_at is not None and fetched.detail.asked_at < passed_at


def hop_of(task: Task, fetched: Fetched, location: str) -> Task:
    sets_cookie = isinstance(fetched.detail, Redirect) and fetched.detail.sets_cookie
    return task._replace(
        url=request_form(location),
        key=key_form(location),
        public_only=fetched.is_public,
        redirects=(*task.redirects, task.url),
        has_cookie=task.has_cookie or sets_cookie,
    )


def destination(task: Task, fetched: Fetched) -> str | None:
    """Where a redirect or a prompt refresh leads."""
    if fetched.document is None:
        return fetched.location and storable(fetched.location)
    refresh = fetched.document.refresh
    if refresh is None or refresh.url is None or refresh.delay > REFRESH_SECONDS:
        return None
    target = storable(refresh.url)
    return None if key_form(target) == task.key else target
