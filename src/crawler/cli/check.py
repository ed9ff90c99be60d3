"""Check links, assets and fragments, and list each broken one with the pages and lines it is on.

The exit status is 0 if the site was checked and all is well, 1 for broken links, 2 if the check
could not be made, and 3 if it is incomplete.
"""

import argparse
import sys
from collections import deque
from contextlib import closing, suppress

from crawler.api import Crawl, crawl
from crawler.cli import warn, warn_of
from crawler.cli.arguments import CRAWL_FLAGS, START, crawl_options, flags_for
from crawler.cli.watch import warn_of_unused_patterns, watch
from crawler.errors import SiteDown, StoreError
from crawler.options import Flag
from crawler.policy.local_site import Folder
from crawler.records import Report
from crawler.report.baseline import Baseline
from crawler.report.formats import FORMATS
from crawler.report.summary import summary_lines
from crawler.store import Store

BROKEN_LINKS = 1
INCOMPLETE = 3

ARGUMENTS = {
    "start": START,
    "format": Flag("the report's format", choices=list(FORMATS), default="text"),
    **flags_for("external", "accept"),
    "baseline": Flag("fail only on broken links that this JSON report lacks", "FILE"),
    "fail_unverified": Flag("exit 1 for any unverified link, on any site"),
    **CRAWL_FLAGS,
}


def run(args: argparse.Namespace) -> int:
    options = crawl_options(args)
    baseline = None if args.baseline is None else Baseline(args.baseline)
    with Store(args.store) as store:
        with crawl(args.start, **{**options, "store": store}, checking=True) as job:
            _drain(job)
        if not job.is_saved:
            return INCOMPLETE  # Whatever the store holds is an earlier run's.
        folder = job.scope.start.folder
        with job.reporting(baseline) as report:
            FORMATS[args.format](report, sys.stdout, folder)
            sys.stdout.flush()
    if args.format not in ("text", "github"):
        for line in summary_lines(report):
            warn(line)
    warn_of_unused_patterns(job)
    if folder and not args.site_url and (subpath := _subpath(report, folder)):
        warn(f"If the site is deployed under {subpath}, add --site-url https://HOST{subpath}")
    if not report.finished and args.store:
        warn(f"The work so far is in {args.store}. A run without --fresh can go on from there.")
    return _exit_status(report, args.fail_unverified)


def _exit_status(report: Report, fail_unverified: bool) -> int:
    if report.finished and (report.broken or (fail_unverified and report.unverified)):
        return BROKEN_LINKS
    return 0 if report.complete else INCOMPLETE


def _subpath(report: Report, folder: Folder) -> str | None:
    """The `/proj/` of a broken link `/proj/a.css` whose `a.css` is in the folder."""
    for finding in report.broken:
        first, _, rest = finding.url.removeprefix(folder.url).partition("/")
        if rest and any(place.href.startswith(f"/{first}/") for place in finding.referrers):
            with suppress(OSError):
                if folder.locate(folder.url + rest):
                    return f"/{first}/"
    return None


def _drain(job: Crawl) -> None:
    """Run until the end, Ctrl-C, a full disk or an outage. What was found is still worth having."""
    try:
        with closing(watch(job)) as records:
            deque(records, maxlen=0)
    except KeyboardInterrupt:
        warn("crawler: interrupted")
    except (StoreError, SiteDown) as error:
        warn_of(error)
