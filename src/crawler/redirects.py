"""Decides where a redirect or a meta refresh leads, one hop at a time."""

from crawler import reasons
from crawler.admission import Admission
from crawler.frontier import Frontier
from crawler.journal import Journal
from crawler.options import Options
from crawler.records import BROKEN, UNVERIFIED
from crawler.tasks import Fetched, Task
from crawler.urls import key_form, request_form, without_password

#: A page that refreshes later than this is meant to be read, so its target is only queued.
REFRESH_SECONDS = 10


class Redirects:
    def __init__(
        self, journal: Journal, frontier: Frontier, admission: Admission, options: Options
    ) -> None:
        self._journal = journal
        self._frontier = frontier
        self._admission = admission
        self._limit = options.max_redirects
        self._has_cookie = False
        # Each redirect is asked for once, so a loop may be spread over several queue entries.
        self._targets: dict[str, str] = {}
        if journal.resumed:
            query = (
                "SELECT key, location FROM crawl_visits WHERE location NOTNULL AND status >= 300"
            )
            self._targets = {key: key_form(location) for key, location in journal.read(query)}

    def judge(self, task: Task, fetched: Fetched) -> Fetched:
        """Set `location` if there is a hop to follow, or the failure if it must not be followed."""
        self._has_cookie = fetched.sets_cookie or (self._has_cookie and bool(task.redirects))
        self._targets.pop(task.key, None)
        location = _destination(task, fetched)
        if location is None:
            return fetched
        if self._admission.is_sign_on(task.url, location):
            return _failed(fetched, UNVERIFIED, reasons.SIGN_ON)
        key = key_form(location)
        if fetched.page is None:
            if self._leads_back(key, task.key) and not self._is_cookie_gate(task, key):
                return _failed(fetched, BROKEN, reasons.REDIRECT_LOOP)
            self._targets[task.key] = key
        if len(task.redirects) >= self._limit:
            return _failed(fetched, BROKEN, reasons.TOO_MANY_REDIRECTS)
        return fetched._replace(location=location)

    def follow(self, task: Task, fetched: Fetched) -> Task | None:
        """The hop to fetch now: none if its URL is refused, or has a turn of its own."""
        if fetched.location is None:
            return None
        hop = self._hop(task, fetched, fetched.location)
        if self._frontier.visited.add(hop.key):
            return self._frontier.admit(hop)
        return hop if fetched.page is None and self._is_cookie_gate(task, hop.key) else None

    def foresee(self, task: Task, fetched: Fetched) -> Task | None:
        """The hop that `follow` is going to give, changing nothing."""
        if not self._journal.done:
            return None  # The start's hops may move the scope, and nothing else is waiting.
        location = _destination(task, fetched)
        if location is None or len(task.redirects) >= self._limit:
            return None
        hop = self._hop(task, fetched, location)
        if hop.key in self._frontier.visited or self._admission.is_sign_on(task.url, location):
            return None
        return None if self._admission.refusal(hop) else hop

    def _hop(self, task: Task, fetched: Fetched, location: str) -> Task:
        like = task._replace(
            guarded=fetched.public,
            redirects=(*task.redirects, task.url),
        )
        return self._frontier.task(request_form(location), key_form(location), like)

    def _is_cookie_gate(self, task: Task, key: str) -> bool:
        """A chain that has been given a cookie may come back to one of its URLs, once."""
        return self._has_cookie and [*map(key_form, task.redirects), task.key].count(key) == 1

    def _leads_back(self, key: str, source: str) -> bool:
        for _ in range(self._limit + 1):
            if key == source:
                return True
            key = self._targets.get(key, "")
        return False


def _destination(task: Task, fetched: Fetched) -> str | None:
    if fetched.page is None:
        return fetched.location and without_password(fetched.location)
    refresh = fetched.page.refresh
    if refresh is None or refresh.url is None or refresh.delay > REFRESH_SECONDS:
        return None
    return None if key_form(refresh.url) == task.key else without_password(refresh.url)


def _failed(fetched: Fetched, outcome: str, reason: str) -> Fetched:
    return fetched._replace(outcome=outcome, reason=reason, location=None, page=None)
