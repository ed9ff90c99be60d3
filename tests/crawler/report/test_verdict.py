"""Each URL of the site is ok, broken, left out by choice, or a gap, and is counted once."""

import json

import pytest

from crawler import CrawlError, check, reasons
from crawler.policy.admission import Admission
from crawler.report.summary import summary_lines
from tests.crawler.commands import crawler
from tests.crawler.server import Reply, anchors, redirect


def test_a_reason_that_nobody_has_listed_is_a_gap(serve, monkeypatch):
    monkeypatch.setattr(Admission, "refusal", lambda self, task: "a new reason")
    assert check(serve({"/": anchors("a")}).url).gaps == {"a new reason": 1}


def test_pages_that_the_sites_own_robots_txt_forbids_are_gaps(serve):
    site = serve({"/": anchors("a"), "/robots.txt": "User-agent: *\nDisallow: /a"})
    report = check(site.url)
    assert report.gaps == {reasons.ROBOTS: 1}
    assert [line.strip() for line in summary_lines(report) if "robots" in line] == [
        "1 not checked: forbidden by robots.txt (use --ignore-robots if the site is yours,"
        " or leave them out with --exclude)"
    ]


@pytest.mark.parametrize("options", [{}, {"headers": {"X-Key": "1"}}, {"exclude": ["/login[/?]"]}])
@pytest.mark.parametrize(
    ("link", "status", "target", "is_gap"),
    [
        ("/guide", 302, "/login?next=/guide", True),
        ("/guide", 301, "/login/", True),
        ("/guide", 303, "/sso/start", True),
        ("/guide", 302, "{other}/oauth2/authorize", True),
        ("/auth/setup", 302, "/login", True),
        ("/login-tips", 302, "/users/sign_in", True),
        ("/help/login-problems", 302, "/login?next=x", True),
        ("/docs/auth", 302, "/login?next=%2Fdocs%2Fauth", True),
        ("/guide", 302, "/index.php?title=Special%3AUserLogin&returnto=a", True),
        ("/guide", 302, "/index.php?route=account/login", True),
        ("/guide", 302, "/?action=login", True),
        ("/guide", 302, "/UserLogin.aspx", True),
        ("/guide", 302, "/loginform", True),
        ("/guide", 302, "/#/login", True),
        ("/guide", 302, "{other}/u?client_id=1&response_type=code&redirect_uri=x", True),
        ("/guide", 302, "{other}/adfs/ls/?SAMLRequest=abc", True),
        ("/latest", 302, "/blog/new-login-page/", False),
        ("/latest", 302, "/search?q=login", False),
        ("/docs/auth/a", 302, "/docs/auth/b?tab=1", False),
        ("/signin", 301, "/login/", False),
        ("/wp-login.php", 302, "{other}/sso/start", False),
        ("/auth/github", 302, "{other}/login/oauth", False),
        ("/guide", 302, "/blogin", False),
    ],
)
def test_a_redirect_to_a_sign_on_page_is_a_gap_unless_the_link_names_one(
    serve, link, status, target, is_gap, options
):
    target = target.format(other=serve(fallback="Sign in").url)
    site = serve({"/": anchors(link), link: redirect(target, status)}, fallback="Sign in")
    assert check(site.url, **options).gaps == ({reasons.SIGN_ON: 1} if is_gap else {})


@pytest.mark.parametrize(("status", "gaps"), [(302, {reasons.SIGN_ON: 1}), (301, {})])
def test_a_sign_on_page_may_redirect_further(serve, status, gaps):
    routes = {"/": anchors("a"), "/a": redirect("/login", status), "/login": redirect("/welcome")}
    assert check(serve(routes, fallback="Welcome").url).gaps == gaps


BOX = "<input name=p TYPE='password'>"


@pytest.mark.parametrize("top", ["/", "/d/"])
@pytest.mark.parametrize("target", ["/password", "/sso/", "/?login=1", "/enter?next=a"])
@pytest.mark.parametrize(
    ("home", "landing", "is_gap"),
    [("", BOX, True), (BOX, BOX, False), ("", f"<!--{BOX}--><code>type=password</code>", False)],
)
def test_a_password_field_settles_a_hint(serve, top, target, home, landing, is_gap):
    refresh = f"<meta http-equiv=refresh content='0; url={target}'>"
    site = serve({top: anchors("a", target) + home, top + "a": refresh, target: landing})
    assert check(site.url + top).gaps == ({reasons.SIGN_ON: 1} if is_gap else {})


