"""URL workloads: the corpus in ../shared when it is there, and seeded look-alikes when not."""

import functools
import gzip
import random
from pathlib import Path

import pytest

import urlcore

CORPUS = Path(__file__).parents[2] / "shared" / "corpus"
WORDS = ["news", "blog", "wiki", "docs", "images", "2026", "index", "article", "search", "product"]


def read_lines(name):
    return gzip.decompress((CORPUS / name).read_bytes()).decode("utf-8-sig").split("\n")[:-1]


def made_up_path(pick, depth):
    segments = ["-".join(pick.sample(WORDS, pick.randint(1, 3))) for _ in range(depth)]
    return "/" + "/".join(segments) + pick.choice(["", "/", ".html", ".png"] if depth else [""])


def made_up_url(pick, depth, query_share):
    host = f"{pick.choice(WORDS)}.{pick.choice(WORDS)}{pick.randrange(99)}.example"
    url = f"{pick.choice(['http', 'https'])}://{host}{made_up_path(pick, pick.randint(0, depth))}"
    if pick.random() < query_share:
        names = pick.sample([*WORDS, "utm_source"], pick.randint(1, 5))
        url += "?" + "&".join(f"{name}={pick.choice(['a%2Fb', 12345, 'en'])}" for name in names)
    return url


def blemished(pick, url):
    scheme, _, host, rest = url.split("/", 3)
    flaws = pick.sample(range(6), pick.randint(1, 3))
    origin = f"{scheme}//{host}".upper() if 0 in flaws else f"{scheme}//{host}"
    pieces = {1: ":443", 2: "/a/b/../.././x", 3: "/caf%c3%a9%7e", 4: "/größe a"}
    middle = "".join(piece for flaw, piece in pieces.items() if flaw in flaws)
    return f"{origin}{middle}/{rest}" + ("#section-2 " if 5 in flaws else "")


@functools.cache
def workload(name):
    """The URLs of "clean", "web" or "messy", less the handful that are not URLs."""
    if CORPUS.is_dir():
        lines = read_lines(f"{name}.txt.gz")
        return [line for line in lines if urlcore.canonicalize(line, errors="null")]
    pick = random.Random(name)
    if name == "clean":
        return [made_up_url(pick, 2, 0.05) for _ in range(48_000)]
    urls = [made_up_url(pick, 7, 0.2) for _ in range(9_000)]
    return urls if name == "web" else [blemished(pick, url) for url in urls]


@functools.cache
def links():
    """Pairs of a page's URL and one `href` on it."""
    if CORPUS.is_dir():
        return [tuple(line.split("\t", 1)) for line in read_lines("links.tsv.gz")]
    pick = random.Random("links")
    return [
        (page, pick.choice([made_up_url(pick, 4, 0.2), made_up_path(pick, 3), "../a.html", "#top"]))
        for page in [made_up_url(pick, 3, 0) for _ in range(90)]
        for _ in range(240)
    ]


def by_can_ada(urls):
    parse = pytest.importorskip("can_ada").parse
    return [parse(url).href for url in urls]


def repeated(name, count):
    urls = workload(name)
    return (urls * (count // len(urls) + 1))[:count]


def distinct(count):
    """`count` different web URLs."""
    urls = [url.partition("#")[0] for url in workload("web")]
    urls = urlcore.canonicalize(urls)
    return [f"{urls[row % len(urls)]}{row}" for row in range(count)]
