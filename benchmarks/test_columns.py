"""What the kind of column, the options, threads and scale change, beside plain Arrow."""

import functools

import pytest

import urlcore
from benchmarks.ratios import Target
from benchmarks.urls import MILLION, arrow_rows, rows

pyarrow = pytest.importorskip("pyarrow")
WORKLOADS = ["clean", "web", "messy"]
OPTIONS = {
    "schemes": {"schemes": ("http", "https")},
    "default_scheme": {"default_scheme": "https"},
    "drop_fragment": {"drop_fragment": True, "drop_userinfo": True},
    "drop_params": {"drop_params": urlcore.TRACKING_PARAMS},
    "sort_query": {"sort_query": True},
}


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("name", WORKLOADS)
def test_threads(measure, name, threads):
    who, targets = "1 thread", []
    if threads == 2:
        who, targets = "2 threads", [Target("1 thread", 1.7, shown=name == "web")]
    run = functools.partial(urlcore.canonicalize, arrow_rows(name), threads=threads)
    assert run().equals(run(threads=1))
    measure(f"canonicalize(Arrow), {name}", who, run, items=MILLION, unit="ns/URL", targets=targets)


@pytest.mark.parametrize("who", ["Arrow", "pandas", "Polars", "fingerprint", *OPTIONS])
@pytest.mark.parametrize("name", WORKLOADS)
def test_beside_plain_arrow(measure, name, who):
    """These have no target: a quicker plain path would count against them."""
    column = arrow_rows(name)
    if who == "pandas":
        column = pytest.importorskip("pandas").Series(column, dtype="string[pyarrow]")
    elif who == "Polars":
        column = pytest.importorskip("polars").Series(column)
    call = urlcore.fingerprint if who == "fingerprint" else urlcore.canonicalize
    run = functools.partial(call, column, threads=1, errors="null", **OPTIONS.get(who, {}))
    measure(f"columns and options, {name}", who, run, items=MILLION, unit="ns/URL", rounds=3)


@pytest.mark.parametrize("who", ["whole", "in chunks"])
def test_views_that_share_their_buffers(measure, who):
    """Each chunk has all the buffers of the whole array."""
    column = pyarrow.array(rows("web"), pyarrow.string_view())
    targets = []
    if who == "in chunks":
        column = pyarrow.chunked_array([column[i : i + 1024] for i in range(0, MILLION, 1024)])
        targets = [Target("whole", within=3)]
    run = functools.partial(urlcore.canonicalize, column, threads=1, errors="null")
    measure("string views, web", who, run, items=MILLION, unit="ns/URL", targets=targets, rounds=4)


@pytest.mark.parametrize("millions", [1, 10])
def test_scale(measure, millions):
    column = pyarrow.concat_arrays([arrow_rows("web")] * millions)
    targets = [Target("1 million", within=1.3)] if millions == 10 else []
    run = functools.partial(urlcore.canonicalize, column, threads=1)
    who = f"{millions} million"
    measure("scale, web", who, run, items=len(column), unit="ns/URL", targets=targets, rounds=4)
