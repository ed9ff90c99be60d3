"""Crawls a site whose redirects lead to URLs that the options merge with their sources."""

import json
import os
import subprocess
import sys
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

REDIRECTS = {
    "/shop": "/shop?utm_source=site",
    "/docs": "/docs/",
    "/files": "files/",
    "/gate": "/check",
    "/check": "/gate?utm_id=1",
    "/old": "/shop",
    "/loop": "/loop/",
    "/loop/": "/loop",
}
LINKS = {
    "/": ["/shop", "/docs", "/files", "/gate", "/old", "/loop", "/refresh", "/endless?utm_n=1"],
    "/other-spellings": ["/shop?utm_source=site", "/docs/", "/files/"],
    "/docs/": ["page", "/docs"],
    "/files/": ["page"],
}
SUBTREES = ["/shop?utm_source=site", "/docs/", "/docs/page", "/files/", "/files/page"]
PAGES = ["/", *SUBTREES, "/gate?utm_id=1", "/refresh/"]
SPIDER = """
import scrapy

class Spider(scrapy.Spider):
    name = "site"

    async def start(self):
        yield scrapy.Request(self.first)

    def parse(self, response):
        yield {"url": response.url}
        yield from response.follow_all(css="a")
"""
SETTINGS = {
    "REQUEST_FINGERPRINTER_CLASS": "urlcore.scrapy.RequestFingerprinter",
    "URLCORE_OPTIONS": json.dumps({"drop_params": ["utm_*"], "merge": ["trailing_slash"]}),
    "TELNETCONSOLE_ENABLED": 0,
    "LOG_LEVEL": "ERROR",
}
SHARED_FILTER = """
import scrapy_redis.dupefilter

class Filter(scrapy_redis.dupefilter.RFPDupeFilter):
    @classmethod
    def from_spider(cls, spider):
        shared = super().from_spider(spider)
        shared.request_fingerprint = spider.crawler.request_fingerprinter.fingerprint
        return shared

Spider.custom_settings = {"DUPEFILTER_CLASS": Filter}
"""


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests[self.path] += 1
        location = self.path + "1" if "endless" in self.path else REDIRECTS.get(self.path)
        self.send_response(301 if location else 200)
        self.send_header("Content-Type", "text/html")
        if location:
            self.send_header("Location", location)
        self.end_headers()
        if self.path == "/refresh":
            self.wfile.write(b"<meta http-equiv='refresh' content='0; url=/refresh/'>")
        self.wfile.write(
            "".join(f"<a href='{to}'></a>" for to in LINKS.get(self.path, [])).encode()
        )

    def log_message(self, *arguments):
        pass


@pytest.fixture
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        server.requests = Counter()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def crawl(site, tmp_path):
    """Returns the paths that were scraped, and Scrapy's errors."""

    def run(first="/", code="", **settings):
        (tmp_path / "spider.py").write_text(SPIDER + code)
        url = f"http://127.0.0.1:{site.server_port}"
        command = [sys.executable, "-m", "scrapy", "runspider", "spider.py", "-o", "-:jsonl"]
        command += [f"--set={name}={value}" for name, value in (SETTINGS | settings).items()]
        done = subprocess.run(
            [*command, "-a", f"first={url}{first}"],
            cwd=tmp_path,
            env={**os.environ, "no_proxy": "*"},
            capture_output=True,
            text=True,
            timeout=120,
        )
        urls = [json.loads(line)["url"] for line in done.stdout.splitlines()]
        return Counter(found.removeprefix(url) for found in urls), done.stderr

    return run


@pytest.mark.parametrize("name", ["urlcore.scrapy.DupeFilter", "scrapy.dupefilters.RFPDupeFilter"])
def test_every_target_is_fetched_once_and_loops_end(crawl, site, name):
    assert crawl(DUPEFILTER_CLASS=name) == (Counter(PAGES), "")
    assert {site.requests[page] for page in PAGES} == {1}
    assert site.requests["/loop"] == 2


def test_the_cache_gives_the_pages_under_either_spelling(crawl, site):
    assert crawl(HTTPCACHE_ENABLED=1) == (Counter(PAGES), "")
    site.requests.clear()
    scraped = Counter(["/other-spellings", *SUBTREES])
    assert crawl("/other-spellings", HTTPCACHE_ENABLED=1) == (scraped, "")
    assert list(site.requests) == ["/other-spellings"]


@pytest.mark.engine
def test_redis_loses_no_target_and_refuses_a_filter_that_is_not_shared(crawl, redis_url):
    redis = {"SCHEDULER": "scrapy_redis.scheduler.Scheduler", "REDIS_URL": redis_url}
    assert crawl(code=SHARED_FILTER, **redis) == (Counter(PAGES), "")
    scraped, errors = crawl(DUPEFILTER_CLASS="urlcore.scrapy.DupeFilter", **redis)
    assert not scraped and "the workers of scrapy-redis cannot share it" in errors
