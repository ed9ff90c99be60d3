"""Runs a crawl in front of the user: notices, failures and live progress on standard error."""

import sys
from collections.abc import Generator
from contextlib import AbstractContextManager, nullcontext

from crawler.api import Crawl
from crawler.cli import warn
from crawler.records import Record

_NO_CREDENTIALS = "The start redirects to another origin, which gets no credentials; start there."


def watch(crawl: Crawl) -> Generator[Record, None, None]:
    """Yield the records, then close the crawl. A start that fails then raises `CrawlError`."""
    if crawl.resumed:
        warn(f"Resuming the crawl of {crawl.start}; --fresh would start over.")
    start, is_check = crawl.scope.start, crawl.scope.checking
    with crawl, _live_progress(crawl) if sys.stderr.isatty() else nullcontext():
        may_lose_credentials = start.credentials and not start.folder
        for record in crawl:
            if may_lose_credentials and not start.credentials.go_to(crawl.scope.home):
                warn(_NO_CREDENTIALS)
            may_lose_credentials = False
            if not is_check and record.error and not crawl.error:
                warn(_failure_line(record))
            yield record
            del record  # A large page should be gone before the next is read.
    if crawl.error:
        raise crawl.error
    if not is_check:  # A check's patterns may yet match a fragment in its report.
        warn_of_unused_patterns(crawl)


def warn_of_unused_patterns(crawl: Crawl) -> None:
    for pattern in crawl.exclusions.unused if crawl.complete else ():
        warn(f"--exclude '{pattern}' matched nothing.")


def _failure_line(record: Record) -> str:
    link = record.redirects[0] if record.redirects else record.url
    end = f" at {record.url}" if link != record.url else ""
    source = f" (on {record.referrer})" if record.referrer else ""
    return f"cannot load {link}{source}: {record.error}{end}"


def _live_progress(crawl: Crawl) -> AbstractContextManager[object]:
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    def line() -> Text:
        now = crawl.progress()
        rate = now.tried / max(now.seconds, 0.001)
        return Text(
            f"{now.pages:,} pages, {now.queued:,} queued, {rate:,.0f}/s, {now.broken:,} broken"
        )

    console = Console(stderr=True, soft_wrap=True)
    # Results may be on their way to a file or a pipe, and must not be drawn into the terminal.
    return Live(
        console=console, get_renderable=line, transient=True, redirect_stdout=sys.stdout.isatty()
    )
