"""Writes a report as text for people or as JSON or CSV, and lists all the formats."""

from typing import Protocol, TextIO

from crawler.policy.local_site import Folder
from crawler.printable import csv_cell
from crawler.records import Finding, Referrer, Report
from crawler.report.ci import write_github, write_junit
from crawler.report.summary import summary_lines
from crawler.report.wording import PageNames, details, findings, heading


class Format(Protocol):
    def __call__(self, report: Report, out: TextIO, folder: Folder | None = None) -> None:
        """`folder` is the one that was checked. Formats for people name its files, not URLs."""


def write_text(report: Report, out: TextIO, folder: Folder | None = None) -> None:
    names = PageNames(folder)
    for outcome, finding in findings(report):
        lines = (f"    {line}" for line in details(finding, names))
        print(heading(outcome, finding, names), *lines, "", sep="\n", file=out)
    print(*summary_lines(report), sep="\n", file=out)


def write_json(report: Report, out: TextIO, folder: Folder | None = None) -> None:
    import json

    document = report._asdict()
    for name in "broken", "unverified", "redirected", "known":
        document[name] = list(map(_as_object, document[name]))
    document["skipped"] = list(map(_as_skipped, report.skipped))
    print(json.dumps(document), file=out)


def write_csv(report: Report, out: TextIO, folder: Folder | None = None) -> None:
    """One row for each place that a broken or unverified link stands."""
    import csv

    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(("outcome", "url", "reason", "page", "line", "href", "redirects"))
    for outcome, finding in findings(report):
        for page, href, line in finding.referrers or [Referrer("", "", 0)]:
            place = page, str(line or ""), href
            cells = outcome, finding.url, finding.reason, *place, " ".join(finding.redirects)
            writer.writerow(map(csv_cell, cells))


FORMATS: dict[str, Format] = {
    "text": write_text,
    "json": write_json,
    "csv": write_csv,
    "junit": write_junit,
    "github": write_github,
}


def _as_object(finding: Finding) -> dict[str, object]:
    referrers = [referrer._asdict() for referrer in finding.referrers]
    return {**finding._asdict(), "referrers": referrers}


def _as_skipped(finding: Finding) -> dict[str, object]:
    redirects = {"redirects": finding.redirects} if finding.redirects else {}
    return {"url": finding.url, "reason": finding.reason, **redirects}
