"""Crawl breadth first, and print the start URL and each distinct link found, one a line."""

import argparse
from collections.abc import Iterable, Sequence
from contextlib import closing

from crawler.api import crawl
from crawler.cli import print_urls, warn
from crawler.cli.arguments import CRAWL_FLAGS, START, crawl_options, flags_for
from crawler.cli.watch import watch
from crawler.errors import CrawlError
from crawler.options import Flag
from crawler.records import Record
from crawler.report.summary import counted, left_out_lines
from crawler.urls import without_password

_URL_FIELDS = ("url", "referrer", "location")
_FIELDS = "url status depth referrer outcome error location media_type title"

ARGUMENTS = {
    "start": START,
    "format": Flag(
        "jsonl gives a record for each URL fetched", choices=["text", "jsonl"], default="text"
    ),
    **flags_for("text"),
    **CRAWL_FLAGS,
}


def run(args: argparse.Namespace) -> int:
    if args.text and args.format != "jsonl":
        raise CrawlError("--text adds to the JSON records, so it needs --format jsonl")
    job = crawl(args.start, **crawl_options(args))
    with closing(watch(job)) as records:
        if args.format == "jsonl":
            _print_records(records, _FIELDS.split() + ["text"] * args.text)
        else:
            _print_links(job.start, (record for record in records if not job.error))
    progress = job.progress()
    warn(f"Crawled {counted(progress.pages, 'page')}; {progress.broken:,} broken.")
    for line in left_out_lines(job.left_out):
        warn(line)
    return 0


def _print_links(start: str, records: Iterable[Record]) -> None:
    for number, record in enumerate(records):
        new = [link for link in record.links if link != start]
        print_urls(new if number else [start, *new])


def _print_records(records: Iterable[Record], fields: Sequence[str]) -> None:
    import json

    for record in records:
        row = {field: getattr(record, field) for field in fields}
        row |= {field: without_password(row[field]) for field in _URL_FIELDS if row[field]}
        print(json.dumps(row), flush=True)
