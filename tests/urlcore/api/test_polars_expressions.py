"""Each column function takes a Polars expression and gives one."""

import pickle
import subprocess
import sys

import polars
import pytest

URL, BASE = polars.col("url"), polars.col("base")
FRAME = polars.DataFrame(
    {
        "url": ["HTTP://www.A.co.uk:81/./x?q=caf%C3%A9", None, "N/A", "/y?q", "http://b.com/"],
        "base": ["http://c.com/", "http://c.com/", "http://d.com/e/", None, "http://c.com/"],
    }
)
NULL = {"errors": "null"}
CALLS = {
    "canonicalize": lambda core, urls: core.canonicalize(urls, merge=["www"], **NULL),
    "Canonicalizer": lambda core, urls: core.Canonicalizer("http://c.com/")(urls),
    "fingerprint": lambda core, urls: core.fingerprint(urls, **NULL),
    "signed fingerprint": lambda core, urls: core.fingerprint(urls, signed=True, **NULL),
    "domain": lambda core, urls: core.domain(urls, **NULL),
    "parts": lambda core, urls: core.parts(urls, **NULL),
    "fields": lambda core, urls: core.parts(urls, fields=["port", "suffix"], **NULL),
    "one query value": lambda core, urls: core.query_params(urls, "q", **NULL),
    "query values": lambda core, urls: core.query_params(urls, ["q", "r"], **NULL),
    "unquote": lambda core, urls: core.unquote(urls),
    "find_urls": lambda core, urls: core.find_urls(urls),
    "hide_password": lambda core, urls: core.hide_password(urls),
    "why_invalid": lambda core, urls: core.why_invalid(urls),
    "from_request": lambda core, urls: core.from_request("h", urls, **NULL),
    "Blocklist": lambda core, urls: core.Blocklist(["a.co.uk"], **NULL).matches(urls),
}


@pytest.mark.parametrize("engine", ["in-memory", "streaming"])
@pytest.mark.parametrize("name", CALLS)
def test_an_expression_gives_what_a_series_does(core, name, engine):
    for frame in (FRAME, FRAME[:0], FRAME[:1], FRAME[1:2], polars.concat([FRAME] * 60)):
        expected = CALLS[name](core, frame["url"])
        if isinstance(expected, polars.DataFrame):
            is_good = core.canonicalize(frame["url"], **NULL).is_not_null()
            expected = polars.select(url=polars.when(is_good).then(expected.to_struct()))["url"]
        query = frame.lazy().select(CALLS[name](core, URL))
        assert query.collect_schema() == {"url": expected.dtype}
        assert query.collect(engine=engine)["url"].equals(expected, check_dtypes=True)


@pytest.mark.parametrize("name", CALLS)
def test_a_query_can_be_pickled(core, name):
    query = FRAME.lazy().select(CALLS[name](core, URL))
    assert pickle.loads(pickle.dumps(query)).collect().equals(query.collect())


def test_a_pickled_query_runs_in_another_process(core):
    query = (
        FRAME[:1]
        .lazy()
        .select(
            core.parts(URL, fields=["subdomain"], merge=["www"]),
            blocked=core.Blocklist(["a.co.uk"]).matches(URL),
        )
    )
    script = "import pickle, sys; print(pickle.load(sys.stdin.buffer).collect().row(0))"
    printed = subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps(query))
    assert printed.strip() == b"({'subdomain': None}, True)"


@pytest.mark.parametrize("dtype", [polars.Categorical, polars.Binary])
def test_the_column_may_be_of_another_type(core, dtype):
    query = FRAME.lazy().select(core.domain(URL.cast(dtype), **NULL))
    assert query.collect()["url"].to_list() == ["a.co.uk", None, None, None, "b.com"]


def test_other_arguments_may_be_expressions_too(core):
    found = FRAME.select(
        by_column=core.domain(URL, BASE),
        by_literal=core.domain(URL, polars.lit("http://c.com/")),
        request=core.from_request(core.domain(BASE), "/a", scheme=polars.lit("http")),
    )
    assert found.to_dict(as_series=False) == {
        "by_column": ["a.co.uk", None, "d.com", None, "b.com"],
        "by_literal": ["a.co.uk", None, "c.com", "c.com", "b.com"],
        "request": ["http://c.com/a", "http://c.com/a", "http://d.com/a", None, "http://c.com/a"],
    }
    with pytest.raises(TypeError, match="base is an expression or one value"):
        core.domain(URL, FRAME["base"])


def test_in_filters_groups_and_lists(core):
    domain = core.domain(URL, **NULL)
    assert FRAME.filter(core.Blocklist(["b.com"], **NULL).matches(URL)).height == 1
    assert dict(FRAME.group_by(domain).len().rows()) == {"a.co.uk": 1, "b.com": 1, None: 3}
    grouped = FRAME.group_by("base").agg(domain.drop_nulls().sort())
    assert dict(grouped.rows())["http://c.com/"] == ["a.co.uk", "b.com"]
    lists = FRAME.select(URL.implode().list.eval(core.domain(polars.element(), **NULL)))
    assert lists["url"].to_list() == [["a.co.uk", None, None, None, "b.com"]]


def test_a_query_reads_only_the_piece_of_a_file_that_it_needs(core, tmp_path):
    """A function that needed the whole column would meet the bad row at the end."""
    urls = [f"http://a.site{row}.com/" for row in range(6000)]
    polars.DataFrame({"url": [*urls, "N/A"]}).write_parquet(tmp_path / "in", row_group_size=500)
    query = polars.scan_parquet(tmp_path / "in").select(core.domain(URL)).head(len(urls) // 2)
    query.sink_parquet(tmp_path / "out")
    found = polars.read_parquet(tmp_path / "out")["url"].to_list()
    assert found == [f"site{row}.com" for row in range(len(urls) // 2)]


def test_a_table_is_a_null_struct_only_for_a_null_or_bad_row(core):
    """A good row stays even if all its fields are null."""
    for call in core.parts(URL, fields=["fragment"], **NULL), core.query_params(URL, ["z"], **NULL):
        for copies in (1, 60):
            found = polars.concat([FRAME] * copies).select(call)["url"]
            assert found.is_null().to_list() == [False, True, True, False, False] * copies


@pytest.mark.parametrize("engine", ["in-memory", "streaming"])
def test_a_bad_url_stops_the_query_with_its_message(core, engine):
    """It names no row, since the function sees only a piece of the column."""
    with pytest.raises(core.InvalidURL, match=r"invalid URL: 'N/A'.*no scheme"):
        FRAME.lazy().select(core.domain(URL)).collect(engine=engine)


def test_a_wrong_option_is_refused_before_the_query_runs(core):
    with pytest.raises(ValueError, match="merge"):
        core.domain(URL, merge=["slash"])


def test_polars_is_imported_only_by_its_user(core):
    script = "import sys, urlcore; urlcore.domain(('/a',)); assert 'polars' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)
