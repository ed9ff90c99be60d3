"""What the top of the page shows: the form's values, the phase, the counts and any fault."""

import os
from collections.abc import Iterator

from crawler.printable import printable
from crawler.readable import readable
from crawler.report.summary import counted
from crawler.results import Settings, Summary
from crawler.urls import directory
from crawler.web.form import Form, as_field
from crawler.web.lists import Json
from crawler.web.state import ServerState
from crawler.web.store_view import Contents, StoreView

_MOST_REASONS = 3


def read_status(state: ServerState) -> Json:
    with state.lock:
        # Asked first: if the job has ended by now, all that is read below is final.
        is_running = state.is_running
        job, shown, pending = state.job, state.shown, state.pending
        found = shown.contents() if shown else None
        file = state.saved and {
            "name": os.path.basename(state.saved.path),
            "is_shown": shown is state.saved,
            "saved": _described(state.saved, state.saved.contents()),
            "has_unsaved": state.unsaved is not None,
        }
    _, _, settings, summary = found or (None,) * 4
    notes: list[str] = []
    can_continue = False
    if job and is_running:
        phase = "stopping" if job.is_stopping else "starting" if pending else "running"
    else:
        phase = "text only" if found else "empty"
        if shown and settings and summary:
            phase, *notes = _phase_and_notes(shown, settings, summary)
            can_continue = summary.is_cut_short
        if job and pending:  # The new crawl came to nothing, so the results are an earlier one's.
            phase = "cancelled" if job.is_stopping else "failed"
    if job and (site := state.secrets.kept_for):
        notes.append(f"This site was not sent your headers or cookies: they are for {site}")

    if job and pending and is_running:
        form = _fields(pending.form, job.crawl.prefix)
    elif settings and summary:
        prefix, limit, external = map(settings.options.get, ("prefix", "max_pages", "external"))
        form = _fields(Form(settings.start, prefix, limit or 0, bool(external)), summary.prefix)
        form["has_password"] = settings.has_password
    else:
        form = _fields(state.first_form, state.first_form.prefix or "")
    fault = job.fault if job and not is_running else None
    return {
        "phase": phase,
        "can_continue": can_continue,
        "notes": notes,
        "form": form,
        "results": shown and _described(shown, found),
        "job": job and {"number": job.number, "is_shown": pending is None},
        "progress": job.crawl.progress()._asdict() if job and is_running else None,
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


def _fields(form: Form, prefix_in_force: str) -> Json:
    return {
        **form._asdict(),
        "start": as_field(form.start),
        "prefix": as_field(prefix_in_force),
        "is_prefix_chosen": form.prefix is not None,
    }


def _phase_and_notes(view: StoreView, settings: Settings, summary: Summary) -> Iterator[str]:
    """How a crawl that is not running ended, and then any sentences to explain that."""
    if not summary.finished:
        yield "stopped"
    elif summary.queued:
        yield "limit reached"
        yield "To read the rest, raise the page limit and press Continue."
    else:
        report = view.snapshot(may_lag=False).report
        yield "finished" if report.complete else "incomplete"
        if report.complete and not settings.options["assets"]:
            yield "This crawl left out images, scripts and styles. Ready checks those too."
        if gaps := report.gaps:
            commonest = sorted(gaps, key=gaps.__getitem__, reverse=True)[:_MOST_REASONS]
            causes = ", ".join(f"{printable(reason)} ({gaps[reason]:,})" for reason in commonest)
            links = counted(sum(gaps.values()), "link")
            yield f"{links} on this site could not be checked: {causes}."
