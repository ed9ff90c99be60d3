"""`Blocklist`."""

import pickle
import random
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy
import pandas
import polars
import pyarrow
import pytest

from tests import forms
from tests.urlcore.columns import plain

LOSSY = {"merge": ["index", "case", "trailing_slash", "session"], "drop_params": ["utm_*"]}


def assert_matches(blocklist, listed, others):
    urls, expected = [*listed, *others], [True] * len(listed) + [False] * len(others)
    assert dict(zip(urls, blocklist.matches(urls), strict=True)) == dict(
        zip(urls, expected, strict=True)
    )
    assert [blocklist.matches(url) for url in urls] == expected


@pytest.mark.parametrize("entry", ["example.com", "EXAMPLE.com.", ".example.com", " example.com\r"])
def test_a_domain_matches_itself_and_every_name_below_it(core, entry):
    listed = [
        "https://example.com",
        "HTTP://user@A.B.Example.COM:8080/x",
        "http://example.com./",
        "http://%65xample.com/",
        "http://ｅxample。com/",
        "ftp://example.com/",
        "git://EXAMPLE.com/",
        "http://example.com\\@other.org/",
        f"http://{'a.' * 100}example.com/",
    ]
    others = [
        "http://notexample.com/",
        "http://example.com.other.org/",
        "http://example.com@other.org/",
        "http://other.org/example.com?example.com",
        "http://com/",
        "mailto:bob@example.com",
        "/example.com",
    ]
    assert_matches(core.Blocklist([entry]), listed, others)


@pytest.mark.parametrize(
    "spellings",
    [
        ["bücher.de", "BÜCHER.de", "xn--bcher-kva.de", "bu\u0308cher.de"],
        ["127.0.0.1", "0x7f.1", "2130706433"],
        ["[::1]", "[0:0::0001]"],
    ],
)
def test_either_may_be_spelled_in_any_way(core, spellings):
    assert len(core.Blocklist(spellings)) == 1
    for entry in spellings:
        urls = [f"http://{host}/" for host in spellings]
        assert_matches(core.Blocklist([entry]), urls, ["http://127.0.0.2/", "http://bucher.de/"])


def test_a_domain_does_not_match_the_names_above_or_beside_it(core):
    for options in ({}, {"merge": ["www"]}):
        blocklist = core.Blocklist(["www.example.com", "zip"], **options)
        listed = ["http://www.example.com/", "http://a.www.example.com/", "http://a.zip/"]
        assert_matches(blocklist, listed, ["http://example.com/", "http://a.example.com/"])


@pytest.mark.parametrize(
    "entry",
    ["example.com/ads", "example.com/ads/", "http://WWW.example.com/%61ds", "//example.com/ads"],
)
def test_a_prefix_matches_whole_segments_whatever_the_scheme_or_www(core, entry):
    listed = [
        "https://example.com/ads",
        "http://www.example.com/ads/",
        "https://example.com./ads/a/b",
        "https://example.com/ads?a",
        "https://example.com/ads#a",
        "https://user@EXAMPLE.com:443/x/../%61ds",
        "ftp://example.com/ads",
    ]
    others = [
        "https://example.com/",
        "https://example.com/adsense",
        "https://example.com/ads.html",
        "https://example.com/ads%2Fa",
        "https://example.com/Ads",
        "https://example.com/a/ads",
        "https://example.com/ads/..",
        "https://example.com/?/ads",
        "https://shop.example.com/ads",
        "/ads",
    ]
    assert_matches(core.Blocklist(prefixes=[entry]), listed, others)


def test_a_prefix_may_be_a_host_or_have_a_port_or_a_query(core):
    blocklist = core.Blocklist(prefixes=["a.com", "b.com:8080/x", "c.com/watch?v=1"])
    listed = ["http://a.com/x", "http://b.com:8080/x/y", "http://c.com/watch?v=1&t=2"]
    others = ["http://x.a.com/", "http://b.com/x", "http://c.com/watch?v=12", "http://c.com/watch"]
    assert_matches(blocklist, listed, others)


@pytest.mark.parametrize("entry", ["a.com/x", "a.com:80/x", "http://a.com:443/x"])
def test_the_ports_of_http_and_https_count_as_little_as_the_scheme(core, entry):
    listed = [
        f"{scheme}://a.com{port}/x" for scheme in ("http", "https") for port in (":80", ":443")
    ]
    assert_matches(core.Blocklist(prefixes=[entry]), listed, ["http://a.com:81/x"])


def test_a_byte_order_mark_is_no_part_of_an_entry(core):
    blocklist = core.Blocklist(["\ufeff.a.com", "\ufeff"], ["\ufeffhttp://b.com/x"])
    assert_matches(blocklist, ["http://a.com/", "http://b.com/x"], ["http://b.com/"])


