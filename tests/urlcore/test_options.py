"""Each option, and `Canonicalizer`, which holds them."""

import enum
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote_plus

import pyarrow
import pytest

from tests import forms
from tests.urlcore.columns import plain


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Example.com/a", "https://example.com/a"),
        ("//example.com/a", "https://example.com/a"),
        (" example.com:8080?a", "https://example.com:8080/?a"),
        ("localhost:5000/x", "https://localhost:5000/x"),
        ("LOCALHOST", "https://localhost/"),
        ("example.com.", "https://example.com./"),
        ("bücher.example", "https://xn--bcher-kva.example/"),
        ("10.0.0.1:443", "https://10.0.0.1/"),
        ("[::1]:81", "https://[::1]:81/"),
        ("example.com/@bob", "https://example.com/@bob"),
        ("tel:123", "tel:123"),
        ("my.app://x", "my.app://x"),
        ("my.app:1x", "my.app:1x"),
        ("http://h/", "http://h/"),
        ("/a/../b", "/b"),
    ],
)
def test_default_scheme_goes_before_a_credible_host(core, text, expected):
    assert core.canonicalize(text, default_scheme="HTTPS") == expected


@pytest.mark.parametrize(
    "text",
    ["", "N/A", "nan", "3.14", "42", "bob@example.com", "@a.b", "etc.", "./a", "../a", ".a", "//x"],
)
def test_default_scheme_makes_no_url_of_junk(core, text):
    with pytest.raises(core.InvalidURL):
        core.canonicalize(text, default_scheme="https")


@pytest.mark.parametrize(
    ("urls", "base"), [("a", "http://h/"), (["a"], "http://h/"), (["a"], ["http://h/"])]
)
def test_default_scheme_cannot_go_with_a_base(core, urls, base):
    with pytest.raises(ValueError, match="cannot go with base"):
        core.canonicalize(urls, base, default_scheme="https")


def test_schemes_refuses_all_others_and_bare_paths(core):
    urls = ["HTTP://h", "https://h/", "s3://b", "s3a://b", "/a", "//h/a", "javascript:1"]
    kept = core.canonicalize(urls, schemes=["HTTP", "s3"], errors="null")
    assert kept == ["http://h/", None, "s3://b", None, None, None, None]
    assert core.canonicalize("/a", "https://h", schemes="https") == "https://h/a"


@pytest.mark.parametrize("text", ["http://h/..", "/a/../%2e%2e/b", "file:///C:/../x"])
def test_strict_refuses_to_climb_above_the_root(core, text):
    with pytest.raises(core.InvalidURL, match="above the root"):
        core.canonicalize(text, strict=True)


def test_strict_allows_climbing_to_the_root(core):
    assert core.canonicalize("../x", "http://h/a/b", strict=True) == "http://h/x"
    assert core.canonicalize("../../x", "http://h/a/b", strict=True, errors="null") is None


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("?utm_source=x&id=1&gclid=2#f", "?id=1#f"),
        ("?utm_=x&fbclid", ""),
        ("?UTM_a=1&utm=2&gclid2=3&x=gclid&ref=4", "?UTM_a=1&utm=2&gclid2=3&x=gclid&ref=4"),
        ("?%67clid=1", ""),
        ("?a&&=b&", "?a&=b"),
        ("?#f", "#f"),
    ],
)
def test_drop_params_matches_exact_names_and_prefixes(core, query, expected):
    result = core.canonicalize("http://h/" + query, drop_params=core.TRACKING_PARAMS)
    assert result == "http://h/" + expected


@pytest.mark.parametrize(
    ("names", "expected"), [("ab", "?a=1&%C3%A9=3"), (["é", "a"], "?ab=2"), ({"*"}, "")]
)
def test_drop_params_takes_names_as_people_write_them(core, names, expected):
    assert core.canonicalize("/?a=1&ab=2&é=3", drop_params=names) == "/" + expected


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"keep_params": "id"}, "?id=1&id=5"),
        ({"keep_params": ["page", "user[id]"]}, "?user%5Bid%5D=2"),
        ({"keep_params": ["user%5bid%5d", "a b"]}, "?user%5Bid%5D=2&a+b"),
        ({"keep_params": ["u*", "ID"]}, "?user%5Bid%5D=2&utm_a=3&ID=4"),
        ({"keep_params": ["u*"], "drop_params": ["utm_*"]}, "?user%5Bid%5D=2"),
        ({"keep_params": ["id", "ID"], "sort_query": True}, "?ID=4&id=1&id=5"),
        ({"keep_params": []}, ""),
        ({"keep_params": None}, "?id=1&user%5Bid%5D=2&&utm_a=3&ID=4&a+b&=6&id=5"),
    ],
)
def test_keep_params_keeps_only_its_names(core, make, options, expected):
    url = "http://h/?id=1&user%5Bid%5D=2&&utm_a=3&ID=4&a+b&=6&id=5#f"
    expected = f"http://h/{expected}#f"
    assert core.canonicalize(url, **options) == expected
    assert core.canonicalize("#f", url, **options) == expected
    assert plain(core.canonicalize(make([url, None]), **options)) == [expected, None]
    assert core.fingerprint(url, **options) == core.fingerprint(expected)
    assert pickle.loads(pickle.dumps(core.Canonicalizer(**options)))(url) == expected


