"""Index a site or a folder of text files, and run queries. The start of a word is enough."""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import BinaryIO

from crawler.cli import warn
from crawler.cli.arguments import CRAWL_FLAGS, crawl_options
from crawler.cli.indexing import built_index, crawl_into, encoding_option, read_lines
from crawler.errors import CrawlError
from crawler.index import Index
from crawler.index.export import quoted
from crawler.index.folder import index_folder
from crawler.options import Flag
from crawler.store import Store
from urlcore.files.atomic import atomic_write
from urlcore.files.pipes import is_closed_pipe
from urlcore.files.read_ahead import in_order

USAGE = "%(prog)s (-u URL | -d DIR | --store FILE) [-q FILE] [-i [FILE]] [-r [FILE]] [-t N]"


def _output(name: str, flag: str, usual: str) -> Flag:
    return Flag(f"write the {name} to FILE, or to {usual}", "FILE", bare=usual, names=[flag])


ARGUMENTS = {
    "url": Flag("index the pages reached from this URL or local path", "URL", names=["-u"]),
    "folder": Flag("index every .txt file below this folder", "DIR", names=["-d"]),
    "queries": Flag("run the queries in this file, one a line", "FILE", names=["-q"]),
    "index_file": _output("index", "-i", "invertedindex.txt"),
    "results_file": _output("results", "-r", "searchresults.txt"),
    "encoding": encoding_option("text and query files"),
    **CRAWL_FLAGS,
    "prefix": Flag("crawl only URLs that start with this (default: any)", "PREFIX"),
    "max_pages": CRAWL_FLAGS["max_pages"]._replace(default=50),
    "workers": Flag("threads", "N", int, names=["-t", "--workers"], default=2),
}


def run(args: argparse.Namespace) -> int:
    building = args.url is not None or args.folder is not None
    _check_arguments(args, building)
    outputs = _checked_outputs(args)
    queries = None if args.queries is None else read_lines(args.queries, "-q", args.encoding)
    if queries == []:
        warn(f"{args.queries} holds no queries, so there will be no results.")
    with Store(args.store, create=building) as store:
        index = Index(store) if building else built_index(store)
        had_credentials = building and _build(index, args, outputs)
        private = had_credentials or _is_private(store)
        if args.index_file is not None:
            with _writing(args.index_file, private) as file:
                index.export(file)
        if queries is not None:
            results = in_order(partial(_answer, index), queries, args.workers)
            _write_results(results, args.results_file, private)
        elif not building and args.index_file is None:
            warn(f"Documents in the index: {len(index):,}. Add -q to search it or -i to write it.")
    return 0


def _check_arguments(args: argparse.Namespace, building: bool) -> None:
    if not building and args.store is None:
        raise CrawlError("nothing to index; give -u URL or -d DIR, or --store with a built index")
    if not building and args.fresh:
        raise CrawlError("--fresh builds the index again, so it needs -u URL or -d DIR")
    if args.folder is not None and not os.path.isdir(args.folder):
        raise CrawlError(f"-d needs a folder, and {args.folder!r} is not one")
    if args.results_file is not None and args.queries is None:
        raise CrawlError("-r writes the results of queries; name a file of them with -q")
    if args.workers < 1:
        raise CrawlError(f"-t needs at least 1 thread, not {args.workers}")
    crawl_options(args)


def _checked_outputs(args: argparse.Namespace) -> set[str]:
    """The real paths of the files to write. They are checked first, so that no crawl is wasted."""
    inputs = {"-q": args.queries, "--store": args.store}
    taken = {os.path.realpath(path): flag for flag, path in inputs.items() if path}
    outputs = set()
    for flag, path in ("-i", args.index_file), ("-r", args.results_file):
        if path is None or _is_device(path):
            continue
        real = os.path.realpath(path)
        if taken.setdefault(real, flag) != flag:
            raise CrawlError(f"{taken[real]} and {flag} both name {path}; give {flag} another file")
        if problem := _why_unwritable(path, real):
            raise CrawlError(f"cannot write the {flag} file {path!r}: {problem}")
        outputs.add(real)
    return outputs


def _is_device(path: str) -> bool:
    return os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))


def _why_unwritable(path: str, real: str) -> str | None:
    folder = os.path.dirname(real)
    if os.path.isdir(real) or path.endswith(os.sep):
        return "it is a folder; name a file"
    if not os.path.isdir(folder):
        return f"there is no folder {folder}"
    if not os.access(folder, os.W_OK) or (os.path.exists(real) and not os.access(real, os.W_OK)):
        return "permission denied"
    return None


def _build(index: Index, args: argparse.Namespace, outputs: set[str]) -> bool:
    """Index the site and the folder, and tell whether the crawl had credentials."""
    job = None if args.url is None else crawl_into(index, args.url, args, anywhere=True)
    indexed = job.tally.indexed if job else 0
    if args.folder is not None:
        with index.batch():
            if args.fresh and args.url is None:
                index.clear()
            options = {"encoding": args.encoding, "threads": args.workers, "outputs": outputs}
            tally = index_folder(index, args.folder, warn=warn, **options)
        warn(str(tally))
        indexed += tally.indexed
    if not indexed:
        wanted = "page with text" if args.folder is None else f"readable .txt file in {args.folder}"
        raise CrawlError(f"nothing was indexed: found no {wanted}")
    return job is not None and job.crawl.has_credentials


def _is_private(store: Store) -> bool:
    """Whether only its owner may read the store, as after a crawl with credentials."""
    return store.path is not None and not os.stat(store.path).st_mode & 0o044


def _answer(index: Index, query: str) -> str:
    hits = index.search(query, partial=True, match="any", snippets=False)
    lines = (f"{quoted(hit.location)}, {hit.count}, {hit.position}\n" for hit in hits)
    return f"{query}\n{''.join(lines)}\n"


def _write_results(results: Iterator[str], path: str | None, private: bool) -> None:
    if path is None:
        sys.stdout.writelines(results)
    else:
        with _writing(path, private) as file:
            file.writelines(map(str.encode, results))


@contextmanager
def _writing(path: str, private: bool) -> Iterator[BinaryIO]:
    try:
        with atomic_write(path, private=private) as file:
            yield file
    except OSError as error:
        if is_closed_pipe(error):
            raise
        raise CrawlError(f"cannot write {path}: {error.strerror}") from None
