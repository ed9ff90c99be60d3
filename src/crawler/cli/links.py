"""Print the absolute links of one page, in order, with repeats."""

import argparse
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from typing import BinaryIO

from crawler.cli import print_urls
from crawler.cli.arguments import crawl_options, flags_for
from crawler.engine.start import StartLoader
from crawler.errors import CrawlError
from crawler.fetch.chunks import CHUNK_SIZE
from crawler.fetch.fetcher import Fetcher
from crawler.options import Flag, Options
from crawler.policy.local_site import url_of_path
from crawler.policy.start import Start, locate_existing
from crawler.urls import WEB, directory
from urlcore import InvalidURL, Link, LinkScanner, Page, canonicalize

_EMPTY_HOST = re.compile(r"(?i)\A(https?:)?//(?=[/?#]|\Z)")
_CLASSIC = (
    "follow the classic anchor printer's rules: each <base> applies to the links after it, an empty"
    " host is localhost, a link with no scheme is http, and only http(s) links are printed"
)
ARGUMENTS = {
    "page": Flag("a URL, a local file, or - for standard input", "PAGE", names=["page"]),
    "base": Flag("the address of a page that comes from a file or from -", "URL"),
    "classic": Flag(_CLASSIC),
    **flags_for("assets", "headers", "cookies", "user_agent"),
    **flags_for("timeout", "max_bytes", "max_redirects"),
}


def run(args: argparse.Namespace) -> int:
    url, page = _load(args)
    print_urls(_classic_links(page.references, url) if args.classic else page.urls)
    return 0


def _load(args: argparse.Namespace) -> tuple[str, Page]:
    base = None if args.base is None else _base(args.base)
    if args.page == "-":
        if base is None and not args.classic:
            raise CrawlError("a page on standard input has no address", "give one with --base URL")
        url = base or "http://localhost/"
        return url, _scan(sys.stdin.buffer, LinkScanner(url, assets=args.assets))
    location = locate_existing(args.page)
    if location.startswith(WEB) or os.path.isdir(location):
        if base is not None:
            raise CrawlError("--base is for a file or standard input", "drop it")
        return _fetch(args)
    url = base or url_of_path(location)
    with open(location, "rb") as file:
        return url, _scan(file, LinkScanner(url, assets=args.assets, root=directory(url)))


def _base(text: str) -> str:
    try:
        return canonicalize(text, normalize_escapes=False, schemes=("http", "https", "file", "ftp"))
    except InvalidURL as error:
        raise CrawlError(
            f"--base must be a whole URL, such as https://example.com/: {error.url}"
        ) from None


def _scan(file: BinaryIO, scanner: LinkScanner) -> Page:
    for chunk in iter(partial(file.read, CHUNK_SIZE), b""):
        scanner.feed(chunk)
    return scanner.close()


def _fetch(args: argparse.Namespace) -> tuple[str, Page]:
    """The first page along the redirects. One that the user names is not subject to robots.txt."""
    options = Options(**crawl_options(args), prefix="", ignore_robots=True)
    start = Start(args.page, options)
    with closing(Fetcher(start, options)) as fetcher:
        for task, fetched in (loader := StartLoader(start, options, fetcher)):
            if fetched.page is not None:
                return task.url, fetched.page
    raise loader.error or CrawlError(f"{start.url} is plain text, which has no links")


def _classic_links(references: Iterable[Link], page_url: str) -> Iterator[str]:
    """The classic anchor printer's rules, which `_CLASSIC` states."""
    base = _on_localhost(page_url)
    for link in references:
        href = _EMPTY_HOST.sub(r"\1//localhost", link.href.strip())
        if href.startswith("//"):
            href = "http:" + href
        url = canonicalize(href, base, normalize_escapes=False, errors="null")
        if url is None:
            continue
        if link.tag == "base":
            base = _on_localhost(url)
        elif url.startswith(WEB):
            yield url


def _on_localhost(url: str) -> str:
    return re.sub(r"\Afile://[^/]*", "http://localhost", url)