@pytest.mark.parametrize("target", ["/index.php?title=Special:UserLogin", "/password"])
def test_a_start_that_redirects_to_a_form_is_an_error(serve, target):
    with pytest.raises(CrawlError, match="sign-on page"):
        check(serve({"/": redirect(target), target: BOX}).url)


def test_a_page_may_move_to_an_address_about_signing_on_or_pass_a_gate(serve):
    def gated(request):
        return "In" if request.headers["Cookie"] else redirect("/sso/gate")

    routes = {"/": anchors("old", "gated"), "/old": redirect("/docs/oauth/", 301), "/gated": gated}
    routes["/sso/gate"] = redirect("/gated", **{"Set-Cookie": "a=1; Path=/"})
    report = check(serve(routes, fallback="Page").url)
    assert (report.complete, report.ok, report.unverified) == (True, 3, [])


def test_a_visitor_who_comes_back_from_a_sign_on_page_with_a_ticket_was_let_in(serve):
    routes = {"/": anchors("a"), "/a": redirect("/sso/start"), "/sso/start": redirect("/a?t=1")}
    assert check(serve(routes, fallback="In").url).complete


@pytest.mark.parametrize(("status", "is_gap"), [(301, False), (302, True)])
def test_a_page_with_a_password_field_may_move_for_good(serve, status, is_gap):
    routes = {"/": anchors("password"), "/password": redirect("/password/", status)}
    gaps = check(serve({**routes, "/password/": BOX}).url).gaps
    assert gaps == ({reasons.SIGN_ON: 1} if is_gap else {})


def test_a_link_that_climbs_out_is_named_and_can_be_cleared(folder, tmp_path):
    root = folder({"index.html": anchors("../up.html")})
    (tmp_path / "up.html").write_text("Up")
    report = check(root, exclude=["site"])
    assert report.gaps == {reasons.OUTSIDE_FOLDER: 1}
    assert report.unverified[0].referrers[0].href == "../up.html"
    assert check(root, exclude=["up.html"]).complete
    assert check(root, prefix=tmp_path).complete


@pytest.mark.parametrize(("name", "gaps"), [("deep/a.html", 1), ("a.js", 0)])
def test_pages_behind_a_symbolic_link_are_a_gap_even_with_no_link(folder, tmp_path, name, gaps):
    root = folder({"index.html": "Home", f"../old/{name}": ""})
    (root / "v1").symlink_to(tmp_path / "old")
    assert check(root).gaps.get(reasons.SYMBOLIC_LINK, 0) == gaps
    assert check(root, exclude=["^v1/"]).complete


@pytest.mark.parametrize(("name", "gaps"), [("s.css", 1), ("s.svg", 1), ("s.png", 0)])
def test_a_file_behind_a_symbolic_link_is_a_gap_if_it_may_hold_links(folder, name, gaps):
    root = folder({"index.html": anchors(name), f"../{name}": "a { background: url(gone.png) }"})
    (root / name).symlink_to(root.parent / name)
    assert check(root).gaps.get(reasons.SYMBOLIC_LINK, 0) == gaps


