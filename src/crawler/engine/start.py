"""Loads the start, which settles the crawl's scope. If the start fails, the whole crawl does."""

from collections.abc import Iterator

from crawler import reasons
from crawler.engine.redirects import Redirects, hop_of
from crawler.engine.seeds import folder_pages
from crawler.errors import Advice, CrawlError
from crawler.fetch.documents import PLAIN_TEXT
from crawler.fetch.fetcher import Fetcher
from crawler.options import Options
from crawler.policy.admission import Admission
from crawler.policy.exclusions import Exclusions
from crawler.policy.local_site import PAGE_ENDINGS, first_file
from crawler.policy.scope import is_same_site, scope_of
from crawler.policy.sign_on import is_sign_on_page
from crawler.policy.start import MARKDOWN_ENDINGS, Start, markdown_error
from crawler.records import BROKEN, OK, UNVERIFIED
from crawler.tasks import ANY_TYPE, SITEMAP, Document, Fetched, Task
from crawler.urls import WEB, key_form, origin

_SITEMAP_ENDINGS = (".xml", ".gz", ".rss", ".atom")
_NO_TLS = ("the port may not speak TLS, so try http://",)
#: The advice for each reason, and any option that it names.
_ADVICE: dict[str | None, tuple[str, ...]] = {
    "401 Unauthorized": (Advice.SIGN_IN,),
    "TLS failed: WRONG_VERSION_NUMBER": _NO_TLS,
    "TLS failed: RECORD_LAYER_FAILURE": _NO_TLS,
    reasons.SIGN_ON: ("check the credentials",),
    reasons.ROBOTS: (Advice.IGNORE_ROBOTS, "ignore_robots"),
    reasons.SYMBOLIC_LINK: ("widen {option}", "prefix"),
    reasons.UNKNOWN_HOST: ("check the spelling",),
    reasons.REFUSED: ("check the address, and that the site is up",),
}


