import re
import shutil
import subprocess
import threading
import time
from pathlib import Path

import pytest

from crawler import CrawlError, crawl
from tests.crawler.server import Reply, anchors, redirect


def paths(site, records):
    return [record.url.removeprefix(site.url) for record in records]


def crawler_threads():
    return [thread for thread in threading.enumerate() if thread.name == "crawler"]


def test_pages_come_breadth_first_and_once_each(serve):
    site = serve(
        {
            "/": anchors("a", "b#part", "./a", "x/../b", "%61"),
            "/a": anchors("deep", "/"),
            "/b": anchors("a", "gone"),
            "/deep": "",
        }
    )
    records = list(crawl(site.url))
    assert [(r.url, r.status, r.depth, r.referrer) for r in records] == [
        (f"{site.url}/", 200, 0, None),
        (f"{site.url}/a", 200, 1, f"{site.url}/"),
        (f"{site.url}/b", 200, 1, f"{site.url}/"),
        (f"{site.url}/deep", 200, 2, f"{site.url}/a"),
        (f"{site.url}/gone", 404, 2, f"{site.url}/b"),
    ]
    assert sorted(site.paths) == ["/", "/a", "/b", "/deep", "/gone"]
    assert (records[-1].error, records[-1].page) == ("404 Not Found", None)
    assert records[1].page.urls == [f"{site.url}/deep", f"{site.url}/"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ["/docs/a", "/docs/b", "/docs/c.pdf"]),
        ({"prefix": "/"}, ["/docs/a", "/docs/b", "/top", "/docs/c.pdf"]),
        ({"prefix": "/docs/b"}, ["/docs/a", "/docs/b"]),
        ({"anywhere": True}, ["/docs/a", "/docs/b", "/top", "/docs/c.pdf"]),
        ({"max_depth": 0}, ["/docs/a"]),
        ({"max_depth": 1}, ["/docs/a", "/docs/b"]),
        ({"max_pages": 2}, ["/docs/a", "/docs/b"]),
        ({"exclude": r"\.pdf$"}, ["/docs/a", "/docs/b"]),
        ({"assets": True}, ["/docs/a", "/docs/b", "/docs/i.png", "/docs/c.pdf"]),
    ],
)
def test_options_set_the_reach(serve, options, expected):
    site = serve({"/docs/a": anchors("b", "/top") + "<img src=i.png>", "/docs/b": anchors("c.pdf")})
    assert paths(site, crawl(f"{site.url}/docs/a", **options)) == expected
    assert sorted(site.paths) == sorted(expected)


def test_the_cap_counts_failures_but_not_what_robots_forbids(serve):
    site = serve({"/robots.txt": "User-agent: *\nDisallow: /no", "/": anchors("no", *"abcd")})
    job = crawl(site.url, max_pages=3)
    assert paths(site, job) == ["/", "/a", "/b"]
    assert job.left_out == {"forbidden by robots.txt": 1, "page cap": 2}
    assert not job.complete


def test_nothing_is_fetched_until_asked_and_little_beyond(serve):
    site = serve({"/": anchors(*range(500))}, fallback="")
    job = crawl(site.url)
    assert site.requests == []
    for _ in range(4):
        next(job)
        time.sleep(0.05)
    job.close()
    assert len(site.paths) < 100


def test_leaving_the_loop_ends_the_workers(serve):
    site = serve({"/": anchors("a", "hang"), "/a": ""})
    site.routes["/hang"] = lambda request: site.closing.wait() and ""
    for record in crawl(site.url):
        if record.depth:
            assert crawler_threads()
            break
    assert not crawler_threads()


def test_another_thread_can_stop_a_waiting_crawl(serve):
    site = serve({"/": anchors("hang")})
    job = crawl(site.url)
    site.routes["/hang"] = lambda request: job.stop() or (site.closing.wait() and "")
    assert paths(site, job) == ["/"]
    assert (job.complete, job.failure, job.progress()[:4]) == (False, None, (1, 1, 1, 0))


def test_text_is_kept_for_html_and_plain_text_on_request(serve):
    plain = Reply(body=b"caf\xe9 <a href=x>", headers={"Content-Type": "text/plain;charset=latin1"})
    site = serve({"/": "<p>Hello <a href=t>there</a>", "/t": plain})
    html, text = (record.page for record in crawl(site.url, text=True))
    assert (html.text, text.text, text.urls) == ("Hello there", "café <a href=x>", [])


def test_headers_and_bytes_come_on_request(serve):
    image = Reply(body=b"\x89PNG", headers={"Content-Type": "image/png", "ETag": "7"})
    site = serve({"/": "<title>T</title>" + anchors("i", "gone"), "/i": image})
    home, picture, gone = crawl(site.url, body=True)
    assert (home.title, home.body) == ("T", site.routes["/"].encode())
    assert (picture.body, picture.headers["etag"], picture.title) == (b"\x89PNG", "7", None)
    assert (gone.status, gone.headers["Content-Length"]) == (404, "0")
    assert {(record.headers, record.body) for record in crawl(site.url)} == {(None, None)}


