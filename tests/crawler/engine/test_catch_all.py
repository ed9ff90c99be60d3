"""On a site that cannot say no, a URL that gets the answer for a missing page is unverified."""

import html
import secrets
from datetime import datetime
from urllib.parse import quote, unquote

import pytest

from crawler import check, crawl, reasons
from crawler.engine.catch_all import PROBE_NAME
from tests.crawler.server import Reply, anchors, redirect

MISSING = ["/d/a", "/d/caf%C3%A9/menu/", "/d/gone.png", "/d/x?y=1&z=2"]
HOME = "<title>Tides</title>" + anchors(*MISSING, "real", "./", "moved")
ANSWERS = {
    "one page": lambda path: "<title>Tides</title>Nothing here",
    "empty": lambda path: "",
    "home page": lambda path: HOME,
    "its path": lambda path: f"<title>{html.escape(path)}</title>No {html.escape(unquote(path))}.",
    "its name": lambda path: (
        f"No {path.split('?')[0].rstrip('/').rpartition('/')[2].title()} at all"
    ),
    "a link back": lambda path: anchors(f"/search?q={quote(path, safe='')}"),
    "a nonce": lambda path: (
        f"<script nonce={secrets.token_urlsafe()}></script>Id {secrets.token_hex()}"
    ),
    "the time": lambda path: f"Nothing here at {datetime.now():%Y-%m-%dT%H:%M:%S.%f}Z",
    "nesting links": lambda path: anchors("a/", "b/"),
    "JSON": lambda path: Reply(body=f'{{"no": "{path}"}}', headers={"Content-Type": "text/json"}),
    "redirect home": lambda path: redirect("/d/"),
    "redirect to a page": lambda path: redirect("/oops"),
    "redirect with a query": lambda path: redirect(f"/oops?from={quote(path)}"),
    "refresh home": lambda path: "<meta http-equiv=refresh content='0; url=/d/'>",
    "Refresh header": lambda path: Reply(body="No", headers={"Refresh": "0; url=/d/"}),
    "slow refresh": lambda path: "<meta http-equiv=refresh content='15; url=/d/'>Not found",
    "a way up": lambda path: "No" + anchors("../" * (path.count("/") - 2) or "./"),
    "a new image each time": lambda path: f"No<img src='/d/real?v={secrets.token_urlsafe(6)}'>",
}


def catch_all(serve, answer, **routes):
    def fallback(request):
        return "Oops" if request.path.startswith("/oops") else answer(request.path)

    routes = {"/robots.txt": "", "/d/": HOME, "/d/real": "<title>Tides</title>The moon", **routes}
    return serve({**routes, "/d/moved": redirect("/d/real")}, fallback=fallback, catch_all=True)


def unverified(site, report):
    assert {each.reason for each in report.unverified} <= {reasons.CATCH_ALL}
    return [each.url.removeprefix(site.url) for each in report.unverified]


@pytest.mark.parametrize("kind", ANSWERS)
def test_a_url_with_the_same_answer_is_unverified_and_no_other(serve, kind):
    site = catch_all(serve, ANSWERS[kind])
    report = check(f"{site.url}/d/")
    assert unverified(site, report) == MISSING
    assert (report.gaps, report.ok, report.broken) == ({reasons.CATCH_ALL: 4}, 3, [])
    assert sum(request.path == f"/d/{PROBE_NAME}" for request in site.requests) == 1


def test_a_page_may_quote_its_whole_url(serve):
    site = catch_all(serve, lambda path: f"No {site.url}{path} here")
    site.routes["/d/"] = anchors("a", "/elsewhere")
    assert unverified(site, check(f"{site.url}/d/")) == ["/d/a", "/elsewhere"]


def test_a_link_that_names_the_catch_all_page_is_fine(serve):
    page = anchors("/", "/index.html", "/?utm=1", "/404.html")
    assert check(serve({"/robots.txt": ""}, fallback=page, catch_all=True).url).complete
    site = serve({"/": anchors("/oops", "/oops/"), "/oops": "Oops"}, catch_all=True)
    site.fallback = redirect("/oops")
    assert check(site.url).complete


