"""The SQL functions, beside the least that they could cost.

That is DuckDB's cost for an Arrow function that returns its argument, plus our direct call.
"""

import functools

import pytest

import urlcore
from benchmarks.ratios import Target
from benchmarks.urls import MILLION, arrow_rows

duckdb = pytest.importorskip("duckdb")
FLOOR = "identity plus direct call"
CALLS = {
    "url_query_param(url, 'utm_source')": functools.partial(
        urlcore.query_params, names="utm_source"
    ),
    "url_canonicalize(url)": urlcore.canonicalize,
    "url_domain(url)": urlcore.domain,
}


@pytest.fixture(scope="module")
def db():
    import pyarrow

    with duckdb.connect(config={"threads": 1}) as connection:
        connection.from_arrow(pyarrow.table({"url": arrow_rows("tagged")})).create("visits")
        urlcore.duckdb.register(connection, errors="null", threads=1)
        settings = {"type": "arrow", "null_handling": "special"}
        connection.create_function("same", lambda url: url, ["VARCHAR"], "VARCHAR", **settings)
        yield connection


@pytest.mark.parametrize("who", [FLOOR, "urlcore"])
@pytest.mark.parametrize("sql", CALLS, ids=lambda sql: sql.partition("(")[0])
def test_sql(measure, db, sql, who):
    def count(expression):
        return db.sql(f"SELECT count({expression}) FROM visits").fetchall()[0][0]

    def directly():
        return MILLION - CALLS[sql](arrow_rows("tagged"), errors="null", threads=1).null_count

    name = sql.partition("(")[0]
    run, targets = lambda: count("same(url)") and directly(), []
    if who == "urlcore":
        run = functools.partial(count, sql)
        targets = [Target(FLOOR, 0.8 if name == "url_query_param" else None, shown=True)]
    row = f"{name} in DuckDB, tagged"
    found = measure(row, who, run, items=MILLION, unit="ns/URL", targets=targets, rounds=4)
    assert found == directly()