class StartLoader:
    """Gives the answers of the start and its redirects. `scope` and `error` are then final."""

    def __init__(self, start: Start, options: Options, fetcher: Fetcher) -> None:
        self.scope = scope_of(start, options)
        self.error: CrawlError | None = None
        self._start = start
        self._options = options
        self._fetcher = fetcher
        self._redirects = Redirects(start.credentials, options.max_redirects)
        self._exclusions = Exclusions(options.exclude, start.folder)

    def __iter__(self) -> Iterator[tuple[Task, Fetched]]:
        hop: Task | None = self._first_task()
        while task := hop:
            self._fetcher.own_origins |= self.scope.own_origins()
            fetched = self._redirects.judge(task, self._load(task))
            after = self._after(task, fetched)
            hop = after if isinstance(after, Task) else None
            if isinstance(after, CrawlError):
                self.error = self._error(task, after)
                outcome = BROKEN if fetched.outcome == BROKEN else UNVERIFIED
                fetched = fetched.failed(outcome, after.cause)
            yield task, fetched

    def _first_task(self) -> Task:
        """The start, or else the first page of a folder that has no index.html."""
        url, folder = self._start.url, self._start.folder
        url, is_among_others = folder.file_url(url) if folder else url, False
        if folder and url.endswith("/"):
            every = folder_pages(self._start, self._options)
            pages = (page for page in every if self._admits(Task(page, page)))
            url, is_among_others = next(pages, url), any(pages)
        # A blank start leaves a check incomplete, unless it is just the first of a folder's pages.
        wants_gist = self.scope.checking and not is_among_others
        return Task(url, key_form(url), gist_of=ANY_TYPE if wants_gist else None)

    def _load(self, task: Task) -> Fetched:
        """Plain text may be a list of URLs."""
        if self._start.listed:
            return Fetched(200, detail=Document(self._start.listed), media_type=PLAIN_TEXT)
        fetched = self._fetcher.get(task)
        if fetched.outcome != OK or fetched.media_type != PLAIN_TEXT or not self._start.may_be_list:
            return fetched
        as_list = self._fetcher.get(task._replace(kind=SITEMAP))
        if (found := as_list.document) and found.links.urls and not found.is_index:
            self.scope = scope_of(self._start, self._options, self.scope.home, is_list=True)
            return as_list
        if not self.scope.checking and (fetched.page or fetched.body is not None):
            return fetched
        reason = "it is plain text, and neither a web page nor a list of URLs"
        return fetched.failed(UNVERIFIED, reason)

    def _after(self, task: Task, fetched: Fetched) -> Task | CrawlError | None:
        """The hop to fetch next, or why the start has failed, or None if it has loaded."""
        if fetched.outcome != OK:
            return CrawlError(fetched.reason or "", *_ADVICE.get(fetched.reason, ()))
        # A refresh in a folder cannot move the scope, so the loop follows it like any other.
        if fetched.location is None or self._start.folder:
            return self._why_no_page(task, fetched)
        self._redirects.learn(task.url, fetched.status, fetched.location, task.redirects)
        hop = hop_of(task, fetched, fetched.location)
        if error := self._move_scope(hop.key):
            return error
        is_new = hop.key not in key_form(list(hop.redirects))
        following = hop if is_new else self._redirects.again(task, fetched, hop)
        if following and (following.url in following.redirects or self._admits(following)):
            return following
        if fetched.page:
            return None  # A page that refreshes has been read, even if its target is not.
        left_out = f"it redirects to {hop.key}, which the options leave out"
        return CrawlError(left_out if following else reasons.REDIRECT_LOOP)

    def _move_scope(self, key: str) -> CrawlError | None:
        """Within the start's site, a default prefix goes along with a redirect."""
        if not key.startswith(WEB):
            return CrawlError(f"it redirects to {key}, which is not a web page")
        if is_same_site(key_form(self._start.url), key):
            self.scope = scope_of(self._start, self._options, home=key)
        if self.scope.covers(key):
            return None
        is_own = origin(key) in self.scope.own_origins()
        where = "outside the prefix" if is_own else "on another site"
        cause = f"it redirects to {key}, which is {where}"
        return CrawlError(cause, "start there, or widen {option}", "prefix")

    def _why_no_page(self, task: Task, fetched: Fetched) -> CrawlError | None:
        """Judge the end of the chain. On the way, a sign-on page may just have set a cookie."""
        start, asks_password = self._start, fetched.gist is not None and fetched.gist.asks_password
        may_be_sign_on = self.scope.checking and task.redirects
        if may_be_sign_on and is_sign_on_page(start.url, task.url, asks_password):
            return CrawlError("the start redirects to this sign-on page", "sign in, or start here")
        if fetched.page or fetched.media_type == PLAIN_TEXT:
            return None
        if start.folder and start.folder.is_behind_link(task.key):
            return CrawlError(reasons.SYMBOLIC_LINK, *_ADVICE[reasons.SYMBOLIC_LINK])
        may_be_xml = "xml" in fetched.media_type or task.key.endswith(_SITEMAP_ENDINGS)
        if may_be_xml and self._fetcher.get(task._replace(kind=SITEMAP)).document:
            advice = "give the site as the start, and this with {option}"
            return CrawlError("it is a sitemap or a feed", advice, "sitemaps")
        return CrawlError(f"it is not a web page but {fetched.media_type or 'something unknown'}")

    def _admits(self, task: Task) -> bool:
        return not Admission(self.scope, self._options, self._exclusions).refusal(task)

    def _error(self, task: Task, fault: CrawlError) -> CrawlError:
        folder = self._start.directory
        if not folder or task.url != self._start.url:
            return CrawlError(f"cannot load {task.url}: {fault.cause}", fault.advice, fault.option)
        if first_file(folder, PAGE_ENDINGS):
            return CrawlError(f"cannot load {folder}: it has no index.html", "name a page in it")
        if first_file(folder, MARKDOWN_ENDINGS):
            return markdown_error(f"{folder} holds Markdown files, and no HTML")
        cause = f"there is no HTML file in {folder}"
        return CrawlError(cause, "build the site, and give its folder")


def judge_blank(task: Task, fetched: Fetched) -> Fetched:
    """Only the start's task, and so its redirects, asks for the gist of any type of body."""
    if task.gist_of == ANY_TYPE and fetched.gist and fetched.gist.is_blank:
        refresh = fetched.document and fetched.document.refresh
        if not (refresh and refresh.url):
            return fetched._replace(outcome=UNVERIFIED, reason=reasons.BLANK_START)
    return fetched
