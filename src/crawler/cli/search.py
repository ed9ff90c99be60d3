"""Crawl a site, then answer queries, one a line, until the end of input or -1."""

import argparse
import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import takewhile

from crawler.cli import warn
from crawler.cli.arguments import CRAWL_FLAGS, START
from crawler.cli.indexing import (
    built_index,
    crawl_into,
    encoding_option,
    read_lines,
    stripped_lines,
)
from crawler.errors import CrawlError
from crawler.index import Hit, Hits, Index
from crawler.index.search.query import parse_query
from crawler.options import DEFAULTS, Flag
from crawler.printable import printable
from crawler.store import Store

_PROMPT = "search> "
_QUIT = "-1"
_HITS_ON_SCREEN = 10
_PAGES_ANYWHERE = 100
_CAP_NOTE = f" (default: {DEFAULTS.max_pages}; {_PAGES_ANYWHERE} with --prefix '')"

USAGE = "%(prog)s (START | --store FILE) [--query TEXT] [options]"
ARGUMENTS = {
    "start": START._replace(help="a URL or local path; without it, search --store", bare=""),
    "query": Flag("answer this one query, and read no others", "TEXT"),
    "ignore": Flag("a file of words that count for nothing", "FILE"),
    "partial": Flag("match every word that starts with a query word", default=False),
    "rank": Flag("by relevance, or by exact matches", choices=["bm25", "count"], default="bm25"),
    "limit": Flag(
        f"list the best N pages (default: all; {_HITS_ON_SCREEN} on a terminal)", "N", int
    ),
    "format": Flag("jsonl gives one object a hit", choices=["text", "jsonl"], default="text"),
    "encoding": encoding_option("the ignore file and piped queries"),
    **CRAWL_FLAGS,
    "max_pages": Flag(CRAWL_FLAGS["max_pages"].help + _CAP_NOTE, "N", int),
}


def run(args: argparse.Namespace) -> int:
    _check_arguments(args)
    ignore = [] if args.ignore is None else read_lines(args.ignore, "--ignore", args.encoding)
    limit = args.limit or (_HITS_ON_SCREEN if sys.stdout.isatty() else None)
    options = {"partial": args.partial, "rank": args.rank, "ignore": ignore, "limit": limit}
    with Store(args.store, create=args.start is not None) as store:
        index = built_index(store) if args.start is None else _crawled_index(store, args)
        for query in _queries(args.encoding) if args.query is None else [args.query]:
            if not parse_query(query, args.partial, ignore, by_count=True).terms:
                warn(f"There is no word to search for in {query!r}, or each one is ignored.")
            sys.stdout.writelines(_FORMATS[args.format](query, index.search(query, **options)))
            sys.stdout.flush()
    return 0


def _check_arguments(args: argparse.Namespace) -> None:
    if args.start is None and args.store is None:
        raise CrawlError("nothing to search; give a START to crawl, or --store with a built index")
    if args.start is None and args.fresh:
        raise CrawlError("--fresh crawls again, so it needs a START")
    if args.limit is not None and args.limit < 1:
        raise CrawlError(f"--limit must be at least 1, not {args.limit}")


def _crawled_index(store: Store, args: argparse.Namespace) -> Index:
    index = Index(store)
    if args.max_pages is None:  # A crawl with no prefix has no natural end.
        args.max_pages = _PAGES_ANYWHERE if args.prefix == "" else DEFAULTS.max_pages
    if not crawl_into(index, args.start, args, every_file=args.rank != "count").tally.indexed:
        raise CrawlError("nothing was indexed: found no page with text")
    return index


def _queries(encoding: str | None) -> Iterable[str]:
    piped = stripped_lines(sys.stdin.buffer, "standard input", encoding)
    return takewhile(_QUIT.__ne__, filter(None, _typed_lines()) if sys.stdin.isatty() else piped)


def _typed_lines() -> Iterator[str]:
    """The prompt stays out of standard output when that is not the terminal."""
    on_screen = sys.stdout.isatty()
    if on_screen:
        with suppress(ImportError):
            import readline  # noqa: F401  (gives input() editing and history)
    warn(f"Type words to search for. {_QUIT} or Ctrl-D quits.")
    while True:
        try:
            if not on_screen:
                print(_PROMPT, end="", file=sys.stderr, flush=True)
            yield input(_PROMPT if on_screen else "").strip()
        except UnicodeDecodeError:
            warn(f"That was not {sys.stdin.encoding} text; check the terminal's encoding.")
        except EOFError:
            print(file=sys.stderr)
            return


def _as_text(query: str, hits: Hits) -> Iterator[str]:
    few = {0: "No page matches", 1: "1 page matches"}
    matching = few.get(hits.total, f"{hits.total:,} pages match")
    shown = f"; the best {len(hits):,}" if len(hits) < hits.total else ""
    yield f'{matching} "{printable(query)}"{shown}\n'
    for hit in hits:
        rating = f"{hit.rating:.2f}" if isinstance(hit.rating, float) else hit.rating
        line = printable(f"{rating:>6}  {hit.shown_location}  {hit.title}")
        yield line.rstrip() + "\n"
        yield f"{'':8}{_highlighted(hit)}\n"
    yield "\n"


def _highlighted(hit: Hit) -> str:
    bold = sys.stdout.isatty() and not os.getenv("NO_COLOR") and os.getenv("TERM") != "dumb"
    style = "\x1b[1m{}\x1b[0m" if bold else "**{}**"
    parts = ((printable(text), lit) for text, lit in hit.snippet_parts())
    return "".join(style.format(text) if lit else text for text, lit in parts)


def _as_jsonl(query: str, hits: Hits) -> Iterator[str]:
    for hit in hits:
        row = {"query": query, "rating": hit.rating, "url": hit.shown_location, "title": hit.title}
        found = {"count": hit.count, "position": hit.position}
        shown = {"snippet": hit.snippet, "highlights": hit.highlights}
        yield json.dumps({**row, **found, **shown}) + "\n"


_FORMATS = {"text": _as_text, "jsonl": _as_jsonl}
