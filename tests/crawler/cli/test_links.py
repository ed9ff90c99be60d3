import pytest

from tests.crawler.commands import crawler
from tests.crawler.server import Reply, anchors, redirect

PAGE = anchors("a#x", "/b", "a#x", "mailto:me@example.com") + "<img src=i.png>"


def test_links_of_a_url_come_in_order_against_its_final_address(serve):
    site = serve({"/robots.txt": "User-agent: *\nDisallow: /", "/go": redirect("/d/"), "/d/": PAGE})
    site.routes["/d/"] += "<meta http-equiv=refresh content='0;/next'>"
    done = crawler("links", f"{site.url}/go")
    expected = ["/d/a#x", "/b", "/d/a#x", "mailto:me@example.com"]
    assert done.stdout.replace(site.url, "").split() == expected
    assert site.paths == ["/go", "/d/"]


def test_links_of_a_file_with_any_name(folder):
    root = folder({"page.php": PAGE})
    done = crawler("links", root / "page.php", "--assets")
    expected = ["/a#x", "/b", "/a#x", "mailto:me@example.com", "/i.png"]
    assert done.stdout.replace(root.as_uri(), "").split() == expected


def test_links_of_standard_input_resolve_against_the_base():
    done = crawler("links", "-", "--base", "https://example.com/d/", input=anchors("é", "/b"))
    assert done.stdout.split() == ["https://example.com/d/%C3%A9", "https://example.com/b"]


def test_classic_rules():
    page = """<A hREf = one.html > <a href="http:///x"> <a href=///y> <a href=//Other.example/P>
        <a href=ftp://f/> <a href=mailto:x> <a href=https://s.example/>
        <base href="http://b.example/dir/"> <a href=two.html> <a href=/three>
        <base href=http:///local/> <a href=four.html>"""
    done = crawler("links", "-", "--classic", "--base", "http://a.example/d/p.html", input=page)
    assert done.stdout.split() == [
        "http://a.example/d/one.html",
        "http://localhost/x",
        "http://localhost/y",
        "http://other.example/P",
        "https://s.example/",
        "http://b.example/dir/two.html",
        "http://b.example/three",
        "http://localhost/local/four.html",
    ]


def test_a_classic_local_page_is_on_localhost(folder):
    root = folder({"p.html": anchors("a.html", "/b")})
    done = crawler("links", "--classic", f"file://localhost{root}/p.html")
    assert done.stdout.split() == [f"http://localhost{root}/a.html", "http://localhost/b"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["-"], "give one with --base"),
        (["-", "--base", "example.com"], "--base must be a whole URL"),
        (["missing.html"], "no file or folder missing.html"),
        (["{url}/gone"], "404 Not Found"),
        (["{url}/text"], "plain text"),
    ],
)
def test_a_page_that_cannot_be_had_is_status_2(serve, words, message):
    site = serve({"/text": Reply(headers={"Content-Type": "text/plain"})})
    done = crawler("links", *(word.format(url=site.url) for word in words), input="")
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_the_target_of_a_refresh_is_printed_and_not_fetched(serve):
    site = serve({"/": "<meta http-equiv=refresh content='0; url=next'><a href=next>Next</a>"})
    assert crawler("links", site.url).stdout == f"{site.url}/next\n"
    assert site.paths == ["/"]
