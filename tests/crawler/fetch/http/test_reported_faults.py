"""Faults that users reported against other crawlers. Each test is named for the fault's kind."""

import codecs
import gzip
import json
import time

from crawler import check, crawl
from tests.crawler.server import Reply, anchors, redirect, sitemap


def is_clean(report):
    return report.complete and not report.broken and not report.unverified


def test_every_outside_case_has_a_test_here(shared):
    lines = (shared / "cases/http.jsonl").read_text().splitlines()
    kinds = {"test_" + json.loads(line)["kind"].replace("-", "_") for line in lines}
    assert kinds and kinds <= set(globals())


def test_location_raw_utf8(serve):
    raw = "/café".encode().decode("latin-1")
    site = serve({"/": anchors("old"), "/old": redirect(raw, 301), "/caf%C3%A9": ""})
    assert is_clean(check(site.url))
    assert site.paths[-1] == "/caf%C3%A9"


def test_base_after_redirect(serve):
    second = serve({"/new/dir/": anchors("item", "/menu")}, fallback="")
    first = serve({"/": anchors("go"), "/go": redirect(f"{second.url}/new/dir/")})
    assert is_clean(check(first.url, prefix=""))
    assert first.paths == ["/", "/go"]
    assert sorted(second.paths) == ["/menu", "/new/dir/", "/new/dir/item"]


def test_redirect_leaves_scope(serve):
    foreign = serve({"/": anchors("a", "b")})
    site = serve({"/": anchors("out?id=1"), "/out?id=1": redirect(foreign.url)})
    assert [(r.status, r.location) for r in crawl(site.url)][1:] == [(302, f"{foreign.url}/")]
    assert foreign.requests == []
    assert [(r.status, r.page) for r in crawl(site.url, external=True)][2:] == [(200, None)]
    assert foreign.paths == ["/"]


def test_seed_redirects_to_www(serve, names):
    names.update({"site.test": "127.0.0.1", "www.site.test": "127.0.0.1"})

    def home(request):
        host = request.headers["Host"]
        return anchors("a") if host.startswith("www.") else redirect(f"http://www.{host}/")

    site = serve({"/": home, "/a": ""})
    assert (
        list(crawl(f"http://site.test:{site.port}"))[-1].url
        == f"http://www.site.test:{site.port}/a"
    )


def test_redirect_limit(serve):
    site = serve({"/": anchors("r", "ok"), "/ok": ""}, fallback=lambda r: redirect(r.path + "r"))
    report = check(site.url)
    [finding] = report.broken
    assert (finding.url, finding.reason) == (f"{site.url}/r", "too many redirects")
    assert (finding.referrers[0].page, len(finding.redirects)) == (f"{site.url}/", 20)
    assert (report.pages, report.complete, report.left_out) == (2, True, {})


def test_head_refused(serve):
    site = serve({"/": "<img src=i>", "/i": lambda r: Reply(200 if r.method == "GET" else 405)})
    assert is_clean(check(site.url))


def test_retry_after(serve):
    def busy(request):
        is_rested = time.monotonic() - limited.requests[1].time >= 2
        return "" if is_rested else Reply(429, headers={"Retry-After": 2})

    limited = serve({"/": busy})
    site = serve({"/": anchors(limited.url, *range(30))}, fallback="")
    assert is_clean(check(site.url, external=True, workers=1))
    assert limited.paths == ["/", "/"]
    assert site.requests[-1].time < limited.requests[-1].time


def test_repeated_footer_link(serve):
    other = serve({"/": lambda request: Reply(200 if len(other.paths) == 1 else 429)})
    site = serve({"/": anchors(*range(50))}, fallback=anchors(other.url))
    assert is_clean(check(site.url, external=True))
    assert other.paths == ["/"]


def test_bot_wall_status(serve):
    walls = [serve(fallback=Reply(status)) for status in (999, 403)]
    report = check(serve({"/": anchors(*(wall.url for wall in walls))}).url, external=True)
    assert sorted(finding.reason[:3] for finding in report.unverified) == ["403", "999"]
    assert report.broken == []


def test_large_headers(serve):
    assert is_clean(
        check(serve({"/": Reply(body="Hi", headers={"Content-Security-Policy": "x" * 9000})}).url)
    )


def test_preconnect(serve):
    other = serve()
    site = serve({"/": f"<link rel=preconnect href={other.url}>Hi"})
    assert is_clean(check(site.url, external=True))
    assert other.requests == []


def test_robots_fetch_hangs(serve):
    other = serve({"/robots.txt": lambda request: other.closing.wait() and ""})
    site = serve({"/": anchors(f"{other.url}/a", f"{other.url}/b")})
    report = check(site.url, external=True, timeout=1)
    assert [finding.reason for finding in report.unverified] == ["timeout", "timeout"]
    assert len(other.requests) == 1


def test_robots_not_utf8(serve):
    robots = b"# caf\xe9\nUser-agent: *\nDisallow: /private"
    site = serve({"/robots.txt": robots, "/": anchors("private")})
    assert check(site.url).left_out == {"forbidden by robots.txt": 1}


def test_bom_beats_header(serve):
    for media_type in ("text/html", "text/plain"):
        headers = {"Content-Type": f"{media_type}; charset=windows-1251"}
        site = serve({"/": Reply(body=codecs.BOM_UTF8 + "привет".encode(), headers=headers)})
        assert next(crawl(site.url, text=True)).page.text == "привет"


def test_fragment_a_name(serve):
    assert is_clean(check(serve({"/": anchors("api#open"), "/api": "<a name=open></a>"}).url))


def test_sitemap_gzip(serve):
    site = serve({"/": "Home", "/a": "", "/b": ""})
    first, second = (gzip.compress(sitemap(f"{site.url}/{name}").encode()) for name in "ab")
    site.routes |= {
        "/index.xml": sitemap(f"{site.url}/1.xml.gz", f"{site.url}/2.xml.gz", index=True),
        "/1.xml.gz": Reply(body=first, headers={"Content-Encoding": "gzip"}),
        "/2.xml.gz": Reply(body=second, headers={"Content-Type": "application/gzip"}),
    }
    report = check(site.url, sitemaps=["/index.xml"])
    assert is_clean(report)
    assert report.pages == 3
