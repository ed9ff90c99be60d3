"""The rules that hold for the start alone. If it fails, the whole crawl does."""

from collections.abc import Callable

from crawler import reasons
from crawler.errors import Advice, CrawlError
from crawler.fetch.documents import PLAIN_TEXT
from crawler.policy.local_site import PAGE_ENDINGS, first_file
from crawler.policy.scope import Scope
from crawler.policy.sign_on import leads_to_sign_on, may_be_sign_on
from crawler.policy.start import MARKDOWN_ENDINGS, markdown_error
from crawler.records import OK, SKIPPED, UNVERIFIED, Record
from crawler.tasks import SITEMAP, Document, Fetched, Sitemap, Task
from crawler.urls import WEB, key_form

_SITEMAP_ENDINGS = (".xml", ".gz", ".rss", ".atom")
_NO_TLS = "the port may not speak TLS, so try http://", None
_USUAL_ADVICE = {
    "401 Unauthorized": (Advice.SIGN_IN, None),
    "TLS failed: WRONG_VERSION_NUMBER": _NO_TLS,
    "TLS failed: RECORD_LAYER_FAILURE": _NO_TLS,
    reasons.SIGN_ON: ("check the credentials", None),
    reasons.ROBOTS: (Advice.IGNORE_ROBOTS, "ignore_robots"),
    reasons.UNKNOWN_HOST: ("check the spelling", None),
    reasons.REFUSED: ("check the address, and that the site is up", None),
}


class StartLoader:
    def __init__(self, scope: Scope, fetch: Callable[[Task], Fetched]) -> None:
        self._scope = scope
        self._fetch = fetch
        #: The advice for a failure that was found here, and the option that it names.
        self._advice: tuple[str, str | None] | None = None

    def load(self, task: Task) -> Fetched:
        """Fetch the start or one of its redirects. Plain text may be a list of URLs."""
        start = self._scope.start
        if start.listed:
            return Fetched(200, detail=Sitemap(start.listed), media_type=PLAIN_TEXT)
        fetched = self._fetch(task)
        if fetched.outcome != OK or fetched.media_type != PLAIN_TEXT or not start.may_be_list:
            return fetched
        as_list = self._fetch(task._replace(kind=SITEMAP))
        found = as_list.detail
        if isinstance(found, Sitemap) and found.links.urls and not found.is_index:
            self._scope.start_from_list()
            return as_list
        if not self._scope.checking and (fetched.page or fetched.body is not None):
            return fetched
        return self._fail(fetched, "it is plain text, and neither a web page nor a list of URLs")

    def judge(self, task: Task, fetched: Fetched) -> Fetched:
        """Move the scope along with a redirect, and fail a start that leads to no page in it."""
        scope = self._scope
        if fetched.outcome != OK:
            return fetched._replace(outcome=UNVERIFIED) if fetched.outcome == SKIPPED else fetched
        if fetched.location is not None and scope.folder is None:
            return self._judge_redirect(fetched, key_form(fetched.location))
        # Only the end of the chain is judged: a sign-on page may set a cookie and redirect back.
        if scope.checking and scope.folder is None and _is_sign_on(scope.start.url, task, fetched):
            reason = "the start redirects to this sign-on page"
            return self._fail(fetched, reason, "sign in, or start here")
        found = fetched.detail
        is_blank = fetched.gist is not None and fetched.gist.is_blank
        if is_blank and isinstance(found, Document) and not (found.refresh and found.refresh.url):
            return fetched._replace(outcome=UNVERIFIED, reason=reasons.BLANK_START)
        if fetched.page or fetched.media_type == PLAIN_TEXT or scope.is_list:
            return fetched
        if scope.folder and scope.folder.is_behind_link(task.key):
            reason = "it is a symbolic link out of the folder"
            return self._fail(fetched, reason, "widen {option}", "prefix")
        may_be_xml = "xml" in fetched.media_type or task.key.endswith(_SITEMAP_ENDINGS)
        if may_be_xml and isinstance(self._fetch(task._replace(kind=SITEMAP)).detail, Sitemap):
            advice = "give the site as the start, and this with {option}"
            return self._fail(fetched, "it is a sitemap or a feed", advice, "sitemaps")
        kind = fetched.media_type or "something unknown"
        return self._fail(fetched, f"it is not a web page but {kind}")

    def _judge_redirect(self, fetched: Fetched, key: str) -> Fetched:
        self._scope.follow_start(key)
        if not key.startswith(WEB):
            return self._fail(fetched, f"it redirects to {key}, which is not a web page")
        if self._scope.covers(key):
            return fetched
        where = "outside the prefix" if self._scope.is_own(key) else "on another site"
        reason = f"it redirects to {key}, which is {where}"
        return self._fail(fetched, reason, "start there, or widen {option}", "prefix")

    def _fail(
        self, fetched: Fetched, reason: str, advice: str = "", option: str | None = None
    ) -> Fetched:
        self._advice = advice, option
        return fetched.failed(UNVERIFIED, reason)

    def conclude(self, last: Record) -> tuple[Record, CrawlError | None]:
        """The start's redirects end here: in a page, or in an error for the whole crawl."""
        start = self._scope.start
        if last.location and last.page is None:
            reason = f"it redirects to {last.location}, which the options leave out"
            last = last._replace(outcome=UNVERIFIED, error=reason)
        # A local start that refreshes has been read, and its target is just a link.
        if last.error is None or last.page or (start.folder and last.redirects):
            return last, None
        if start.directory and last.url == start.url:
            return last, _no_page_error(start.directory)
        advice = self._advice or _USUAL_ADVICE.get(last.error, ("", None))
        return last, CrawlError(f"cannot load {last.url}: {last.error}", *advice)


def _is_sign_on(start: str, task: Task, fetched: Fetched) -> bool:
    """Whether the start's redirects have ended at a sign-on page that it did not name."""
    if not task.redirects:
        return False
    is_form = fetched.gist is not None and fetched.gist.asks_password and may_be_sign_on(task.url)
    return (is_form and not may_be_sign_on(start)) or leads_to_sign_on(start, task.url)


def prefix_error(scope: Scope) -> CrawlError:
    cause = f"the prefix {scope.prefix} covers neither {scope.start.url} nor any of its links"
    return CrawlError(cause, "check its spelling", "prefix")


def _no_page_error(directory: str) -> CrawlError:
    if first_file(directory, PAGE_ENDINGS):
        return CrawlError(f"cannot load {directory}: it has no index.html", "name a page in it")
    if first_file(directory, MARKDOWN_ENDINGS):
        return markdown_error(f"{directory} holds Markdown files, and no HTML")
    return CrawlError(
        f"there is no HTML file in {directory}", "build the site, and give its folder"
    )
