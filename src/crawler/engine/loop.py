"""The crawl loop: take a URL from the frontier, fetch it, record it, and queue its links.

Workers fetch ahead, but results are taken in queue order and every decision is made here, on one
thread. So the records are the same for any number of workers.
"""

import math
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator

from crawler import reasons
from crawler.engine.catch_all import CatchAll
from crawler.engine.frontier import Frontier
from crawler.engine.login_forms import LoginForms
from crawler.engine.outages import OutageWatch
from crawler.engine.queuing import LinkQueuer
from crawler.engine.redirects import Redirects
from crawler.engine.seeds import Seeds
from crawler.engine.start import StartLoader, prefix_error
from crawler.errors import CrawlError
from crawler.fetch.documents import HTML_TYPES
from crawler.fetch.fetcher import Fetcher
from crawler.options import Options
from crawler.policy.admission import Admission
from crawler.policy.scope import Scope
from crawler.records import BROKEN, OK, SKIPPED, Progress, Record
from crawler.store import Store
from crawler.store.journal import Journal
from crawler.store.tables import Visit, pack
from crawler.tasks import PAGE, Fetched, Task

#: Look far enough ahead that one slow host cannot idle the workers. The scheduler caps the
#: responses that wait.
LOOKAHEAD = 50_000


class _Halt(Exception):
    """The crawl was told to stop."""


class Loop:
    def __init__(self, scope: Scope, options: Options, store: Store) -> None:
        self._scope = scope
        self.error: CrawlError | None = None
        self.complete = False
        self.stopping = False
        self._options = options
        admission = Admission(scope, options)
        self._seeds = Seeds(scope, options, admission)
        self.journal = journal = Journal(store, scope, options)
        self.frontier = Frontier(journal, scope, admission, options.max_pages)
        self._queuer = LinkQueuer(scope, self.frontier, journal, options.assets)
        self._redirects = Redirects(self.frontier, scope.credentials, options.max_redirects)
        if journal.resumed:
            with journal.saved() as saved:
                scope.restore(saved.state.prefix, saved.state.home, saved.settings.is_list)
                for part in self.frontier, self._queuer, self._redirects:
                    part.restore(saved)
        self.fetcher = Fetcher(scope, options, self._redirects.hop_to_prefetch, self._while_waiting)
        self._answer: Callable[[Task], Fetched] = self._fetch_accepting
        # Stopping for an outage helps only a crawl that can resume.
        if store.path is not None and scope.folder is None:
            self._answer = OutageWatch(scope, self._answer, journal.resumed).get
        self._catch_all = CatchAll(scope, self.frontier, self.fetcher, options.max_redirects)
        self._login_forms = LoginForms(scope, self.frontier, self._fetch)
        self._pages = self._tried = self._broken = 0
        self._began = time.monotonic()

    def progress(self) -> Progress:
        seconds = time.monotonic() - self._began
        return Progress(self._pages, self._tried, len(self.frontier), self._broken, seconds)

    def records(self) -> Generator[Record, None, None]:
        try:
            yield from self._replay() if self.journal.resumed else self._load_start()
            if self.error:
                return
            yield from self._drain()
            if not self.frontier:
                self.frontier.offer(self._seeds.last_urls(), Task("", ""))
                self.journal.checkpoint(self.journal.done)
                yield from self._drain()
            self._finish()
        except _Halt:
            pass
        finally:
            self.fetcher.close()
            self.journal.commit()

    def _replay(self) -> Iterator[Record]:
        for record in self.journal.replay():
            self._halt_if_stopping()
            self._count(record)
            yield record

    def _load_start(self) -> Iterator[Record]:
        start = StartLoader(self._scope, self._fetch)
        hop = self.frontier.begin_with(self._seeds.first_task())
        while task := hop:
            self._halt_if_stopping()
            fetched = start.judge(task, self._redirects.judge(task, start.load(task)))
            # Sitemaps are queued before the start's links, so that the crawl stays breadth first.
            if fetched.page or not fetched.location:
                self._seeds.queue_sitemaps(self.frontier, self.fetcher, fetched.is_public)
            record, hop = self._visit(task, fetched)
            if hop is None:
                record, self.error = start.conclude(record)
                if not (self.error or self.journal.has_met_prefix or self._seeds.may_meet_prefix()):
                    self.error = prefix_error(self._scope)
            yield record
        if not self.error:
            self.journal.checkpoint(1)

    def _drain(self) -> Iterator[Record]:
        window: deque[Task] = deque()
        while True:
            room = min(LOOKAHEAD, (self._options.max_pages or math.inf) - self._tried)
            while len(window) < room and (task := self.frontier.pop()):
                window.append(self._catch_all.prepared(task))
                self.fetcher.prefetch(window[-1])
            if not window:
                return
            hop: Task | None = window.popleft()
            while task := hop:
                self._halt_if_stopping()
                fetched = self._redirects.judge(task, self._answer(task))
                fetched = self._login_forms.judge(task, self._catch_all.judge(task, fetched))
                if fetched.outcome == SKIPPED:
                    self.frontier.skip(task, fetched.reason or "")
                    break
                record, hop = self._visit(task, fetched)
                yield record
                del record, fetched  # A large page should be gone before the next is read.
            self.journal.checkpoint(self.journal.done + 1)

    def _finish(self) -> None:
        if waiting := len(self.frontier):
            self.frontier.left_out[reasons.PAGE_CAP] = waiting
        elif not self.journal.has_met_prefix:
            self.error = prefix_error(self._scope)
        elif self._scope.is_list and self._tried == 1:
            causes = ", ".join(self.frontier.left_out)
            cause = f"nothing was checked: every URL of the list was left out ({causes})"
            self.error = CrawlError(cause)
        self.journal.finish(self.error is None)
        self.complete = not (waiting or self.error)

    def _fetch_accepting(self, task: Task) -> Fetched:
        """A 2xx whose body could not be read stays a failure, even under `--accept 200`."""
        fetched = self._fetch(task)
        if fetched.status in self._options.accept and not 200 <= (fetched.status or 0) < 300:
            return fetched._replace(outcome=OK, reason=None)
        return fetched

    def _fetch(self, task: Task) -> Fetched:
        fetched = self.fetcher.get(task)
        return self.fetcher.get(task) if self._redirects.gates.came_too_early(fetched) else fetched

    def _visit(self, task: Task, fetched: Fetched) -> tuple[Record, Task | None]:
        """Write an answer down and queue its links. Give its record, and the hop that follows."""
        visit = _visit_row(task, fetched, self.journal.keeps_links)
        number = self.journal.add_visit(visit)
        hop = self._redirects.follow(task, fetched)
        links = self._queuer.queue_links(number, task, fetched)
        page = fetched.page if task.kind == PAGE else None
        text = page.text if page else None
        record = visit.record(links, text, fetched.headers, fetched.body, page)
        self.journal.add_contents(number, record)
        self._count(record)
        return record, hop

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
        *task[:4],
        fetched.outcome,
        fetched.reason,
        fetched.location,
        fetched.status,
        pack(task.redirects),
        fetched.media_type,
        noindex=fetched.noindex or (page is not None and "noindex" in page.robots),
        title=page.title if page and task.kind == PAGE else None,
        targets=pack(page.targets) if page and has_targets else None,
    )
