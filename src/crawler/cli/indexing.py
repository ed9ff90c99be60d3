"""What `crawler index` and `crawler search` share: the user's text files, and getting an index."""

import argparse
from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING, Any, BinaryIO

from crawler import results
from crawler.cli import warn
from crawler.cli.arguments import crawl_options
from crawler.errors import CrawlError
from crawler.index import Index
from crawler.index.tables import holds_index
from crawler.options import Flag
from crawler.store import Store
from urlcore.files.text import UndecodableText, known_encoding, text_lines

if TYPE_CHECKING:
    from crawler.index.pages import IndexingCrawl


def encoding_option(files: str) -> Flag:
    summary = f"encoding of {files} that have no byte order mark (default: utf-8)"
    return Flag(summary, "NAME", known_encoding)


def read_lines(path: str, flag: str, encoding: str | None) -> list[str]:
    """The lines of the file that `flag` names."""
    try:
        with open(path, "rb") as file:
            return list(stripped_lines(file, path, encoding))
    except OSError as error:
        raise CrawlError(f"cannot read the {flag} file {path}: {error.strerror}") from None


def stripped_lines(file: BinaryIO, name: str, encoding: str | None) -> Iterator[str]:
    """The lines that are not blank, as they arrive."""
    try:
        yield from filter(None, map(str.strip, text_lines(file, encoding)))
    except UndecodableText as error:
        raise CrawlError(f"{name}: {error}") from None


def crawl_into(index: Index, start: str, args: argparse.Namespace, **more: Any) -> "IndexingCrawl":
    """Index the pages reached from `start`, print the summary and return the finished job."""
    from crawler.cli.watch import watch
    from crawler.index.pages import IndexingCrawl
    from crawler.report.summary import left_out_lines

    with (
        IndexingCrawl(index, start, **crawl_options(args) | more) as job,
        closing(watch(job.crawl)) as records,
    ):
        for record in records:
            job.take(record)
    for line in (str(job.tally), *left_out_lines(job.crawl.left_out)):
        warn(line)
    return job


def built_index(store: Store) -> Index:
    """The index that an earlier command left in the store, after a warning if it may mislead."""
    if not holds_index(store):
        advice = "build one with: crawler search START --store FILE"
        raise CrawlError(f"{store.path} holds no index", advice)
    summary, settings = results.summary(store), results.settings(store)
    if settings and not settings.options["indexed"]:
        warn(f"The index is from an earlier crawl: the last, of {settings.start}, kept no text.")
    elif settings and summary and summary.is_cut_short:
        warn(
            f"The crawl of {settings.start} was cut short, so pages may be missing."
            " Crawl into this store again, with a higher --max-pages if need be."
        )
    return Index(store)
