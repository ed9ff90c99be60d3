"""Fetches and applies one origin's robots.txt, as RFC 9309 says."""

from crawler import reasons
from crawler.fetch.http.client import Client
from crawler.fetch.http.robots_rules import RobotsRules, TooManyRules
from crawler.fetch.http.transport import Attempt
from crawler.records import BROKEN, SKIPPED, UNVERIFIED
from crawler.tasks import Fetched, Task
from crawler.urls import WEB, request_form

MAX_REDIRECTS = 5
#: A longer Crawl-delay cannot be obeyed in any useful time, so the host is left alone.
MAX_DELAY = 120


def fetch_robots(client: Client, task: Task, attempt: Attempt) -> Fetched:
    """The file, after its redirects. A chain that cannot be followed counts as no file."""
    fetched = client.get(task, attempt)
    for _ in range(MAX_REDIRECTS):
        if fetched.location is None or not fetched.location.startswith(WEB):
            break
        hop = task._replace(url=request_form(fetched.location), public_only=fetched.is_public)
        fetched = client.get(hop, attempt)
        if fetched.outcome == SKIPPED:
            return Fetched(404)
        if fetched.status is None:  # That host is dead, which says nothing of this one.
            return fetched._replace(outcome=UNVERIFIED)
    return fetched


class Robots:
    def __init__(self, fetched: Fetched, product: str, is_own: bool) -> None:
        self._reason = reasons.ROBOTS if is_own else reasons.OTHER_ROBOTS
        text = (fetched.body or b"").decode("utf-8-sig", "surrogateescape")
        self._rules = RobotsRules(text, product)
        self._failure = _failure(fetched)
        self.delay = self._rules.delay
        if self.delay > MAX_DELAY:
            reason = f"robots.txt asks for over {MAX_DELAY} s between requests"
            self._failure = Fetched(None, UNVERIFIED, reason)

    @property
    def sitemaps(self) -> list[str]:
        return self._rules.sitemap_lines.splitlines()

    def refusal(self, url: str) -> Fetched | None:
        """The outcome of a URL that is not to be asked for."""
        try:
            is_allowed = self._rules.allows(url)
        except TooManyRules:
            return Fetched(None, UNVERIFIED, "robots.txt has too many rules that may match")
        return self._failure if is_allowed else Fetched(None, SKIPPED, self._reason)


def _failure(fetched: Fetched) -> Fetched | None:
    """A dead host is dead for every URL, a 5xx forbids them all, and a 4xx allows them all."""
    if fetched.status is None:
        if fetched.outcome == BROKEN or fetched.reason == reasons.TIMEOUT:
            return fetched
        return fetched._replace(reason=f"{fetched.reason}, when asking for robots.txt")
    if 200 <= fetched.status < 300 and fetched.reason:
        return Fetched(None, UNVERIFIED, f"robots.txt cannot be read: {fetched.reason}")
    if 500 <= fetched.status < 600:
        return Fetched(None, UNVERIFIED, f"robots.txt gives {fetched.reason}, which forbids all")
    return None
