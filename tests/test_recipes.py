"""Runs the code of docs/recipes.md, as the page has it, on the real engines."""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import urlcore

PAGE = (Path(__file__).parent.parent / "docs" / "recipes.md").read_text(encoding="utf-8")
# Each block of code, by the heading above it.
RECIPES = dict(re.findall(r"(?ms)^#+ ([^\n]*)\n(?:(?!^#).)*?^```python\n(.*?)^```", PAGE))
NOT_URLS = [None, "N/A", "http://[bad", ""]
DOCUMENTS = 3000


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(path, **columns):
    pq.write_table(pa.table(columns), path, row_group_size=1000)


def read(path, *names):
    return [tuple(row[name] for name in names) for row in pq.read_table(path).to_pylist()]


def test_the_page_has_no_recipe_that_is_not_run_here():
    assert len(RECIPES) == PAGE.count("```python") == 12


@pytest.mark.parametrize("engine", ["pandas", "Polars", "DuckDB", "Dask"])
def test_counting_by_campaign_and_domain(engine):
    urls = [
        "https://www.example.co.uk/?utm_source=mail&utm_campaign=spring+sale",
        "HTTP://shop.EXAMPLE.co.uk/a?utm_campaign=spring%20sale&utm_source=mail#top",
        "https://bücher.de/?utm_source=caf%C3%A9",
    ]
    write("visits.parquet", url=(urls + NOT_URLS) * 500)
    exec(RECIPES[engine], {})
    assert set(read("counts.parquet", "domain", "utm_source", "utm_campaign", "visits")) == {
        ("example.co.uk", "mail", "spring sale", 1000),
        ("xn--bcher-kva.de", "café", None, 500),
        (None, None, None, 2000),
    }


def test_dask_stops_at_a_bad_url_when_it_is_told_the_type():
    import dask.dataframe as dd

    call = re.search(r"`(map_partitions\(.*?)`", PAGE)[1]

    def domains(urls):
        write("visits.parquet", url=urls)
        url = dd.read_parquet("visits.parquet")["url"]
        return eval(f"url.{call}", {"url": url, "urlcore": urlcore}).compute().tolist()

    assert domains(["https://www.example.com/"]) == ["example.com"]
    with pytest.raises(urlcore.InvalidURL, match="N/A"):
        domains(["N/A"])


def test_joining():
    pages = ["https://example.com/shoes/", "https://example.com/?a=1&b=2", "https://example.com/x"]
    clicks = [
        "www.example.com/shoes?gclid=1",
        "http://EXAMPLE.com/shoes/index.html#reviews",
        "https://example.com/?b=2&utm_source=ad&a=1",
        "https://example.com/X",
    ]
    write("pages.parquet", url=[*pages, None])
    write("clicks.parquet", url=[*clicks, None, "http://[bad"])
    exec(RECIPES["Joining two data sets"], {})
    expected = {pages[0]: 2, pages[1]: 1, pages[2]: None, None: None}
    assert dict(read("joined.parquet", "url", "clicks")) == expected


def test_finding_urls_in_an_archive():
    captures = ["http://www.example.com/a/?y=2&x=1", "https://example.com/a?x=1&y=2", "N/A", None]
    write("index.parquet", url=captures, fetch_time=[2026, 2020, 2021, 2022])
    write("wanted.parquet", url=["example.com/a?x=1&y=2#top", "example.com/b", "N/A"])
    exec(RECIPES["Finding your URLs in a web archive"], {})
    expected = {"example.com/a?x=1&y=2#top": 2026, "example.com/b": None, "N/A": None}
    assert dict(read("captures.parquet", "url", "last_capture")) == expected


def test_counting_the_sites_in_messages():
    texts = [
        "Read the docs (https://docs.python.org), then www.python.org/about.",
        "[Shop](https://shop.example.co.uk/a), http://localhost:80 and https://python.org!",
        "Run setup.py",
        None,
    ]
    write("messages.parquet", text=texts * 500)
    exec(RECIPES["Counting the sites in messages"], {})
    expected = {"python.org": 1000, "example.co.uk": 500}
    assert dict(read("sites.parquet", "site", "messages")) == expected


