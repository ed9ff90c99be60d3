"""What the top of the page shows: the form's values, the phase, the counts and any fault."""

import os
from collections import Counter
from collections.abc import Mapping
from typing import Any

from crawler.printable import printable
from crawler.readable import readable
from crawler.report.summary import counted
from crawler.results import Settings, Summary
from crawler.urls import directory
from crawler.web.form import as_field
from crawler.web.state import ServerState
from crawler.web.store_view import Contents, StoreView

_MOST_REASONS = 3

Json = dict[str, Any]


def read_status(state: ServerState) -> Json:
    with state.lock:
        # Asked first: if the job has ended by now, all that is read below is final.
        running = state.job if state.job and state.job.is_running else None
        job, shown = state.job, state.shown
        found = shown.contents() if shown else None
        file = state.saved and {
            "name": os.path.basename(state.saved.path),
            "is_shown": shown is state.saved,
            "saved": _described(state.saved, state.saved.contents()),
            "has_unsaved": state.unsaved is not None,
        }
    settings, summary = (found.settings, found.summary) if found else (None, None)
    has_not_loaded = job is not None and job.view is not shown
    notes: list[str] = []
    if running:
        phase = "stopping" if running.is_stopping else "starting" if has_not_loaded else "running"
    else:
        phase = "text only" if found else "empty"
        if shown and settings and summary:
            phase, notes = _ending(shown, settings, summary)
        if job and has_not_loaded:  # Any results are those of an earlier crawl.
            phase = "cancelled" if job.is_stopping else "failed"
    if job and (site := state.secrets.kept_for):
        notes.append(f"This site was not sent your headers or cookies: they are for {site}")

    if running and has_not_loaded:
        form = _form(running.start, running.options, running.crawl.prefix)
    elif settings and summary:
        form = _form(settings.start, settings.options, summary.prefix)
        form["has_password"] = settings.has_password
    else:
        form = _form("", state.options, state.options.get("prefix") or "")
    fault = job.fault if job and not running else None
    return {
        "phase": phase,
        "can_continue": not running and summary is not None and summary.is_cut_short,
        "notes": notes,
        "form": form,
        "results": shown and _described(shown, found),
        "job": job and {"number": job.number, "is_shown": not has_not_loaded},
        "progress": running and running.crawl.progress()._asdict(),
        "fault": fault and {"field": fault.field, "message": str(fault)},
        "file": file,
    }


def _described(view: StoreView, contents: Contents | None) -> Json | None:
    if contents is None:
        return None
    found = {"id": view.id, "revision": contents.revision, "texts": contents.texts}
    if (summary := contents.summary) is None:
        return {**found, "links": 0, "home": ""}
    # The page shows each address under this folder without the part that they all share.
    home = directory(summary.prefix if summary.prefix.count("/") > 2 else summary.start)
    counts = {"pages": summary.pages, "links": summary.links, "queued": summary.queued}
    return {**found, **counts, "start": printable(readable(summary.start)), "home": readable(home)}


def _form(start: str, options: Mapping[str, Any], prefix_in_force: str) -> Json:
    return {
        "start": as_field(start),
        "prefix": as_field(prefix_in_force),
        "is_prefix_chosen": options.get("prefix") is not None,
        "max_pages": options.get("max_pages") or 0,
        "external": bool(options.get("external")),
    }


def _ending(view: StoreView, settings: Settings, summary: Summary) -> tuple[str, list[str]]:
    """How a crawl that is not running ended, and any sentences to explain that."""
    if not summary.finished:
        return "stopped", []
    if summary.queued:
        return "limit reached", ["To read the rest, raise the page limit and press Continue."]
    report = view.snapshot().report
    if not report.complete:
        commonest = Counter(report.gaps).most_common(_MOST_REASONS)
        causes = ", ".join(f"{printable(reason)} ({count:,})" for reason, count in commonest)
        links = counted(sum(report.gaps.values()), "link")
        return "incomplete", [f"{links} on this site could not be checked: {causes}."]
    if settings.options["assets"]:
        return "finished", []
    return "finished", ["This crawl left out images, scripts and styles. Ready checks those too."]
