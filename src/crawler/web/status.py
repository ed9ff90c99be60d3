"""What the top of the page shows: the form's values, the phase, the counts and any fault."""

import os
from collections.abc import Iterator, Mapping
from typing import Any

from crawler import results
from crawler.index.tables import holds_index
from crawler.printable import printable
from crawler.readable import readable
from crawler.report.summary import counted
from crawler.results import Settings, Summary
from crawler.urls import directory
from crawler.web.form import Form, as_field
from crawler.web.state import ServerState
from crawler.web.store_view import StoreView

_MOST_REASONS = 3

Json = dict[str, Any]


def read_status(state: ServerState) -> Json:
    with state.lock:
        # Asked first: if the job has ended by now, all that is read below is final.
        is_running = state.is_running
        job, shown, pending = state.job, state.shown, state.pending
        settings, summary, found = _read_results(shown) if shown else (None, None, None)
        file = _file(state.saved, shown) if state.saved else None
    gaps: Mapping[str, int] = {}
    if job and is_running:
        phase = "stopping" if job.is_stopping else "starting" if pending else "running"
    elif shown is None or summary is None:
        phase = "text only" if shown else "empty"
    elif summary.is_cut_short:
        phase = "limit reached" if summary.finished else "stopped"
    else:
        report = shown.snapshot(may_lag=False).report
        phase, gaps = "finished" if report.complete else "incomplete", report.gaps

    if job and pending and is_running:
        form = _fields(pending.form, job.crawl.prefix)
    elif settings and summary:
        form = _fields(_form_of(settings, state.first_form), summary.prefix)
        form["has_password"] = settings.has_password
    else:
        form = _fields(state.first_form, state.first_form.prefix or "")
    fault = job.fault if job and not is_running else None
    return {
        "phase": phase,
        "can_continue": phase in ("stopped", "limit reached"),
        "notes": list(_notes(phase, settings, gaps, state.secrets.kept_for if job else None)),
        "form": form,
        "results": found,
        "job": job and {"number": job.number, "is_shown": pending is None},
        "progress": job.crawl.progress()._asdict() if job and is_running else None,
        "fault": fault and {"field": fault.field, "message": str(fault)},
        "file": file,
    }


def _read_results(view: StoreView) -> tuple[Settings | None, Summary | None, Json]:
    with view.open() as store, store.reading():
        settings, summary = results.settings(store), results.summary(store)
        found = {
            "id": view.id,
            "revision": results.revision(store),
            "has_text": holds_index(store),
            "links": results.count_links(store),
            "home": "",
        }
    if summary:
        # The page shows each address under this folder without the part that they all share.
        home = directory(summary.prefix if summary.prefix.count("/") > 2 else summary.start)
        start = printable(readable(summary.start))
        found.update(start=start, home=readable(home), pages=summary.pages, queued=summary.queued)
    return settings, summary, found


def _form_of(settings: Settings, first_form: Form) -> Form:
    """The form that would ask for a saved crawl."""
    options = settings.options
    limit = options["max_pages"] or 0
    return Form(settings.start, options["prefix"], limit, options["external"], first_form.replace)


def _fields(form: Form, prefix_in_force: str) -> Json:
    return {
        **form._asdict(),
        "start": as_field(form.start),
        "prefix": as_field(prefix_in_force),
        "is_prefix_chosen": form.prefix is not None,
    }


def _file(saved: StoreView, shown: StoreView | None) -> Json:
    return {
        "name": os.path.basename(saved.path),
        "is_empty": saved.is_empty(),
        "is_shown": shown is not None and shown.path == saved.path,
    }


def _notes(
    phase: str, settings: Settings | None, gaps: Mapping[str, int], owner_of_headers: str | None
) -> Iterator[str]:
    if phase == "limit reached":
        yield "To read the rest, raise the page limit and press Continue."
    if phase == "finished" and settings and not settings.options["assets"]:
        yield "This crawl left out images, scripts and styles. Ready checks those too."
    if gaps:
        commonest = sorted(gaps, key=gaps.__getitem__, reverse=True)[:_MOST_REASONS]
        causes = ", ".join(f"{printable(reason)} ({gaps[reason]:,})" for reason in commonest)
        yield f"{counted(sum(gaps.values()), 'link')} on this site could not be checked: {causes}."
    if owner_of_headers:
        yield f"This site was not sent your headers or cookies: they are for {owner_of_headers}"
