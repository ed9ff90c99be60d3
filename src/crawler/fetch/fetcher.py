"""The fetcher: local files at once, the web through worker threads that start when needed."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING

from crawler.fetch.files import fetch_file
from crawler.options import Options
from crawler.policy.local_site import Folder, path_of
from crawler.policy.scope import Scope
from crawler.tasks import Fetched, NextHop, Sitemap, Task

if TYPE_CHECKING:
    from crawler.fetch.http.scheduler import Scheduler


class Fetcher:
    def __init__(
        self, scope: Scope, options: Options, next_hop: NextHop, while_waiting: Callable[[], None]
    ) -> None:
        self._while_waiting = while_waiting
        self._scope = scope
        self._options = options
        self._next_hop = next_hop
        self._scheduler: Scheduler | None = None
        self._kept: dict[Task, Fetched] = {}
        if not scope.folder:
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

    def has_sitemap(self, task: Task) -> bool:
        """Whether there is a sitemap at this URL. If so, it is kept for its turn."""
        fetched = self.get(task)
        if isinstance(fetched.detail, Sitemap):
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
        if (folder := self._scope.folder) and folder.holds(key):
            return folder
        # The user may name a local sitemap beside a start on the web.
        return Folder(os.path.dirname(path_of(key))) if key.startswith("file:") else None

    def _web(self) -> Scheduler:
        if self._scheduler is None:
            from crawler.fetch.http.scheduler import Scheduler  # It is slow to import.

            self._scheduler = Scheduler(self._scope, self._options, self._next_hop)
        return self._scheduler
