"""The fetcher: local files at once, the web through worker threads that start when needed."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING

from crawler.fetch.files import fetch_file
from crawler.options import Options
from crawler.policy.local_site import Folder, path_of
from crawler.policy.start import Start
from crawler.tasks import ANY_TYPE, Fetched, Task

if TYPE_CHECKING:
    from crawler.fetch.http.scheduler import Scheduler


class Fetcher:
    def __init__(
        self,
        start: Start,
        options: Options,
        next_hop: Callable[[Task, Fetched], Task | None] = lambda task, fetched: None,
        while_waiting: Callable[[], None] = lambda: None,
    ) -> None:
        """`next_hop` gives the request that a redirect will lead to, to be sent before its turn."""
        #: The origins of the user's own site. Add one before anything is asked of it.
        self.own_origins: set[str] = set()
        self._while_waiting = while_waiting
        self._start = start
        self._options = options
        self._next_hop = next_hop
        self._scheduler: Scheduler | None = None
        self._kept: dict[Task, Fetched] = {}
        if not start.folder:
            self._web()  # Bad headers or cookies are refused before anything else is done.

    def prefetch(self, task: Task) -> None:
        """Say that `task` will be wanted, after those named before it."""
        if not (self._folder_of(task.key) or task in self._kept):
            self._web().add(task)

    def get(self, task: Task) -> Fetched:
        if task in self._kept:
            return self._kept.pop(task)
        if folder := self._folder_of(task.key):
            return fetch_file(folder, task, self._options)
        return self._web().take(task, self._while_waiting)

    def get_with_gist(self, task: Task) -> Fetched:
        task = task._replace(gist_of=ANY_TYPE)
        fetched = self.get(task)
        # The URL may have been on its way already, for a task that wanted no gist.
        return self.get(task) if fetched.media_type and not fetched.gist else fetched

    def has_sitemap(self, task: Task) -> bool:
        """Whether there is a sitemap at this URL. If so, it is kept for its turn."""
        fetched = self.get(task)
        if fetched.document:
            self._kept[task] = fetched
        return task in self._kept

    def listed_sitemaps(self, url: str) -> list[str]:
        """The sitemaps that robots.txt names, for an origin that has been fetched from."""
        return self._scheduler.sitemaps(url) if self._scheduler else []

    def forbids(self, url: str) -> bool:
        """Whether a robots.txt that has been read has a rule against the URL. It asks nothing."""
        return self._scheduler is not None and self._scheduler.forbids(url)

    def close(self) -> None:
        if self._scheduler:
            self._scheduler.close()

    def _folder_of(self, key: str) -> Folder | None:
        if (folder := self._start.folder) and folder.holds(key):
            return folder
        # The user may name a local sitemap beside a start on the web.
        return Folder(os.path.dirname(path_of(key))) if key.startswith("file:") else None

    def _web(self) -> Scheduler:
        if self._scheduler is None:
            from crawler.fetch.http.scheduler import Scheduler  # It is slow to import.

            self._scheduler = Scheduler(
                self._start, self._options, self.own_origins, self._next_hop
            )
        return self._scheduler
