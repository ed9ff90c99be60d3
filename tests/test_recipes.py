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

PAGE = (Path(__file__).parent.parent / "docs" / "recipes.md").read_text(encoding="utf-8")
SECTIONS = dict(section.split("\n", 1) for section in PAGE.split("\n## ")[1:])
PAGES = 3000
NOT_URLS = [None, "N/A", "http://[bad", ""]
# Each spelling goes in a file of its own, so that duplicates meet only across batches and workers.
SPELLINGS = ["https://example.com/{}", "HTTPS://EXAMPLE.com:443/a/../{}#top"]


def recipe(title):
    (code,) = re.findall(r"```python\n(.*?)```", SECTIONS[title], re.DOTALL)
    return code


@pytest.fixture
def visits():
    """Two tables that spell the same pages differently, and have rows that are not URLs."""
    tables = []
    for part, spelling in enumerate(SPELLINGS):
        urls = [spelling.format(page) for page in range(PAGES)] + NOT_URLS
        tables.append(pa.table({"id": [f"{part}-{row}" for row in range(len(urls))], "url": urls}))
    return tables


def check_result(path, visits):
    rows = pq.read_table(path).to_pylist()
    urls = {row["id"]: row["url"] for table in visits for row in table.to_pylist()}
    assert all(row["url"] == urls[row["id"]] for row in rows)
    good = [row for row in rows if row["canonical"] is not None]
    assert sorted(row["canonical"] for row in good) == sorted(
        map(SPELLINGS[0].format, range(PAGES))
    )
    assert all(row["canonical"].split("/")[-1] == row["id"].split("-")[1] for row in good)
    bad = {row["id"] for row in rows if row["canonical"] is None}
    assert bad == {name for name, url in urls.items() if url in NOT_URLS}


@pytest.mark.parametrize("title", [title for title in SECTIONS if title != "Spark"])
def test_a_recipe_canonicalises_and_deduplicates(title, visits, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pq.write_table(pa.concat_tables(visits), "visits.parquet", row_group_size=1000)
    exec(recipe(title), {})
    check_result("unique.parquet", visits)


@pytest.mark.engine
def test_spark_deduplicates_a_data_set_across_two_workers(visits, tmp_path, require):
    require(importlib.util.find_spec("pyspark"), "pyspark (the extra 'engine')")
    require(shutil.which("java") or os.environ.get("JAVA_HOME"), "Java")
    (tmp_path / "visits.parquet").mkdir()
    for part, table in enumerate(visits):
        pq.write_table(table, tmp_path / "visits.parquet" / f"part-{part}.parquet")
    checks = "assert visits.rdd.getNumPartitions() == spark.sparkContext.defaultParallelism == 2\n"
    (tmp_path / "dedupe.py").write_text(recipe("Spark") + checks)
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
    check_result(tmp_path / "unique.parquet", visits)
