"""The lines that end a crawl or a check: the counts, what was left out, and what to do about it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from crawler import reasons
from crawler.printable import printable
from crawler.records import Report

#: The flag that raises each limit.
_LIMITS = {
    reasons.TOO_DEEP: "--max-depth",
    reasons.URL_TOO_LONG: "--max-url-length",
    reasons.REPEATING_PATH: "--max-repeats",
    reasons.NESTING_PAGE: "--max-variants",
    reasons.QUERY_VARIANTS: "--max-variants",
    reasons.PAGE_CAP: "--max-pages",
    reasons.TIMEOUT: "--timeout",
    reasons.BODY_TOO_LARGE: "--max-bytes",
    reasons.TOO_MANY_REDIRECTS: "--max-redirects",
}
#: The flag that lets in what a reason left out.
_FLAGS = _LIMITS | {
    reasons.OUTSIDE_PREFIX: "--prefix",
    reasons.OUTSIDE_FOLDER: "--prefix",
    reasons.ROBOTS: "--ignore-robots on your own site",
    reasons.PROBE_FORBIDDEN: "--ignore-robots on your own site",
}
_CHECK_FLAGS = _FLAGS | {reasons.OUTSIDE_PREFIX: "--external to check them"}

_OR_EXCLUDE = ", or leave them out with --exclude"
#: The step that clears each kind of gap.
_STEPS = {
    **{reason: f"raise {flag}{_OR_EXCLUDE}" for reason, flag in _LIMITS.items()},
    reasons.NOT_REACHED: "run the check to its end",
    reasons.CHALLENGE: "let the crawler through the firewall",
    reasons.SIGN_ON: "send valid credentials with -H or --cookies" + _OR_EXCLUDE,
    reasons.ROBOTS: "use --ignore-robots if the site is yours" + _OR_EXCLUDE,
    reasons.OTHER_ROBOTS: "check that site by itself" + _OR_EXCLUDE,
    reasons.OUTSIDE_FOLDER: "check a folder that holds them" + _OR_EXCLUDE,
    reasons.SYMBOLIC_LINK: "copy the files in, or widen --prefix",
    reasons.CATCH_ALL: "have the server answer 404 for a missing page" + _OR_EXCLUDE,
    reasons.PROBE_FAILED: "try again, or do without it: --exclude urlcorenosuchpage",
    reasons.BLANK_START: "check a build whose pages are rendered to HTML",
}
_SEND_CREDENTIALS = "send credentials with -H or --cookies, let the crawler through any firewall"
_SLOW_DOWN = "slow down with --delay or --per-host"
_STATUS_STEPS = {"401": _SEND_CREDENTIALS, "403": _SEND_CREDENTIALS}
_STATUS_STEPS |= {"429": _SLOW_DOWN, "503": _SLOW_DOWN}


def summary_lines(report: Report) -> Iterator[str]:
    # A list of URLs is checked without reading any page's links.
    checked = f"Checked {counted(report.pages, 'page')}" if report.pages else "Checked"
    known = len({each.url for each in report.known} - {each.url for each in report.broken})
    baseline = "" if report.mended is None else f" {known:,} known,"
    yield (
        f"{checked}: {counted(report.ok, 'URL')} ok, {len(report.broken):,} broken,{baseline}"
        f" {len(report.unverified):,} unverified, {len(report.skipped):,} skipped."
    )
    if report.mended:
        yield f"  {report.mended:,} mended since the baseline (save a new one to keep them so)"
    if report.redirected:
        yield f"  {len(report.redirected):,} ok after a redirect (--format json lists them)"
    if report.outside_prefix:
        pages = counted(report.outside_prefix, "page")
        yield f"  {pages} ok but not read: outside the prefix (widen --prefix to read them)"
    # A skipped URL that is a gap is listed with the gaps, and not here as well.
    skipped_gaps = Counter(report.gaps) - Counter(each.reason for each in report.unverified)
    yield from left_out_lines(Counter(report.left_out) - skipped_gaps, _CHECK_FLAGS)
    yield from gap_lines(report)


def gap_lines(report: Report) -> Iterator[str]:
    """Why the check is incomplete, and what would complete it. Nothing if it is complete."""
    if not report.complete:
        state = "is incomplete" if report.finished else "did not finish"
        yield f"The check {state}, so there may be more broken links."
        for reason, count in _most_first(report.gaps):
            yield printable(f"  {count:,} not checked: {reason} ({_step(reason)})")


def left_out_lines(counts: Mapping[str, int], flags: Mapping[str, str] = _FLAGS) -> list[str]:
    """A line for each reason, most URLs first, with the flag that would let them in."""
    return [
        f"  {count:,} left out: {reason}" + (f" (use {flags[reason]})" if reason in flags else "")
        for reason, count in _most_first(counts)
    ]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _most_first(counts: Mapping[str, int]) -> list[tuple[str, int]]:
    found = (item for item in counts.items() if item[1] > 0)
    return sorted(found, key=lambda item: (-item[1], item[0]))


def _step(reason: str) -> str:
    if status := re.match(r"([1-9][0-9]{2}) ", reason):
        return f"{_STATUS_STEPS.get(status[1], 'try again')}, or use --accept {status[1]}"
    return _STEPS.get(reason, "fix the cause and try again" + _OR_EXCLUDE)