@pytest.mark.parametrize(
    "entry",
    ["a.com/index.php", "a.com/x/INDEX.html/", "a.com/x?utm_source=b", "a.com/;jsessionid=1"],
)
def test_a_prefix_that_the_options_would_widen_is_refused(core, entry):
    assert core.Blocklist(prefixes=[entry]).matches([f"http://{entry}"]) == [True]
    with pytest.raises(core.InvalidURL, match="would block other pages"):
        core.Blocklist(prefixes=[entry], **LOSSY)


def test_a_prefix_that_keeps_its_limit_is_merged(core):
    entries = ["a.com/index.php?id=1&utm_source=b", "a.com/y/../X//?", "a.com/z;jsessionid=1"]
    listed = [
        "http://a.com/?id=1",
        "http://a.com/index.php?id=1",
        "http://a.com/x/1",
        "http://a.com/z",
    ]
    assert_matches(core.Blocklist(prefixes=entries, **LOSSY), listed, ["http://a.com/"])


@pytest.mark.parametrize(
    ("entry", "url", "options"),
    [
        ("a.com/p?id=1", "http://a.com/p?id=1&a=2", {"sort_query": True}),
        ("a.com/p?c=1&b=2", "http://a.com/p?c=1&b=2&a=3", {"sort_query": True}),
        ("a.com/ads", "http://a.com/%61ds", {"normalize_escapes": False}),
        ("a.com/%61ds", "http://a.com/ads", {"normalize_escapes": False}),
        ("a.com/ads", "http://a.com/ads/..;jsessionid=1", {"merge": ["session"]}),
    ],
)
def test_no_option_unblocks_a_url(core, make, entry, url, options):
    blocklist = core.Blocklist(prefixes=[entry], **options)
    for one in (blocklist, pickle.loads(pickle.dumps(blocklist))):
        assert len(one) == 1
        assert_matches(one, [url], ["http://a.com/p?id=2"])
        assert plain(one.matches(make([None, url]))) == [None, True]
    assert core.Blocklist(prefixes=[entry]).matches(url, **options)


@pytest.mark.parametrize("options", [{"drop_params": "id"}, {"keep_params": []}, {"merge": "case"}])
def test_no_option_given_to_matches_unblocks_a_url(core, options):
    matches = core.Blocklist(prefixes=["a.com/P?id=1"]).matches
    assert matches("?id=1", "http://a.com/P", **options)
    assert matches(["ftp://a.com/P?id=1"], schemes="http", errors="null", **options) == [None]


@pytest.mark.parametrize("argument", ["domains", "prefixes"])
@pytest.mark.parametrize(
    "entry",
    [
        *["192.0.2.0/24", "10/8", "192.0.2.0/255.255.255.0", "2001:db8::/32", "[2001:db8::]/128"],
        *["192.0.2.0-99", "192.0.2.0-192.0.2.99"],
    ],
)
def test_an_address_range_is_refused(core, argument, entry):
    with pytest.raises(core.InvalidURL, match="takes no address range"):
        core.Blocklist(**{argument: [entry]})


def test_what_only_looks_like_an_address_range_is_a_path(core):
    entries = ["http://192.0.2.0/24", "192.0.2.1:81/24", "192.0.2.2/2024", "cafe.de/24"]
    listed = [f"http://{entry.removeprefix('http://')}/a" for entry in entries]
    assert_matches(core.Blocklist(prefixes=entries), listed, ["http://192.0.2.5/"])


def test_very_deep_entries(core):
    host, path = "a." * 70 + "com", "/a" * 70
    listed = [f"http://{host}/", f"http://b.{host}/", f"http://h{path}", f"http://h{path}/b"]
    others = [f"http://{host[2:]}/", f"http://h{path[2:]}"]
    assert_matches(core.Blocklist([host], [f"h{path}"]), listed, others)


def test_entries_may_be_any_kind_of_column_with_blanks_and_nulls(core, make):
    blocklist = core.Blocklist(make(["a.com", None, "", "A.com"]), make([" ", "b.com/x", None]))
    assert len(blocklist) == 2
    assert_matches(blocklist, ["http://a.com/", "http://b.com/x"], ["http://b.com/"])


def test_entries_may_be_one_text_a_set_or_an_open_file(core, tmp_path):
    (tmp_path / "list").write_bytes("\ufeffa.com\r\n\r\nb.com\r\n".encode())
    with open(tmp_path / "list", encoding="utf-8") as lines:
        for entries in ("a.com", {"a.com"}, lines):
            assert_matches(core.Blocklist(entries), ["http://a.com/"], ["http://a/"])


def test_an_empty_list_matches_nothing(core):
    assert core.Blocklist().matches(["http://a.com/", None]) == [False, None]


