"""The crawl loop: take a URL from the frontier, fetch it, record it, and queue its links.

Workers fetch ahead, but results are taken in queue order and every decision is made here, on one
thread. So the records are the same for any number of workers.
"""

import math
import time
from collections import Counter, deque
from collections.abc import Generator, Iterator
from itertools import starmap

from crawler import reasons
from crawler.engine import seeds
from crawler.engine.catch_all import CatchAll
from crawler.engine.frontier import Frontier
from crawler.engine.login_forms import LoginForms
from crawler.engine.outages import OutageWatch
from crawler.engine.queuing import LinkQueuer
from crawler.engine.redirects import Redirects, hop_of
from crawler.engine.start import StartLoader, judge_blank
from crawler.errors import CrawlError
from crawler.fetch.documents import HTML_TYPES
from crawler.fetch.fetcher import Fetcher
from crawler.options import Options
from crawler.policy.admission import Admission
from crawler.policy.exclusions import Exclusions
from crawler.policy.scope import scope_of
from crawler.policy.start import Start
from crawler.records import BROKEN, OK, SKIPPED, Progress, Record
from crawler.store import Store
from crawler.store.journal import Journal
from crawler.store.tables import Visit, pack
from crawler.tasks import PAGE, SITEMAP, Fetched, Task

#: Look far enough ahead that one slow host cannot idle the workers. The scheduler caps the
#: responses that wait.
LOOKAHEAD = 50_000


class _Halt(Exception):
    """The crawl was told to stop."""