def test_stripping_urls():
    url = "https://bob:pw@example.com/a?Token=1&page=2&user[email]=a&utm_source=x#access_token=1"
    write("visits.parquet", url=[url, "bob:pw@example.com", *NOT_URLS])
    exec(RECIPES["Stripping URLs before you share them"], {})
    shared = [url for (url,) in read("shared.parquet", "url")]
    assert shared == ["https://example.com/a?page=2&utm_source=x", *[None] * 5]


def test_unwrapping_links():
    wrapped = {
        "https://www.google.com/url?q=https%3A%2F%2Fa.example%2F%3Fb%3D1&sa=D": "https://a.example/?b=1",
        "HTTP://L.facebook.com/l.php?u=http://B.example": "http://b.example/",
    }
    others = [
        "https://www.google.com/search?q=https://a.example/",
        "https://www.google.com/url?q=javascript:alert(1)",
        "https://www.google.com/url",
        *NOT_URLS,
    ]
    write("links.parquet", url=[*wrapped, *others])
    exec(RECIPES["Unwrapping a redirector's links"], {})
    expected = [*wrapped.items(), *zip(others, others, strict=True)]
    assert read("unwrapped.parquet", "url", "target") == expected


def test_cleaning_a_log():
    write(
        "requests.parquet",
        host=["Shop.example:443", "shop.example", "shop.example", "bad host"],
        target=["/a/../b?utm_source=x&id=1", "//xmlrpc.php", "/", "/"],
        referrer=["https://www.google.co.uk/search", "-", None, None],
    )
    exec(RECIPES["Cleaning an access log"], {})
    assert read("clean.parquet", "url", "came_from", "referrer_fault") == [
        ("https://shop.example/b?id=1", "google.co.uk", None),
        ("https://shop.example//xmlrpc.php", None, "no-scheme"),
        ("https://shop.example/", None, None),
    ]
    assert read("rejected.parquet", "host") == [("bad host",)]


def corpus_halves():
    """Both hold every page, so that duplicates meet only across batches and workers."""
    Path("blocked.txt").write_text("\ufeffspam.example\r\nbücher.example\r\n\r\n", "utf-8")
    unwanted = [*NOT_URLS, "https://a.SPAM.example/", "http://xn--bcher-kva.example/"]
    for spelling in "https://example.com/{}", "HTTP://www.EXAMPLE.com:80/a/../{}#top":
        urls = [spelling.format(page) for page in range(DOCUMENTS)]
        yield pa.table({"url": urls + unwanted, "page": [*range(DOCUMENTS), *[-1] * len(unwanted)]})


def test_a_corpus_on_one_machine():
    pq.write_table(pa.concat_tables(corpus_halves()), "corpus.parquet")
    exec(RECIPES["On one machine"], {})
    expected = [(f"https://example.com/{page}", page) for page in range(DOCUMENTS)]
    assert read("kept.parquet", "url", "page") == expected
    assert len(urlcore.VisitedSet.load("seen.bin")) == DOCUMENTS


@pytest.mark.engine
def test_a_corpus_on_two_spark_workers(tmp_path, require):
    require(importlib.util.find_spec("pyspark"), "pyspark (the extra 'engine')")
    require(shutil.which("java") or os.environ.get("JAVA_HOME"), "Java")
    Path("corpus.parquet").mkdir()
    for part, table in enumerate(corpus_halves()):
        pq.write_table(table, f"corpus.parquet/part-{part}.parquet")
    checks = "assert corpus.rdd.getNumPartitions() == spark.sparkContext.defaultParallelism == 2\n"
    Path("dedupe.py").write_text(RECIPES["On Spark"] + checks)
    settings = [
        "spark.driver.host=127.0.0.1",
        "spark.driver.bindAddress=127.0.0.1",
        "spark.ui.enabled=false",
        "spark.sql.shuffle.partitions=2",
    ]
    configuration = " ".join(f"--conf {setting}" for setting in settings)
    environment = os.environ | {
        "PYSPARK_SUBMIT_ARGS": f"--master local[2] {configuration} pyspark-shell",
        "PYSPARK_PYTHON": sys.executable,
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_DIRS": str(tmp_path),
    }
    command = [sys.executable, "dedupe.py"]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True, timeout=300)
    assert sorted(read("kept.parquet", "page")) == [(page,) for page in range(DOCUMENTS)]
