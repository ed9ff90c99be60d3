"""The `merge` option."""

import itertools
import random

import ada_url
import pyarrow
import pytest

from tests import forms
from tests.urlcore.columns import plain

MERGES = ["scheme", "www", "index", "trailing_slash", "case", "session"]
EVERY_CHOICE = [names for size in range(7) for names in itertools.combinations(MERGES, size)]
# For each name, URLs and what they become. None means that the URL stays as it is.
EFFECTS = {
    "scheme": {
        "http://h/a?b#c": "https://h/a?b#c",
        "HTTP://u:p@h:80": "https://u:p@h/",
        "http://h:443/": "https://h/",
        "http://h:8080/": "https://h:8080/",
        "https://h:80/": None,
    },
    "www": {
        "http://WWW.example.com/": "http://example.com/",
        "https://u@www.example.com.:81/a?b#c": "https://u@example.com:81/a?b#c",
        "http://example.com./": "http://example.com/",
        "http://www.www.example.com/": "http://example.com/",
        "http://www.com./": "http://www.com/",
        "http://www.com/": None,
        "http://www2.example.com/": None,
        "http://a.www.example.com/": None,
    },
    "index": {
        "http://h/index.html": "http://h/",
        "http://h/a/index.htm?b#c": "http://h/a/?b#c",
        "http://h/a/%69ndex.php": "http://h/a/",
        "http://h/default.asp": "http://h/",
        "http://h/default.aspx#": "http://h/#",
        "http://h/index.html/": None,
        "http://h/index.php/a": None,
        "http://h/myindex.html": None,
        "http://h/Index.html": None,
        "http://h/?a=/index.html": None,
    },
    "trailing_slash": {
        "http://h/a/": "http://h/a",
        "http://h/a///?b/#c/": "http://h/a?b/#c/",
        "http://h///": "http://h/",
        "http://h/": None,
        "http://h//a%2F": None,
    },
    "case": {
        "http://U@h/A/B?C#D": "http://U@h/a/b?C#D",
        "http://h/É%2fX": "http://h/%C3%89%2Fx",
        "http://h/%41": "http://h/a",
        "http://h/%ZZ": "http://h/%zz",
        "http://h/%C3%A9": None,
    },
    "session": {
        "http://h/a;jsessionid=1F?b#c": "http://h/a?b#c",
        "http://h/a;JSESSIONID=1;v=2/b": "http://h/a;v=2/b",
        "http://h/?a=1&PHPSESSID=x&b=2": "http://h/?a=1&b=2",
        "http://h/?JSessionId=1&cfid=2&CFTOKEN=3&ASPSESSIONIDQX=4#a": "http://h/#a",
        "http://h/?phpsessid": "http://h/",
        "http://h/?cfids=1&xcfid=2&a=cfid&sid=3": None,
        "http://h/jsessionid=1#;jsessionid=1": None,
    },
}


@pytest.mark.parametrize("name", MERGES)
def test_what_each_name_merges(core, name):
    expected = {url: merged or url for url, merged in EFFECTS[name].items()}
    assert {url: core.canonicalize(url, merge=[name]) for url in expected} == expected
    found = core.canonicalize(pyarrow.array(list(expected)), merge=name)
    assert found.to_pylist() == list(expected.values())


@pytest.mark.parametrize("start", ["ws://www.a.com.", "ftp://www.a.com", "x://www.a.com", ""])
def test_only_http_and_https_are_merged(core, start):
    url = f"{start}/A;jsessionid=1/index.html/?cfid=1"
    assert core.canonicalize(url, merge=MERGES) == url


def test_all_together_in_any_kind_of_column(core, make):
    urls = ["http://www.a.com./B/Index.HTML;jsessionid=1/?CFID=1", None, "https://a.com/b"]
    expected = ["https://a.com/b", None, "https://a.com/b"]
    assert plain(core.canonicalize(make(urls), merge=MERGES)) == expected
    assert plain(core.fingerprint(make(urls), merge=MERGES)) == core.fingerprint(expected)


def test_a_link_is_resolved_before_it_is_merged(core):
    base, merged = "http://www.a.com/B/", ["https://a.com/b/c", "https://a.com/b"]
    assert core.canonicalize(["C/", ""], base, merge=MERGES) == merged
    assert core.canonicalize("C/", base, merge=MERGES) == merged[0]


def test_schemes_sees_the_scheme_as_it_was_given(core):
    options = {"merge": ["scheme"], "errors": "null"}
    assert core.canonicalize("http://h/", schemes=["https"], **options) is None


