import gzip
import tracemalloc

import pytest

from crawler import check, crawl
from crawler.fetch import links
from crawler.fetch.chunks import UnreadableBody
from crawler.fetch.sitemaps import read_sitemap
from tests.crawler.server import anchors, sitemap


def test_sitemap_urls_are_seeds_and_a_dead_one_is_blamed_on_its_line(serve):
    site = serve({"/": "", "/hidden": anchors("more"), "/more": ""})
    site.routes["/map.xml"] = sitemap(f"{site.url}/hidden", f"{site.url}/gone", "file:///x")
    report = check(site.url, sitemaps=[f"{site.url}/map.xml"])
    [finding] = report.broken
    assert finding.referrers == [(f"{site.url}/map.xml", f"{site.url}/gone", 3)]
    assert (report.pages, report.left_out) == (3, {"file: link on a web page": 1})


@pytest.mark.parametrize("path", ["/sitemap.xml", "/listed.txt"])
def test_the_sites_own_sitemap_is_found(serve, path):
    site = serve({"/d/": "", "/d/hidden": ""})
    site.routes[path] = f"\ufeff{site.url}/d/hidden\r\n{site.url}/outside\r\n"
    if path == "/listed.txt":
        site.routes["/robots.txt"] = f"Sitemap: {site.url}{path}"
    assert not any(record.error for record in crawl(f"{site.url}/d/", sitemaps=[""]))
    assert site.paths == ["/d/", "/d/sitemap.xml", path, "/d/hidden"]


def test_a_sitemap_under_the_prefix_is_taken_before_the_roots(serve):
    site = serve(
        {"/d/": "", "/d/a": "", "/d/sitemap.xml": sitemap("a"), "/sitemap.xml": sitemap("/b")}
    )
    assert not any(record.error for record in crawl(f"{site.url}/d/", sitemaps=[""]))
    assert site.paths == ["/d/", "/d/sitemap.xml", "/d/a"]


def test_a_local_sitemap_goes_with_a_start_on_the_web(serve, tmp_path, monkeypatch):
    site = serve({"/": "Home"})
    (tmp_path / "old.xml").write_text(sitemap(f"{site.url}/gone", "http://[bad"))
    monkeypatch.chdir(tmp_path)
    report = check(site.url, sitemaps=["old.xml"])
    assert {each.url: each.referrers[0].line for each in report.broken} == {
        f"{site.url}/gone": 2,
        "http://[bad": 3,
    }


@pytest.mark.parametrize("encoding", ["Shift_JIS", "EUC-JP", "gb18030", "UTF-16", "UTF-8"])
def test_a_feed_may_be_in_the_encoding_that_it_declares(encoding):
    item = "<item><title>日本</title><link>/東京</link></item>"
    feed = f"<?xml version='1.0' encoding='{encoding}'?>\n<rss><channel>{item}</channel></rss>"
    found = read_sitemap("http://site.test/feed", iter([feed.encode(encoding)]), 1000).links
    assert (found.urls, found.lines) == (["http://site.test/%E6%9D%B1%E4%BA%AC"], [2])


def test_a_local_sitemap_is_read_for_a_deployed_folder(folder):
    root = folder({"index.html": "", "sitemap.xml": sitemap("http://127.0.0.1/gone")})
    report = check(root, site_url="http://127.0.0.1/", sitemaps=[str(root / "sitemap.xml")])
    assert [finding.url for finding in report.broken] == ["http://127.0.0.1/gone"]


def test_an_index_cannot_lead_to_another_site_or_round_in_circles(serve):
    other, site = serve(), serve({"/": ""})
    site.routes["/i"] = sitemap(f"{site.url}/i", f"{other.url}/map", index=True)
    list(crawl(site.url, sitemaps=["/i"]))
    assert (site.paths, other.requests) == (["/", "/i"], [])


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("<html>", "not a sitemap: its root is neither"),
        ("<urlset><url>", "not a sitemap: no element found"),
        ('<!DOCTYPE u [<!ENTITY a "b">]><urlset/>', "not a sitemap: it declares entities"),
        (b"\x1f\x8bjunk", "the body is not in its stated content encoding"),
        (gzip.compress(b" " * 100_000), "body too large"),
    ],
    ids=["html", "cut", "entities", "bad gzip", "bomb"],
)
def test_a_bad_sitemap_is_named(serve, body, reason):
    site = serve({"/": "", "/map": body})
    assert list(crawl(site.url, sitemaps=["/map"], max_bytes=5000))[1].error.startswith(reason)


def test_a_missing_sitemap_is_blamed_on_robots_txt_or_on_no_page(serve):
    site = serve({"/": ""})
    assert [record.referrer for record in crawl(site.url, sitemaps=[""])] == [None, None]
    site.routes["/robots.txt"] = "Sitemap: /map.xml"
    assert list(crawl(site.url, sitemaps=[""]))[-1].referrer == f"{site.url}/robots.txt"


def entries(body, max_bytes=2**26):
    found = read_sitemap("http://site.test/map", iter([body]), max_bytes).links
    return [url.removeprefix("http://site.test") for url in found.urls], found.lines


@pytest.mark.parametrize(
    "feed",
    [
        "<rss><channel><link>/home</link><item><link><![CDATA[/a]]></link></item>\n"
        "<item><title>/x</title><link> /d/b </link><atom:link rel='self' href='/x'/></item>"
        "</channel></rss>",
        "<rdf:RDF><channel><link>/home</link></channel><item><link>/a</link></item>\n"
        "<item><link>/d/b</link></item></rdf:RDF>",
        "<feed><link href='/home'/><entry><link href='/a'/><link rel='edit' href='/x'/></entry>\n"
        "<entry xml:base='/d/'><link rel='alternate' href='b'/></entry></feed>",
    ],
    ids=["RSS 2", "RSS 1", "Atom"],
)
def test_a_feed_lists_its_entries(feed):
    assert entries(feed.encode()) == (["/a", "/d/b"], [1, 2])


def test_blank_lines_take_no_more_memory_than_their_bytes():
    body = gzip.compress(b"http://site.test/a" + b"\n" * 4_000_000 + b"http://site.test/b")
    tracemalloc.start()
    found = entries(body)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found == (["/a", "/b"], [1, 4_000_001])
    assert peak < 8_000_000


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (b"http://a/\n" * 101, "too many links"),
        (b"http://a/" + b"a" * 2**21, "line 1 of the sitemap is over"),
        (b"<urlset>" + b"<a>" * 1000, "nested over"),
        (b"<urlset><!--" + b"a" * 2**22, "too long a tag"),
        (b"<urlset><url><loc>" + b"a" * 2**21, "too long a tag or URL"),
        (b"<urlset>" + b"".join(b"<a%d/>" % n for n in range(20_000)), "too many names"),
        (gzip.compress(b"http://a/\n" * 50)[:-10], "cut short"),
    ],
    ids=["links", "line", "depth", "comment", "URL", "names", "cut"],
)
def test_a_sitemap_past_a_limit_is_not_read(monkeypatch, body, reason):
    monkeypatch.setattr(links, "MAX_LINKS", 100)
    with pytest.raises(UnreadableBody, match=reason):
        entries(body)
