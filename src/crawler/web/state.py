"""Which crawl is running, which is on show, and when the `--store` file may be written.

Each crawl gets a temporary store, unless the user's file is empty or they ask to replace it.
Earlier results stay on show until a new crawl has some, so a mistyped start loses nothing.
The settings of the crawl on show are not kept here: its store has them.
"""

import os
import shutil
import tempfile
import threading
from typing import Any, NamedTuple, Self

from crawler import results
from crawler.errors import StoreError
from crawler.options import Options
from crawler.policy.scope import Scope
from crawler.policy.start import locate
from crawler.results import Settings
from crawler.urls import WEB
from crawler.web.credentials import Secrets
from crawler.web.form import Form
from crawler.web.job import BackgroundCrawl
from crawler.web.messages import FormError, blame
from crawler.web.store_view import StoreView


class Pending(NamedTuple):
    """A new crawl whose start has not loaded yet, so that its store holds nothing of it."""

    view: StoreView
    form: Form


class ServerState:
    def __init__(self, options: dict[str, Any]) -> None:
        """`options` are the command's. They apply to each new crawl, unless the form has them."""
        path = options.get("store")
        self.saved = StoreView(_usable(path)) if path else None
        self.first_form = Form(
            "",
            options.get("prefix"),
            options.get("max_pages") or 0,
            options.get("external", False),
            options.get("fresh", False),
        )
        self.secrets = Secrets(options)
        self.lock = threading.RLock()
        self.job: BackgroundCrawl | None = None
        self.pending: Pending | None = None
        self._options = {**options, "store": None, "headers": None, "cookies": None}
        self._shown = self._saved_crawl()
        self._folder = tempfile.TemporaryDirectory(
            prefix="crawler-serve-", ignore_cleanup_errors=True
        )
        #: Only this account can read it, and it goes when the server ends.
        self.private_folder = self._folder.name

    @property
    def is_running(self) -> bool:
        return self.job is not None and self.job.is_running

    @property
    def shown(self) -> StoreView | None:
        with self.lock:
            self._show_pending_if_saved()
            return self._shown

    def default_prefix(self, start: str) -> str:
        return Scope(start, Options(site_url=self._site_url(start))).prefix

    def start(self, form: Form) -> None:
        with self.lock:
            self._forget_job()
            is_for_file = self.saved and (form.replace or self.saved.is_empty())
            view = StoreView(self.saved.path) if self.saved and is_for_file else self._temporary()
            self.pending = Pending(view, form)
            options = {
                "prefix": form.prefix,
                "max_pages": form.max_pages,
                "external": form.external,
                "site_url": self._site_url(form.start),
                "indexed": True,
                "fresh": True,
            }
            with blame("start"):
                self._begin(view, form.start, options, checking=True)

    def resume(self, typed_start: str, max_pages: int) -> None:
        """Go on with the crawl on show, under its own settings. Only the page limit can change."""
        with self.lock:
            self._forget_job()
            view, settings, tried = self._stopped_crawl()
            if 0 < max_pages <= tried:
                raise FormError("max_pages", f"raise this above {tried:,} to continue")
            options = {**settings.options, "max_pages": max_pages, "fresh": False}
            with blame("status"):
                start = self.secrets.start_to_resume(settings, typed_start)
                self._begin(view, start, options, checking=settings.checking)

    def stop(self) -> None:
        if job := self.job:
            job.stop()

    def show_saved(self) -> None:
        with self.lock:
            self._forget_job()
            if saved := self._saved_crawl():
                self._show(saved)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with self.lock, self._folder:
            if self.job:
                self.job.stop()
                self.job.wait()

    def _begin(
        self, view: StoreView, start: str, options: dict[str, Any], *, checking: bool
    ) -> None:
        options = {**self._options, **options, **self.secrets.options_for(start)}
        self.job = BackgroundCrawl(view, start, options, checking=checking)

    def _temporary(self) -> StoreView:
        try:
            folder = tempfile.mkdtemp(dir=self.private_folder)
        except OSError as error:
            cause = f"there is nowhere to keep the results ({error.strerror})"
            raise FormError("status", f"{cause}; restart the crawler") from None
        return StoreView(os.path.join(folder, "crawl.db"), "this crawl's results")

    def _stopped_crawl(self) -> tuple[StoreView, Settings, int]:
        """The crawl on show, its settings, and how many URLs it has tried."""
        if self._shown:
            with self._shown.open() as store:
                settings, summary = results.settings(store), results.summary(store)
            if settings and summary and summary.is_cut_short:
                return self._shown, settings, summary.tried
        raise FormError("status", "there is no stopped crawl to continue")

    def _site_url(self, start: str) -> str | None:
        """`--site-url` is about folders, and must not keep the form from crawling a site."""
        return None if locate(start).startswith(WEB) else self._options.get("site_url")

    def _show_pending_if_saved(self) -> None:
        if self.pending and self.job and self.job.crawl.is_saved:
            self._show(self.pending.view)
            self.pending, self.first_form = None, self.first_form._replace(replace=False)

    def _forget_job(self) -> None:
        if self.is_running:
            raise FormError("status", "a crawl is running; stop it first")
        self._show_pending_if_saved()
        if self.pending:
            self._discard(self.pending.view)
        self.job = self.pending = None

    def _show(self, view: StoreView) -> None:
        if self._shown:
            self._discard(self._shown)
        self._shown = view

    def _discard(self, view: StoreView) -> None:
        if not (self.saved and view.path == self.saved.path):
            shutil.rmtree(os.path.dirname(view.path), ignore_errors=True)

    def _saved_crawl(self) -> StoreView | None:
        return StoreView(self.saved.path) if self.saved and not self.saved.is_empty() else None


def _usable(path: str) -> str:
    path = os.path.abspath(path)
    if not os.path.isdir(os.path.dirname(path)):
        raise StoreError(f"there is no folder {os.path.dirname(path)} for the store; check --store")
    return path
