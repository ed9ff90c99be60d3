"""Loads the start. If that fails the whole crawl does, so this also words the failure."""

from collections.abc import Callable

from crawler import reasons
from crawler.errors import Advice, CrawlError
from crawler.fetch.documents import PLAIN_TEXT
from crawler.policy.admission import leads_to_sign_on
from crawler.policy.scope import Scope
from crawler.records import OK, SKIPPED, UNVERIFIED
from crawler.tasks import SITEMAP, Fetched, Sitemap, Task
from crawler.urls import WEB, key_form, without_password

_OUTSIDE_PREFIX = "which is outside the prefix"
_OTHER_SITE = "which is on another site"
_SYMBOLIC_LINK = "it is a symbolic link out of the folder"
#: By how the reason ends: the advice, and the option that it names.
_ADVICE = {
    reasons.SIGN_ON: ("check the credentials", None),
    reasons.ROBOTS: (Advice.IGNORE_ROBOTS, "ignore_robots"),
    "host not found": ("check the spelling", None),
    "connection refused": ("check the address, and that the site is up", None),
    _OUTSIDE_PREFIX: ("start there, or widen {option}", "prefix"),
    _OTHER_SITE: ("start there, or widen {option}", "prefix"),
    _SYMBOLIC_LINK: ("widen {option}", "prefix"),
}


def load(scope: Scope, task: Task, fetch: Callable[[Task], Fetched], checking: bool) -> Fetched:
    """Fetch the start or one of its redirects. To a check, plain text is a list of URLs."""
    if scope.start.listed is not None:
        return Fetched(
            200, media_type=PLAIN_TEXT, sitemap=Sitemap(*scope.start.listed, is_index=False)
        )
    fetched = fetch(task)
    if not (checking and fetched.outcome == OK and fetched.media_type == PLAIN_TEXT):
        return fetched
    listed = fetch(task._replace(kind=SITEMAP))
    if listed.sitemap is None or not listed.sitemap.urls or listed.sitemap.is_index:
        return fetched.failed(UNVERIFIED, "it is neither a web page nor a list of URLs")
    scope.start_from_list()
    return listed


def judge(scope: Scope, task: Task, fetched: Fetched, checking: bool) -> Fetched:
    """Move the scope along with a redirect, and fail a start that leads to no page in it."""
    if fetched.outcome != OK:
        return fetched._replace(outcome=UNVERIFIED) if fetched.outcome == SKIPPED else fetched
    if fetched.location is not None and scope.folder is None:
        key = key_form(fetched.location)
        scope.follow_start(key)
        if not key.startswith(WEB):
            return fetched.failed(UNVERIFIED, f"it redirects to {key}, which is not a web page")
        if scope.covers(key):
            return fetched
        where = _OUTSIDE_PREFIX if scope.is_own(key) else _OTHER_SITE
        return fetched.failed(UNVERIFIED, f"it redirects to {key}, {where}")
    # Only the end of the chain is judged, since a sign-on page may set a cookie and redirect back.
    if checking and scope.folder is None and leads_to_sign_on(scope.start.url, task.url):
        reason = "the start redirects to this sign-on page; sign in, or start here"
        return fetched.failed(UNVERIFIED, reason)
    if fetched.page is None and fetched.media_type != PLAIN_TEXT and not scope.is_list:
        if scope.folder and scope.folder.is_behind_link(task.key):
            return fetched.failed(UNVERIFIED, _SYMBOLIC_LINK)
        kind = fetched.media_type or "something unknown"
        return fetched.failed(UNVERIFIED, f"it is not a web page but {kind}")
    return fetched


def load_failure(scope: Scope, url: str, reason: str | None) -> CrawlError:
    if scope.start.directory and url == scope.start.url:
        cause = f"cannot load {scope.start.directory}: it has no index.html"
        return CrawlError(cause, "name a page in it")
    advice = next((_ADVICE[end] for end in _ADVICE if (reason or "").endswith(end)), ("", None))
    words = f"cannot load {url}: {reason}".split(" ")
    return CrawlError(" ".join(map(without_password, words)), *advice)


def prefix_failure(scope: Scope) -> CrawlError:
    start = without_password(scope.start.url)
    cause = f"the prefix {scope.prefix} covers neither {start} nor any of its links"
    return CrawlError(cause, "check its spelling", "prefix")
