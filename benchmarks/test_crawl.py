"""`crawler crawl` beside Scrapy and wget, and `crawler check` beside lychee, as whole processes."""

import json
import sys
import time
from functools import partial

import pytest

from benchmarks.ratios import Target
from benchmarks.sites import SITES, crawler_command, nginx, output_of, program, site_folder
from crawler import check, crawl
from tests.crawler.server import Site, anchors

# Scrapy as its tutorial sets it up: 8 requests at once to a host, its own link extractor, no log.
SPIDER = """
import re, sys
from scrapy.crawler import CrawlerProcess
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule

class Site(CrawlSpider):
    name = "site"
    start_urls = [sys.argv[1] + "index.html"]
    rules = [Rule(LinkExtractor(allow="^" + re.escape(sys.argv[1])), "show", follow=True)]

    def show(self, response):
        if b"html" in response.headers["Content-Type"]:
            print(response.url)

process = CrawlerProcess({"LOG_ENABLED": False, "TELNETCONSOLE_ENABLED": False})
process.crawl(Site)
process.start()
"""
OVER_SCRAPY = {"small pages": 5, "large pages": 20}
OVER_LYCHEE = {"small pages": 2, "large pages": 8}


@pytest.fixture(scope="module", params=SITES)
def served(request, tmp_path_factory):
    """The site's name, its URL, and the pages that our crawl finds on it."""
    with nginx(site_folder(request.param), tmp_path_factory.mktemp("nginx")) as url:
        yield request.param, url, {r.url for r in crawl(url + "index.html") if r.page}


def test_crawl(measure, served):
    name, url, pages = served
    run = partial(output_of, crawler_command("crawl", url + "index.html"))
    targets = [Target("Scrapy", OVER_SCRAPY[name]), Target("wget")]
    printed = measure(f"crawler crawl, {name}", "urlcore", run, targets=targets, rounds=5)
    assert pages <= {line.partition("#")[0] for line in printed.decode().split()}


def test_crawl_with_scrapy(measure, served):
    pytest.importorskip("scrapy")
    name, url, pages = served
    run = partial(output_of, [sys.executable, "-c", SPIDER, url])
    printed = measure(f"crawler crawl, {name}", "Scrapy", run, rounds=1)
    assert {line.partition("#")[0] for line in printed.decode().split()} == pages


def test_crawl_with_wget(measure, served, tmp_path):
    name, url, pages = served
    flags = ["-r", "-linf", "-nv", "-nd", "--follow-tags=a,area", "--delete-after", "-o", "-"]
    run = partial(output_of, [program("wget"), *flags, url + "index.html"], tmp_path)
    log = measure(f"crawler crawl, {name}", "wget", run, rounds=3)
    assert pages <= {word.removeprefix("URL:").partition("#")[0] for word in log.decode().split()}


@pytest.mark.parametrize("name", SITES)
def test_check(measure, name):
    folder = site_folder(name)
    run = partial(output_of, crawler_command("check", folder, "--format", "json"))
    targets = [Target("lychee", OVER_LYCHEE[name])]
    report = json.loads(measure(f"crawler check, {name}", "urlcore", run, targets=targets))
    assert report["pages"] == len(list(folder.rglob("*.html")))


@pytest.mark.parametrize("name", SITES)
def test_check_with_lychee(measure, name):
    folder = site_folder(name)
    flags = ["--offline", "--include-fragments", "--no-progress", "--format", "json"]
    run = partial(
        output_of, [program("lychee"), *flags, "--root-dir", folder, f"{folder}/**/*.html"]
    )
    rounds = 5 if name == "small pages" else 1
    report = json.loads(measure(f"crawler check, {name}", "lychee", run, rounds=rounds))
    assert report["successful"] > 10_000
    # lychee also takes URLs in running text for links. Those lie outside the folder.
    errors = {error["url"] for errors in report["error_map"].values() for error in errors}
    theirs = {url.partition("#")[0] for url in errors if url.startswith(folder.as_uri())}
    assert theirs == {finding.url.partition("#")[0] for finding in check(folder).broken}


@pytest.mark.parametrize("workers", [1, 8])
def test_a_slow_server(measure, workers):
    """Each page takes the server 50 ms."""
    pages = 40 * workers
    routes = {"/robots.txt": "", "/": anchors(*range(pages))}
    site = Site(routes, fallback=lambda request: time.sleep(0.05) or "")
    try:
        records = measure(
            "a server that takes 50 ms",
            f"{workers} at once",
            lambda: list(crawl(site.url, workers=workers)),
            items=pages,
            unit="ms/page",
            targets=[Target("1 at once", 7)] if workers > 1 else [],
            rounds=1,
        )
    finally:
        site.close()
    assert [record.status for record in records] == [200] * (pages + 1)
