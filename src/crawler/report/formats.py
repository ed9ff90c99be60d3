"""Writes a report in each of its formats."""

import os
from typing import Protocol, TextIO

from crawler.policy.local_site import Folder
from crawler.printable import csv_cell, printable
from crawler.records import BROKEN, Finding, Referrer, Report
from crawler.report.summary import gap_lines, summary_lines
from crawler.report.wording import FIRST_PLACES, PageNames, details, findings, heading, place

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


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


def write_github(report: Report, out: TextIO, folder: Folder | None = None) -> None:
    """GitHub shows only a step's first annotations, so each link gets one before any gets two."""
    names = PageNames(folder, os.environ.get("GITHUB_WORKSPACE"))
    if not report.complete:
        print(_command("error", "\n".join(gap_lines(report)), title="Incomplete check"), file=out)
    for number in range(FIRST_PLACES):
        for outcome, finding in findings(report):
            if number == 0 or number < len(finding.referrers):
                print(_annotation(outcome, finding, number, names), file=out)
    print(*summary_lines(report), sep="\n", file=out)


def _annotation(outcome: str, finding: Finding, number: int, names: PageNames) -> str:
    lines = [heading(outcome, finding, names)]
    lines += [place(finding.referrers[number], names)] if number else details(finding, names)
    where = {}
    if finding.referrers and (file := names.file(finding.referrers[number].page)):
        where = {"file": printable(file), "line": str(finding.referrers[number].line or 1)}
    level = "error" if outcome == BROKEN else "warning"
    return _command(level, "\n".join(lines), **where, title=f"{outcome.capitalize()} link")


def _command(name: str, message: str, **properties: str) -> str:
    listed = ",".join(f"{key}={value.translate(_IN_PROPERTY)}" for key, value in properties.items())
    return f"::{name} {listed}::{message.translate(_IN_MESSAGE)}"


def write_junit(report: Report, out: TextIO, folder: Folder | None = None) -> None:
    """A failure for each broken link, a skip for each unverified one, and a case for the run.

    GitLab shows an element's text and not its `message`, so the text says everything.
    """
    from xml.etree import ElementTree as xml

    names = PageNames(folder, os.environ.get("CI_PROJECT_DIR"))
    suite = xml.Element(
        "testsuite",
        name="crawler check",
        tests=str(len(report.broken) + len(report.unverified) + 1),
        failures=str(len(report.broken)),
        errors=str(int(not report.complete)),
        skipped=str(len(report.unverified)),
    )
    run = xml.SubElement(suite, "testcase", classname="crawl", name="the check finishes")
    if lines := list(gap_lines(report)):
        xml.SubElement(run, "error", message=lines[0]).text = "\n".join(lines)
    for outcome, finding in findings(report):
        case = xml.SubElement(suite, "testcase", classname="links", name=printable(finding.url))
        if finding.referrers and (file := names.file(finding.referrers[0].page)):
            case.set("file", printable(file))
        tag = "failure" if outcome == BROKEN else "skipped"
        result = xml.SubElement(case, tag, message=printable(finding.reason))
        result.text = "\n".join((heading(outcome, finding, names), *details(finding, names)))
    root = xml.Element("testsuites")
    root.append(suite)
    xml.indent(root)
    print('<?xml version="1.0" encoding="utf-8"?>', file=out)
    print(xml.tostring(root, encoding="unicode"), file=out)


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