def test_an_index_file_is_not_the_home_page_unless_it_reads_the_same(serve):
    site = serve({"/robots.txt": "", "/": anchors("index.php")}, fallback="No", catch_all=True)
    assert unverified(site, check(site.url)) == ["/index.php"]


def test_a_site_that_says_no_after_a_redirect_is_believed(serve):
    def add_slash(request):
        return Reply(404) if request.path.endswith("/") else redirect(request.path + "/")

    site = serve({"/": anchors("a", "gone"), "/a/": ""}, fallback=add_slash, catch_all=True)
    report = check(site.url)
    assert (report.complete, [each.url for each in report.broken]) == (True, [f"{site.url}/gone"])


def test_another_site_may_redirect_to_our_home_page(serve):
    site = catch_all(serve, ANSWERS["redirect home"])
    site.routes["/d/"] = anchors(serve({"/": redirect(f"{site.url}/d/")}).url)
    assert check(f"{site.url}/d/", external=True).unverified == []


def test_a_migration_that_sends_every_old_url_home_is_not_a_pass(serve, tmp_path):
    site = catch_all(serve, ANSWERS["redirect home"])
    (tmp_path / "old.txt").write_text(f"{site.url}/d/moved\n{site.url}/lost\n{site.url}/d/\n")
    assert unverified(site, check(tmp_path / "old.txt")) == ["/lost"]


def test_only_a_check_sends_the_probe_and_never_against_the_rules(serve):
    site = catch_all(serve, ANSWERS["one page"])
    list(crawl(f"{site.url}/d/"))
    check(f"{site.url}/d/", exclude=[PROBE_NAME])
    site.routes["/robots.txt"] = "User-agent: *\nDisallow: /d/u"
    check(f"{site.url}/d/")
    assert not any(PROBE_NAME in request.path for request in site.requests)


@pytest.mark.parametrize("kind", ["its path", "redirect home"])
def test_a_resumed_check_gives_the_same_report(serve, tmp_path, kind):
    url = catch_all(serve, ANSWERS[kind]).url + "/d/"
    for cap in 1, 3:
        assert not check(url, store=tmp_path / "s.db", max_pages=cap).finished
    assert check(url, store=tmp_path / "s.db") == check(url)


@pytest.mark.parametrize("pattern", ["page", "core", "[a-z]{15}"])
def test_a_pattern_that_matches_the_probe_by_chance_leaves_it_on(serve, pattern):
    site = catch_all(serve, ANSWERS["one page"])
    assert unverified(site, check(f"{site.url}/d/", exclude=[pattern])) == MISSING


def test_a_prefix_with_no_final_slash_is_probed_as_a_directory(serve):
    site = catch_all(serve, lambda path: "No" if path.startswith("/d/") else Reply(404))
    assert unverified(site, check(f"{site.url}/d/", prefix=f"{site.url}/d")) == MISSING


def test_each_origin_of_a_list_is_probed(serve, tmp_path):
    sites = [catch_all(serve, ANSWERS[kind]) for kind in ("one page", "its path", "redirect home")]
    urls = [site.url + path for site in sites for path in ("/gone", "/d/real")]
    (tmp_path / "urls.txt").write_text("\n".join(urls))
    assert {each.url for each in check(tmp_path / "urls.txt").unverified} == set(urls[::2])


@pytest.mark.parametrize(("status", "gaps"), [(503, {reasons.PROBE_FAILED: 1}), (403, {})])
def test_a_probe_with_no_answer_is_one_gap_however_often_it_is_sent(serve, tmp_path, status, gaps):
    site = serve({"/": anchors("a", "b"), f"/{PROBE_NAME}": Reply(status)}, fallback="Page")
    check(site.url, retries=0, store=tmp_path / "s.db", max_pages=2)
    assert check(site.url, retries=0, store=tmp_path / "s.db").gaps == gaps
    assert check(site.url, exclude=[PROBE_NAME]).complete


def test_a_probe_that_robots_txt_forbids_is_reported_but_is_no_gap(serve):
    rules = "User-agent: *\nAllow: /$\nAllow: /a\nDisallow: /"
    report = check(serve({"/": anchors("a"), "/a": "A", "/robots.txt": rules}).url)
    assert (report.complete, report.left_out) == (True, {reasons.PROBE_FORBIDDEN: 1})
