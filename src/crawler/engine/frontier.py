"""The URLs seen so far, and the queue of those still to fetch. Only its head is in memory."""

import math
from collections import Counter, deque
from collections.abc import Iterable
from functools import partial

from crawler import reasons
from crawler.policy.admission import Admission
from crawler.store.journal import Journal
from crawler.store.saved import SavedCrawl
from crawler.store.tables import ALIAS, Visit, unpack
from crawler.tasks import LEAF, MANIFEST, PAGE, SITEMAP, Task
from crawler.urls import KEY_OPTIONS, key_form, request_form
from urlcore import VisitedSet

HEAD_SIZE = 10_000
#: Stop prefetching redirects near `max_pages`: once twice the queue is within this many of it.
_CAP_MARGIN = 1000


class Frontier:
    def __init__(
        self, journal: Journal, admission: Admission, left_out: Counter[str], max_pages: int | None
    ) -> None:
        self.visited = VisitedSet(**KEY_OPTIONS)
        self.left_out = left_out
        # A URL that is too deep or nofollow by one link may still be admitted by another.
        self._too_deep, self._nofollow = VisitedSet(), VisitedSet()
        self._no_longer_too_deep = VisitedSet()
        self._journal = journal
        self.scope = journal.scope
        self.admission = admission
        self._head: deque[Task] = deque()
        self._last_loaded = journal.done
        self._max_pages = max_pages or math.inf

    def restore(self, saved: SavedCrawl) -> None:
        for task in saved.entries():
            self.visited.add(task.key)
            self.admission.variants.add(task.key, task.referrer)
        for key in saved.seen_keys():
            self.visited.add(key)
        for visit in saved.skipped():
            self._leave_out(visit.key, visit.reason or "")
            self.admission.is_excluded(visit.key, visit.url)  # Marks patterns as used.
        for url, title, hrefs in saved.page_hrefs():
            self.admission.nesting.add(url, title, partial(unpack, hrefs))

    def begin_with(self, chain: list[Task]) -> None:
        """Queue the start and take it at once. It and its redirects have been fetched."""
        for task in chain:
            self.visited.add(task.key)
        self._push(chain[0])
        self.pop()

    def offer(self, links: Iterable[str], template: Task) -> None:
        """Queue each new URL that is admitted, with the depth, referrer and so on of `template`."""
        if new := list(filter(self.visited.add, links)):
            for url, key in zip(request_form(new), key_form(new), strict=True):
                self._forget_nofollow(key)
                if task := self._admit(self.task(url, key, template)):
                    self._push(task)

    def withhold(self, links: Iterable[str], template: Task) -> None:
        """Leave out nofollow links, until an ordinary link to the same URL turns up."""
        for link in links:
            key = key_form(link)
            if key not in self.visited and key not in self._nofollow:
                self.skip(self.task(request_form(link), key, template), reasons.NOFOLLOW)

    def follow(self, hop: Task, again: Task | None) -> Task | None:
        """What to fetch for a redirect: `hop` if its URL is new, or else `again`, if admitted."""
        if self._claim(hop := self._with_kind(hop)):
            return self._admit(hop)
        again = again and self._with_kind(again)
        # A URL that this chain has already fetched was admitted then.
        if again and (again.url in again.redirects or not self.admission.refusal(again)):
            return again
        return None

    def _claim(self, hop: Task) -> bool:
        """Mark a redirect's target as seen, and say whether it is new and so needs admitting.

        A redirect adds no depth, so it may also reach a URL that was too deep by way of a link.
        """
        if self.visited.add(hop.key):
            self._forget_nofollow(hop.key)
            return True
        is_let_in = hop.key in self._too_deep and self.admission.refusal(hop) is None
        if is_let_in and self._no_longer_too_deep.add(hop.key):
            self.left_out -= Counter([reasons.TOO_DEEP])
            return True
        return False

    def hop_to_prefetch(self, hop: Task) -> Task | None:
        """The hop, if it is all but sure to be fetched from the web in its turn.

        An earlier page may yet link to the same URL. That link takes the prefetched answer, unless
        it spells the URL otherwise or falls beyond `max_pages`.
        """
        if (folder := self.scope.start.folder) and folder.holds(hop.key):
            return None
        if hop.url != hop.key or 2 * self._journal.last_entry + _CAP_MARGIN > self._max_pages:
            return None
        hop = self._with_kind(hop)
        return None if hop.key in self.visited or self.admission.refusal(hop) else hop

    def _with_kind(self, task: Task) -> Task:
        return self.task(task.url, task.key, task)

    def task(self, url: str, key: str, template: Task) -> Task:
        """A task for the URL, with the depth, referrer and so on of `template`."""
        kind = template.kind
        if kind not in (SITEMAP, MANIFEST):
            kind = PAGE if self.scope.crawls(key) else LEAF
        # This is faster than `_replace`.
        return Task(url, key, template.depth, template.referrer, kind, *template[5:])

    def _admit(self, task: Task) -> Task | None:
        """What to fetch for a URL that was just added to `visited`, if anything."""
        folder = self.scope.start.folder
        if folder and (file := folder.file_url(task.key)) != task.key:
            self._journal.add_visit(Visit(*task[:4], ALIAS, location=file))
            if not self.visited.add(file):
                return None
            task = self.task(file, file, task)
        if reason := self.admission.refusal(task):
            self.skip(task, reason)
            return None
        return task

    def skip(self, task: Task, reason: str) -> None:
        self._leave_out(task.key, reason)
        self._journal.add_skip(task, reason)

    def _push(self, task: Task) -> None:
        if self._last_loaded == self._journal.last_entry and len(self._head) < HEAD_SIZE:
            self._head.append(task)
            self._last_loaded += 1
        self._journal.add_entry(task)
        self.admission.variants.add(task.key, task.referrer)

    def pop(self) -> Task | None:
        """The next entry. Call it only between entries, since it may commit."""
        if not self._head and self._last_loaded < self._journal.last_entry:
            self._journal.commit(force=True)
            with self._journal.saved() as saved:
                self._head.extend(saved.entries(self._last_loaded, HEAD_SIZE))
            self._last_loaded += len(self._head)
        return self._head.popleft() if self._head else None

    def _leave_out(self, key: str, reason: str) -> None:
        self.left_out[reason] += 1
        if reason == reasons.TOO_DEEP:
            self._too_deep.add(key)
        elif reason == reasons.NOFOLLOW:
            self._nofollow.add(key)

    def _forget_nofollow(self, key: str) -> None:
        if self.scope.start.credentials and key in self._nofollow:
            self.left_out -= Counter([reasons.NOFOLLOW])
