"""Asks once for a URL that cannot exist (the probe), to see if the site reports missing pages.

Many servers answer 200, or redirect home, for any path. On such a site, a URL that gets the same
answer as the probe is unverified.
"""

import re
from collections.abc import Callable

from crawler import reasons
from crawler.engine.frontier import Frontier
from crawler.policy.scope import Scope
from crawler.policy.sign_on import leads_to_sign_on
from crawler.records import OK, UNVERIFIED
from crawler.tasks import ANY_TYPE, LEAF, SITEMAP, Fetched, Task
from crawler.urls import WEB, key_form, origin, path_of_url, request_form
from urlcore import unquote

#: One lower-case word, so that a page which quotes its own address cannot spell it another way.
PROBE_NAME = "urlcorenosuchpage"

#: A request id or a token, which differs in every answer.
_LONG_ID = r"[0-9a-f][-0-9a-f]{15,}"
_INDEX_FILE = r"/(?:index\.\w+)?$"
#: The usual names of the catch-all page itself.
_ERROR_PAGE = r"(?i)/(?:404|(?:page[-_]?)?not[-_]?found)(?:\.\w+)?$"


class CatchAll:
    def __init__(
        self, scope: Scope, frontier: Frontier, fetch: Callable[[Task], Fetched], max_redirects: int
    ) -> None:
        self._scope = scope
        self._frontier = frontier
        self._fetch = fetch
        self._max_redirects = max_redirects
        self._has_probed = not scope.checking
        self._directory = ""
        #: The origins that the probe passed, and the URLs that it was redirected to.
        self._origins: set[str] = set()
        self._landings: set[str] = set()
        #: The media type of the probe's answer, and its text, cut wherever it has its own address.
        self._media_type: str | None = None
        self._pieces: list[str] = []

    def prepared(self, task: Task) -> Task:
        """The task, asking for what `judge` needs. The first call sends the probe."""
        if not self._has_probed:
            self._has_probed = True
            self._probe(task.public_only)
        return task if self._media_type is None else task._replace(gist_of=self._media_type)

    def judge(self, task: Task, fetched: Fetched) -> Fetched:
        if fetched.outcome != OK or task.kind == SITEMAP or origin(task.key) not in self._origins:
            return fetched
        if fetched.location is not None:
            is_same = key_form(fetched.location) in self._landings
            is_same = is_same and _page(task.key) not in map(_page, self._landings)
        else:
            is_same = self._has_same_content(task, fetched) and not self._names_that_page(task)
        return fetched.failed(UNVERIFIED, reasons.CATCH_ALL) if is_same else fetched

    def _probe(self, public_only: bool) -> None:
        scope = self._scope
        # A folder has no server. A list has a site only if its URLs share an origin.
        site = scope.credentials.origin if scope.folder else origin(scope.home)
        self._directory = scope.prefix if site and scope.prefix.startswith(site) else site
        if not site:
            return
        url, origins = self._directory + PROBE_NAME, set()
        landings: set[str] = set()
        for _ in range(self._max_redirects + 1):
            task = Task(request_form(url), key_form(url), public_only=public_only, gist_of=ANY_TYPE)
            landings = set() if PROBE_NAME in url else {*landings, task.key}
            if task.key == scope.home or not self._may_ask_for(task):
                break
            origins.add(origin(task.key))
            fetched = self._fetch(task._replace(kind=LEAF))
            refresh = fetched.page and fetched.page.refresh
            if location := fetched.location or (refresh and refresh.url):
                url, public_only = location, fetched.is_public
            elif fetched.outcome == OK and fetched.gist:
                self._learn_content(fetched.media_type, fetched.gist.text)
                break
            else:
                return
        else:
            return
        if not leads_to_sign_on(site, url):  # A sign-on page is reported as such.
            self._origins, self._landings = origins, landings

    def _may_ask_for(self, task: Task) -> bool:
        as_link = self._frontier.task(task.url, task.key, task)
        return task.key.startswith(WEB) and not self._frontier.admission.refusal(as_link)

    def _learn_content(self, media_type: str, text: str) -> None:
        site, directory = origin(self._directory), _plain(self._directory)
        tops = sorted({directory, directory[len(site) - 1 :], directory[len(site) :]}, key=len)
        address = f"(?:{'|'.join(map(re.escape, reversed(tops)))})?{PROBE_NAME}"
        self._media_type, self._pieces = media_type, re.split(address, _plain(text))

    def _has_same_content(self, task: Task, fetched: Fetched) -> bool:
        """Whether the text is the probe's, with this URL's address wherever that had its own."""
        if fetched.gist is None or fetched.media_type != self._media_type:
            return False
        text, (first, *pieces) = _plain(fetched.gist.text), self._pieces
        if not text.startswith(first):
            return False
        addresses = {form for url in (*task.redirects, task.url) for form in self._addresses(url)}
        ends = {len(first)}
        for piece in pieces:
            ends = {
                end + len(address) + len(piece)
                for end in ends
                for address in addresses
                if text.startswith(address + piece, end)
            }
        return len(text) in ends

    def _addresses(self, url: str) -> set[str]:
        """The ways in which a page may quote its own URL."""
        forms = set()
        for whole in url, url.partition("?")[0], url.partition("?")[0].rstrip("/"):
            path = whole[len(origin(url)) :]
            forms |= {whole, "/" + path, path, whole.removeprefix(self._directory)}
            forms.add(path.rpartition("/")[2])
        return {*map(_plain, forms), *map(str.lower, forms)}

    def _names_that_page(self, task: Task) -> bool:
        """Whether the link names the catch-all page itself, which is often the home page."""
        url = task.redirects[0] if task.redirects and "?" in task.key else task.key
        if _page(url) in map(_page, self._landings) or re.search(_ERROR_PAGE, _page(url)):
            return True
        for top in self._scope.home, self._directory, origin(self._directory):
            if url == top:
                return True
            if _page(url) == _page(top) and top.startswith(WEB):
                asked = task._replace(url=top, key=top, kind=LEAF, redirects=())
                may_ask = self._may_ask_for(asked)
                return may_ask and self._has_same_content(asked, self._fetch(asked))
        return False


def _plain(text: str) -> str:
    return re.sub(_LONG_ID, "", unquote(text).lower())


def _page(url: str) -> str:
    """The same for `/docs`, `/docs/`, `/docs/index.html` and `/docs/?x`, on any origin."""
    return re.sub(_INDEX_FILE, "", path_of_url(url))
