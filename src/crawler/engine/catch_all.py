"""Asks once for a URL that cannot exist (the probe), to see if the site reports missing pages.

Many servers answer 200, or redirect home, for any path. On such a site, a URL that gets the same
answer as the probe is unverified.
"""

import re
from functools import partial

from crawler import reasons
from crawler.engine.frontier import Frontier
from crawler.engine.redirects import destination
from crawler.fetch.fetcher import Fetcher
from crawler.policy.sign_on import leads_to_sign_on
from crawler.records import OK, SKIPPED, UNVERIFIED
from crawler.tasks import ANY_TYPE, LEAF, SITEMAP, Fetched, Task, leaf_task
from crawler.urls import WEB, after_origin, key_form, origin, path_of_url
from urlcore import unquote

#: One lower-case word, so that a page which quotes its own address cannot spell it another way.
PROBE_NAME = "urlcorenosuchpage"

#: What may differ in every answer: a request id, a token, or the time of day.
_VARYING = r"[0-9a-f][-0-9a-f]{15,}|\d\d?:\d\d(?::\d\d(?:\.\d+)?)?"
_INDEX_FILE = r"/(?:index\.\w+)?$"
#: The usual names of the catch-all page itself.
_ERROR_PAGE = r"(?i)/(?:404|(?:page[-_]?)?not[-_]?found)(?:\.\w+)?$"


class CatchAll:
    """A site has one probe. A list of URLs has one for each origin."""

    def __init__(self, frontier: Frontier, fetcher: Fetcher, max_redirects: int) -> None:
        self._scope = frontier.scope
        self._new_probe = partial(_Probe, frontier, fetcher, max_redirects)
        self._probes: dict[str, _Probe] = {}

    def prepared(self, task: Task) -> Task:
        """The task, asking for what `judge` needs. The first task of a site sends its probe."""
        probe = self._probe_for(task)
        if probe is None:
            return task
        if len(self._probes) == 1:  # Waiting for every origin of a list in turn would be slow.
            probe.finish()
        return task if probe.media_type is None else task._replace(gist_of=probe.media_type)

    def judge(self, task: Task, fetched: Fetched) -> Fetched:
        probe = self._probe_for(task)
        if probe is None:
            return fetched
        probe.finish()
        if fetched.outcome != OK or task.kind == SITEMAP or not probe.is_same(task, fetched):
            return fetched
        return fetched.failed(UNVERIFIED, reasons.CATCH_ALL)

    def _probe_for(self, task: Task) -> "_Probe | None":
        scope, site = self._scope, ""
        if not scope.checking or (scope.start.folder and not scope.is_list):
            return None
        if scope.is_list:
            listed = key_form(task.redirects[0]) if task.redirects else task.key
            if not (listed.startswith(WEB) and scope.covers(listed)):
                return None
            site = origin(listed)
        if site not in self._probes:
            url = _directory(scope.prefix, site or origin(scope.home)) + PROBE_NAME
            probe = leaf_task(url, task.public_only)._replace(gist_of=ANY_TYPE)
            self._probes[site] = self._new_probe(probe)
        return self._probes[site]


