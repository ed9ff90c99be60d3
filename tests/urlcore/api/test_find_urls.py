"""`find_urls`: where a URL starts and ends, and lists as a column's result."""

import json
import random

import pytest

from tests.urlcore.columns import plain

A, B = "https://example.org/a", "http://example.net/b"


def test_the_shared_cases(core, shared):
    lines = (shared / "cases/find-urls.jsonl").read_text("utf-8").splitlines()
    cases = list(map(json.loads, lines))
    assert len(cases) > 20
    assert core.find_urls([case["text"] for case in cases]) == [case["urls"] for case in cases]


@pytest.mark.parametrize("url", [A, "HTTP://example.org", "Www.example.org:81/a?b#c"])
@pytest.mark.parametrize(
    "around",
    [
        *["{}", "a {} b", "\t{}\r\n", "\0{}\x7f", "<{}>", '"{}"', "'{}'", "`{}`", "({})", "[{}]"],
        *["{{{}}}", "(a {}.)", "{}.,:;!?*'", "**{}**", "_{}_.", "__{}__", "url={}", "a:{}", "- {}"],
        *["“{}”", "«{}»", "見て{}。次", "（{}）", "{}\xa0a", "{}\u3000a", "{}…", "{}—a", "{}\x85a"],
        *["\u202a{}\u202c", "{}\u200ba", "...{}", "\ud800{}\udfff", "{}\U0001e95ea"],
    ],
)
def test_what_stands_around_a_url_is_left_out(core, url, around):
    assert core.find_urls(around.format(url)) == [url]


@pytest.mark.parametrize(
    "url",
    [
        *(A + end for end in ["_(b)", "?b[]=1", "/{b}", "((b)c)", "_", "'s", ",b;c", "=", "/"]),
        *(A + end for end in ["/é", "/東京", "/😀", "/می\u200cخواهم", f"?next={B}", "/www.b.org"]),
        *["http://[::1]:80", "http://localhost", "https://a:b@example.org", "https://a:b,c@h/d"],
        *["https://example.org?a,b", "https://example.org#a;b", "www.bücher.example"],
    ],
)
def test_what_belongs_to_a_url_stays(core, url):
    assert core.find_urls(f"See ({url}), or {url}.") == [url, url]


@pytest.mark.parametrize(
    "text",
    [
        *["", "setup.py example.org", "http:// https://. www. www..", "http:/example.org", "w."],
        *["xhttp://example.org", "2www.example.org", "my_www.example.org", "a.www.example.org"],
        *["a-www.example.org", "bob@www.example.org", "www.bob@example.org", "/var/www.old/a"],
        *["C:\\www.old", "ftp://www.example.org", f"ftp://example.org/?u={A}", "://", ":/"],
        *["http://example.org:99999/", "http://[::1", "http://1.2.3.4.5", f"http://a:b/{A}"],
    ],
)
def test_what_is_no_url_is_not_found(core, text):
    assert core.find_urls(text) == []


def test_a_comma_or_semicolon_ends_a_host(core):
    text = "http://a.org,http://b.org:81;www.c.org,bob@example.org,http://d.org,bob@example.org"
    assert core.find_urls(text) == ["http://a.org", "http://b.org:81", "www.c.org", "http://d.org"]


def test_invalid_utf8_ends_a_url(core):
    assert core.find_urls(b"\xff%b\xc3 %b\xe9" % (A.encode(), B.encode())) == [A, B]


def test_a_url_is_found_at_any_place_in_a_text_of_any_length(core):
    for url in ("www.a.b", "http://a"):
        texts = [" " * before + url + " " * after for before in range(140) for after in (0, 9, 70)]
        assert core.find_urls(texts) == [[url]] * len(texts)


def test_each_result_is_a_valid_url_from_the_text(core):
    pieces = ["http://", "HTTPS://", "www.", "a", "b.c", "é", "。", *" /.,;:@?#_()[]%\\'1"]
    choose = random.Random(21).choices
    texts = ["".join(choose(pieces, [6] * 5 + [1] * (len(pieces) - 5), k=14)) for _ in range(1500)]
    found = core.find_urls(texts)
    assert sum(map(len, found)) > 300
    for text, urls in zip(texts, found, strict=True):
        assert core.find_urls(text) == urls
        assert core.why_invalid(urls, default_scheme="https") == [None] * len(urls)
        for url in urls:
            text = text[text.index(url) + len(url) :]


@pytest.mark.parametrize(
    "piece",
    ["http://", "www.", "www.,", "http://:,", "http://a:b,(@", "(", "w.", "://", "x://"],
)
def test_a_long_text_takes_no_time_that_grows_with_its_square(core, piece):
    """At that rate, each of these would take many minutes."""
    text = "http://" + piece * (2_000_000 if core.COMPILED else 20_000) + " " + A
    assert core.find_urls(text)[-1] == A


def test_every_kind_of_column_gives_lists_and_keeps_its_nulls(core, make):
    texts = [f"{A} é {B}/é {A}", None, "", "none", B]
    assert plain(core.find_urls(make(texts))) == [[A, f"{B}/é", A], None, [], [], [B]]


def test_a_row_that_is_not_text_is_refused(core):
    assert core.find_urls([bytearray(A.encode()), memoryview(B.encode())]) == [[A], [B]]
    with pytest.raises(core.InvalidURL, match=r"row 1.*not text"):
        core.find_urls([A, 5])
    with pytest.raises(TypeError, match="a text is str or bytes"):
        core.find_urls(None)
