"""`parts` and `fingerprint` on one URL."""

import pytest
import xxhash


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        (
            "HTTPS://u:p@WWW.Example.co.uk:8443/a/../b?c=d#e",
            ("https", "www.example.co.uk", 8443, "/b", "c=d", "e", "example.co.uk"),
        ),
        ("http://a.b.github.io:80/?#", ("http", "a.b.github.io", None, "/", "", "", "b.github.io")),
        ("http://example.com.:0", ("http", "example.com.", 0, "/", None, None, "example.com")),
        ("http://co.uk", ("http", "co.uk", None, "/", None, None, None)),
        ("http://10.0.0.1", ("http", "10.0.0.1", None, "/", None, None, None)),
        ("http://[::1.2.3.4]", ("http", "[::102:304]", None, "/", None, None, None)),
        ("file:///a", ("file", None, None, "/a", None, None, None)),
        ("mailto:bob@h", ("mailto", None, None, "bob@h", None, None, None)),
        ("/.//a?b", (None, None, None, "//a", "b", None, None)),
    ],
)
def test_parts(core, url, expected):
    assert core.parts(url) == expected
    assert core.parts([url]) == tuple([part] for part in expected)


def test_the_domain_of_an_international_host(core):
    assert core.parts("http://www.食狮.公司.cn/").domain == "xn--85x722f.xn--55qx5d.cn"


def test_a_bad_url_has_no_parts_and_no_fingerprint(core):
    assert core.parts("N/A", errors="null") == (None,) * 7
    assert core.fingerprint("N/A", errors="null", signed=True) is None


def test_a_fingerprint_is_xxh64_at_every_length(core):
    for length in range(140):
        url = "/" + "abcdefghij"[length % 10] * length
        expected = xxhash.xxh64(url.encode())
        assert core.fingerprint("/x/.." + url) == expected.intdigest()
        assert core.fingerprint(url, signed=True) == int.from_bytes(expected.digest(), signed=True)
