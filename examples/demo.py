"""Canonicalises some URLs, then serves the site beside this file on loopback and crawls it."""

import contextlib
import functools
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import crawler
import urlcore

SITE = Path(__file__).parent / "site"
URLS = [
    "HTTPS://Example.COM:443/a/./b/../c?x=%7e",
    "https://example.com/a/c?x=~&utm_source=news#top",
    "http://Bücher.example/größe",
    "http://0x7f.1/",
    "/logs/2026/../2027/",
    "not a URL",
]


def show_canonical_forms():
    print("Canonical forms:")
    for url, canonical in zip(URLS, urlcore.canonicalize(URLS, errors="null"), strict=True):
        print(f"  {url:50}{canonical}")
    seen = urlcore.VisitedSet(drop_params=urlcore.TRACKING_PARAMS, drop_fragment=True)
    seen.add_many(URLS[:-1])
    print(f"Without tracking and fragments, the first {len(URLS) - 1} are {len(seen)} pages.")


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving(folder):
    handler = functools.partial(QuietHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def show_crawl():
    with serving(SITE) as start:
        print(f"A breadth-first crawl of {start}:")
        for record in crawler.crawl(start):
            if record.page is None:
                found = f"broken, linked from {record.referrer}"
            else:
                found = f"{record.page.title!r}, links: {len(record.page.links)}"
            print(f"  depth {record.depth}  {record.status}  {record.url:45}{found}")


if __name__ == "__main__":
    print(f"The core is {'compiled' if urlcore.COMPILED else 'interpreted'}.\n")
    show_canonical_forms()
    print()
    show_crawl()
