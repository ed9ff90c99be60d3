"""Columns of pages, beside a loop over turbohtml and beside ClickHouse."""

import functools
from itertools import accumulate

import pytest

import urlcore
from benchmarks.pages import COLUMNS, fragments
from benchmarks.ratios import Target

pandas = pytest.importorskip("pandas")
polars = pytest.importorskip("polars")
pyarrow = pytest.importorskip("pyarrow")
turbohtml = pytest.importorskip("turbohtml")

FIELDS = ["title", "canonical", "text", "links"]
TEXT_TARGETS = {"pages": 1.5, "manual": 1.5, "fragments": 1}
KINDS = {
    "list": list,
    "NumPy": lambda values: pandas.Series(values, dtype=object).to_numpy(),
    "Arrow": pyarrow.array,
    "pandas": pandas.Series,
    "Polars": polars.Series,
}


def urls_for(pages):
    return [f"https://example.com/dir/{number}.html" for number in range(len(pages))]


@functools.cache
def columns(name):
    pages = COLUMNS[name]()
    return pyarrow.array(pages), pyarrow.array(urls_for(pages)), sum(map(len, pages))


def job_by_urlcore(html, urls, threads=1):
    return urlcore.page_parts(html, urls, fields=FIELDS, encoding="utf-8", threads=threads)


def job_by_turbohtml(html, urls):
    """Its links are resolved by our `canonicalize`, as one column."""
    titles, canonicals, texts, counts, bases, hrefs, labels, rels = ([] for _ in range(8))
    for page, url in zip(html.to_pylist(), urls.to_pylist(), strict=True):
        tree = turbohtml.parse(page, encoding="utf-8", positions=False)
        title, canonical = tree.select_one("title"), tree.select_one("link[rel=canonical]")
        titles.append("" if title is None else title.text)
        canonicals.append(None if canonical is None else canonical.attr("href"))
        texts.append(tree.text)
        anchors = tree.select("a[href]")
        counts.append(len(anchors))
        bases += [url] * len(anchors)
        for anchor in anchors:
            hrefs.append(anchor.attr("href"))
            labels.append(anchor.text)
            rels.append(anchor.attr("rel"))
    strings = functools.partial(pyarrow.array, type=pyarrow.string())
    resolve = functools.partial(
        urlcore.canonicalize, normalize_escapes=False, errors="null", threads=1
    )
    fields = [resolve(strings(hrefs), strings(bases)), strings(labels), strings(rels)]
    links = pyarrow.StructArray.from_arrays(fields, ["url", "text", "rel"])
    links = pyarrow.ListArray.from_arrays([0, *accumulate(counts)], links)
    found = [strings(titles), resolve(strings(canonicals), urls), strings(texts), links]
    return pyarrow.table(found, FIELDS)


def link_urls(table):
    return set(table["links"].combine_chunks().flatten().field("url").to_pylist())


@pytest.mark.parametrize("who", ["urlcore", "2 threads", "turbohtml"])
@pytest.mark.parametrize("name", COLUMNS)
def test_page_job(measure, name, who):
    html, urls, size = columns(name)
    job, targets = job_by_turbohtml, []
    if who != "turbohtml":
        job = functools.partial(job_by_urlcore, threads=1 if who == "urlcore" else 2)
        targets = [Target("turbohtml", 5) if who == "urlcore" else Target("urlcore", 1.7)]
        no_base = [b"<base" not in page for page in html.to_pylist()]  # The peer's loop ignores it.
        ours, theirs = (
            link_urls(run(html, urls).filter(no_base)) for run in (job, job_by_turbohtml)
        )
        assert len(ours ^ theirs) <= 0.02 * len(ours)
    run, rounds = functools.partial(job, html, urls), 15 if targets else 3
    row = f"the page job, {name}"
    measure(row, who, run, items=size, unit="ns/byte", targets=targets, rounds=rounds)


@pytest.mark.parametrize("who", ["urlcore", "ClickHouse"])
@pytest.mark.parametrize("name", COLUMNS)
def test_text(measure, name, who):
    html, _, size = columns(name)
    session = pytest.importorskip("chdb.session").Session()
    session.query("SET max_threads = 1")
    source = pyarrow.table({"html": html})  # noqa: F841 (the query names it)
    select = "SELECT assumeNotNull(html) AS html FROM Python(source)"
    session.query(f"CREATE OR REPLACE TABLE pages ENGINE = Memory AS {select}")
    query = "SELECT extractTextFromHTML(html) FROM pages"
    run, targets = functools.partial(session.query, f"{query} FORMAT Null"), []
    if who == "urlcore":
        run = functools.partial(urlcore.extract_text, html, encoding="utf-8", threads=1)
        targets = [Target("ClickHouse", TEXT_TARGETS[name], shown=True)]
        ours = set(" ".join(run().to_pylist()).encode().split())
        theirs = set(session.query(f"{query} FORMAT TSVRaw").bytes().split())
        # ClickHouse ends a word at every tag and leaves references, so only letters are compared.
        ours, theirs = ({word for word in words if word.isalpha()} for words in (ours, theirs))
        assert len(ours & theirs) >= 0.9 * len(ours)
    row = f"extract_text(Arrow), {name}"
    measure(row, who, run, items=size, unit="ns/byte", targets=targets, rounds=15)
    session.close()


@pytest.mark.parametrize("who", [*KINDS, "Polars expression", "turbohtml"])
@pytest.mark.parametrize("rows", [10, 100_000])
def test_each_kind_of_column(measure, rows, who):
    pages = fragments()[:rows]
    html, urls = map(KINDS.get(who, pyarrow.array), (pages, urls_for(pages)))
    run = functools.partial(job_by_turbohtml if who == "turbohtml" else job_by_urlcore, html, urls)
    if who == "Polars expression":
        frame = polars.DataFrame({"html": html, "url": urls})
        run = functools.partial(frame.select, job_by_urlcore(polars.col("html"), polars.col("url")))
    targets = [] if who == "turbohtml" else [Target("turbohtml", 1)]
    row, rounds = f"the page job, {rows:,} fragments", 200 if rows == 10 else 3
    measure(row, who, run, items=rows, unit="ns/page", targets=targets, rounds=rounds)