def test_the_order_of_the_names_does_not_matter(core):
    one, other = (core.Canonicalizer(merge=names) for names in (MERGES, set(MERGES)))
    assert one.options == other.options


@pytest.mark.parametrize(
    ("merge", "error"), [(["slash"], ValueError), ("www,scheme", ValueError), (True, TypeError)]
)
def test_a_wrong_name_is_refused(core, merge, error):
    with pytest.raises(error, match="merge takes"):
        core.canonicalize("http://h/", merge=merge)


def awkward_urls(seed, count):
    """One merge often uncovers another here, or an escape, or a dot segment."""
    pick = random.Random(seed)
    hosts = ["www.", "www.", "WWW", "a", "a.com", ".", "1", "0x", "xn--", "é", "u@", ":443", ":80"]
    paths = [*"////.A;%4", "..", "%2e", "%2E", "%41", "%c3", "index.html", "INDEX.php", "index"]
    paths += [".htm", "default.aspx", ";jsessionid=", ";JSESSIONID=1", ";jsession", "id=", "%69"]
    queries = [*"?&&=aZ%#", "cfid", "CFID=1", "%63fid", "PHPSESSID=x", "aspsessionidq", "%41"]

    def some(pieces, most):
        return "".join(pick.choices(pieces, k=pick.randint(0, most)))

    return [
        f"{pick.choice(['http', 'https'])}://{some(hosts, 4) or 'h'}/{some(paths, 6)}"
        + pick.choice(["", f"?{some(queries, 5)}"])
        for _ in range(count)
    ]


@pytest.mark.parametrize(
    "options", [{}, {"normalize_escapes": False}, {"sort_query": True, "drop_params": ["a"]}]
)
def test_a_second_pass_changes_nothing(core, options):
    for seed, merge in enumerate(EVERY_CHOICE):
        urls = awkward_urls(seed, 500 if core.COMPILED else 20)
        once = core.canonicalize(urls, merge=merge, errors="null", **options)
        twice = core.canonicalize(once, merge=merge, errors="null", **options)
        assert [row for row in zip(urls, once, twice, strict=True) if row[1] != row[2]] == []


def test_the_result_is_a_canonical_url_and_none_is_lost(core):
    for seed, merge in enumerate(EVERY_CHOICE):
        urls = awkward_urls(seed, 300 if core.COMPILED else 15)
        unmerged = core.canonicalize(urls, errors="null")
        merged = core.canonicalize(urls, merge=merge, errors="null")
        assert merged == core.canonicalize(unmerged, merge=merge) == core.canonicalize(merged)
        assert [url and ada_url.URL(url).href for url in merged] == merged


def test_the_two_forms_agree():
    def results(form):
        core = forms.load(form)
        for seed, merge in enumerate(EVERY_CHOICE):
            calls, urls = core.Canonicalizer(merge=merge, errors="null"), awkward_urls(seed, 20)
            yield calls(urls), calls.parts(urls)

    assert list(results("compiled")) == list(results("interpreted"))


def test_schemes_must_allow_what_merging_gives(core):
    with pytest.raises(ValueError, match="must allow https"):
        core.Canonicalizer(merge="scheme", schemes="http")
    assert core.canonicalize("http://h", merge="scheme", schemes=["http", "https"]) == "https://h/"


@pytest.mark.parametrize("private", [True, False])
def test_merging_changes_no_domain_or_suffix(core, make, private):
    names = ["gov.uk", "github.io", "a.ck", "ck", "ro", "example.com", "a.example.com", "a.kobe.jp"]
    urls = [f"http://{'www.' * count}{name}./?b&a" for name in names for count in range(4)]
    options = {"merge": MERGES, "sort_query": True, "private_suffixes": private}
    fields = ["domain", "suffix"]
    expected = core.parts(urls, fields=fields, private_suffixes=private)
    assert core.parts(urls, fields=fields, **options) == expected
    assert [core.domain(url, **options) for url in urls] == expected.domain
    assert plain(core.domain(make(urls), **options)) == expected.domain


def test_the_host_and_the_subdomain_are_the_merged_ones(core):
    urls = ["https://www.gov.uk/", "https://www.a.b.com/", "https://www.b.com/", "ws://www.b.com/"]
    found = core.parts(urls, fields=["host", "subdomain", "domain"], merge="www")
    assert found.host == ["gov.uk", "a.b.com", "b.com", "www.b.com"]
    assert found.subdomain == [None, "a", None, "www"]
    assert found.domain == ["www.gov.uk", "b.com", "b.com", "b.com"]