class _Probe:
    def __init__(
        self, frontier: Frontier, fetcher: Fetcher, max_redirects: int, task: Task
    ) -> None:
        self._home = frontier.scope.home
        self._frontier = frontier
        self._fetch = fetcher.get_with_gist
        self._max_redirects = max_redirects
        self._directory = task.key.removesuffix(PROBE_NAME)
        is_turned_off = frontier.admission.exclusions.match(task.key, naming=PROBE_NAME)
        self._waiting = None if is_turned_off else task
        if self._waiting:
            fetcher.prefetch(task)
        #: The probe and the reason, if it got no answer.
        self._failure: tuple[Task, str] | None = None
        #: The origins that the probe passed, and the URLs that it was redirected to.
        self._origins: set[str] = set()
        self._landings: set[str] = set()
        #: The media type of the probe's answer, and its text, cut wherever it has its own address.
        self.media_type: str | None = None
        self._pieces: list[str] = []

    def finish(self) -> None:
        """Take the probe's answer, and follow its redirects. Only the first call does anything."""
        first, self._waiting = self._waiting, None
        if first is None:
            return
        task, origins = first, set()
        landings: set[str] = set()
        for _ in range(self._max_redirects + 1):
            origins.add(origin(task.key))
            fetched = self._fetch(task)
            if location := destination(task, fetched):
                task = leaf_task(location, fetched.is_public)
                landings = set() if PROBE_NAME in location else {*landings, task.key}
                if task.key == self._home or not self._may_ask_for(task):
                    break
            elif fetched.outcome == OK and fetched.gist:
                self._learn_content(fetched.media_type, fetched.gist.text)
                break
            else:
                if not landings and (reason := _why_no_answer(fetched)):
                    self._failure = first, reason
                return
        else:
            return
        if not leads_to_sign_on(first.url, task.url):  # A sign-on page is reported as such.
            self._origins, self._landings = origins, landings

    def is_same(self, task: Task, fetched: Fetched) -> bool:
        """Whether an ok answer is the probe's. The first one also reports a failed probe."""
        if self._failure and task.key.startswith(self._directory):
            (probe, reason), self._failure = self._failure, None
            if self._frontier.visited.add(probe.key):  # An earlier run may have reported it.
                self._frontier.skip(probe, reason)
        if origin(task.key) not in self._origins:
            return False
        if fetched.location is not None:
            lands_there = key_form(fetched.location) in self._landings
            return lands_there and _page(task.key) not in map(_page, self._landings)
        if fetched.gist is None and fetched.media_type == self.media_type:
            # It was asked for before the probe's answer had come.
            fetched = self._fetch(task)
        return self._has_same_content(task, fetched) and not self._names_that_page(task)

    def _may_ask_for(self, task: Task) -> bool:
        """The probe's name is left out, since an `--exclude` may match it by chance."""
        url, key = task.url.replace(PROBE_NAME, ""), task.key.replace(PROBE_NAME, "")
        as_link = self._frontier.task(url, key, task)
        return key.startswith(WEB) and not self._frontier.admission.refusal(as_link)

    def _learn_content(self, media_type: str, text: str) -> None:
        path = after_origin(self._directory)
        tops = (re.escape(_plain(top)) for top in (self._directory, path, path[1:]))
        address = f"(?:{'|'.join(tops)})?{PROBE_NAME}"
        self.media_type, self._pieces = media_type, re.split(address, _plain(text))

    def _has_same_content(self, task: Task, fetched: Fetched) -> bool:
        """Whether the text is the probe's, with this URL's address wherever that had its own."""
        if fetched.gist is None or fetched.media_type != self.media_type:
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
        for top in self._home, self._directory, origin(self._directory):
            if url == top:
                return True
            if _page(url) == _page(top) and top.startswith(WEB):
                asked = task._replace(url=top, key=top, kind=LEAF, redirects=())
                may_ask = self._may_ask_for(asked)
                return may_ask and self._has_same_content(asked, self._fetch(asked))
        return False


def _directory(prefix: str, site: str) -> str:
    """What the probe's name is put after. A prefix such as `/docs` means `/docs/`."""
    if not prefix.startswith(site):
        return site
    return prefix + "/" if prefix[-1].isalnum() and "?" not in prefix else prefix


def _why_no_answer(fetched: Fetched) -> str | None:
    """None if the site said no, which some do with a 401 or a 403."""
    if fetched.outcome == SKIPPED:
        return reasons.PROBE_FORBIDDEN
    status = fetched.status or 0
    is_refusal = 400 <= status < 500 and status not in (408, 429)
    return reasons.PROBE_FAILED if fetched.outcome == UNVERIFIED and not is_refusal else None


def _plain(text: str) -> str:
    return re.sub(_VARYING, "", unquote(text).lower())


def _page(url: str) -> str:
    """The same for `/docs`, `/docs/`, `/docs/index.html` and `/docs/?x`, on any origin."""
    return re.sub(_INDEX_FILE, "", path_of_url(url))
