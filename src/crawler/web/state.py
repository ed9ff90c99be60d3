"""Which crawl is running, which is on show, and when the `--store` file is written.

A new crawl goes into that file only if the file is empty. Otherwise it gets a temporary store, and
only `save` replaces the file's crawl. An unsaved crawl is kept until the start of the next one has
loaded, so a mistyped start loses nothing.
"""

import os
import shutil
import tempfile
import threading
import weakref
from typing import Any, Self

from flask import current_app

from crawler.errors import StoreError
from crawler.options import Options
from crawler.policy.scope import scope_of
from crawler.policy.start import Start, locate
from crawler.urls import WEB
from crawler.web.credentials import Secrets
from crawler.web.job import BackgroundCrawl
from crawler.web.messages import FormError, blame
from crawler.web.store_view import StoreView


class ServerState:
    def __init__(self, options: dict[str, Any]) -> None:
        """`options` are the command's. They apply to each new crawl, unless the form has them."""
        self.saved = StoreView(_usable(path)) if (path := options.get("store")) else None
        self.unsaved: StoreView | None = None
        self.secrets = Secrets(options)
        self.lock = threading.RLock()
        self.job: BackgroundCrawl | None = None
        self.options = {**options, "store": None, "headers": None, "cookies": None}
        is_filled = self.saved and self.saved.contents()
        self._shown = self.saved if is_filled and not options.get("fresh") else None
        self._folder = tempfile.TemporaryDirectory("", "crawler-serve-", ignore_cleanup_errors=True)
        #: Only this account can read it, and it goes when the server ends.
        self.private_folder = self._folder.name

    @property
    def shown(self) -> StoreView | None:
        """The crawl on show. A new one takes that place as soon as its start has loaded."""
        with self.lock:
            if self.job and self.job.crawl.is_saved and self.job.view is not self._shown:
                self._shown = self.job.view
                self.unsaved = None if self._shown is self.saved else self._shown
            return self._shown

    def default_prefix(self, start: str) -> str:
        options = Options(site_url=self._site_url(start))
        return scope_of(Start(start, options), options).prefix

    def start(self, start: str, form: dict[str, Any]) -> None:
        with self.lock:
            self._forget_job()
            view = self.saved if self.saved and not self.saved.contents() else self._temporary()
            options = {**form, "indexed": True, "fresh": True, "site_url": self._site_url(start)}
            with blame("start"):
                self._begin(view, start, {**options, "checking": True})

    def resume(self, typed_start: str, max_pages: int) -> None:
        """Go on with the crawl on show, under its own settings. Only the page limit can change."""
        with self.lock:
            self._forget_job()
            found = view.contents() if (view := self._shown) else None
            settings, summary = (found.settings, found.summary) if found else (None, None)
            if not (view and settings and summary and summary.is_cut_short):
                raise FormError("status", "there is no stopped crawl to continue")
            if 0 < max_pages <= summary.tried:
                raise FormError("max_pages", f"raise this above {summary.tried:,} to continue")
            options = {**settings.options, "max_pages": max_pages, "fresh": False}
            with blame("status"):
                start = self.secrets.start_to_resume(settings, typed_start)
                self._begin(view, start, {**options, "checking": settings.checking})

    def stop(self) -> None:
        if job := self.job:
            job.stop()

    def show(self, saved: bool) -> None:
        """Turn to the saved crawl or to the unsaved one. Both are kept."""
        with self.lock:
            self._forget_job()
            view = self.saved if saved else self.unsaved
            if view and view.contents():
                self._shown = view

    def save(self, new: object, old: object) -> None:
        """Replace the file's crawl. `new` and `old` are the revisions that the user was shown."""
        with self.lock:
            self._forget_job()
            if not (self.saved and self.unsaved):
                raise FormError("status", "there is no unsaved crawl")
            self.unsaved.insist_on(new)
            self.saved.copy_from(self.unsaved, old)
            self._shown, self.unsaved = self.saved, None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with self.lock, self._folder:
            if self.job:
                self.job.stop()
                self.job.wait()

    def _begin(self, view: StoreView, start: str, options: dict[str, Any]) -> None:
        options = {**self.options, **options, **self.secrets.options_for(start)}
        self.job = BackgroundCrawl(view, start, options)

    def _temporary(self) -> StoreView:
        try:
            folder = tempfile.mkdtemp(dir=self.private_folder)
        except OSError as error:
            cause = f"there is nowhere to keep the results ({error.strerror})"
            raise FormError("status", f"{cause}; restart the crawler") from None
        view = StoreView(os.path.join(folder, "crawl.db"), "this crawl's results")
        # The files go when the view does, so a download that is under way keeps them.
        weakref.finalize(view, shutil.rmtree, folder, ignore_errors=True)
        return view

    def _site_url(self, start: str) -> str | None:
        """`--site-url` is about folders, and must not keep the form from crawling a site."""
        return None if locate(start).startswith(WEB) else self.options.get("site_url")

    def _forget_job(self) -> None:
        if self.job and self.job.is_running:
            raise FormError("status", "a crawl is running; stop it first")
        self._shown, self.job = self.shown, None


def current_state() -> ServerState:
    """That of the application which is answering this request."""
    state: ServerState = current_app.extensions["state"]
    return state


def _usable(path: str) -> str:
    path = os.path.abspath(path)
    if not os.path.isdir(os.path.dirname(path)):
        raise StoreError(f"there is no folder {os.path.dirname(path)} for the store; check --store")
    return path