@pytest.mark.parametrize(
    ("page", "is_blank"),
    [
        ("", True),
        ("<div id=root>&nbsp;&#8203;&shy;</div>", True),
        (
            "<title>App</title><link rel=icon href=a><div id=root>\n</div><script src=a></script>",
            True,
        ),
        ("<noscript><a href=a>Turn scripts on</a><img src=a></noscript><!-- Hi -->", True),
        ("<template>Hi</template><style>p {}</style><script>'Hi'</script>", True),
        ("<script>'<noscript>'</script>Hi", False),
        ("<svg><title/></svg>Hi", False),
        ("<div id=a></div><script src='a'/></script>", True),
        ("<NOSCRIPT><title>A</title>Turn scripts on</NOSCRIPT>", True),
        ("<title-bar>Hi</title-bar>", False),
        ("<style-guide></style-guide><script-x></script-x>Hi", False),
        ("<meta name=description content='the <script>, <title> and <!-- tags'>Hi", False),
        ("<a href=./></a>", False),
        ("<img src=a>", False),
        ("<a href=a></a>", False),
        ("<frameset><frame src=a></frameset>", False),
        ("<meta http-equiv=refresh content='0; url=a'>", False),
        ("<meta http-equiv=refresh content='30; url=a'>", False),
    ],
)
def test_a_start_that_shows_nothing_is_a_gap(serve, folder, page, is_blank):
    gaps = {reasons.BLANK_START: 1} if is_blank else {}
    assert check(folder({"index.html": page, "a": "<p>Hi"})).gaps == gaps
    assert check(serve({"/": redirect("/home"), "/home": page, "/a": "Hi"}).url).gaps == gaps


def test_the_first_file_of_a_folder_with_no_index_is_not_its_start(folder):
    assert not check(folder({"a.html": ""})).complete
    assert check(folder({"b.html": "Hi"})).complete


@pytest.mark.parametrize("status", [502, 520, 524])
def test_a_gateways_error_is_unverified(serve, status):
    report = check(serve({"/": anchors("a"), "/a": Reply(status)}).url, retries=0)
    assert (report.broken, len(report.unverified), report.complete) == ([], 1, False)


def test_every_listed_url_is_counted_once(serve, tmp_path):
    targets = dict(
        zip("abcdefghi", ["x", "x", "y", "y", "gone", "gone", "old", "old", "x#no"], strict=True)
    )
    site = serve({f"/{name}": redirect(f"/{to}", 301) for name, to in targets.items()})
    site.routes |= {"/x": "", "/y": "", "/slow": lambda request: site.closing.wait() and ""}
    (tmp_path / "urls.txt").write_text(
        "".join(f"{site.url}/{n}\n" for n in [*targets, "y", "slow"])
    )
    done = crawler("check", tmp_path / "urls.txt", "--exclude=/old", "--timeout=1", "--format=json")
    assert done.stderr.splitlines()[:3] == [
        "Checked: 5 URLs ok, 2 broken, 2 unverified, 2 skipped.",
        "  4 ok after a redirect (--format json lists them)",
        "  2 left out: excluded",
    ]
    assert "left out: timeout" not in done.stderr
    assert json.loads(done.stdout)["redirected"][3] == {
        "url": f"{site.url}/d",
        "reason": "301 Moved Permanently",
        "referrers": [
            {"page": (tmp_path / "urls.txt").as_uri(), "href": f"{site.url}/d", "line": 4}
        ],
        "redirects": [f"{site.url}/y"],
    }


def test_pages_outside_the_prefix_are_counted_as_not_read(serve):
    other, image = serve({"/": ""}), Reply(headers={"Content-Type": "image/png"})
    site = serve({"/d/": anchors("/a", "/b", "/c", "d", other.url), "/c": image}, fallback="")
    report = check(f"{site.url}/d/", external=True)
    assert (report.pages, report.outside_prefix, report.ok, report.complete) == (2, 2, 6, True)


def test_the_fragment_of_a_redirect_is_checked_in_place_of_the_links(serve):
    routes = {"/a": redirect("/b#no"), "/b": redirect("/new"), "/c": redirect("/new#here")}
    site = serve({"/": anchors("a#here", "c#no"), "/new": "<p id=here>", **routes})
    [finding] = check(site.url).broken
    assert finding[:2] == (f"{site.url}/a", "no fragment #no in the page")
    assert finding.referrers[0].href == "a#here"
    assert check(site.url, exclude=["#no"]).broken == []


@pytest.mark.parametrize(("ours", "other"), [("http", "https"), ("https", "http")])
def test_our_own_address_under_the_other_scheme_is_ours(folder, ours, other):
    links = [f"{other}://docs.example/p/{name}" for name in ("", "#no", "gone")]
    root = folder({"index.html": anchors(*links, "gone")})
    report = check(root, site_url=f"{ours}://docs.example/p/")
    assert sorted(len(each.referrers) for each in report.broken) == [1, 2]
    assert (report.ok, report.skipped) == (1, [])