@pytest.mark.parametrize("option", ["drop_params", "keep_params"])
@pytest.mark.parametrize("name", ["*token", "a*b", "*a*", "**"])
def test_a_star_that_is_not_last_is_refused(core, option, name):
    with pytest.raises(ValueError, match=rf"{option} takes a '\*' only at the end"):
        core.canonicalize("http://h/", **{option: [name]})


@pytest.mark.parametrize("seed", range(6))
def test_names_match_as_a_plain_search_of_the_decoded_fields_does(core, seed):
    """The names share their starts, and cross the sizes at which a lookup changes its method."""
    pick = random.Random(seed)
    pieces = ["a", "a", "b", "utm_", " ", "é", "+", "_" * 7]
    names = sorted({"".join(pick.choices(pieces, k=pick.randint(1, 5))) for _ in range(80)})
    wanted, prefixes = pick.sample(names, 5 * seed + 1), tuple(pick.sample(names, seed % 3))
    listed = [name for name in wanted if "+" not in name]
    prefixes = tuple(name for name in prefixes if "+" not in name)
    patterns = [*listed, *[f"{name}*" for name in prefixes]]
    rows = [pick.sample(names, pick.randint(1, 6)) for _ in range(300)]

    def url_of(row):
        return "http://h/?" + "&".join(quote_plus(name) + "=1" * (len(name) % 2) for name in row)

    urls = pyarrow.array(map(url_of, rows))
    for option, keeps in ("keep_params", True), ("drop_params", False):
        left = [
            [x for x in row if (x in listed or x.startswith(prefixes)) == keeps] for row in rows
        ]
        expected = [url_of(row).removesuffix("?") for row in left]
        assert core.canonicalize(urls, **{option: patterns}).to_pylist() == expected
    assert core.query_params(urls, wanted).to_pylist() == [
        {name: "1" * (len(name) % 2) if name in row else None for name in wanted} for row in rows
    ]


def test_an_escaped_star_is_part_of_the_name(core):
    url = "/?*a=1&%2Aa=2&ba=3&c*d=4&cd=5&e*=6&ef=7"
    assert core.canonicalize(url, drop_params=["%2Aa", "c%2A*", "e%2A"]) == "/?ba=3&cd=5&e*=6&ef=7"


@pytest.mark.parametrize(
    "options",
    [{"default_scheme": "http", "schemes": ["https"]}, {"merge": ["www"], "schemes": ["ftp"]}],
)
def test_an_option_that_schemes_leaves_nothing_to_do_is_refused(core, options):
    with pytest.raises(ValueError, match=f"{next(iter(options))}.*schemes="):
        core.Canonicalizer(**options)


def test_a_pickle_opens_with_options_that_are_now_refused(core):
    restore, _ = core.Canonicalizer().__reduce__()
    stored = {"drop_params": ("*a",), "schemes": ("ws",), "merge": ("www",), "errors": "null"}
    clean = restore(None, stored | {"default_scheme": "http"})
    assert clean(["ws://www.a.com/?*a&ba", "a.com"]) == ["ws://www.a.com/?ba", None]


def test_sort_query_is_stable_and_moves_fields_whole(core):
    result = core.canonicalize("http://h/?b=2&a-=0&b=1;c&a=%2F+&&a#z&y", sort_query=True)
    assert result == "http://h/?a=%2F+&a&a-=0&b=2&b=1;c#z&y"


