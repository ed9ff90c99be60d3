import socket
import sys
import time

import pytest
import requests

from crawler import CrawlError, check, crawl
from tests.crawler.server import Reply, anchors


class OwnSend(requests.Session):
    def send(self, request, **options):
        return super().send(request, **options)


def with_password(proxy):
    return proxy.url.replace("//", "//me:hunter2@")


def test_proxy_variables_are_honoured(serve, names, monkeypatch):
    direct = serve({"/": ""})
    proxy = serve({"http://site.test/": anchors(direct.url.replace("127.0.0.1", "direct.test"))})
    names["direct.test"] = "203.0.113.1"
    monkeypatch.setenv("http_proxy", proxy.url)
    monkeypatch.setenv("no_proxy", "direct.test")
    assert [record.status for record in crawl("http://site.test/", prefix="")] == [200, 200]
    assert proxy.paths == ["http://site.test/robots.txt", "http://site.test/"]
    assert direct.paths == ["/"]


@pytest.mark.parametrize("session", [None, requests.Session, OwnSend])
@pytest.mark.parametrize("host", ["proxy.test", "me:pw@proxy.test"])
def test_a_proxy_needs_no_scheme(serve, names, monkeypatch, host, session):
    names["proxy.test"] = "127.0.0.1"
    proxy = serve(fallback="")
    monkeypatch.setenv("http_proxy", f"{host}:{proxy.port}")
    [record] = crawl("http://site.test/", session=session and session())
    assert record.status == 200
    assert proxy.sent("Proxy-Authorization") == {"Basic bWU6cHc=" if "@" in host else None}


@pytest.mark.parametrize("session", [None, OwnSend])
@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_dead_proxy_is_an_error_that_shows_no_password(
    serve, names, folder, monkeypatch, scheme, session
):
    proxy = serve()
    proxy.close()
    monkeypatch.setenv(f"{scheme.upper()}_PROXY", with_password(proxy))
    root = folder({"index.html": anchors(f"{scheme}://site.test/")})
    with pytest.raises(CrawlError) as caught:
        check(root, external=True, retries=0, session=session and session())
    assert caught.value.cause == f"the proxy in {scheme.upper()}_PROXY cannot be reached"


@pytest.mark.parametrize(
    ("value", "fault"),
    [
        ("nowhere.test:1", "cannot be reached"),
        ("http://a b", "valid URL"),
        ("ftp://a", "not an http"),
    ],
)
def test_a_mistyped_proxy_is_an_error(serve, names, monkeypatch, value, fault):
    monkeypatch.setenv("http_proxy", value)
    with pytest.raises(CrawlError, match=f"http_proxy .*{fault}"):
        check("http://site.test/", retries=0)


def test_a_proxy_that_never_takes_the_connection_is_an_error(serve, names, monkeypatch):
    monkeypatch.setenv("http_proxy", serve().url)
    monkeypatch.setattr(socket.socket, "connect", lambda sock, address: time.sleep(0.4))
    with pytest.raises(CrawlError, match="cannot be reached"):
        check("http://site.test/", retries=0, timeout=0.05)


def test_a_host_that_the_proxy_cannot_reach_is_only_unverified(serve, names, folder, monkeypatch):
    monkeypatch.setenv("https_proxy", serve(fallback=Reply(502)).url)
    report = check(folder({"index.html": anchors("https://site.test/")}), external=True, retries=0)
    assert (len(report.unverified), report.broken, report.complete) == (1, [], True)


def test_a_trusted_tls_proxy_gets_its_password(serve, names, certificate, monkeypatch):
    proxy = serve(fallback="", tls=certificate())
    monkeypatch.setenv("http_proxy", with_password(proxy))
    assert [record.status for record in crawl("http://site.test/")] == [200]
    assert None not in proxy.sent("Proxy-Authorization")


@pytest.mark.parametrize("session", [None, requests.Session, OwnSend])
@pytest.mark.parametrize("scheme", ["http", "https"])
@pytest.mark.parametrize("flaw", [{"trusted": False}, {"host": "other.test"}])
def test_any_other_tls_proxy_does_not(
    serve, names, certificate, monkeypatch, flaw, scheme, session
):
    proxy = serve(fallback="", tls=certificate(**flaw))
    monkeypatch.setenv("all_proxy", with_password(proxy))
    with pytest.raises(CrawlError, match=r"the proxy in all_proxy .* certificate"):
        list(crawl(f"{scheme}://site.test/", session=session and session(), retries=0))
    assert proxy.requests == []


def test_a_socks_proxy_says_what_it_needs(serve, names, monkeypatch):
    monkeypatch.setitem(sys.modules, "socks", None)
    monkeypatch.setenv("all_proxy", f"socks5h://127.0.0.1:{serve().port}")
    with pytest.raises(CrawlError, match="pip install PySocks"):
        list(crawl("http://site.test/", retries=0))
