"""Looks at the page that a redirect leads to, where its URL only hints at a login form."""

from functools import lru_cache

from crawler import reasons
from crawler.fetch.fetcher import Fetcher
from crawler.policy.admission import Admission
from crawler.policy.scope import Scope
from crawler.policy.sign_on import is_in_doubt
from crawler.records import UNVERIFIED
from crawler.tasks import Fetched, Task, leaf_task
from crawler.urls import key_form


class LoginForms:
    def __init__(self, scope: Scope, admission: Admission, fetcher: Fetcher) -> None:
        self._scope = scope
        self._admission = admission
        self._fetcher = fetcher
        self._asks_password = lru_cache(maxsize=1024)(self._look_at)

    def judge(self, task: Task, fetched: Fetched) -> Fetched:
        scope, target, is_public = self._scope, fetched.location, fetched.is_public
        if target is None or not scope.checking or scope.start.folder:
            return fetched
        source = task.redirects[0] if task.redirects else task.url
        if (
            is_in_doubt(source, target, fetched.status)
            and scope.covers(key_form(source))
            and scope.is_on_origin(key_form(target))
            and self._asks_password(target, is_public)
            and not self._asks_password(scope.home, is_public)  # Every page may have a login box.
        ):
            return fetched.failed(UNVERIFIED, reasons.SIGN_ON)
        return fetched

    def _look_at(self, url: str, public_only: bool) -> bool:
        task = leaf_task(url, public_only)
        gist = None if self._admission.refusal(task) else self._fetcher.get_with_gist(task).gist
        return gist is not None and gist.asks_password
