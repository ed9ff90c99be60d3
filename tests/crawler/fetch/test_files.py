import gzip
import os

import pytest

from crawler import CrawlError, check, crawl
from tests.crawler.server import anchors, sitemap


def statuses(root, start=None, **options):
    records = crawl(start or root, **options)
    return {record.url.removeprefix(root.as_uri()): record.status for record in records}


def test_a_folder_answers_as_a_server_would(folder):
    root = folder(
        {
            "index.html": anchors("docs", "docs/", "docs/index.html?v=2", "./", "empty/"),
            "docs/index.html": anchors("/guide", "/../guide.html", "Page.html", "a b%23é.html"),
            "docs/page.html": "",
            "docs/a b#é.html": "",
            "empty/x.txt": "",
            "guide.html": anchors("/", "guide.html/"),
        }
    )
    assert statuses(root) == {
        "/index.html": 200,
        "/docs/index.html": 200,
        "/empty/": 404,
        "/guide.html": 200,
        "/docs/Page.html": 404,
        "/docs/a%20b%23%C3%A9.html": 200,
        "/guide.html/": 404,
    }


def test_two_slashes_make_a_web_link(folder):
    job = crawl(folder({"index.html": anchors("//example.com/x")}))
    assert [record.page.urls for record in job] == [["https://example.com/x"]]
    assert job.left_out == {"outside the prefix": 1}


@pytest.mark.parametrize("options", [{}, {"prefix": ""}, {"external": True}])
def test_nothing_outside_the_folder_is_read(folder, options):
    root = folder({"secret.html": "<title>secret</title>"})
    climbs = [
        "../secret.html",
        "..%2Fsecret.html",
        "%2e%2e/secret.html",
        "..%5Csecret.html",
        "a%00",
    ]
    folder({"in/index.html": anchors(*climbs, (root / "secret.html").as_uri())})
    records = list(crawl(root / "in", **options))
    assert [record.status for record in records] == [200, 404, 404, 404]


def test_an_explicit_prefix_widens_the_folder(folder):
    root = folder(
        {"in/index.html": anchors("../up.html", "/top.html"), "up.html": "", "top.html": ""}
    )
    expected = {"/in/index.html": 200, "/up.html": 200, "/top.html": 200}
    assert statuses(root, root / "in", prefix=root.as_uri()) == expected
    assert statuses(root, (root / "in").as_uri(), prefix=root) == expected


def test_symbolic_links_are_followed_and_loops_and_pipes_do_no_harm(folder, tmp_path):
    root = folder({"index.html": anchors("linked.html", "pipe.html", "self.html")})
    (tmp_path / "real.html").write_text("")
    (root / "linked.html").symlink_to(tmp_path / "real.html")
    (root / "self.html").symlink_to("self.html")
    (root / "again").symlink_to(".")
    os.mkfifo(root / "pipe.html")
    report = check(root)
    assert report.pages == 1  # The file outside the folder is not read.
    assert [finding.referrers[0].href for finding in report.broken] == ["pipe.html", "self.html"]


def test_odd_names_are_read(tmp_path):
    root = tmp_path / "my site #1 (100%) é?"
    root.mkdir()
    (root / "index.html").write_text(anchors("caf%E9.html", "/index.html", "plain"))
    (root / os.fsdecode(b"caf\xe9.html")).write_text("")
    (root / "plain").write_text("<!doctype html>")
    for start in (root, root.as_uri()):
        report = check(start)
        assert (report.pages, report.broken, report.skipped) == (3, [], [])


def test_site_url_catches_a_dead_absolute_link_before_it_ships(folder, serve):
    deployed = serve(fallback="")
    url = f"{deployed.url}/docs"
    links = [f"{url}/gone", f"{url}/a#x", url, "/docs/a.html", f"{deployed.url}/blog/"]
    report = check(folder({"index.html": anchors(*links), "a.html": "<p id=x>"}), site_url=url)
    assert [finding.url for finding in report.broken] == [f"{url}/gone"]
    assert report.broken[0].referrers[0].page == f"{url}/index.html"
    assert (report.pages, report.left_out) == (2, {"outside the prefix": 1})
    assert deployed.requests == []


def test_a_folder_with_no_index_can_be_checked_but_not_crawled(folder):
    root = folder({"a.html": anchors("gone"), "sub/B.HTM": ""})
    assert check(root).pages == 2
    assert check(root, exclude=[r"/a\.html"]).broken == []
    job = crawl(root)
    assert [record.status for record in job] == [404]
    assert "has no index.html" in job.failure


@pytest.mark.parametrize(
    ("files", "start", "message"),
    [
        ({"a/notes.md": ""}, "", "holds Markdown files.*build the site"),
        ({"index.md": "", "overrides/main.html": "A template"}, "", "holds Markdown files"),
        ({"README.md": "# Title"}, "README.md", "is Markdown.*build the site"),
        ({"logo.png": ""}, "", "there is no HTML file in"),
        ({"sitemap.xml": sitemap("/a")}, "sitemap.xml", "it is a sitemap.*`sitemaps`"),
        ({"s.xml.gz": gzip.compress(sitemap("/a").encode())}, "s.xml.gz", "it is a sitemap"),
    ],
)
def test_a_start_with_no_pages_is_named_for_what_it_is(folder, files, start, message):
    with pytest.raises(CrawlError, match=message):
        check(folder(files) / start)


def test_a_local_start_may_refresh_to_anywhere(folder):
    root = folder({"index.html": "<meta http-equiv=refresh content='0;en/'>", "en/a.html": ""})
    report = check(root)
    assert (report.pages, [finding.reason for finding in report.broken]) == (2, ["404 Not Found"])
