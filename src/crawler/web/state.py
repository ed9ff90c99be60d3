"""Which crawl is running, which is on show, and when the `--store` file is written.

A new crawl goes into that file only if the file is empty. Otherwise it gets a temporary store, and
only `save` replaces the file's crawl. An unsaved crawl is kept until the start of the next one has
loaded, so a mistyped start loses nothing.
"""

import os
import shutil
import tempfile
import threading
from typing import Any, NamedTuple, Self

from crawler.errors import StoreError
from crawler.options import Options
from crawler.policy.scope import Scope
from crawler.policy.start import locate
from crawler.urls import WEB
from crawler.web.credentials import Secrets
from crawler.web.form import Form
from crawler.web.job import BackgroundCrawl
from crawler.web.messages import FormError, blame
from crawler.web.store_view import StoreView


class Pending(NamedTuple):
    """A new crawl whose start has not loaded, so that its store holds nothing of it."""

    view: StoreView
    form: Form


class ServerState:
    def __init__(self, options: dict[str, Any]) -> None:
        """`options` are the command's. They apply to each new crawl, unless the form has them."""
        self.saved = StoreView(_usable(path)) if (path := options.get("store")) else None
        self.unsaved: StoreView | None = None
        limit, external = options.get("max_pages") or 0, options.get("external", False)
        self.first_form = Form("", options.get("prefix"), limit, external)
        self.secrets = Secrets(options)
        self.lock = threading.RLock()
        self.job: BackgroundCrawl | None = None
        self.pending: Pending | None = None
        self._options = {**options, "store": None, "headers": None, "cookies": None}
        is_filled = self.saved and self.saved.contents()
        self._shown = self.saved if is_filled and not options.get("fresh") else None
        self._folder = tempfile.TemporaryDirectory("", "crawler-serve-", ignore_cleanup_errors=True)
        #: Only this account can read it, and it goes when the server ends.
        self.private_folder = self._folder.name

    @property
    def is_running(self) -> bool:
        return self.job is not None and self.job.is_running

    @property
    def shown(self) -> StoreView | None:
        with self.lock:
            self._show_pending_if_loaded()
            return self._shown

    def default_prefix(self, start: str) -> str:
        return Scope(start, Options(site_url=self._site_url(start))).prefix

    def start(self, form: Form) -> None:
        with self.lock:
            self._forget_job()
            view = self.saved if self.saved and not self.saved.contents() else self._temporary()
            self.pending = Pending(view, form)
            options = {**form._asdict(), "indexed": True, "fresh": True}
            options["site_url"] = self._site_url(options.pop("start"))
            with blame("start"):
                self._begin(view, form.start, options, checking=True)

    def resume(self, typed_start: str, max_pages: int) -> None:
        """Go on with the crawl on show, under its own settings. Only the page limit can change."""
        with self.lock:
            self._forget_job()
            contents = view.contents() if (view := self._shown) else None
            _, _, settings, summary = contents or (None,) * 4
            if not (view and settings and summary and summary.is_cut_short):
                raise FormError("status", "there is no stopped crawl to continue")
            if 0 < max_pages <= summary.tried:
                raise FormError("max_pages", f"raise this above {summary.tried:,} to continue")
            options = {**settings.options, "max_pages": max_pages, "fresh": False}
            with blame("status"):
                start = self.secrets.start_to_resume(settings, typed_start)
                self._begin(view, start, options, checking=settings.checking)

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
            both = self.unsaved.contents(), self.saved.contents()
            revisions = [each and each.revision for each in both]
            if revisions != [new, old]:
                raise FormError("status", "nothing was saved: a crawl has changed since you looked")
            self.saved.copy_from(self.unsaved)
            self._show_new(self.saved)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with self.lock, self._folder:
            if self.job:
                self.job.stop()
                self.job.wait()

    def _begin(self, view: StoreView, start: str, options: dict[str, Any], checking: bool) -> None:
        options = {**self._options, **options, **self.secrets.options_for(start)}
        self.job = BackgroundCrawl(view, start, options, checking=checking)

    def _temporary(self) -> StoreView:
        try:
            folder = tempfile.mkdtemp(dir=self.private_folder)
        except OSError as error:
            cause = f"there is nowhere to keep the results ({error.strerror})"
            raise FormError("status", f"{cause}; restart the crawler") from None
        return StoreView(os.path.join(folder, "crawl.db"), "this crawl's results")

    def _site_url(self, start: str) -> str | None:
        """`--site-url` is about folders, and must not keep the form from crawling a site."""
        return None if locate(start).startswith(WEB) else self._options.get("site_url")

    def _show_pending_if_loaded(self) -> None:
        if self.pending and self.job and self.job.crawl.is_saved:
            self._show_new(self.pending.view)
            self.pending = None

    def _forget_job(self) -> None:
        if self.is_running:
            raise FormError("status", "a crawl is running; stop it first")
        self._show_pending_if_loaded()
        self._delete_if_temporary(self.pending.view if self.pending else None)
        self.job = self.pending = None

    def _show_new(self, view: StoreView) -> None:
        self._delete_if_temporary(self.unsaved)
        self._shown, self.unsaved = view, None if view is self.saved else view

    def _delete_if_temporary(self, view: StoreView | None) -> None:
        if view and view is not self.saved:
            shutil.rmtree(os.path.dirname(view.path), ignore_errors=True)


def _usable(path: str) -> str:
    path = os.path.abspath(path)
    if not os.path.isdir(os.path.dirname(path)):
        raise StoreError(f"there is no folder {os.path.dirname(path)} for the store; check --store")
    return path
