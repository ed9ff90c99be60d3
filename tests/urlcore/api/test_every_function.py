"""What all the column functions promise alike: kinds, nulls, errors, options and threads."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import pandas
import polars
import pyarrow
import pytest

from tests.urlcore.columns import plain, plain_table

URLS = [
    "HTTPS://WWW.Shop.Example.co.uk:8443/a/../b?q=caf%C3%A9+noir&bare#top",
    None,
    "http://bücher.de/ads/1?q=",
    "mailto:bob@example.com",
    "https://me.github.io/?bare=%FF",
]
BAD = "http://example.com:x/"


def blocked(core, urls, base=None, **options):
    return core.Blocklist(["example.co.uk"], ["bücher.de/ads"], **options).matches(urls, base)


# Each call, and its result for URLS.
CALLS = {
    "domain": (
        lambda core, urls, **options: core.domain(urls, **options),
        ["example.co.uk", None, "xn--bcher-kva.de", None, "me.github.io"],
    ),
    "parts": (
        lambda core, urls, **options: core.parts(
            urls, fields=["subdomain", "port", "suffix"], **options
        ),
        {
            "subdomain": ["www.shop", None, None, None, None],
            "port": [8443, None, None, None, None],
            "suffix": ["co.uk", None, "de", None, "github.io"],
        },
    ),
    "one query value": (
        lambda core, urls, **options: core.query_params(urls, "q", **options),
        ["café noir", None, "", None, None],
    ),
    "query values": (
        lambda core, urls, **options: core.query_params(urls, ["q", "bare"], **options),
        {"q": ["café noir", None, "", None, None], "bare": ["", None, None, None, "\ufffd"]},
    ),
    "Blocklist": (blocked, [True, None, True, False, False]),
}


@pytest.fixture(params=CALLS)
def call(request, core):
    """Gives plain lists, and has what to expect as `call.expected(rows)`. Row None is a null."""
    function, results = CALLS[request.param]
    is_table = isinstance(results, dict)

    def run(urls, **options):
        return (plain_table if is_table else plain)(function(core, urls, **options))

    def expected(rows):
        def pick(values):
            return [None if row is None else values[row] for row in rows]

        return {name: pick(results[name]) for name in results} if is_table else pick(results)

    run.expected = expected
    run.raw = lambda urls, **options: function(core, urls, **options)
    return run


def test_every_kind_gives_the_same_values_and_keeps_its_nulls(call, make):
    column = make(URLS)
    assert call(column) == call.expected(range(5))
    assert plain(column) == plain(make(URLS))
    assert call(make([])) == call.expected([])
    assert call(make([None] * 3)) == call.expected([None] * 3)


def test_a_bad_row_is_named_or_made_null(core, call, make):
    column = make([*URLS, BAD])
    with pytest.raises(core.InvalidURL, match=f"row 5: '{BAD}'") as caught:
        call(column)
    assert (caught.value.row, caught.value.code) == (5, "bad-port")
    assert call(column, errors="null") == call.expected([*range(5), None])


def test_a_column_of_text_comes_back_as_the_same_kind(core, make):
    column = make(URLS)
    model = core.canonicalize(column)
    for result in (
        core.domain(column),
        core.query_params(column, "q"),
        core.unquote(column),
        core.why_invalid(column),
        core.hide_password(column),
        core.from_request("example.com", make(["/a"])),
        core.from_request(make(["example.com"]), "/a"),
    ):
        assert type(result) is type(model)
        assert str(getattr(result, "dtype", "")) == str(getattr(model, "dtype", ""))
        assert getattr(result, "type", None) == getattr(model, "type", None)
        if hasattr(result, "validate"):
            result.validate(full=True)


@pytest.mark.parametrize(
    ("column", "table"),
    [
        (pandas.Series, pandas.DataFrame),
        (polars.Series, polars.DataFrame),
        (pyarrow.array, pyarrow.Table),
        (list, tuple),
    ],
)
def test_a_table_is_that_of_the_columns_library(core, column, table):
    assert isinstance(core.parts(column(URLS), fields=["host"]), table)
    assert isinstance(core.query_params(column(URLS), ["q"]), table)


def test_the_index_and_the_name_are_kept(call):
    result = call.raw(pandas.Series(URLS, index=list("edcba"), name="url"))
    assert list(result.index) == list("edcba")
    expected = call.expected([])
    if isinstance(expected, dict):
        assert list(result.columns) == list(expected)
    else:
        assert result.name == "url"


def test_one_url_gives_its_row(call):
    for row in (0, 2, 3, 4):
        found, expected = call.raw(URLS[row]), call.expected([row])
        assert found == call.raw(URLS[row].encode())
        if isinstance(expected, dict):
            assert {name: [value] for name, value in found._asdict().items()} == expected
        else:
            assert [found] == expected


def test_one_bad_url_raises_or_gives_null(core, call):
    with pytest.raises(core.InvalidURL, match="port") as caught:
        call.raw(BAD)
    assert caught.value.row is None
    found, expected = call.raw(BAD, errors="null"), call.expected([None])
    if isinstance(expected, dict):
        assert found._asdict() == dict.fromkeys(expected)
    else:
        assert found is None


@pytest.mark.parametrize("value", [None, float("nan"), 5])
def test_one_value_that_is_not_text_is_a_type_error(call, value):
    with pytest.raises(TypeError):
        call.raw(value, errors="null")


def test_a_base_may_be_one_url_or_a_column(call):
    assert call(["?q=caf%C3%A9+noir&bare", None], base=URLS[0]) == call.expected([0, None])
    bases = [url if url and url[0] != "m" else URLS[0] for url in URLS]
    references = ["", None, "", URLS[3], ""]
    for kind in (list, pyarrow.array, pandas.Series, polars.Series):
        assert call(kind(references), base=kind(bases)) == call.expected(range(5))


def test_the_canonicalisers_options_apply(call):
    assert call(["me.github.io/?bare=%FF"], default_scheme="https") == call.expected([4])
    assert call(URLS, schemes=["http"], errors="null") == call.expected([None, None, 2, None, None])
    with pytest.raises(TypeError, match="drop_fragments"):
        call(URLS, drop_fragments=True)


@pytest.mark.parametrize("kind", [list, pyarrow.array, polars.Series])
def test_many_batches_give_the_same_for_any_number_of_threads(core, call, kind):
    """Most rows are null, so that the interpreted core is soon done."""
    rows = [row % 5 if core.COMPILED or row % 97 == 0 else None for row in range(33_000)]
    column = kind([None if row is None else URLS[row] for row in rows])
    for threads in (1, 3):
        assert call(column, threads=threads) == call.expected(rows)


def test_threads_may_call_at_once(core, call):
    def rows(start):
        return [(start + row) % 5 for row in range(2000 if core.COMPILED else 40)]

    def work(start):
        return call(pyarrow.array([URLS[row] for row in rows(start)]))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(12))) == [call.expected(rows(n)) for n in range(12)]


def test_a_pickled_canonicalizer_has_each_as_a_method(core):
    options = {"drop_params": ["bare"], "merge": ["www"], "errors": "null"}
    base = "https://www.a.example.org/?q=1"
    methods = pickle.loads(pickle.dumps(core.Canonicalizer(base, **options)))
    urls = [*URLS, BAD, "#relative"]
    for name, arguments, keywords in [
        ("domain", [], {"private_suffixes": False}),
        ("parts", [], {"fields": ["subdomain", "query", "domain"], "private_suffixes": False}),
        ("query_params", [["q", "bare"]], {}),
        ("why_invalid", [], {}),
    ]:
        method, function = getattr(methods, name), getattr(core, name)
        for given, used in [(None, base), ("http://b.example/?q=2",) * 2]:
            found = method(urls, *arguments, given, **keywords)
            assert found == function(urls, *arguments, used, **keywords, **options)
    assert methods.from_request("www.a.com", ["/?bare", "x"], scheme="http") == [
        "http://a.com/",
        None,
    ]


# Each public function, with a column in place of its first value.
ON_A_COLUMN = {
    **dict.fromkeys(["canonicalize", "domain", "fingerprint", "parts", "why_invalid"], ()),
    **dict.fromkeys(["find_urls", "hide_password", "unquote"], ()),
    **dict.fromkeys(["extract_links", "extract_text", "page_parts"], ()),
    "query_params": ("q",),
    "from_request": (URLS[2],),
}
ON_ONE_VALUE = {"decode_text": (), "fragment_matches": ({"a"},), "URL": (), "LinkScanner": ()}


def test_each_public_function_takes_a_column_or_refuses_it(core, make):
    functions = {name for name in core.__all__ if name.islower()}
    assert functions <= {*ON_A_COLUMN, *ON_ONE_VALUE}
    values = ["https://a:b@example.com/?q=%41", "http://example.org/"]
    for name, others in ON_A_COLUMN.items():
        function = getattr(core, name)
        found, rows = function(make(values), *others), [function(one, *others) for one in values]
        if name.endswith("parts"):
            assert list(zip(*plain_table(found).values(), strict=True)) == list(map(tuple, rows))
        else:
            assert plain(found) == rows
    for name, others in ON_ONE_VALUE.items():
        with pytest.raises(TypeError, match=r"str|bytes"):
            getattr(core, name)(make(values), *others)


def test_targets_may_be_any_kind_of_column(core):
    for kind in (list, pyarrow.array, pandas.Series, polars.Series):
        found = [core.fragment_matches(fragment, kind(["a"])) for fragment in "ab"]
        assert found == [True, False]


@pytest.mark.parametrize("name", ON_A_COLUMN)
def test_a_function_can_be_sent_to_a_worker(core, name):
    assert pickle.loads(pickle.dumps(getattr(core, name))) is getattr(core, name)
