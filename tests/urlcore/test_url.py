"""The `URL` class."""

import copy
import json
import pickle

import pytest

JAVA_GETTERS = {
    "getProtocol": lambda url: url.scheme and url.scheme + ":",
    "getHost": lambda url: url.host,
    "getPath": lambda url: url.path,
    "getDirectoryPart": lambda url: url.directory,
    "toString": str,
    "isAbsolute": lambda url: url.is_absolute,
    "isDirectory": lambda url: url.is_directory,
    "isCanonical": lambda url: url.is_canonical,
}


def check_york_case(core, case):
    method = case["method"]
    if "raises" in case:
        with pytest.raises(core.InvalidURL):
            url = core.URL(case["input"])
            assert method == "makeCanonical"
            url.canonical()
        return
    url = core.URL(case["input"])
    if method == "equals":
        assert (url == core.URL(case["other"])) is case["expected"]
    elif method == "copy":
        for name in case["expected_same"]:
            assert JAVA_GETTERS[name](copy.copy(url)) == JAVA_GETTERS[name](url)
    elif method == "makeCanonical":
        result = url.canonical()
        assert (str(result), result == url) == (case["expected"], case["equal_to_input"])
        assert {name: JAVA_GETTERS[name](result) for name in case["result"]} == case["result"]
    elif method == "getReferencedURL":
        assert url.resolve(core.URL(case["ref"])) == core.URL(case["expected"])
    else:
        assert JAVA_GETTERS[method](url) == case["expected"], case


def test_yorks_values(core, shared):
    york = json.loads((shared / "cases/york/cases.json").read_text())
    extra = york["not_asserted_by_the_course_tests"]["url_cases_from_method_comments"]
    assert len(york["url_cases"]) > 80
    for case in york["url_cases"] + extra:
        check_york_case(core, case)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("HTTP://u:p@Host:080/a/../é?q=?#f#", ("http", "Host", 80, "/a/../é", "q=?", "f#")),
        (" http://ho\tst/a ", ("http", "host", None, "/a", "", "")),
        ("http://good\\@evil/", ("http", "good", None, "\\@evil/", "", "")),
        ("//[::1]:1", ("", "[::1]", 1, "", "", "")),
        ("file://C:/a", ("file", "", None, "C:/a", "", "")),
        ("mailto:bob@h?s", ("mailto", "", None, "bob@h", "s", "")),
        ("a/b#c?d", ("", "", None, "a/b", "", "c?d")),
        ("", ("", "", None, "", "", "")),
    ],
)
def test_parts_are_as_written(core, text, parts):
    url = core.URL(text)
    assert (url.scheme, url.host, url.port, url.path, url.query, url.fragment) == parts
    assert str(url) == text


def test_what_the_path_is(core):
    url = core.URL("/a/%2e/b?c/")
    assert (url.directory, url.is_absolute, url.is_directory) == ("/a/%2e/", True, False)
    assert not url.is_canonical
    assert core.URL("a/").is_directory and not core.URL("a/").is_absolute
    assert core.URL("HTTP://h/.a/...?/../").is_canonical
    assert not core.URL("../a").is_canonical


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("foo/bar/baz/../thud/../../blat.html", "foo/blat.html"),
        ("a/..", "./"),
        ("a/..?q", "./?q"),
        ("./a:b", "./a:b"),
        ("a/..//b", ".//b"),
        ("./é %7e", "%C3%A9%20~"),
        ("?q#f", "?q#f"),
        ("", ""),
        ("/../a", "/a"),
        ("HTTP://H:80", "http://h/"),
    ],
)
def test_canonical(core, text, expected):
    assert core.URL(text).canonical() == core.URL(expected)


@pytest.mark.parametrize(
    ("base", "reference", "expected"),
    [
        ("http://h/a/b", "../c", "http://h/c"),
        ("//h/a/b", "c", "//h/a/c"),
        ("a/b/c?q", "../d", "a/d"),
        ("a/b/..", "d", "a/d"),
        ("a/b?q#f", "#g", "a/b?q#g"),
        ("a/b?q", "?r", "a/b?r"),
        ("a/b", "/c", "/c"),
        ("a/b", "HTTP://h", "http://h/"),
    ],
)
def test_resolve(core, base, reference, expected):
    assert core.URL(base).resolve(reference) == core.URL(expected)


def test_a_relative_path_has_nothing_above_it(core):
    with pytest.raises(core.InvalidURL, match=r"'foo/\.\./\.\./x'"):
        core.URL("foo/../../x").canonical()


@pytest.mark.parametrize("text", ["http:a/b", "https:/a", "http://a b", "//h:x", "a\ud800"])
def test_refuses_a_bad_host_or_port_and_missing_slashes(core, text):
    with pytest.raises(core.InvalidURL):
        core.URL(text)


def test_is_an_immutable_value(core):
    url = core.URL("http://bob:secret@h/b")
    assert pickle.loads(pickle.dumps(url)) == url == core.URL(url)
    assert len({url, core.URL(str(url)), core.URL("HTTP://bob:secret@h/b")}) == 2
    assert core.URL("a") < core.URL("b") <= url != str(url)
    assert repr(url) == "URL('http://bob:***@h/b')"
    for name in ("host", "directory", "other"):
        with pytest.raises(AttributeError):
            setattr(url, name, "x")