@pytest.mark.parametrize("count", [7, 15, 16, 17, 32, 33, 100, 1000])
def test_sort_query_sorts_any_number_of_fields(core, count):
    pick = random.Random(count)
    fields = [f"{'k' * pick.randrange(3)}{pick.randrange(9)}={place}" for place in range(count)]
    expected = "/?" + "&".join(sorted(fields, key=lambda field: field.split("=")[0]))
    assert core.canonicalize("/?" + "&".join(fields), sort_query=True) == expected
    assert core.canonicalize(expected, sort_query=True) is expected


def test_the_lossy_options_work_together(core):
    options = {"drop_userinfo": True, "drop_fragment": True, "sort_query": True, "drop_params": "x"}
    url = "http://u:p@h:81/a?b&x=1&a#f"
    assert core.canonicalize(url, **options) == "http://h:81/a?a&b"
    assert core.parts(url, **options) == ("http", "h", 81, "/a", "a&b", None, None)
    assert core.canonicalize("a", "//u@h/", drop_userinfo=True) == "//h/a"


def test_a_member_of_a_text_enum_counts_as_its_value(core):
    known = enum.Enum("Known", {"PARAM": "sid", "SCHEME": "ws", "HOME": "ws://h/?sid=1"}, type=str)
    options = {"drop_params": [known.PARAM], "schemes": [known.SCHEME]}
    assert core.canonicalize(known.HOME, **options) == "ws://h/"
    assert str(core.URL(known.HOME)) == "ws://h/?sid=1"


def test_escapes_can_be_left_alone(core):
    signed = "https://h/a%2Etxt?s=%7e%2f"
    assert core.canonicalize(signed, normalize_escapes=False) is signed


@pytest.mark.parametrize(
    "option",
    [
        {"errors": "ignore"},
        {"threads": 0},
        {"threads": 1.5},
        {"schemes": []},
        {"schemes": ["https:"]},
        {"schemes": [1]},
        {"default_scheme": "https://"},
        {"drop_params": ["a=b"]},
        {"drop_params": [["a"]]},
        {"drop_params": ["\n"]},
        {"drop_params": ["\udcff"]},
        {"keep_params": ["a=b"]},
        {"keep_params": True},
        {"keep_params": ""},
        {"sort_query": "no"},
        {"sort_querry": True},
    ],
)
def test_a_wrong_option_is_named(core, option):
    (name,) = option
    with pytest.raises((TypeError, ValueError), match=name):
        core.canonicalize("http://h/", **option)
    with pytest.raises((TypeError, ValueError), match=name):
        core.Canonicalizer(**option)


def test_a_list_of_names_may_change_between_calls(core):
    names = ["a"]
    assert core.canonicalize("/?a&b", drop_params=names) == "/?b"
    names[0] = "b"
    assert core.canonicalize("/?a&b", drop_params=names) == "/?a"


def test_a_canonicalizer_keeps_its_base_and_options(core):
    clean = core.Canonicalizer("http://bob:secret@h/a/", drop_userinfo=True)
    assert clean("b") == "http://h/a/b"
    assert clean(["b"], "http://other/") == ["http://other/b"]
    assert clean.fingerprint("b") == core.fingerprint("http://h/a/b")
    assert clean.parts("b").path == "/a/b"
    assert repr(clean) == "Canonicalizer('http://bob:***@h/a/', drop_userinfo=True)"
    with pytest.raises(core.InvalidURL, match="as a base"):
        core.Canonicalizer("nonsense")


@pytest.mark.parametrize("reader", forms.FORMS)
def test_a_pickled_canonicalizer_opens_in_either_form(core, reader):
    pickled = pickle.dumps(core.Canonicalizer("http://h/", drop_params=["é*"], errors="null"))
    assert b"_native" not in pickled
    with forms.activate(reader):
        assert pickle.loads(pickled)(["?éa=1&b", "//["]) == ["http://h/?b", None]


def test_threads_share_a_canonicalizer(core):
    clean = core.Canonicalizer(sort_query=True)

    def wrong_results(number):
        urls = [f"HTTP://é{number}-{row}.example/./{number}?b&a" for row in range(200)]
        return [url for url in map(clean, urls) if not url.endswith(f"/{number}?a&b")]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(wrong_results, range(8))) == [[]] * 8


def test_lines_gives_an_empty_line_for_each_bad_or_blank_one(core):
    clean = core.Canonicalizer("http://h/", sort_query=True)
    output, count, refused = clean.lines(b"a\r\n\n//[\nhttp://x/?b&a\n\xff\nlast")
    assert output == b"http://h/a\n\n\nhttp://x/?a&b\n\nhttp://h/last\n"
    assert (count, refused) == (6, [(1, b""), (2, b"//["), (4, b"\xff")])
