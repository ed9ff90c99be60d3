"""Arrow, pandas and Polars columns, the options, fingerprints, threads and scale."""

import functools

import pytest

import urlcore
from benchmarks.ratios import Target
from benchmarks.urls import by_can_ada, repeated, workload

pyarrow = pytest.importorskip("pyarrow")
ARROW_TARGETS = {"clean": 12, "web": 8, "messy": 5}
MILLION = 1_000_000
OPTIONS = {
    "schemes": {"schemes": ("http", "https")},
    "default_scheme": {"default_scheme": "https"},
    "drop_fragment": {"drop_fragment": True, "drop_userinfo": True},
    "drop_params": {"drop_params": urlcore.TRACKING_PARAMS},
    "sort_query": {"sort_query": True},
}
OPTIONS["every option"] = {key: value for one in OPTIONS.values() for key, value in one.items()}


@functools.cache
def million(name):
    return pyarrow.array(repeated(name, MILLION))


@pytest.mark.parametrize("who", ["urlcore", "can_ada"])
@pytest.mark.parametrize("name", ARROW_TARGETS)
def test_arrow(measure, name, who):
    urls = workload(name)
    column = pyarrow.array(urls)
    assert urlcore.canonicalize(column, normalize_escapes=False).to_pylist() == by_can_ada(urls)
    runs = {
        "urlcore": lambda: urlcore.canonicalize(column, threads=1),
        "can_ada": lambda: by_can_ada(urls),
    }
    targets = [Target("can_ada", ARROW_TARGETS[name])] if who == "urlcore" else []
    row = f"canonicalize(Arrow), {name}"
    measure(row, who, runs[who], items=len(urls), unit="ns/URL", targets=targets, rounds=15)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("name", ARROW_TARGETS)
def test_threads(measure, name, threads):
    who, targets = ("2 threads", [Target("1 thread", 1.7)]) if threads == 2 else ("1 thread", [])
    run = functools.partial(urlcore.canonicalize, million(name), threads=threads)
    measure(f"a million rows, {name}", who, run, items=MILLION, unit="ns/URL", targets=targets)


@pytest.mark.parametrize("who", ["Arrow", "pandas", "Polars", "fingerprint", *OPTIONS])
@pytest.mark.parametrize("name", ARROW_TARGETS)
def test_beside_plain_arrow(measure, name, who):
    column = million(name)
    if who == "pandas":
        column = pytest.importorskip("pandas").Series(column, dtype="string[pyarrow]")
    elif who == "Polars":
        column = pytest.importorskip("polars").Series(column)
    call = urlcore.fingerprint if who == "fingerprint" else urlcore.canonicalize
    run = functools.partial(call, column, threads=1, errors="null", **OPTIONS.get(who, {}))
    targets = [] if who == "Arrow" else [Target("Arrow", within=1.5)]
    row = f"columns and options, {name}"
    measure(row, who, run, items=MILLION, unit="ns/URL", targets=targets, rounds=5)


@pytest.mark.parametrize("millions", [1, 10])
def test_scale(measure, millions):
    column = pyarrow.concat_arrays([million("web")] * millions)
    targets = [Target("1 million", within=1.3)] if millions == 10 else []
    run = functools.partial(urlcore.canonicalize, column)
    who = f"{millions} million"
    measure("scale, web", who, run, items=len(column), unit="ns/URL", targets=targets, rounds=4)
