import pytest

from crawler import check, crawl
from tests.crawler.server import Reply, anchors, redirect

FORBID = "User-agent: *\nDisallow: /a"


def fetched(serve, routes, **options):
    site = serve({"/": anchors("a", "a/open", "b.pdf"), **routes})
    list(crawl(site.url, workers=1, retries=0, **options))
    assert [request.path for request in site.requests].count("/robots.txt") <= 1
    return [path for path in site.paths if not path.startswith("/r")]


@pytest.mark.parametrize(
    ("robots", "expected"),
    [
        ("\ufeff" + FORBID, ["/", "/b.pdf"]),
        (FORBID + "\nAllow: /a/open\nDisallow: /*.pdf$", ["/", "/a/open"]),
        (FORBID + "\nUser-agent: urlcore-crawler\nDisallow: /b", ["/", "/a", "/a/open"]),
        ("# padding\n" * 52_000 + FORBID, ["/", "/b.pdf"]),
        (FORBID + "\n" + "#" * 3_000_000, ["/", "/b.pdf"]),
        (FORBID + "\nCrawl-delay: nan", ["/", "/b.pdf"]),
        ("User-agent: *\nCrawl-delay: 86400", []),
        (Reply(403, FORBID), ["/", "/a", "/a/open", "/b.pdf"]),
        (Reply(500), []),
    ],
    ids=["mark", "longest", "ours", "500 KiB", "huge", "junk delay", "long delay", "4xx", "5xx"],
)
def test_rules_are_read_as_the_rfc_says(serve, robots, expected):
    assert fetched(serve, {"/robots.txt": robots}) == expected


@pytest.mark.parametrize(("hops", "pages"), [(5, 2), (6, 4)])
def test_five_redirects_are_followed(serve, hops, pages):
    routes = {f"/r{number}": redirect(f"/r{number + 1}") for number in range(1, hops)}
    routes |= {"/robots.txt": redirect("/r1"), f"/r{hops}": FORBID}
    assert len(fetched(serve, routes)) == pages


def test_robots_can_be_ignored_on_ones_own_site_only(serve):
    other = serve({"/robots.txt": FORBID})
    site = serve({"/robots.txt": FORBID + "\nCrawl-delay: 99", "/": anchors("a", f"{other.url}/a")})
    report = check(site.url, ignore_robots=True, external=True)
    assert (site.paths, other.paths) == (["/", "/a"], [])
    assert [each[:2] for each in report.unverified] == [
        (f"{other.url}/a", "forbidden by that site's robots.txt")
    ]
    assert (report.left_out, report.complete) == ({}, True)