@pytest.mark.parametrize(
    ("argument", "entry"),
    [
        *[("domains", entry) for entry in ["*.a.com", "a.com:80", "a.com/x", "http://a.com", "."]],
        *[("domains", entry) for entry in ["0.0.0.0 a.com", "# a comment", "bob@a.com", 5]],
        *[("domains", entry) for entry in ["a.com\nb.com", "a.com\tb.com", "a.com,b.com", "::1"]],
        *[("domains", entry) for entry in ['"a.com"', "a.com;", "..a.com", "a..com", "＊.a.com"]],
        *[("prefixes", entry) for entry in ["http:/a.com/x", "a.com/x/*", "a.com/*/x", ".a.com/x"]],
        *[
            ("prefixes", entry)
            for entry in ["a.com/x\nb.com/y", "a.com/?x=*", "mailto:a@b", "x://"]
        ],
        *[("prefixes", entry) for entry in ["/ads", "*.a.com/x", "a.com/x#y", "a b/x", "x://a/"]],
    ],
)
def test_a_bad_entry_is_named_even_if_bad_urls_are_not(core, argument, entry):
    with pytest.raises(core.InvalidURL, match=f"row 1.*in {argument}") as caught:
        core.Blocklist(**{argument: ["good.example", entry]}, errors="null")
    assert caught.value.url == str(entry)


def test_the_result_is_booleans(core):
    matches, urls = core.Blocklist(["a.com"]).matches, ["http://a.com/", "http://b.com/"]
    assert matches(urls[0]) is matches(urls)[0] is True
    assert matches(pyarrow.array(urls)).type == pyarrow.bool_()
    assert matches(polars.Series(urls)).dtype == polars.Boolean
    assert matches(numpy.array(urls)).dtype == bool
    series = pandas.Series(urls)
    assert series[~matches(series)].tolist() == ["http://b.com/"]


def test_the_options_apply_to_entries_and_urls_alike(core):
    blocklist = core.Blocklist(prefixes=["a.com/Ads/"], merge=["case", "index"])
    assert_matches(blocklist, ["http://a.com/ADS/x"], ["http://a.com/ad"])
    assert blocklist.matches(["a.com/ADS", "N/A"], default_scheme="http", errors="null") == [
        True,
        None,
    ]


@pytest.mark.parametrize("reader", forms.FORMS)
@pytest.mark.parametrize("protocol", [0, pickle.HIGHEST_PROTOCOL])
def test_a_pickle_opens_in_either_form(reader, protocol):
    for writer in forms.FORMS:
        with forms.activate(writer) as core:
            data = pickle.dumps(core.Blocklist(["a.com"], ["b.com/x"], errors="null"), protocol)
        with forms.activate(reader):
            copy = pickle.loads(data)
            urls = ["http://x.a.com/", "http://b.com/x/y", "http://b.com/", "N/A"]
            assert (len(copy), copy.matches(urls)) == (2, [True, True, False, None])


def test_agrees_with_a_search_of_the_entries_on_several_threads(core):
    pick = random.Random(1)

    def joined(mark, least, most):
        return mark.join(pick.choices(["a", "b", "ab", "c" * 20], k=pick.randint(least, most)))

    domains = [joined(".", 3, 4) for _ in range(15)]
    prefixes = [f"{joined('.', 1, 2)}/{joined('/', 1, 3)}" for _ in range(40)]
    rows = [(joined(".", 1, 5), joined("/", 0, 4)) for _ in range(9000 if core.COMPILED else 600)]
    expected = [
        any(f".{host}".endswith(f".{domain}") for domain in domains)
        or any(f"{host}/{path}/".startswith(f"{prefix}/") for prefix in prefixes)
        for host, path in rows
    ]
    assert 0.05 < sum(expected) / len(rows) < 0.5
    urls = [f"https://{host}/{path}" for host, path in rows]
    columns = [urls, pyarrow.array(urls), polars.Series(urls)]
    with ThreadPoolExecutor(3) as pool:
        for found in pool.map(core.Blocklist(domains, prefixes).matches, columns):
            assert plain(found) == expected


@pytest.mark.slow
def test_five_million_domains_take_under_80_megabytes(require):
    import urlcore

    require(urlcore.COMPILED, "the compiled core")
    domains = polars.select(polars.format("site{}.example", polars.int_range(5_000_000)))
    domains = domains.to_series()
    urlcore.Blocklist(domains[:1000])  # What this imports is not the list's memory.
    tracemalloc.start()
    try:
        blocklist = urlcore.Blocklist(domains)
        resting, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert len(blocklist) == 5_000_000
    assert 40e6 < sys.getsizeof(blocklist) <= resting <= peak < 80e6
    assert blocklist.matches("https://www." + domains).all()
    assert not blocklist.matches("https://www" + domains).any()
