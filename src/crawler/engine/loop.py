"""The crawl loop: take a URL from the frontier, fetch it, record it, and queue its links.

Workers fetch ahead, but results are taken in queue order and every decision is made here, on one
thread. So the records are the same for any number of workers.
"""

import math
import time
from collections import deque
from collections.abc import Generator, Iterator

from crawler import reasons
from crawler.engine import seeds, start
from crawler.engine.frontier import Frontier
from crawler.engine.outages import OutageWatch
from crawler.engine.redirects import Redirects
from crawler.engine.spreading import Spreader
from crawler.errors import CrawlError
from crawler.fetch.documents import HTML_TYPES
from crawler.fetch.fetcher import Fetcher
from crawler.options import Options
from crawler.policy.admission import Admission
from crawler.policy.scope import Scope
from crawler.records import BROKEN, OK, SKIPPED, UNVERIFIED, Headers, Progress, Record
from crawler.store import Store
from crawler.store.graph import Graph
from crawler.store.journal import Journal
from crawler.store.tables import Visit, pack
from crawler.tasks import LOOKAHEAD, PAGE, SITEMAP, Fetched, Task


class _Halt(Exception):
    """The crawl was told to stop, or its start failed."""


class Loop:
    def __init__(self, scope: Scope, options: Options, store: Store, checking: bool) -> None:
        self.scope = scope
        self.error: CrawlError | None = None
        self.complete = False
        self.stopping = False
        self._options = options
        self._checking = checking
        self._sitemaps = seeds.given_sitemaps(scope, options)
        self._admission = admission = Admission(scope, options, checking)
        self.journal = Journal(store, scope, options, checking)
        self.frontier = Frontier(self.journal, scope, admission)
        self._graph = Graph(self.journal, is_kept=checking or store.path is not None)
        self._spreader = Spreader(scope, admission, self.frontier, self._graph)
        self._redirects = Redirects(self.journal, self.frontier, admission, options)
        self._fetcher = Fetcher(scope, options, self._redirects.foresee)
        # Stopping for an outage helps only a crawl that can resume.
        can_wait = store.path is not None and scope.folder is None
        self._outages = OutageWatch(scope, admission, self.journal.resumed) if can_wait else None
        self._window: deque[Task] = deque()
        self._pages = self._tried = self._broken = 0
        self._began = time.monotonic()

    def progress(self) -> Progress:
        seconds = time.monotonic() - self._began
        return Progress(self._pages, self._tried, len(self.frontier), self._broken, seconds)

    def is_forbidden(self, url: str) -> bool:
        return (
            self._admission.exclusions.match(url)
            or bool(self.scope.folder and self.scope.folder.is_behind_link(url))
            or self._fetcher.forbids(url)
        )

    def records(self) -> Generator[Record, None, None]:
        try:
            yield from self._begin()
            yield from self._drain()
            if not len(self.frontier):
                self.frontier.offer(seeds.late_seeds(self.scope, self._options), Task("", ""))
                self.journal.checkpoint(self.journal.done)
                yield from self._drain()
            self._finish()
        except _Halt:
            pass
        finally:
            self._fetcher.close()
            self.journal.commit()

    def _begin(self) -> Iterator[Record]:
        if self.journal.resumed:
            for record in self.journal.replay():
                self._halt_if_stopping()
                self._count(record)
                yield record
        else:
            task = seeds.first_task(self.scope, self._options, self._admission)
            self.frontier.visited.add(task.key)
            self.frontier.push(task)

    def _drain(self) -> Iterator[Record]:
        window = self._window
        while True:
            room = min(LOOKAHEAD, (self._options.max_pages or math.inf) - self._tried)
            while len(window) < room and (task := self.frontier.pop()):
                window.append(task)
                self._fetcher.ahead(task)
            if not window:
                return
            hop: Task | None = window.popleft()
            while hop:
                record, hop = self._visit(hop)
                if record:
                    yield record
            if self.error:
                raise _Halt
            self.journal.checkpoint(self.journal.done + 1)

    def _finish(self) -> None:
        if waiting := len(self.frontier):
            self.frontier.left_out[reasons.PAGE_CAP] = waiting
        elif not self.frontier.has_met_prefix:
            self._blame_prefix()
        elif self.scope.is_list and self._tried == 1:
            causes = ", ".join(self.frontier.left_out)
            self.error = CrawlError(
                f"nothing was checked: every URL of the list was left out ({causes})"
            )
        self.journal.finish(awaits_report=self._checking and not self.error)
        self.complete = not (waiting or self.error)

    def _visit(self, task: Task) -> tuple[Record | None, Task | None]:
        """Fetch one URL. Give its record, and the hop that it leads on to."""
        self._halt_if_stopping()
        if is_start := not self.journal.done:
            fetched = start.load(self.scope, task, self._fetch, self._checking)
            fetched = self._redirects.judge(task, fetched)
            fetched = start.judge(self.scope, task, fetched, self._checking)
        else:
            fetch, outages = self._fetch_accepting, self._outages
            fetched = self._redirects.judge(
                task, outages.get(task, fetch) if outages else fetch(task)
            )
        if fetched.outcome == SKIPPED:
            self.frontier.skip(task, fetched.reason or "")
            return None, None
        number = self.frontier.note(_visit_row(task, fetched, self._graph.is_kept))
        hop = self._redirects.follow(task, fetched)
        if start_ends := is_start and hop is None:
            fetched = self._end_start(task, fetched)
        record = _record(task, fetched, self._spreader.spread(number, task, fetched))
        if start_ends and not self.error and not self._may_meet_prefix():
            self._blame_prefix()
        self.journal.add_contents(number, record)
        self._count(record)
        return record, hop

    def _fetch(self, task: Task) -> Fetched:
        fetched = self._fetcher.get(task, self._while_waiting)
        if self._redirects.gates.came_too_early(fetched):
            fetched = self._fetcher.get(task, self._while_waiting)
        return fetched

    def _fetch_accepting(self, task: Task) -> Fetched:
        """A 2xx whose body could not be read stays a failure, even under `--accept 200`."""
        fetched = self._fetch(task)
        if fetched.status in self._options.accept and not 200 <= (fetched.status or 0) < 300:
            return fetched._replace(outcome=OK, reason=None)
        return fetched

    def _end_start(self, task: Task, fetched: Fetched) -> Fetched:
        """The start's redirects end here, in a page or in the failure of the whole crawl."""
        if fetched.location and fetched.page is None:
            reason = f"it redirects to {fetched.location}, which the options leave out"
            fetched = fetched._replace(outcome=UNVERIFIED, reason=reason)
        # A local start that refreshes has been read, and its target is just a link.
        if fetched.outcome != OK and not (self.scope.folder and task.redirects):
            self.error = start.load_failure(self.scope, task.url, fetched.reason)
        self.frontier.offer(self._sitemaps, Task("", "", kind=SITEMAP))
        if "" in self._options.sitemaps:
            listed = self._fetcher.listed_sitemaps(self.scope.home)
            urls, source = seeds.own_sitemaps(self.scope, listed)
            self.frontier.offer(urls, Task("", "", 0, source, SITEMAP, fetched.public))
        return fetched

    def _may_meet_prefix(self) -> bool:
        """What a sitemap lists is not known yet, so with one the answer waits for `_finish`."""
        if self.frontier.has_met_prefix or self._options.sitemaps:
            return True
        return any(map(self.scope.covers, seeds.folder_pages(self.scope, self._options)))

    def _blame_prefix(self) -> None:
        self.error = start.prefix_failure(self.scope)

    def _count(self, record: Record) -> None:
        self._tried += not record.redirects
        self._pages += record.title is not None
        self._broken += record.outcome == BROKEN
        if record.error in reasons.LIMITS:
            self.frontier.left_out[record.error] += 1

    def _while_waiting(self) -> None:
        self._halt_if_stopping()
        self.journal.commit_if_due()

    def _halt_if_stopping(self) -> None:
        if self.stopping:
            raise _Halt


def _visit_row(task: Task, fetched: Fetched, with_targets: bool) -> Visit:
    page = fetched.page
    has_targets = with_targets and fetched.media_type in HTML_TYPES
    return Visit(
        task.url,
        task.key,
        task.depth,
        task.referrer,
        fetched.outcome,
        fetched.reason,
        fetched.location,
        fetched.status,
        pack(task.redirects),
        fetched.media_type,
        _is_noindex(fetched),
        title=page.title if page and task.kind == PAGE else None,
        targets=pack(page.targets) if page and has_targets else None,
    )


def _record(task: Task, fetched: Fetched, links: list[str]) -> Record:
    page = fetched.page if task.kind == PAGE else None
    return Record(
        task.url,
        fetched.status,
        task.depth,
        task.referrer,
        page,
        fetched.reason,
        fetched.outcome,
        fetched.location,
        task.redirects,
        fetched.media_type,
        _is_noindex(fetched),
        links,
        title=page.title if page else None,
        text=page.text if page else None,
        headers=None if fetched.headers is None else Headers(fetched.headers),
        body=fetched.body,
    )


def _is_noindex(fetched: Fetched) -> bool:
    return fetched.noindex or (fetched.page is not None and "noindex" in fetched.page.robots)
