import gzip

import pytest
import requests
from requests.adapters import HTTPAdapter

from crawler import crawl
from tests.crawler.server import Raw, Reply, anchors, redirect
from urlcore import __version__


class Logging(requests.Session):
    def __init__(self):
        super().__init__()
        self.log = []

    def send(self, request, **options):
        self.log.append(request.url)
        return super().send(request, **options)


@pytest.fixture(params=[requests.Session, Logging])
def session(request):
    """A stock session, and one with a `send` of its own."""
    with request.param() as session:
        yield session


def test_its_credentials_go_to_the_start_only(sites, session):
    home, other = sites
    seen = []
    session.auth = ("me", "secret")
    session.headers["X-Token"] = "t"
    session.cookies.set("sid", "1")
    session.hooks["response"].append(lambda response, **_: seen.append(response.content))
    assert len(list(crawl(home.url, session=session, external=True))) == 4
    for name in ("Authorization", "X-Token", "Cookie"):
        assert None not in home.sent(name)
        assert other.sent(name) == {None}
    assert len(seen) == len(home.requests + other.requests)
    assert home.sent("User-Agent") == other.sent("User-Agent") == {f"urlcore-crawler/{__version__}"}


def test_its_params_go_to_the_start_only_and_into_no_record(serve, session):
    other = serve(fallback="")
    home = serve(fallback=anchors(other.url))
    session.params = {"key": "k"}
    records = list(crawl(home.url, session=session, external=True))
    assert [record.url for record in records] == [f"{home.url}/", f"{other.url}/"]
    assert (home.paths[-1], other.paths) == ("/?key=k", ["/"])


def test_a_header_changed_during_the_crawl_is_sent(serve, session):
    site = serve({"/": anchors("a"), "/a": ""})
    session.headers["X-Token"] = "old"
    for _ in crawl(site.url, session=session):
        session.headers["X-Token"] = "new"
    assert [request.headers["X-Token"] for request in site.requests] == ["old", "old", "new"]


def test_it_keeps_the_cookies_that_the_site_sets(serve, session):
    site = serve({"/": Reply(body=anchors("a"), headers={"Set-Cookie": "pass=1"}), "/a": ""})
    list(crawl(site.url, session=session))
    assert (site.requests[-1].headers["Cookie"], session.cookies["pass"]) == ("pass=1", "1")


def test_it_sends_no_netrc_login(sites, session, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login me password secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    list(crawl(sites[0].url, session=session, external=True))
    assert sites[0].sent("Authorization") == sites[1].sent("Authorization") == {None}


def test_a_hook_that_raises_for_status_changes_no_outcome(serve, session):
    site = serve({"/": anchors("gone")})
    session.hooks["response"].append(lambda response, **_: response.raise_for_status())
    assert [r.error for r in crawl(site.url, session=session)] == [None, "404 Not Found"]


def test_it_does_not_look_into_a_redirect(serve, session):
    def endless(request):
        yield b"HTTP/1.1 302 Found\r\nLocation: /fine\r\n\r\n"
        site.closing.wait()

    routes = {"/": anchors("odd", "endless"), "/odd": redirect("/caf\xe9"), "/fine": ""}
    site = serve({**routes, "/caf%E9": "", "/endless": lambda request: Raw(endless(request))})
    records = crawl(site.url, session=session, timeout=5)
    assert [record.status for record in records] == [200, 302, 200, 302, 200]


def test_an_overridden_send_sees_every_request(sites):
    home, other = sites
    session = Logging()
    list(crawl(home.url, session=session, external=True))
    asked = [site.url + request.path for site in sites for request in site.requests]
    assert sorted(session.log) == sorted(asked)
    assert f"{other.url}/hop" in asked


def test_a_token_that_request_adds_goes_to_the_start_only(sites):
    class Signing(requests.Session):
        def request(self, method, url, headers=None, **options):
            return super().request(method, url, headers={**headers, "X-Token": "t"}, **options)

    list(crawl(sites[0].url, session=Signing(), external=True))
    assert [site.sent("X-Token") for site in sites] == [{"t"}, {None}]


def test_a_patched_send_may_make_up_its_answers(serve, monkeypatch):
    def send(self, request, **options):
        response = requests.Response()
        response.status_code, response._content, response.request = 200, b"<title>Mock", request
        return response

    site = serve()
    monkeypatch.setattr(requests.Session, "send", send)
    [record] = crawl(site.url, session=requests.Session())
    assert (record.page.title, site.requests) == ("Mock", [])


def test_its_own_adapter_is_used(sites):
    class Stamping(HTTPAdapter):
        def add_headers(self, request, **options):
            request.headers["X-Via"] = "mine"

    session = requests.Session()
    session.mount("http://", Stamping())
    assert len(list(crawl(sites[0].url, session=session))) == 2
    assert sites[0].sent("X-Via") == {"mine"}


def test_the_retries_of_a_mounted_adapter_are_made(serve):
    answers = iter([Reply(500), "fine"])
    site = serve({"/": lambda request: next(answers)})
    session = requests.Session()
    retry = requests.adapters.Retry(total=1, status_forcelist=[500])
    session.mount("http://", HTTPAdapter(max_retries=retry))
    assert [record.status for record in crawl(site.url, session=session, retries=0)] == [200]


def test_a_body_that_a_hook_has_read_is_not_decoded_twice(serve, session):
    seen = []
    reply = Reply(body=gzip.compress(b"<title>Once"), headers={"Content-Encoding": "gzip"})
    session.hooks["response"].append(lambda response, **_: seen.append(response.content))
    [record] = crawl(serve({"/": reply}).url, session=session)
    assert (record.page.title, seen[-1]) == ("Once", b"<title>Once")


def test_a_plain_session_reads_headers_as_a_browser_does_and_is_left_as_it_was(serve):
    head = b"HTTP/1.1 103 Hints\r\n\r\nHTTP/1.1 302 Found\r\nBad line\r\nLocation: /a\r\n\r\n"
    session = requests.Session()
    adapters = dict(session.adapters)
    records = crawl(serve({"/": Raw([head]), "/a": ""}).url, session=session)
    assert [record.status for record in records] == [302, 200]
    assert (session.adapters, session.hooks) == (adapters, {"response": []})
