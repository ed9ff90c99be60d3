"""Everything that a browser would load is a link, on the web and in a folder."""

import gzip

import pytest

from crawler import check, crawl
from crawler.fetch import links
from tests.crawler.server import Reply, anchors, redirect

SVG = '<svg xmlns="http://www.w3.org/2000/svg">{}</svg>'


@pytest.fixture(params=["folder", "web"])
def broken(request, serve, folder):
    """`broken(files)` checks a site, and gives where each broken link leads and where it stands."""

    def run(files):
        root = folder(files)
        top = root.as_uri() if request.param == "folder" else serve(folder=root).url
        report = check(f"{top}/index.html")
        assert report.unverified == []
        return {
            finding.url.removeprefix(top): (place.page.removeprefix(top), place.line)
            for finding in report.broken
            for place in finding.referrers
        }

    return run


def test_stylesheets_are_followed_and_resolve_against_themselves(broken):
    files = {
        "index.html": "<link rel=stylesheet href=css/a.css>Hi",
        "css/a.css": "@import 'b.css';\na { b: url(a.png), url(/top.png), url(../index.html) }",
        "css/b.css": "@charset \"iso-8859-2\"; @import 'a.css';\n\na { b: url(ż.png) }".encode(
            "iso-8859-2"
        ),
    }
    assert broken(files) == {
        "/css/a.png": ("/css/a.css", 2),
        "/top.png": ("/css/a.css", 2),
        "/css/%C5%BC.png": ("/css/b.css", 3),
    }


def test_inline_css_goes_by_the_pages_base(broken):
    page = "<base href=/d/>\n<style>\na { b: url(a.png) }</style>\n<p style='b: url(&#98;.png)'>Hi"
    assert broken({"index.html": page}) == {
        "/d/a.png": ("/index.html", 3),
        "/d/b.png": ("/index.html", 4),
    }


def test_an_svg_file_is_read_but_is_not_a_page(broken):
    inside = '<title/><use href="#x"/>\n<image href="a.png"/><style>a { b: url(b.png) }</style>'
    files = {"index.html": "<img src=d/i.svg>", "d/i.svg": SVG.format(inside)}
    assert broken(files) == {"/d/a.png": ("/d/i.svg", 2), "/d/b.png": ("/d/i.svg", 2)}


def test_a_script_may_close_itself_in_xhtml_only(broken):
    page = '<html xmlns="http://www.w3.org/1999/xhtml"><script/><a href="{}"/></html>'
    files = {"index.html": anchors("a.xhtml", "b.html")}
    files |= {"a.xhtml": page.format("seen"), "b.html": page.format("unseen")}
    assert broken(files) == {"/seen": ("/a.xhtml", 1)}


def test_without_assets_frames_are_followed_and_css_is_not_read(serve):
    sheet = Reply(body="a { b: url(b.png) }", headers={"Content-Type": "text/css"})
    home = "<iframe src=frame></iframe><a href=sheet style='b: url(a.png)'>"
    site = serve({"/": home, "/frame": anchors("deep"), "/sheet": sheet}, fallback="")
    list(crawl(site.url))
    assert sorted(site.paths) == ["/", "/deep", "/frame", "/sheet"]


def test_a_stylesheet_outside_the_prefix_is_read_on_ones_own_site_only(serve):
    sheet = Reply(body="a { b: url(gone.png) }", headers={"Content-Type": "text/css"})
    other = serve({"/s.css": sheet})
    page = f"<link rel=stylesheet href=/s.css><link rel=stylesheet href={other.url}/s.css>"
    site = serve({"/d/": page, "/s.css": sheet})
    report = check(f"{site.url}/d/", external=True)
    assert [finding.url for finding in report.broken] == [f"{site.url}/gone.png"]


def test_the_refresh_header_wins_over_the_page_and_ignores_its_base(serve):
    page = "<base href=/d/><meta http-equiv=refresh content='0;meta'>"
    site = serve({"/": Reply(body=page, headers={"Refresh": "0; URL='caf\xe9'"})}, fallback="")
    first, second = crawl(site.url)
    assert first.location == second.url == f"{site.url}/caf%E9"


def test_too_many_links_make_a_stylesheet_unverified(folder, monkeypatch):
    monkeypatch.setattr(links, "MAX_LINKS", 5)
    root = folder({"index.html": "<link rel=stylesheet href=s.css>Hi", "s.css": "b: url(a);" * 6})
    assert [finding.reason for finding in check(root).unverified] == ["too many links"]


def test_a_page_whose_links_grow_too_long_is_unverified(serve):
    page = f"<base href=/{'d' * 100_000}/>" + anchors(*range(1000))
    records = list(crawl(serve({"/": anchors("a"), "/a": page}).url))
    assert (records[-1].outcome, records[-1].error) == ("unverified", "too many links")


def test_body_gives_each_record_its_headers_and_bytes(serve):
    home = anchors("image", "gone", "old").encode()
    site = serve(
        {
            "/": Reply(body=gzip.compress(home), headers={"Content-Encoding": "gzip", "ETag": "1"}),
            "/image": Reply(body=b"\x89PNG", headers={"Content-Type": "image/png"}),
            "/gone": Reply(404, "sorry"),
            "/old": redirect("/"),
        }
    )
    records = list(crawl(site.url, body=True))
    assert [record.body for record in records] == [home, b"\x89PNG", b"sorry", None]
    assert (records[0].headers["etag"], records[3].headers["location"]) == ("1", "/")
    assert {(record.headers, record.body) for record in crawl(site.url)} == {(None, None)}


def test_body_keeps_to_the_size_limit_and_works_on_files(serve, folder):
    site = serve({"/": anchors("a", "b"), "/a": "x" * 999, "/b": Reply(404, "x" * 999)})
    _, large, missing = crawl(site.url, body=True, max_bytes=100)
    assert (large.error, large.body) == ("body too large", None)
    assert (missing.outcome, missing.body) == ("broken", None)
    assert next(crawl(folder({"index.html": "<p>hi"}), body=True)).body == b"<p>hi"


def test_a_forms_target_is_checked_in_a_folder_but_never_asked_of_a_server(serve, folder):
    root = folder({"index.html": "<form action=find.html></form>"})
    assert [finding.url for finding in check(root).broken] == [f"{root.as_uri()}/find.html"]
    site = serve(folder=root)
    check(site.url)
    assert site.paths == ["/"]


def test_a_link_in_css_or_svg_that_does_not_parse_is_broken(folder):
    files = {"index.html": "<img src=i.svg style='b: url(http://a:port/)'>"}
    report = check(folder({**files, "i.svg": SVG.format('<a href="http://b:port/"/>')}))
    assert [finding.url for finding in report.broken] == ["http://a:port/", "http://b:port/"]
