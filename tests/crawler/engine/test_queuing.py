from itertools import islice

import pytest

from crawler import check, crawl
from crawler.fetch.documents import SVG
from tests.crawler.server import Reply, anchors, redirect

LOGGED_IN = {"headers": {"Cookie": "sid=1"}}


def nofollow(href):
    return f'<a href="{href}" rel="noopener NoFollow">x</a>'


def test_nofollow_links_are_left_out_only_where_credentials_would_go(serve):
    other = serve(fallback="")
    site = serve({"/": nofollow("item/1/delete") * 2 + nofollow(other.url)}, fallback="")
    report = check(site.url, external=True, **LOGGED_IN)
    assert (site.paths, other.paths) == (["/"], ["/"])
    assert (report.left_out, report.complete) == ({"nofollow link": 1}, True)
    check(site.url)
    assert "/item/1/delete" in site.paths


@pytest.mark.parametrize("stop_after", range(1, 6))
def test_an_ordinary_link_or_a_redirect_lets_a_nofollow_url_in(serve, tmp_path, stop_after):
    home = nofollow("about") + nofollow("new") + nofollow("delete") + anchors("a", "old")
    routes = {"/": home, "/a": anchors("about") + nofollow("delete"), "/old": redirect("new")}
    site = serve(routes, fallback="")
    with crawl(site.url, store=tmp_path / "s.db", **LOGGED_IN) as job:
        list(islice(job, stop_after))
    job = crawl(site.url, store=tmp_path / "s.db", **LOGGED_IN)
    paths = [record.url.removeprefix(site.url) for record in job]
    assert (paths, job.left_out) == (["/", "/a", "/old", "/new", "/about"], {"nofollow link": 1})
    assert [f.url for f in check(site.url, **LOGGED_IN).skipped] == [f"{site.url}/delete"]


def test_a_page_with_too_many_links_is_unverified(serve):
    bomb = f"<base href=/{'x' * 200_000}/>" + "<a href=b>" * 2000
    report = check(serve({"/": anchors("bomb", "gone"), "/bomb": bomb}).url)
    assert (report.gaps, len(report.broken)) == ({"too many links": 1}, 1)


def test_what_an_svg_file_outside_the_prefix_loads_is_checked(serve):
    image = Reply(body='<svg><image href="gone.png"/></svg>', headers={"Content-Type": SVG})
    site = serve({"/docs/": "<img src=/static/a.svg>", "/static/a.svg": image})
    assert [f.url for f in check(f"{site.url}/docs/").broken] == [f"{site.url}/static/gone.png"]


def test_a_service_that_a_link_element_names_is_not_asked_for(serve):
    page = "<link rel=pingback href=rpc><link rel=EditURI href=rsd><link rel='hub next' href=a>"
    page += "<a rel=profile href=b>b</a><a href=/cdn-cgi/l/email-protection#10715075>c</a>"
    for headers in {}, {"X-Key": "1"}:
        site = serve({"/": page, "/a": anchors("rsd")}, fallback="")
        assert check(site.url, headers=headers).complete
        assert sorted(site.paths) == ["/", "/a", "/b", "/rsd"]


def test_a_manifests_images_are_links(serve, folder):
    manifest = """{"icons": [{"src": "a.png"}, {"src": 1}, 2],
        "shortcuts": [{"icons": [{"src": "/b.png"}]}], "screenshots": "none"}"""
    page = "<link rel=manifest href=../m/app.json><link rel=manifest href=bad><a href=data.json>"
    root = folder(
        {"d/index.html": page, "m/app.json": manifest, "d/data.json": manifest, "d/bad": "{"}
    )
    for top, start in (root.as_uri(), root), (url := serve(folder=root).url, f"{url}/d/"):
        found = {each.url: each.referrers[0].line for each in check(start).broken}
        assert found == {f"{top}/m/a.png": 1, f"{top}/b.png": 2}


def test_css_inside_the_marks_of_an_html_comment_is_read(folder):
    root = folder({"index.html": "<style><!--\n@import 'a.css'; --> @import 'b.css'</style>Hi"})
    assert len(check(root).broken) == 2
