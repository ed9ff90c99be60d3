"""Domains, parts, query fields and blocklists, beside ClickHouse and polars-tldextract.

All get one thread. These peers neither validate nor canonicalise, and they have their own suffix
lists, so they are asked to agree with us on nearly all rows and not on every one.
"""

import functools
import random

import pytest

import urlcore
from benchmarks.ratios import Target
from benchmarks.urls import MILLION, UTM_NAMES, arrow_rows

chdb = pytest.importorskip("chdb.session")
polars = pytest.importorskip("polars")
pyarrow = pytest.importorskip("pyarrow")
tldextract = pytest.importorskip("polars_tldextract")

CLICKHOUSE_DOMAIN = "cutToFirstSignificantSubdomain(url)"
# In the order of `urlcore.Parts`.
CLICKHOUSE_PARTS = [
    *(f"{name}(url)" for name in ["protocol", "domain", "port", "path", "queryString", "fragment"]),
    CLICKHOUSE_DOMAIN,
]
CLICKHOUSE_VALUES = [
    f"decodeURLFormComponent(extractURLParameter(url, '{name}'))" for name in UTM_NAMES
]
# For each call: the workload, our columns, ClickHouse's, and the target.
BESIDE_CLICKHOUSE = {
    "domain": ("broad", urlcore.domain, [CLICKHOUSE_DOMAIN], 1.5),
    "parts": ("broad", urlcore.parts, CLICKHOUSE_PARTS, 2),
    "query_params": (
        "tagged",
        functools.partial(urlcore.query_params, names=UTM_NAMES),
        CLICKHOUSE_VALUES,
        2,
    ),
    "drop_params": (
        "tagged",
        functools.partial(urlcore.canonicalize, drop_params=UTM_NAMES),
        [f"cutURLParameter(url, {UTM_NAMES})"],
        3,
    ),
    "unquote": ("tagged", urlcore.unquote, ["decodeURLComponent(url)"], 1.5),
}
BLOCKED_DOMAINS = 2 * MILLION


@pytest.fixture(scope="module")
def clickhouse():
    """A session with each workload as a `Memory` table."""
    session = chdb.Session()
    session.query("SET max_threads = 1")
    for name in ("broad", "tagged"):
        source = pyarrow.table({"url": arrow_rows(name)})  # noqa: F841 (the query names it)
        select = "SELECT assumeNotNull(url) AS url FROM Python(source)"
        session.query(f"CREATE TABLE {name} ENGINE = Memory AS {select}")
    yield session
    session.close()


def assert_nearly_all_agree(ours, theirs):
    """An empty value, a port of 0 and a null all mean that the part is absent."""
    assert len(ours) == len(theirs) == MILLION
    ours, theirs = (
        polars.Series(column).cast(str).replace(["", "0"], None) for column in (ours, theirs)
    )
    assert ours.eq_missing(theirs).mean() > 0.95


def by_tldextract(urls):
    return urls.select(tldextract.registrable_domain("url", include_private=True, parallel=False))


@pytest.mark.parametrize("who", ["urlcore", "ClickHouse"])
@pytest.mark.parametrize("call", BESIDE_CLICKHOUSE)
def test_beside_clickhouse(measure, clickhouse, call, who):
    name, function, expressions, times = BESIDE_CLICKHOUSE[call]
    query = f"SELECT {', '.join(expressions)} FROM {name}"
    run, targets = functools.partial(clickhouse.query, f"{query} FORMAT Null"), []
    if who == "urlcore":
        run = functools.partial(function, arrow_rows(name), threads=1)
        targets = [Target("ClickHouse", times, shown=True)]
        if call == "domain":
            targets.append(Target("polars-tldextract", 5))
        found = run()
        expected = clickhouse.query(query, "ArrowTable").columns
        if call == "drop_params":  # ClickHouse leaves a last `?` or `&`, and canonicalises nothing.
            tidied = polars.Series(expected[0]).str.replace(r"[?&](#|$)", "$1")
            expected = [urlcore.canonicalize(tidied)]
        for ours, theirs in zip(getattr(found, "columns", [found]), expected, strict=True):
            assert_nearly_all_agree(ours, theirs)
    measure(f"{call}, {name}", who, run, items=MILLION, unit="ns/URL", targets=targets, rounds=5)


def test_domain_by_tldextract(measure):
    run = functools.partial(by_tldextract, polars.DataFrame({"url": arrow_rows("broad")}))
    assert_nearly_all_agree(urlcore.domain(arrow_rows("broad")), run()["url"])
    measure("domain, broad", "polars-tldextract", run, items=MILLION, unit="ns/URL", rounds=3)


@functools.cache
def blocked_domains():
    """One in ten of the workload's domains, among made-up ones."""
    pick = random.Random("blocked")
    real = urlcore.domain(arrow_rows("tagged")).unique().drop_null().to_pylist()[::10]
    made_up = [f"{pick.getrandbits(48):x}.com" for _ in range(BLOCKED_DOMAINS - len(real))]
    return polars.Series(real + made_up)


@pytest.mark.parametrize("who", ["urlcore", "polars-tldextract"])
def test_blocklist(measure, who):
    """The peer's `is_in` cannot keep its hash table between calls, as a `Blocklist` does."""
    urls = polars.DataFrame({"url": arrow_rows("tagged")})
    domains = blocked_domains()

    def theirs():
        return by_tldextract(urls)["url"].is_in(domains.implode()).fill_null(False)

    run, targets = theirs, []
    if who == "urlcore":
        run = functools.partial(urlcore.Blocklist(domains, threads=1).matches, urls["url"])
        targets = [Target("polars-tldextract", 4)]
        assert run().mean() > 0.02
        assert (run() == theirs()).mean() > 0.999
    row = "Blocklist of 2 million, tagged"
    measure(row, who, run, items=MILLION, unit="ns/URL", targets=targets, rounds=3)
