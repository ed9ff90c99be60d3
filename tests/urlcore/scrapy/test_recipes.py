"""Runs the spiders of docs/scrapy.md, as the page has them, against a site on loopback."""

import json
import os
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

MANUAL = Path(__file__).parents[3] / "docs" / "scrapy.md"
PAGES = ["/", *(f"/{number}" for number in range(40))]


class Site(BaseHTTPRequestHandler):
    """Every page links to every page, in several spellings."""

    def do_GET(self):
        path, server = self.path.partition("?")[0], self.server
        server.requests.append((path, self.headers["User-Agent"]))
        if len({agent for _, agent in server.requests}) == server.workers:
            server.all_at_work.set()
        if path != "/":  # One worker must not finish the crawl before the other has started.
            server.all_at_work.wait(60)
        links = (f"<a href={page}#a><a href='{page}?utm_source={path}'>" for page in PAGES)
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write("".join(links).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def crawl(tmp_path):
    """Runs workers to their end, checks that each page was fetched once, and says who fetched."""
    for code, name in re.findall(r"(?s)```python\n(# (\S+)\n.*?)```", MANUAL.read_text("utf-8")):
        (tmp_path / name).write_text(code)
    server = ThreadingHTTPServer(("127.0.0.1", 0), Site)
    server.requests, server.all_at_work = [], threading.Event()
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}"
    workers = []

    def run(spider, names, *arguments):
        server.workers = len(names)
        for name in names:
            command = [sys.executable, "-m", "scrapy", "runspider", spider, *arguments]
            command += ["-a", f"start={url}/", "-o", f"{name}.jsonl", "-L", "ERROR"]
            command += ["-s", f"USER_AGENT={name}", "-s", "TELNETCONSOLE_ENABLED=0"]
            options = {"env": {**os.environ, "no_proxy": "*"}, "stderr": subprocess.PIPE}
            workers.append(subprocess.Popen(command, cwd=tmp_path, text=True, **options))
        for worker in workers:
            assert (worker.communicate(timeout=120)[1], worker.returncode) == ("", 0)
        assert sorted(path for path, _ in server.requests) == sorted(PAGES)
        lines = "".join((tmp_path / f"{name}.jsonl").read_text() for name in names).splitlines()
        scraped = [re.sub("[?#].*", "", json.loads(line)["url"]) for line in lines]
        assert sorted(scraped) == sorted(url + page for page in PAGES)
        return {agent for _, agent in server.requests}

    yield run
    for worker in workers:
        worker.kill()
    server.shutdown()
    server.server_close()


def test_spider_fetches_each_page_once(crawl, tmp_path):
    assert crawl("site_spider.py", ["one"], "-s", "JOBDIR=job") == {"one"}
    assert (tmp_path / "job" / "requests.urlcore").exists()


@pytest.mark.engine
def test_two_workers_share_one_crawl_through_redis(crawl, redis_url):
    arguments = ["-a", "patience=8", "-s", f"REDIS_URL={redis_url}", "-s", "CONCURRENT_REQUESTS=4"]
    assert crawl("shared_spider.py", ["one", "two"], *arguments) == {"one", "two"}
