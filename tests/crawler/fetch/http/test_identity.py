import base64

import pytest
import requests

from crawler import CrawlError, check, crawl
from tests.crawler.commands import crawler
from tests.crawler.server import Reply, anchors, redirect
from urlcore import __version__

COOKIE = "127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\tc00kie"


def test_it_sends_its_own_user_agent_unless_given_another(sites):
    home, other = sites
    list(crawl(home.url))
    assert home.sent("User-Agent") == {f"urlcore-crawler/{__version__}"}
    list(crawl(home.url, external=True, user_agent="mine/2"))
    assert other.sent("User-Agent") == {"mine/2"}


def test_credentials_go_only_to_the_starts_origin_and_into_no_output(sites, tmp_path):
    home, other = sites
    home.routes["/"] += anchors(f"{other.url.replace('//', '//you:l1nked@')}/", "//u:b4d@[")
    (tmp_path / "cookies.txt").write_text(COOKIE)
    start = home.url.replace("//", "//me:hunter%32@")
    flags = ["-H", "X-Token: t0ken", "--cookies", tmp_path / "cookies.txt", "--prefix", ""]
    shown = ""
    for command in ("crawl", "check"):
        done = crawler(command, start, *flags, "--store", tmp_path / f"{command}.db")
        shown += done.stdout + done.stderr + (tmp_path / f"{command}.db").read_text("latin-1")
    basic = base64.b64encode(b"me:hunter2").decode()
    expected = {"Authorization": f"Basic {basic}", "X-Token": "t0ken", "Cookie": "sid=c00kie"}
    for name, value in expected.items():
        assert (home.sent(name), other.sent(name)) == ({value}, {None})
    assert not [s for s in ("hunter", basic, "t0ken", "c00kie", "l1nked", "b4d@") if s in shown]


def test_with_credentials_anywhere_is_not_the_default(sites):
    home, other = sites
    list(crawl(home.url, anywhere=True, headers={"X-Token": "t"}))
    assert other.requests == []


def test_netrc_is_never_used(sites, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login me password secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    list(crawl(sites[0].url))
    assert sites[0].sent("Authorization") == {None}


def test_a_401_or_a_sign_on_redirect_is_unverified_and_not_content(serve):
    routes = {"/a": Reply(401, anchors("x")), "/b": redirect("/users/sign_in?next=/b")}
    site = serve({"/": anchors("a", "b"), **routes}, fallback="")
    report = check(site.url, headers={"Authorization": "Bearer expired"})
    reasons = [finding.reason for finding in report.unverified]
    assert reasons == ["401 Unauthorized", "redirects to a sign-on page"]
    assert sorted(site.paths) == ["/", "/a", "/b"]
    with pytest.raises(CrawlError, match="sign-on page; check the credentials"):
        check(f"{site.url}/b", headers={"Authorization": "Bearer expired"})


@pytest.mark.parametrize("session", [None, requests.Session])
def test_a_cookie_header_does_not_displace_the_cookies_that_the_site_sets(serve, session):
    home = Reply(body=anchors("a"), headers={"Set-Cookie": "pass=1", "set-cookie": "sid=other"})
    site = serve({"/": home, "/a": ""})
    list(crawl(site.url, headers={"Cookie": "sid=mine"}, session=session and session()))
    assert site.requests[-1].headers["Cookie"] == "sid=mine; pass=1"


@pytest.mark.parametrize(
    ("path", "is_logout"),
    [("LogoutServlet", True), ("signOutUser", True), ("log%20out", True), ("blog-outline", False)],
)
def test_a_logout_link_is_known_however_its_words_are_joined(serve, path, is_logout):
    site = serve({"/": anchors(path)}, fallback="")
    list(crawl(site.url, headers={"X-Token": "t"}))
    assert site.paths == (["/"] if is_logout else ["/", f"/{path}"])


@pytest.mark.parametrize(
    "content",
    [
        f"\ufeff# Netscape HTTP Cookie File\r\n\r\n{COOKIE}\r\n".encode(),
        f"#HttpOnly_{COOKIE}\n127.0.0.1\tFALSE\t/\tFALSE\t1\texpired\tx".encode("utf-16"),
        COOKIE.replace("\t", "  ").encode(),
        f"{COOKIE}\nother.test\tTRUE\t/\tFALSE\t0\tforeign\t".encode(),
    ],
)
def test_cookie_files_are_read_as_tools_write_them(serve, tmp_path, content):
    (tmp_path / "cookies.txt").write_bytes(content)
    site = serve({"/": ""})
    list(crawl(site.url, cookies=tmp_path / "cookies.txt"))
    assert site.sent("Cookie") == {"sid=c00kie"}


def test_a_cookie_for_localhost_is_sent(serve, names, tmp_path):
    names["localhost"] = "127.0.0.1"
    (tmp_path / "cookies.txt").write_text(COOKIE.replace("127.0.0.1", "localhost"))
    site = serve({"/": ""})
    list(crawl(f"http://localhost:{site.port}", cookies=tmp_path / "cookies.txt"))
    assert site.sent("Cookie") == {"sid=c00kie"}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--cookies", "bad.txt"], "line 1 of the cookie file bad.txt"),
        (["--cookies", "none.txt"], "No such file"),
        (["--cookies", "tab.txt"], "line 2 of the cookie file tab.txt"),
        (["--cookie", "sid=s3cret"], "'Cookie: name=value' with --header"),
        (["-H", "Authorization:", "Bearer", "s3cret"], "put each header in quotes"),
        (["--password", "s3cret", "--token=s3cret", "-us3cret"], "--password --token -u"),
        (["http://me:s3cret@localhost/"], "unrecognized arguments: http://me:***@localhost/"),
        (["--format", "http://me:s3cret@localhost/"], "invalid choice"),
        (["-H", "Bearer s3cret"], "no colon"),
        (["-H", "Bearer s3cret: x"], "a header's name"),
        (["-H", "X-Token: s3cret\nX-More: 1"], "line break"),
    ],
)
def test_bad_credentials_are_refused_without_being_shown(serve, tmp_path, flags, message):
    (tmp_path / "bad.txt").write_text("sid=s3cret")
    (tmp_path / "tab.txt").write_text(f"{COOKIE}\n{COOKIE}\ts3cret\n")
    site = serve()
    done = crawler("crawl", site.url, *flags, cwd=tmp_path)
    assert (done.returncode, site.requests) == (2, [])
    assert message in done.stderr
    assert "s3cret" not in done.stderr
