import pytest

from crawler import Finding, Referrer, check
from tests.crawler.server import Reply, anchors, redirect


def test_a_broken_link_lists_every_page_line_and_spelling(serve):
    site = serve({"/": anchors("a", "./gone#one", "gone"), "/a": "\n\n<img src='/%67one'>"})
    report = check(site.url)
    referrers = [
        Referrer(f"{site.url}/", "./gone#one", 2),
        Referrer(f"{site.url}/", "gone", 3),
        Referrer(f"{site.url}/a", "/%67one", 3),
    ]
    assert report.broken == [Finding(f"{site.url}/gone", "404 Not Found", referrers, [])]
    assert (report.pages, report.ok, report.complete) == (2, 2, True)
    assert sorted(site.paths) == ["/", "/a", "/gone"]


def test_fragments_are_checked_as_a_browser_would(serve):
    good = ["#", "#top", "a#id", "a#n", "a#caf%C3%A9", "a#id:~:text=x", "a#/route", "f.pdf#page=2"]
    good += ["old#id", "pinned#anything"]
    bad = ["#id", "a#ID", "old#none"]
    site = serve(
        {
            "/": anchors(*good, *bad),
            "/a": "<p id=id><a name=n></a><p id=café>",
            "/f.pdf": Reply(headers={"Content-Type": "application/pdf"}),
            "/old": redirect("/a"),
            "/pinned": redirect("/a#id"),
        }
    )
    report = check(site.url)
    assert [finding.referrers[0].href for finding in report.broken] == bad
    assert report.broken[0].reason == "no fragment #id in the page"


def test_a_link_that_does_not_parse_is_broken(serve):
    site = serve({"/": anchors("/", "http://[oops")})
    referrers = [Referrer(f"{site.url}/", "http://[oops", 2)]
    assert check(site.url).broken == [Finding("http://[oops", "invalid URL", referrers, [])]


@pytest.mark.parametrize(
    ("status", "outcome"),
    [(400, "broken"), (410, "broken"), (500, "broken")]
    + [(status, "unverified") for status in (401, 403, 429, 503, 999)],
)
def test_a_status_is_broken_or_unverified(serve, status, outcome):
    report = check(serve({"/": anchors("x"), "/x": Reply(status)}).url, retries=0)
    [finding] = getattr(report, outcome)
    assert finding.reason.startswith(str(status))
    assert len(report.broken + report.unverified) == 1


def test_links_outside_the_prefix_are_counted_or_else_checked_but_not_crawled(serve):
    other = serve({"/page": anchors("deeper")})
    site = serve({"/": anchors(f"{other.url}/page#late", f"{other.url}/gone")})
    report = check(site.url)
    assert (report.left_out, report.broken, other.requests) == ({"outside the prefix": 2}, [], [])
    report = check(site.url, external=True)
    assert [finding.url for finding in report.broken] == [f"{other.url}/gone"]
    assert [finding.url for finding in report.unverified] == [f"{other.url}/page#late"]
    assert (report.pages, sorted(other.paths)) == (1, ["/gone", "/page"])


def test_every_file_of_a_folder_is_checked_but_only_what_a_page_reaches(folder):
    root = folder({"index.html": "Home", "drafts/orphan.html": anchors("gone.html", "/#none")})
    assert (check(root).pages, len(check(root).broken)) == (2, 2)
    assert (check(root / "index.html").pages, check(root / "index.html").broken) == (1, [])


def test_a_capped_check_is_not_complete(folder):
    root = folder({"index.html": "Home", "orphan.html": ""})
    report = check(root, max_pages=1)
    assert (report.complete, report.left_out) == (False, {"page cap": 1})
    assert check(root, max_pages=2).complete


def test_the_york_site_has_three_broken_links(shared):
    report = check(shared / "cases/york/site")
    assert [finding.url.partition("/york/site/")[2] for finding in report.broken] == [
        "info/moreResources.html",
        "komodoDragons.html",
        "news/notThere.html",
    ]
    assert (report.pages, report.unverified, report.complete) == (9, [], True)