def test_urls_that_differ_in_a_session_id_are_one_page_and_the_id_is_sent(serve):
    def page(request):
        number = len(site.requests)
        return anchors(f"/a;jsessionid={number}", f"/b?PHPSESSID={number}&x=1")

    site = serve({"/robots.txt": "", "/": redirect("/;jsessionid=0")}, fallback=page)
    expected = ["/", "/;jsessionid=0", "/a;jsessionid=3", "/b?PHPSESSID=3&x=1"]
    assert paths(site, crawl(site.url, max_pages=50)) == expected
    assert sorted(site.paths) == expected


def test_frames_are_pages(serve):
    site = serve(
        {"/": "<frameset><frame src=menu>", "/menu": "<iframe src=in></iframe><img src=i>"}
    )
    assert paths(site, crawl(site.url)) == ["/", "/menu", "/in"]


def test_what_is_ruled_out_can_be_asked_after_the_crawl(serve):
    site = serve({"/": "", "/robots.txt": "User-agent: *\nDisallow: /no"})
    job = crawl(site.url, exclude=["old"])
    list(job)
    asked = [job.is_forbidden(site.url + path) for path in ("/no", "/old", "/yes")]
    assert (asked, site.paths) == ([True, True, False], ["/"])


@pytest.mark.parametrize(
    ("reply", "noindex"),
    [
        (Reply(headers={"X-Robots-Tag": "nofollow, NoIndex"}), True),
        (Reply(headers={"X-Robots-Tag": "otherbot: nofollow, noindex"}), False),
        (Reply(headers={"X-Robots-Tag": "max-image-preview: none"}), False),
        (Reply(body="<meta name=robots content=none>"), True),
    ],
)
def test_noindex_comes_from_the_header_or_the_page(serve, reply, noindex):
    assert [record.noindex for record in crawl(serve({"/": reply}).url)] == [noindex]


def test_revisited_urls_come_after_those_that_links_reach(serve):
    site = serve({"/": anchors("a"), "/a": ""})
    revisit = [f"{site.url}/gone", f"{site.url}/a", "/not/a/url", "file:///elsewhere"]
    assert paths(site, crawl(site.url, revisit=revisit)) == ["/", "/a", "/gone"]


@pytest.mark.parametrize(
    ("start", "options", "message"),
    [
        ("example.com", {}, "must start with https://"),
        ("", {}, "the start is empty"),
        ("http://[bad", {}, "invalid URL"),
        ("ftp://127.0.0.1/", {}, r"give an http\(s\) URL"),
        (".", {"workers": 0}, "`workers` must be from 1"),
        (".", {"timeout": None}, "`timeout` must be from"),
        (".", {"max_pages": "5"}, "`max_pages` must be at least 0, not '5'"),
        (".", {"timeout": float("nan")}, "`timeout` must be"),
        (".", {"exclude": ["*.pdf"]}, "not a regular expression"),
        (".", {"accept": ["403"]}, "`accept` takes HTTP statuses"),
        (".", {"accept": [40]}, "`accept` takes HTTP statuses"),
        ("http://127.0.0.1/", {"prefix": "//[bad"}, "invalid URL"),
        ("http://127.0.0.1/", {"sitemaps": ["//[bad"]}, "`sitemaps`: invalid URL"),
        (".", {"site_url": "example.com"}, "`site_url` must start with"),
        ("http://127.0.0.1/", {"prefix": "docs"}, "can match no page"),
    ],
)
def test_bad_arguments_are_refused_at_the_call(start, options, message):
    with pytest.raises(CrawlError, match=message):
        crawl(start, **options)


def test_the_york_site_has_nine_pages(shared, serve):
    folder = shared / "cases/york/site"
    for start in (folder, folder / "index.html", serve(folder=folder).url + "/index.html"):
        records = list(crawl(start))
        names = sorted(record.url.rpartition("/")[2] for record in records if record.page)
        assert names == sorted(path.name for path in folder.rglob("*.html"))
        assert (len(names), len(records)) == (9, 12)


@pytest.mark.slow
def test_the_postgresql_manual_has_the_pages_that_wget_finds(require, serve, tmp_path):
    folder = Path("/usr/share/doc/postgresql-doc-15/html")
    require(folder.is_dir() and shutil.which("wget"), "wget and postgresql-doc-15")
    site = serve(folder=folder)
    subprocess.run(["wget", "-qr", "-linf", "--no-proxy", f"{site.url}/index.html"], cwd=tmp_path)
    expected = {path for path in site.paths if re.search(r"\.html$", path)}
    pages = paths(site, (record for record in crawl(f"{site.url}/index.html") if record.page))
    assert len(pages) > 1000
    assert sorted(pages) == sorted(expected)
