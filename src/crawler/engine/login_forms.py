"""Looks at the page that a redirect leads to, where its URL only hints at a login form."""

from collections.abc import Callable
from functools import lru_cache

from crawler import reasons
from crawler.engine.frontier import Frontier
from crawler.policy.scope import Scope
from crawler.policy.sign_on import leads_to_sign_on, may_be_sign_on, names_sign_on
from crawler.records import UNVERIFIED
from crawler.tasks import ANY_TYPE, LEAF, Fetched, Task
from crawler.urls import key_form, request_form


class LoginForms:
    def __init__(self, scope: Scope, frontier: Frontier, fetch: Callable[[Task], Fetched]) -> None:
        self._scope = scope
        self._frontier = frontier
        self._fetch = fetch
        self._asks_password = lru_cache(maxsize=1024)(self._look_at)

    def judge(self, task: Task, fetched: Fetched) -> Fetched:
        scope, target = self._scope, fetched.location
        if target is None or not scope.checking or scope.folder or not may_be_sign_on(target):
            return fetched
        source = task.redirects[0] if task.redirects else task.url
        if not (scope.covers(key_form(source)) and scope.is_on_origin(key_form(target))):
            return fetched
        # The report judges what the URLs alone settle.
        if names_sign_on(source, target) or leads_to_sign_on(source, target, has_moved=True):
            return fetched
        if may_be_sign_on(source) and fetched.status not in (302, 303, 307):
            return fetched  # A form has moved, as from /password to /password/.
        # Some sites have a login box on every page.
        is_public = fetched.is_public
        if self._asks_password(target, is_public) and not self._asks_password(
            scope.home, is_public
        ):
            return fetched.failed(UNVERIFIED, reasons.SIGN_ON)
        return fetched

    def _look_at(self, url: str, public_only: bool) -> bool:
        task = Task(request_form(url), key_form(url), kind=LEAF, public_only=public_only)
        if self._frontier.admission.refusal(task):
            return False
        task = task._replace(gist_of=ANY_TYPE)
        fetched = self._fetch(task)
        if fetched.page and not fetched.gist:  # The URL was already on its way, with no gist.
            fetched = self._fetch(task)
        return fetched.gist is not None and fetched.gist.asks_password
