from itertools import islice

import pytest

from crawler import CrawlError, check, crawl
from crawler.options import Options
from crawler.policy.scope import is_same_site, scope_of
from crawler.policy.start import Start
from tests.crawler.server import Reply, anchors, redirect


def refresh(url, seconds=0):
    return f'<meta content="{seconds}; url={url}" http-equiv=Refresh>'


def test_each_hop_is_a_record_at_the_depth_of_its_link(serve):
    routes = {
        "/": anchors("a", "z"),
        "/a": redirect("b", 301),
        "/b": refresh("c"),
        "/c": "",
        "/z": "",
    }
    site = serve(routes)
    records = list(crawl(site.url))[1:]
    assert [(r.url[-1], r.status, r.depth, r.location, len(r.redirects)) for r in records] == [
        ("a", 301, 1, f"{site.url}/b", 0),
        ("b", 200, 1, f"{site.url}/c", 1),
        ("c", 200, 1, None, 2),
        ("z", 200, 1, None, 0),
    ]


def test_a_shared_target_is_asked_for_once_and_condemns_every_link_to_it(serve):
    site = serve({"/": anchors("a", "b"), "/a": redirect("gone"), "/b": redirect("a")})
    report = check(site.url)
    assert sorted(site.paths) == ["/", "/a", "/b", "/gone"]
    assert [(f.url, f.reason, f.redirects) for f in report.broken] == [
        (f"{site.url}/a", "404 Not Found", [f"{site.url}/gone"]),
        (f"{site.url}/b", "404 Not Found", [f"{site.url}/a", f"{site.url}/gone"]),
    ]


@pytest.mark.parametrize("links", [["a"], ["a", "b"]])
def test_a_loop_is_broken_however_it_is_entered(serve, links):
    site = serve({"/": anchors(*links), "/a": redirect("b"), "/b": redirect("a")})
    reason = "too many redirects (a loop)"
    assert [record.error for record in crawl(site.url)] == [None, None, reason]
    assert [finding.reason for finding in check(site.url).broken] == [reason] * len(links)


@pytest.mark.parametrize(("link", "target"), [("%7Ea", "~a"), ("caf%C3%A9", "caf%c3%a9")])
def test_a_redirect_to_another_spelling_of_the_url_is_no_loop(serve, link, target):
    site = serve({"/": anchors(link), f"/{link}": redirect(target, 301), f"/{target}": ""})
    report = check(site.url)
    assert (report.pages, report.broken) == (2, [])
    assert site.paths == ["/", f"/{link}", f"/{target}"]


def test_a_redirect_reaches_a_page_that_was_too_deep_by_way_of_a_link(serve, tmp_path):
    routes = {"/": anchors("a", "docs", "z"), "/a": anchors("docs/", "deep"), "/z": ""}
    site = serve({**routes, "/docs": redirect("docs/", 301), "/docs/": ""})
    options = {"max_depth": 1, "store": tmp_path / "crawl.db"}
    with crawl(site.url, **options) as job:
        paths = [record.url.removeprefix(site.url) for record in islice(job, 5)]
    assert paths == ["/", "/a", "/docs", "/docs/", "/z"]
    resumed = crawl(site.url, **options)
    assert resumed.resumed
    assert job.left_out == resumed.left_out == {"depth limit": 1}
    assert [f.url for f in check(site.url, max_depth=1).skipped] == [f"{site.url}/deep"]


def test_pages_that_refresh_to_themselves_or_each_other_are_fine(serve):
    site = serve({"/": refresh("/") + anchors("a"), "/a": refresh("b"), "/b": refresh("a")})
    report = check(site.url)
    assert (report.pages, report.broken) == (3, [])


def test_a_slow_refresh_is_a_link_and_not_a_redirect(serve):
    site = serve({"/": refresh("gone", 600)})
    [finding] = check(site.url).broken
    assert (finding.url, finding.referrers[0].page) == (f"{site.url}/gone", f"{site.url}/")


@pytest.mark.parametrize("location", [None, "http://[bad", "http://a b/"])
def test_an_odd_location_breaks_only_its_link(serve, location):
    site = serve({"/": anchors("odd", "fine"), "/odd": redirect(location), "/fine": ""})
    assert [r.error for r in crawl(site.url)] == [None, "302 with no valid Location", None]


def test_each_hop_obeys_robots_and_the_prefix(serve):
    site = serve(
        {
            "/robots.txt": "User-agent: *\nDisallow: /d/private",
            "/d/": anchors("a", "b"),
            "/d/a": redirect("private"),
            "/d/b": redirect("/outside"),
        }
    )
    job = crawl(f"{site.url}/d/")
    assert len(list(job)) == len(site.paths) == 3
    assert job.left_out == {"forbidden by robots.txt": 1, "outside the prefix": 1}


@pytest.mark.parametrize(
    ("start", "target", "prefix"),
    [
        ("http://example.com/", "https://example.com/", "https://example.com/"),
        ("http://example.com/d/a", "https://www.example.com/d/a", "https://www.example.com/d/"),
        ("https://example.com/", "https://example.com/en/home", "https://example.com/"),
        ("https://example.com/docs", "https://example.com/docs/", "https://example.com/docs/"),
        (
            "https://example.com/v1/",
            "https://docs.example.com/v2/a",
            "https://docs.example.com/v2/",
        ),
        ("https://example.com/", "https://example.org/", "https://example.com/"),
        ("https://a.github.io/", "https://b.github.io/", "https://a.github.io/"),
        ("http://127.0.0.1:1/", "http://127.0.0.1:2/", "http://127.0.0.1:1/"),
    ],
)
def test_the_default_prefix_follows_the_start_within_its_site(start, target, prefix):
    home = target if is_same_site(start, target) else ""
    assert scope_of(Start(start, Options()), Options(), home).prefix == prefix


def test_a_detour_does_not_widen_the_prefix(serve):
    def docs(request):
        return redirect("/docs/" if request.headers["Cookie"] else "/set-cookie")

    gate = redirect("/docs", **{"Set-Cookie": "a=1"})
    site = serve({"/docs": docs, "/set-cookie": gate, "/docs/": redirect("en/"), "/docs/en/": ""})
    job = crawl(f"{site.url}/docs")
    assert [record.status for record in job] == [302, 302, 302, 302, 200]
    assert job.prefix == f"{site.url}/docs/"


def test_a_start_that_redirects_is_one_page_to_the_cap(serve):
    site = serve({"/": redirect("/home"), "/home": anchors("more")})
    assert [record.status for record in crawl(site.url, max_pages=1)] == [302, 200]


@pytest.mark.parametrize("leave", [redirect, refresh])
def test_a_start_that_redirects_to_another_site_is_an_error(serve, leave):
    other = serve(fallback="")
    site = serve({"/": leave(other.url)})
    with pytest.raises(CrawlError, match=f"redirects to {other.url}/, which is on another site"):
        check(site.url, external=True)
    assert other.paths == []


@pytest.mark.parametrize(
    ("routes", "message"),
    [
        ({}, "404 Not Found"),
        ({"/": Reply(headers={"Content-Type": "application/pdf"})}, "not a web page"),
        ({"/robots.txt": "User-agent: *\nDisallow: /"}, "`ignore_robots`"),
        ({"/": redirect("file:///etc/")}, "file:///etc/, which is not a web page"),
        ({"/": redirect("/skip")}, "the options leave out"),
    ],
)
def test_a_start_that_cannot_be_loaded_says_why(serve, routes, message):
    job = crawl(serve(routes).url, exclude=["skip"])
    assert list(job)[-1].error
    assert message in job.failure
    assert not job.complete
