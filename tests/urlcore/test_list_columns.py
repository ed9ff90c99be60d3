"""Results that are lists, and columns that are cut into batches by bytes."""

import random
import subprocess
import sys

import numpy
import pandas
import polars
import pyarrow as pa
import pytest

import urlcore
from tests.interrupts import stopped_by_ctrl_c
from tests.urlcore.columns import plain, plain_table

URL = "https://example.org/a-path-that-is-long"
compiled_only = pytest.mark.skipif(not urlcore.COMPILED, reason="the fallback takes minutes")


@pytest.mark.parametrize(
    ("given", "lists", "text"),
    [
        (pa.string(), pa.list_, pa.string()),
        (pa.binary(), pa.list_, pa.string()),
        (pa.dictionary(pa.int8(), pa.string()), pa.list_, pa.string()),
        (pa.large_string(), pa.large_list, pa.large_string()),
        (pa.string_view(), pa.large_list, pa.string_view()),
    ],
)
@pytest.mark.parametrize("rows", [[], [None], ["/"], [f"{URL}?a=1", None]])
def test_the_arrow_type_depends_only_on_the_inputs(core, given, lists, text, rows):
    column = pa.array(rows, given)
    urls, fields = core.find_urls(column), core.parts(column, fields=["params"])["params"]
    assert urls.type == lists(text)
    assert fields.type == lists(pa.struct({"name": text, "value": text}))
    urls.validate(full=True)
    fields.validate(full=True)


def test_every_kind_of_column_holds_lists_of_structs(core, make):
    table = core.parts(make(["/?a=1&é", None, "/"]), fields=["params", "path"])
    fields = [{"name": "a", "value": "1"}, {"name": "é", "value": ""}]
    assert plain_table(table) == {"params": [fields, None, []], "path": ["/", None, "/"]}
    for rows in ([], [None], ["/"], [None, "/", "/?a=1&é"]):
        expected = [{None: None, "/": []}.get(row, fields) for row in rows]
        assert plain_table(core.parts(make(rows), fields=["params"])) == {"params": expected}


@pytest.mark.parametrize("rows", [[], [None], ["/"], [None, "/", "/?a"]])
def test_the_polars_type_does_not_depend_on_the_values(core, rows):
    table = core.parts(polars.Series(rows, dtype=polars.String), fields=["params", "port"])
    field = polars.Struct({"name": polars.String, "value": polars.String})
    assert table.schema == {"params": polars.List(field), "port": polars.Int32}


def test_lists_of_one_length_stay_lists_in_numpy(core):
    found = core.find_urls(numpy.array([URL, URL]))
    assert (found.shape, found.tolist()) == ((2,), [[URL], [URL]])


@pytest.mark.parametrize("dtype", ["object", "string[pyarrow]", "category"])
def test_pandas_can_explode_the_lists(core, dtype):
    series = pandas.Series([f"{URL} {URL}/b", None, "none"], list("abc"), dtype, "text")
    found = core.find_urls(series)
    assert isinstance(found.dtype, pandas.ArrowDtype) == (dtype == "string[pyarrow]")
    assert found.name == "text"
    urls = core.canonicalize(found.explode().dropna())
    assert list(urls.items()) == [("a", URL), ("a", f"{URL}/b")]


def test_chunks_stay_as_they_are(core):
    found = core.find_urls(pa.chunked_array([[URL], [], [None, ""]], pa.string()))
    assert list(map(plain, found.chunks)) == [[[URL]], [], [None, []]]


def test_polars_needs_no_pyarrow_for_lists(core):
    program = """if True:
        import sys
        sys.modules["pyarrow"] = None
        import polars, urlcore
        url = polars.col("url")
        found = polars.DataFrame({"url": ["http://h/?a=1", None] * 99}).select(
            a=urlcore.find_urls(url), b=urlcore.parts(url, fields=["params"])
        )
        print(found.rows()[-2:])
    """
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    first = (["http://h/?a=1"], {"params": [{"name": "a", "value": "1"}]})
    assert (done.stdout, done.stderr) == (f"{[first, (None, None)]}\n", "")


@compiled_only
@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    "kind", [list, pa.array, polars.Series, lambda rows: pa.array(rows).dictionary_encode()]
)
@pytest.mark.parametrize("counts", [(0, 1, 200), (200, 1, 0)], ids=["growing", "shrinking"])
def test_rows_of_any_size_give_the_same_on_any_number_of_threads(counts, kind, threads):
    """Batches start at any row, and the first ones say little of how large the result will be."""
    pick = random.Random(threads)
    rows, expected = [], []
    for count in counts:
        for _ in range(150):
            urls = None if pick.random() < 0.2 else [f"{URL}/{len(rows)}"] * count
            rows.append(urls if urls is None else " ".join(urls) + " " * pick.randrange(50_000))
            expected.append(urls)
    found = urlcore.find_urls(kind(rows), threads=threads)
    if hasattr(found, "validate"):
        found.validate(full=True)
    assert plain(found) == expected


def test_offsets_widen_in_every_chunk_if_one_needs_it(core, monkeypatch):
    """The slow test below does this at its true size."""
    monkeypatch.setattr("urlcore._columns.arrow_builder.MAX_NARROW_OFFSET", 5 * len(URL))
    rows = [URL + " " * 500_000, None] * 10
    found = core.find_urls(pa.chunked_array([[URL], [], rows], pa.string()), threads=2)
    found.validate(full=True)
    assert found.type == pa.list_(pa.large_string())
    assert plain(found) == [[URL], *[[URL], None] * 10]


@compiled_only
@pytest.mark.slow
@pytest.mark.parametrize("kind", [pa.string(), pa.string_view()])
def test_the_items_may_pass_two_gibibytes(kind):
    url = URL + "a" * 1_000_000
    column = pa.DictionaryArray.from_arrays([0, None] * 2200, pa.array([f"({url})"], kind))
    found = urlcore.find_urls(column)
    found.validate(full=True)
    assert found.nbytes > 2**31
    assert plain(found[-2:]) == [[url], None]


@compiled_only
@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_a_few_rows_that_would_take_minutes(threads):
    with stopped_by_ctrl_c():
        urlcore.find_urls(["w." * 4_000_000] * 8000, threads=threads)
