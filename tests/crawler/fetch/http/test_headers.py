"""Response heads that a browser copes with, sent byte for byte."""

import pytest

from crawler import crawl
from crawler.fetch.http.headers import content_type
from crawler.fetch.http.response_head import MAX_HEAD_BYTES
from crawler.fetch.http.responses import says_noindex
from tests.crawler.server import Raw, anchors

MOVED = b"HTTP/1.1 302 Found\r\n"
FINE = b"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Type: text/html\r\n"


def record_of(serve, answer):
    site = serve({"/": anchors("it"), "/it": Raw([answer])}, fallback="")
    return list(crawl(site.url, retries=0))[1]


@pytest.mark.parametrize(
    "head",
    [
        MOVED + b"X-Node : edge\r\nLocation: /new\r\n",
        MOVED + b"no colon here\r\n: no name\r\nN\xe4me: x\r\nLocation: /new\r\n",
        MOVED + b" leading: space\r\nLocation : /new \r\n",
        MOVED + b"Location:\r\n /new\r\n",
        MOVED + b"Location: /new\r\nlocation: /new\r\nLocation:\r\n",
        MOVED + b"X-Filler: x\r\n" * 5000 + b"Location: /new\r\n",
        MOVED + b"X-Long: " + b"x" * 100_000 + b"\r\nLocation: /new\r\n",
        b"\r\nhttp/1.0 302\nLocation: /new\n",
    ],
    ids=["space", "junk", "indent", "fold", "twice", "many", "long", "sloppy"],
)
def test_an_odd_line_hides_no_other_header(serve, head):
    assert record_of(serve, head + b"Connection: close\r\n\r\n").location.endswith("/new")


def test_locations_that_disagree_are_refused(serve):
    record = record_of(serve, MOVED + b"Location: /a\r\nLocation: /b\r\n\r\n")
    assert (record.outcome, record.error) == ("broken", "302 with no valid Location")


@pytest.mark.parametrize(
    "rest",
    [
        b"Content-Length: 9\r\nContent-Length: 9\r\n\r\n<title>abcd",
        b"Content-Length: nine\r\n\r\n<title>ab",
        b"Content-Length: 2\r\nTransfer-Encoding: Chunked \r\n\r\n9\r\n<title>ab\r\n0\r\n\r\n",
        b"Bad line\r\nTransfer-Encoding: chunked\r\n\r\n9\r\n<title>ab\r\n0\r\n\r\n",
    ],
)
def test_the_body_ends_where_a_browser_ends_it(serve, rest):
    assert record_of(serve, FINE + rest).page.title == "ab"


@pytest.mark.parametrize(
    "rest",
    [b"Content-Length: 1\r\nContent-Length: 2\r\n", b"X: x\r\n" * (MAX_HEAD_BYTES // 6)],
    ids=["two lengths", "too long"],
)
def test_a_head_that_a_browser_refuses_is_unverified(serve, rest):
    record = record_of(serve, FINE + rest + b"\r\nab")
    assert (record.outcome, record.error) == ("unverified", "the answer is not valid HTTP")


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["text/plain", "text/html"], ("text/html", None)),
        (["text/html; charset=gbk", "Text/HTML"], ("text/html", "gbk")),
        (["text/plain; charset=gbk, text/html"], ("text/html", None)),
        (["text/html", "*/*", "junk", ""], ("text/html", None)),
        (['text/html; note="a, b/c"; charset="gbk"'], ("text/html", "gbk")),
        (["html"], ("", None)),
    ],
)
def test_the_last_valid_content_type_wins(values, expected):
    assert content_type(values) == expected


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["otherbot: nofollow", "noindex"], True),
        (["otherbot: nofollow, noindex"], False),
        (["max-snippet: 5, NONE"], True),
        (["Ours: noindex"], True),
    ],
)
def test_a_crawlers_name_holds_for_its_own_robots_header_only(values, expected):
    assert says_noindex(values, "ours") is expected


def test_repeated_robots_headers_are_kept_apart(serve):
    rest = b"X-Robots-Tag: otherbot: nofollow\r\nX-Robots-Tag: noindex\r\n\r\n"
    assert record_of(serve, FINE + rest).noindex
