"""A complete report with nothing broken means that the site was checked."""

import pytest

from crawler import Referrer, check, reasons
from crawler.options import DEFAULTS
from crawler.report import verdict
from tests.crawler.server import Reply, anchors, redirect

SITE = "https://docs.example/proj/"


def ends(found, start):
    return [finding.url.removeprefix(start) for finding in found]


def test_an_own_page_that_stays_unverified_is_a_gap(serve):
    routes = {"/": anchors("a", "b", "big"), "/a": Reply(403), "/b": Reply(403), "/big": "x" * 999}
    report = check(serve(routes).url, max_bytes=500)
    assert (report.finished, report.complete) == (True, False)
    assert report.gaps == {"403 Forbidden": 2, "body too large": 1}


def test_unverified_links_elsewhere_are_no_gap(serve):
    other = serve({"/robots.txt": ""}, fallback=Reply(403))
    routes = {"/d/": anchors(other.url, "/admin", "out"), "/admin": Reply(401)}
    site = serve({**routes, "/d/out": redirect(f"{other.url}/x")})
    report = check(f"{site.url}/d/", external=True)
    assert (len(report.unverified), report.complete, report.gaps) == (3, True, {})


def test_pages_sent_to_the_sites_own_firewall_are_gaps(serve):
    routes = {"/d/": anchors("/wall", "a", "b"), "/wall": Reply(403)}
    site = serve({**routes, "/d/a": redirect("/wall"), "/d/b": redirect("/wall")})
    assert check(f"{site.url}/d/").gaps == {"403 Forbidden": 2}


def test_a_sitemap_that_stays_unverified_is_a_gap_outside_the_prefix_too(serve):
    site = serve({"/d/": "Home", "/sitemap.xml": Reply(403)})
    assert check(f"{site.url}/d/", sitemaps=[""]).gaps == {"403 Forbidden": 1}


def test_what_the_user_leaves_out_is_no_gap(serve):
    routes = {"/": anchors("mailto:a@b", "old", "logout", "a"), "/a": anchors("deep")}
    site = serve(routes)
    report = check(site.url, exclude=["old"], max_depth=1, headers={"X-Token": "t"})
    assert (len(report.left_out), report.complete) == (4, True)


@pytest.mark.parametrize(
    ("link", "options", "reason"),
    [
        (lambda path: f"?n={len(path)}{path[2:]}", {"max_variants": 3}, reasons.QUERY_VARIANTS),
        (lambda path: "a/", {}, reasons.REPEATING_PATH),
        (lambda path: path + "x" * 3000, {}, reasons.URL_TOO_LONG),
    ],
)
def test_what_a_trap_limit_leaves_out_is_a_gap(serve, link, options, reason):
    report = check(serve(fallback=lambda request: anchors(link(request.path))).url, **options)
    assert (report.complete, report.gaps) == (False, {reason: 1})


def test_the_default_depth_limit_is_a_trap_limit(serve, monkeypatch):
    monkeypatch.setattr(verdict, "DEFAULTS", DEFAULTS._replace(max_depth=1))
    site = serve({"/": anchors("a"), "/a": anchors("b")})
    assert check(site.url, max_depth=1).gaps == {"depth limit": 1}


def test_accepted_statuses_are_fine_but_an_unread_page_is_not(serve):
    routes = {"/": anchors("a#x", "b", "big"), "/a": Reply(403), "/b": Reply(500)}
    report = check(serve({**routes, "/big": "x" * 999}).url, accept=[200, 403, 500], max_bytes=500)
    assert (report.ok, report.broken, report.gaps) == (3, [], {"body too large": 1})


def test_the_starts_origin_is_checked_outside_the_prefix_but_not_crawled(serve):
    css = Reply(body="a { background: url(gone.png) }", headers={"Content-Type": "text/css"})
    routes = {"/d/": "<link rel=stylesheet href=/s.css>" + anchors("/blog/", "/pricing", "/back")}
    routes |= {"/blog/": anchors("post"), "/back": redirect("/d/in"), "/d/in": anchors("gone")}
    site = serve({**routes, "/s.css": css})
    report = check(f"{site.url}/d/")
    assert ends(report.broken, site.url) == ["/d/gone", "/gone.png", "/pricing"]
    assert "/blog/post" not in site.paths


def test_a_folder_is_checked_outside_a_narrower_prefix(folder):
    root = folder({"index.html": anchors("d/"), "d/index.html": anchors("../gone.png")})
    assert ends(check(root, prefix=root / "d").broken, root.as_uri()) == ["/gone.png"]


def test_a_relative_link_that_leaves_the_subpath_is_broken_and_an_absolute_one_is_not(folder):
    links = ["/guide/#a", "https://docs.example/guide/", "../up", "//docs.example/x", "/proj"]
    report = check(folder({"index.html": anchors(*links, "/old")}), site_url=SITE, exclude=["old"])
    assert [(f.url, f.referrers) for f in report.broken] == [
        ("https://docs.example/guide/", [Referrer(SITE + "index.html", "/guide/#a", 1)]),
        ("https://docs.example/up", [Referrer(SITE + "index.html", "../up", 3)]),
    ]
    assert "subpath /proj/" in report.broken[0].reason
    assert report.left_out == {"outside the prefix": 1, "excluded": 1}


def test_with_external_a_link_that_leaves_the_subpath_is_fetched(folder, serve):
    site = serve({"/guide/": ""})
    root = folder({"index.html": anchors("/guide/", "/gone")})
    [finding] = check(root, site_url=f"{site.url}/proj/", external=True).broken
    assert (finding.url, finding.reason) == (f"{site.url}/gone", "404 Not Found")


def test_a_link_is_fetched_as_written_and_shown_without_its_passwords(serve):
    lookalike = "/login?next=http://app.example:3000&hint=bob@example.com"
    inner = "/go?to=http://ann:hunter2@db.example/"
    site = serve({lookalike: "", inner: anchors("gone"), "/hop": redirect(inner + "x")})
    site.routes["/"] = anchors(
        lookalike, inner, "hop", site.url.replace("//", "//u:hunter2@") + "/u"
    )
    report = check(site.url)
    assert {lookalike, inner, inner + "x", "/u"} < set(site.paths)
    assert site.sent("Authorization") == {None}
    assert len(report.broken) == 3
    assert "hunter2" not in repr(report)


@pytest.mark.parametrize("delay", [0, 60])
def test_a_refresh_that_leaves_the_subpath_is_judged_like_a_link(folder, delay):
    targets = {"index.html": "/moved/", "a.html": "https://docs.example/other/", "b.html": "/proj"}
    meta = '<meta http-equiv=refresh content="{}; url={}">'
    root = folder({name: meta.format(delay, url) for name, url in targets.items()})
    [finding] = check(root, site_url=SITE).broken
    assert finding.referrers == [Referrer(SITE + "index.html", "/moved/", 0)]
    assert "subpath /proj/" in finding.reason


def test_a_firewalls_challenge_with_a_2xx_status_is_no_page(serve):
    challenge = Reply(202, "<script></script>", {"x-amzn-waf-action": "challenge"})
    report = check(serve({"/": anchors("a", "b"), "/a": challenge, "/b": Reply(202)}).url)
    assert (report.complete, report.gaps) == (False, {"a firewall asks for a browser": 1})


def test_a_page_whose_type_is_given_as_unknown_is_read(serve):
    page = Reply(body=anchors("gone"), headers={"Content-Type": "application/unknown"})
    assert len(check(serve({"/": anchors("a"), "/a": page}).url).broken) == 1
