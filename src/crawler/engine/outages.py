"""Tells a site that is down from a page that is broken, so that the crawl can wait for the site.

When a URL of the start's origin fails in a way that an outage would explain, the start page is
asked for again. It loaded once, so if it now fails too, the fault is the site's.
"""

from collections.abc import Callable

from crawler import reasons
from crawler.errors import Advice, SiteDown
from crawler.policy.scope import Scope
from crawler.records import BROKEN, OK, SKIPPED
from crawler.tasks import Fetched, Task, leaf_task
from crawler.urls import key_form, origin


class OutageWatch:
    def __init__(self, scope: Scope, fetch: Callable[[Task], Fetched], resumed: bool) -> None:
        self._scope = scope
        self._fetch = fetch
        # After resuming, even a 404 may mean an outage, until some page has loaded.
        self._has_served = not resumed

    def get(self, task: Task) -> Fetched:
        """The task's answer. Raises `SiteDown` in place of a failure that is the whole site's."""
        fetched, home = self._fetch(task), self._scope.home
        if not task.key.startswith(origin(home)):
            return fetched
        if self._fault(task, fetched) is None:
            self._has_served = self._has_served or fetched.status == 200
            return fetched
        if self._has_served and fetched.status is not None and fetched.status < 500:
            return fetched
        probe = leaf_task(home)
        answer = self._fetch(probe)
        # During maintenance, a site may redirect every page to the one that has just failed.
        leads_here = answer.location and key_form(answer.location) == task.key
        if fault := self._fault(task, fetched) if leads_here else self._fault(probe, answer):
            advice = Advice.SIGN_IN if answer.status == 401 else Advice.AWAIT_SITE
            raise SiteDown(f"{home} no longer loads ({fault})", advice)
        self._has_served = True
        # A refused connection is never one page's fault. The site was down briefly, so ask again.
        was_refused = fetched.status is None and fetched.outcome == BROKEN
        return self._fetch(task) if was_refused else fetched

    def _fault(self, task: Task, fetched: Fetched) -> str | None:
        """Why the request failed, unless the answer shows that the site is up."""
        credentials = self._scope.start.credentials
        if fetched.location and credentials.are_refused(task.url, fetched.location):
            return reasons.SIGN_ON
        if fetched.outcome in (OK, SKIPPED) or fetched.status == 200:
            return None
        return fetched.reason
