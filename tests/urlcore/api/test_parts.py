"""`parts`, and `fingerprint` on one URL."""

import pickle
from itertools import permutations
from urllib.parse import parse_qsl

import pyarrow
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


EVERY_PART = {
    "scheme": "https",
    "host": "www.shop.example.co.uk",
    "port": 8443,
    "path": "/b",
    "query": "c=d",
    "fragment": "e",
    "domain": "example.co.uk",
    "suffix": "co.uk",
    "subdomain": "www.shop",
}
URL = "https://www.shop.example.co.uk:8443/b?c=d#e"


@pytest.mark.parametrize("url", [URL, "HTTPS://u@WWW.shop.example.co.uk:08443/a/../%62?c=%64#e"])
def test_fields_picks_parts_in_its_own_order(core, url):
    for fields in [*permutations(EVERY_PART, 1), *permutations(EVERY_PART, 2), list(EVERY_PART)]:
        expected = [EVERY_PART[name] for name in fields]
        assert core.parts(url, fields=fields) == tuple(expected)
        assert core.parts([url], fields=fields) == tuple([value] for value in expected)


@pytest.mark.parametrize(
    "query",
    ["a=1&b=2&a=3", "", "&&a&=b&c=d=e&", "a+b=%C3%A9+%2B&%FF=%&é=%E2%82", "&".join(["x=%31"] * 70)],
)
def test_params_lists_every_field_as_a_form_is_read(core, query):
    url, expected = f"http://h/?{query}#a=b", parse_qsl(query, keep_blank_values=True)
    assert core.parts(url, fields=["params"]).params == expected
    assert core.parts([url], fields=["params"]).params == [expected]


def test_params_in_any_kind_of_column(core, make):
    urls = ["http://h/?b=%32&a&utm_a=1", "http://h/", None, "http://[", "http://h/?" + "c" * 99]
    options = {"drop_params": "utm_*", "errors": "null"}
    found = core.parts(make(urls), fields=["host", "params"], **options)["params"]
    rows = found.to_pylist() if hasattr(found, "to_pylist") else list(found)

    def pairs(row):
        return [(one["name"], one["value"]) if type(one) is dict else one for one in row]

    rows = [pairs(row) if hasattr(row, "__iter__") else None for row in rows]
    assert rows == [[("b", "2"), ("a", "")], [], None, None, [("c" * 99, "")]]


def test_a_param_has_a_name_and_a_value(core):
    (param,) = core.parts("/?a=1", fields="params").params
    assert (param.name, param.value) == ("a", "1")
    found = core.parts(pyarrow.array(["/"]), fields="params")["params"]
    assert found.type == pyarrow.list_(pyarrow.struct({"name": "string", "value": "string"}))


def test_chosen_parts_have_names_and_can_be_pickled(core):
    found = pickle.loads(pickle.dumps(core.parts(URL, fields=["suffix", "port"])))
    assert (found.suffix, found["port"], found[0]) == ("co.uk", 8443, "co.uk")
    assert found._asdict() == {"suffix": "co.uk", "port": 8443}
    assert not hasattr(found, "host")


def test_with_no_fields_the_result_has_the_usual_seven(core):
    assert type(core.parts(URL)) is core.Parts
    assert core.Parts._fields == tuple(EVERY_PART)[:7]


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("http://example.com/", (None, "example.com", "com")),
        ("http://a.b.example.com./", ("a.b", "example.com", "com")),
        ("http://co.uk/", (None, None, "co.uk")),
        ("http://10.0.0.1/", (None, None, None)),
        ("x://a.example.com/", (None, None, None)),
        ("/a", (None, None, None)),
    ],
)
def test_subdomain_and_suffix(core, url, expected):
    assert core.parts(url, fields=["subdomain", "domain", "suffix"]) == expected


def test_the_parts_are_those_that_the_options_leave(core):
    options = {"merge": ["www", "scheme"], "drop_params": ["c"], "drop_fragment": True}
    url = "http://www.shop.example.com:443/b?c=d#e"
    fields = ["scheme", "subdomain", "port", "query", "fragment"]
    assert core.parts(url, fields=fields, **options) == ("https", "shop", None, None, None)


@pytest.mark.parametrize(
    ("fields", "error", "cause"),
    [
        (["hostname"], ValueError, "subdomain, params, not 'hostname'"),
        (["host", "host"], ValueError, "'host' more than once"),
        ([], ValueError, "empty"),
        ([1], TypeError, "fields"),
        ({"host", "port"}, TypeError, "cannot be a set"),
    ],
)
def test_wrong_fields_are_named(core, fields, error, cause):
    with pytest.raises(error, match=cause):
        core.parts([], fields=fields)


def test_a_list_of_fields_may_change_between_calls(core):
    fields = ["port"]
    assert core.parts(URL, fields=fields) == (8443,)
    fields.append("path")
    assert core.parts(URL, fields=fields) == (8443, "/b")