class Loop:
    def __init__(self, start: Start, options: Options, store: Store) -> None:
        self.error: CrawlError | None = None
        self.complete = self.stopping = False
        self.left_out: Counter[str] = Counter()
        self.exclusions = Exclusions(options.exclude, start.folder)
        self._start = start
        self._options = options
        self._sitemaps = [seeds.sitemap_url(text, start) for text in options.sitemaps if text]
        self.journal = Journal(store, scope_of(start, options), options)
        self.fetcher = Fetcher(start, options, self._hop_to_prefetch, self._while_waiting)
        self._redirects = Redirects(start.credentials, options.max_redirects)
        self._pages = self._tried = self._broken = 0
        self._began = time.monotonic()
        if self.journal.resumed:
            self._set_up()
            with self.journal.saved() as saved:
                self._frontier.restore(saved)

    def progress(self) -> Progress:
        seconds = time.monotonic() - self._began
        return Progress(self._pages, self._tried, self.journal.waiting, self._broken, seconds)

    def records(self) -> Generator[Record, None, None]:
        try:
            yield from self._replay() if self.journal.resumed else self._begin()
            if self.error:
                return
            yield from self._drain()
            if not self.journal.waiting:
                self._frontier.offer(seeds.last_urls(self._start, self._options), Task("", ""))
                self.journal.checkpoint(self.journal.done)
                yield from self._drain()
            self._finish()
        except _Halt:
            pass
        finally:
            self.fetcher.close()
            self.journal.commit()

    def _set_up(self) -> None:
        """Make the parts that need the scope, now that it is settled."""
        journal, options, scope = self.journal, self._options, self.journal.scope
        self.fetcher.own_origins |= scope.own_origins()
        admission = Admission(scope, options, self.exclusions)
        self._frontier = Frontier(journal, admission, self.left_out, options.max_pages)
        self._queuer = LinkQueuer(self._frontier, journal, options.assets)
        self._catch_all = CatchAll(self._frontier, self.fetcher, options.max_redirects)
        self._login_forms = LoginForms(scope, admission, self.fetcher)
        # Stopping for an outage helps only a crawl that can resume.
        can_resume = journal.store.path is not None and not self._start.folder
        watch = OutageWatch(scope, self._fetch, journal.resumed)
        self._answer = watch.get if can_resume else self._fetch

    def _replay(self) -> Iterator[Record]:
        for record in self.journal.replay():
            self._halt_if_stopping()
            for link in record.links:
                self._queuer.seen.add(link)
            yield self._learn_from(record)

    def _begin(self) -> Iterator[Record]:
        """Record the start as the first entry of the queue."""
        self._halt_if_stopping()
        answers = list(loader := StartLoader(self._start, self._options, self.fetcher))
        self.journal.scope, self.error = loader.scope, loader.error
        self._set_up()
        self._frontier.begin_with([task for task, _ in answers])
        if not self.error:  # Sitemaps come before the start's links, to stay breadth first.
            self._frontier.offer(self._sitemaps, Task("", "", kind=SITEMAP))
            if "" in self._options.sitemaps:
                is_public = answers[-1][1].is_public
                seeds.queue_own_sitemaps(loader.scope, self._frontier, self.fetcher, is_public)
        records, hops = zip(*starmap(self._visit, answers), strict=True)
        if not (self.error or self.journal.has_met_prefix or hops[-1] or self._may_meet_prefix()):
            self.error = self._prefix_error()
        yield from records
        yield from self._fetch_chain(hops[-1])
        if not self.error:
            self.journal.checkpoint(1)

    def _drain(self) -> Iterator[Record]:
        window: deque[Task] = deque()
        while True:
            room = min(LOOKAHEAD, (self._options.max_pages or math.inf) - self._tried)
            while len(window) < room and (task := self._frontier.pop()):
                window.append(self._catch_all.prepared(task))
                self.fetcher.prefetch(window[-1])
            if not window:
                return
            yield from self._fetch_chain(window.popleft())
            self.journal.checkpoint(self.journal.done + 1)

    def _fetch_chain(self, hop: Task | None) -> Iterator[Record]:
        """A URL, and each one that it redirects to."""
        while task := hop:
            self._halt_if_stopping()
            fetched = self._redirects.judge(task, self._answer(task))
            fetched = self._login_forms.judge(task, self._catch_all.judge(task, fetched))
            if fetched.outcome == SKIPPED:
                self._frontier.skip(task, fetched.reason or "")
                return
            record, hop = self._visit(task, fetched)
            yield record
            del record, fetched  # A large page should be gone before the next is read.

    def _finish(self) -> None:
        if waiting := self.journal.waiting:
            self.left_out[reasons.PAGE_CAP] = waiting
        elif not self.journal.has_met_prefix:
            self.error = self._prefix_error()
        elif self.journal.scope.is_list and self._tried == 1:
            causes = ", ".join(self.left_out)
            cause = f"nothing was checked: every URL of the list was left out ({causes})"
            self.error = CrawlError(cause)
        self.journal.finish(self.error is None)
        self.complete = not (waiting or self.error)

    def _may_meet_prefix(self) -> bool:
        """Whether a URL under it may come from a sitemap, or be a file that nothing links to."""
        files = seeds.folder_pages(self._start, self._options)
        return bool(self._options.sitemaps) or any(map(self.journal.scope.covers, files))

    def _prefix_error(self) -> CrawlError:
        prefix, start = self.journal.scope.prefix, self._start.url
        cause = f"the prefix {prefix} covers neither {start} nor any of its links"
        return CrawlError(cause, "check its spelling", "prefix")

    def _fetch(self, task: Task) -> Fetched:
        fetched = self.fetcher.get(task)
        if self._redirects.gates.came_too_early(fetched):
            fetched = self.fetcher.get(task)
        # A 2xx whose body could not be read stays a failure, even under `--accept 200`.
        if fetched.status in self._options.accept and not 200 <= (fetched.status or 0) < 300:
            return fetched._replace(outcome=OK, reason=None)
        return fetched

    def _hop_to_prefetch(self, task: Task, fetched: Fetched) -> Task | None:
        """The hop of an answer that is still waiting for its turn. This changes nothing."""
        if self.journal.done and (location := self._redirects.judge(task, fetched).location):
            return self._frontier.hop_to_prefetch(hop_of(task, fetched, location))
        return None

    def _visit(self, task: Task, fetched: Fetched) -> tuple[Record, Task | None]:
        """Write an answer down and queue its links. Give its record, and the hop that follows."""
        fetched, hop = judge_blank(task, fetched), None
        visit = _visit_row(task, fetched, self.journal.keeps_links)
        number = self.journal.add_visit(visit)
        if fetched.location:
            hop = hop_of(task, fetched, fetched.location)
            hop = self._frontier.follow(hop, self._redirects.again(task, fetched, hop))
        links = self._queuer.queue_links(number, task, fetched)
        page = fetched.page if task.kind == PAGE else None
        text = page.text if page else None
        record = visit.record(links, text, fetched.headers, fetched.body, page)
        self.journal.add_contents(number, record)
        return self._learn_from(record), hop

    def _learn_from(self, record: Record) -> Record:
        self._redirects.learn(record.url, record.status, record.location, record.redirects)
        self._tried += not record.redirects
        self._pages += record.title is not None
        self._broken += record.outcome == BROKEN
        if record.error in reasons.LIMITS:
            self.left_out[record.error] += 1
        return record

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
