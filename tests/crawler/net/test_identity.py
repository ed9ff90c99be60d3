import base64

import pytest
import requests
from requests.adapters import HTTPAdapter

from crawler import CrawlError, check, crawl
from tests.crawler.commands import crawler
from tests.crawler.server import Reply, anchors, redirect

COOKIE = "127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\tc00kie"


@pytest.fixture
def sites(serve):
    other = serve(fallback="")
    home = serve({"/": anchors(f"{other.url}/link", "hop"), "/hop": redirect(f"{other.url}/hop")})
    return home, other


def sent(site, name):
    assert site.requests
    return {request.headers[name] for request in site.requests}


def test_it_sends_its_own_user_agent_unless_given_another(sites):
    home, other = sites
    list(crawl(home.url))
    assert sent(home, "User-Agent") == {"urlcore-crawler/0.1"}
    list(crawl(home.url, external=True, user_agent="mine/2"))
    assert sent(other, "User-Agent") == {"mine/2"}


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
        assert (sent(home, name), sent(other, name)) == ({value}, {None})
    assert not [s for s in ("hunter", basic, "t0ken", "c00kie", "l1nked", "b4d@") if s in shown]


def test_with_credentials_anywhere_is_not_the_default(sites):
    home, other = sites
    list(crawl(home.url, anywhere=True, headers={"X-Token": "t"}))
    assert other.requests == []


def test_netrc_is_never_used(sites, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login me password secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    list(crawl(sites[0].url, session=requests.Session()))
    assert sent(sites[0], "Authorization") == {None}


def test_a_401_or_a_sign_on_redirect_is_unverified_and_not_content(serve):
    routes = {"/a": Reply(401, anchors("x")), "/b": redirect("/users/sign_in?next=/b")}
    site = serve({"/": anchors("a", "b"), **routes}, fallback="")
    report = check(site.url, headers={"Authorization": "Bearer expired"})
    reasons = [finding.reason for finding in report.unverified]
    assert reasons == ["401 Unauthorized", "redirects to a sign-on page"]
    assert sorted(site.paths) == ["/", "/a", "/b"]
    with pytest.raises(CrawlError, match="sign-on page; check the credentials"):
        check(f"{site.url}/b", headers={"Authorization": "Bearer expired"})


def test_a_session_lends_its_credentials_to_the_start_only(sites):
    home, other = sites
    seen = []
    session = requests.Session()
    session.auth = ("me", "secret")
    session.headers["X-Token"] = "t"
    session.cookies.set("sid", "1")
    session.hooks["response"].append(lambda response, **_: seen.append(response.content))
    assert len(list(crawl(home.url, session=session, external=True))) == 4
    for name in ("Authorization", "X-Token", "Cookie"):
        assert None not in sent(home, name)
        assert sent(other, name) == {None}
    assert len(seen) == len(home.requests + other.requests)


def test_a_sessions_own_adapter_is_used(sites):
    class Stamping(HTTPAdapter):
        def add_headers(self, request, **options):
            request.headers["X-Via"] = "mine"

    session = requests.Session()
    session.mount("http://", Stamping())
    assert len(list(crawl(sites[0].url, session=session))) == 2
    assert sent(sites[0], "X-Via") == {"mine"}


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
    assert sent(site, "Cookie") == {"sid=c00kie"}


def test_a_cookie_for_localhost_is_sent(serve, names, tmp_path):
    names["localhost"] = "127.0.0.1"
    (tmp_path / "cookies.txt").write_text(COOKIE.replace("127.0.0.1", "localhost"))
    site = serve({"/": ""})
    list(crawl(f"http://localhost:{site.port}", cookies=tmp_path / "cookies.txt"))
    assert sent(site, "Cookie") == {"sid=c00kie"}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--cookies", "bad.txt"], "line 1 of the cookie file bad.txt"),
        (["--cookies", "none.txt"], "No such file"),
        (["-H", "Bearer s3cret"], "no colon"),
        (["-H", "Bearer s3cret: x"], "a header's name"),
        (["-H", "X-Token: s3cret\nX-More: 1"], "line break"),
    ],
)
def test_bad_credentials_are_refused_without_being_shown(serve, tmp_path, flags, message):
    (tmp_path / "bad.txt").write_text("sid=s3cret")
    site = serve()
    done = crawler("crawl", site.url, *flags, cwd=tmp_path)
    assert (done.returncode, site.requests) == (2, [])
    assert message in done.stderr
    assert "s3cret" not in done.stderr
