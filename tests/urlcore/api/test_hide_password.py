"""`hide_password` on URLs, on lines of a log and on columns."""

import polars
import pytest

from tests.urlcore.columns import plain


@pytest.mark.parametrize(
    "line",
    [
        "12:30:01 INFO login from bob@example.org",
        "12:30:01,bob@example.org",
        "INFO:root:bob@example.org",
        "GET https://example.com 200 user=bob@example.org",
        "GET https://example.com:8443 200 user=bob@example.org",
        "GET http://[::1]:8443 200 user=bob@example.org",
        "GET http://[::1] 200 user=bob@example.org",
        "https://example.com: refused, so tell bob@example.org",
        "see (http://example.com:80), or ask bob@example.org",
        "note: https://example.com/a 12:30 bob@example.org",
        '{"url":"https://example.com","user":"bob@example.org"}',
        '{"url":"https://example.com:8443","user":"bob@example.org"}',
        '<a href="https://example.com">bob@example.org</a>',
        "1,https://example.com,bob@example.org",
        "http://host:port\nbob@example.org",
        "mailto:a@b sip:me@host xmpp:a@b <mailto:a@b> from:bob@example.org",
        "https://example.com/@bob https://example.com/a//b@c https://example.com/?q=to:a@b",
        "example.com:8080/@bob git@example.com:a/b.git python:3@sha256:00",
        r"C:\\Users\\bob@corp file:///C:/Users/bob@corp/a",
        "listening on http://localhost:PORT",
    ],
)
def test_a_line_with_no_password_is_unchanged(core, line):
    assert core.hide_password(line) == line


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        *(
            ("GET https://bob:{}@example.com/@a 200 user=al@example.org", password)
            for password in ["pw", "p@ss", "p:w", 'p"w', "1,2", "p\\w", "é"]
        ),
        *(
            ("12:30 cannot use http://bob:{}@example.com/ for al@example.org", password)
            for password in ["p w", "p/w", "p#w", "p?w", "a b/c@d", "a//b", 'a",b', "123456/a"]
        ),
        ("http://bob@corp:{}@example.com:8080", "pw"),
        ("http://bob@corp:{}@example.com:8080", "p w"),
        ("http://bob:{}@example.com", "!#pw"),
        ("a http://a:{0}@h b postgres://b:{0}@h\nredis://:{0}@h", "pw"),
        ("https://a.example/?next=https://bob:{}@b.example/", "pw"),
        ("jdbc:mysql://bob:{}@h/db", "pw"),
        ('{{"url":"https:\\/\\/bob:{}@h\\/a","user":"al@example.org"}}', "pw"),
        ("clone https://{}@example.com/a.git now", "TOKEN"),
        ("//bob:{}@h", "pw"),
        ("HTTP:bob:{}@h", "pw"),
        ("http://bob:{}@[::1]/@a", "pw"),
        ("bob:{}@example.com/@a", "p@ss"),
        ("bob:{}@example.com", "p/w"),
        ("12:30 DSN='bob:{}@tcp(h)/db' by al@example.org", "pw"),
    ],
)
def test_only_the_password_is_replaced(core, template, secret):
    hidden = template.format("***")
    assert core.hide_password(template.format(secret)) == hidden
    assert core.hide_password(hidden) == hidden


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("http://bob:my secret@a b/", "http://bob:***@a b/"),
        ("http://bob:12 secret@a b/", "http://bob:***@a b/"),
        ("http://bob:a@b secret@a b/", "http://bob:***@a b/"),
        ("x://bob:\\ secret@a b/", "x://bob:***@a b/"),
        ("http://bob:secr", "http://bob:***"),
        ("postgres://bob:my secr", "postgres://bob:***"),
        ("postgres://bob:sec#re", "postgres://bob:***"),
        ("http://bob:1234567", "http://bob:***"),
        ("http://bob:p@ss secr", "http://bob:***@ss secr"),
        ("http://example.com:99999", "http://example.com:99999"),
        ("http://example.com:x/a", "http://example.com:x/a"),
        ("http://[::1", "http://[::1"),
    ],
)
def test_an_error_hides_a_password_with_a_space_or_with_no_end(core, url, shown):
    with pytest.raises(core.InvalidURL) as caught:
        core.canonicalize(url)
    assert caught.value.url == shown


def test_every_kind_of_column_comes_back_as_that_kind(core, make):
    column = make(["https://a:b@example.com/", None, "é a@b", "plain", ""])
    result = core.hide_password(column)
    assert plain(result) == ["https://a:***@example.com/", None, "é a@b", "plain", ""]
    assert type(result) is type(core.unquote(column))


def test_an_expression_gives_an_expression(core):
    frame = polars.DataFrame({"line": ["http://a:b@h", None]})
    assert frame.select(core.hide_password(polars.col("line"))).rows() == [
        ("http://a:***@h",),
        (None,),
    ]


def test_any_value_that_is_text_is_read_and_no_other(core):
    values = [b"http://a:b@h/\xff", core.URL("http://a:b@h/"), "http://a:b@h/\ud800"]
    expected = ["http://a:***@h/\ufffd", "http://a:***@h/", "http://a:***@h/\ud800"]
    assert core.hide_password(values) == list(map(core.hide_password, values)) == expected
    with pytest.raises(core.InvalidURL, match=r"row 1.*not text") as caught:
        core.hide_password(["a", ["http://a:secret@h/"]])
    assert "secret" not in str(caught.value)
    with pytest.raises(TypeError):
        core.hide_password(None)


@pytest.mark.parametrize("piece", ["//a:b ", "a:", "/", "a@", '"', "a:b ", "http:", "a=", ":\\"])
def test_a_long_text_takes_no_time_that_grows_with_its_square(core, piece):
    """At that rate, each of these would take many minutes."""
    assert core.hide_password(piece * 200_000 + "\n@").endswith("\n@")


def test_a_password_with_no_scheme_before_it_may_hold_an_at_sign(core):
    assert core.hide_password("as bob:p@ss@example.com/x") == "as bob:***@example.com/x"
