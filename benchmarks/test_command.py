"""`urlcore canonicalize` on a million rows, whole process, beside scripts that do the same."""

import compileall
import csv
import filecmp
import itertools
import json
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

import urlcore
from benchmarks.ratios import Target
from benchmarks.urls import rows, workload

pytest.importorskip("can_ada")
LINES = 1_000_000
SCRIPT = """
import sys
from can_ada import parse

with open(sys.argv[1], encoding="utf-8") as urls, open(sys.argv[2], "w", encoding="utf-8") as out:
    write = out.write
    for url in urls:
        try:
            write(parse(url).href + "\\n")
        except ValueError:
            write("\\n")
"""
POLARS_SCRIPT = """
import sys
import polars, urlcore

source, output = sys.argv[1:]
kind = "csv" if source.endswith(".csv") else "ndjson"
table = getattr(polars, f"scan_{kind}")(source)
url = polars.col("url")
table = table.with_columns(
    canonical=urlcore.canonicalize(url, errors="null"),
    domain=urlcore.domain(url, errors="null"),
    utm_source=urlcore.query_params(url, "utm_source", errors="null"),
)
getattr(table, f"sink_{kind}")(output)
"""
TITLES = ["Home", "News, weather and sport", "Café prices", 'The 27" screen', "About us"]


@pytest.fixture(scope="module", autouse=True)
def bytecode():
    """An installed package has its bytecode; a checkout may not."""
    compileall.compile_dir(Path(urlcore.__file__).parent, quiet=1)


@pytest.fixture(scope="module", params=["clean", "web", "messy"])
def urls(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("command") / f"{request.param}.txt"
    lines = itertools.islice(itertools.cycle(workload(request.param)), LINES)
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    yield path
    for file in path.parent.iterdir():
        file.unlink()


@pytest.fixture(scope="module", params=["csv", "jsonl"])
def table(request, tmp_path_factory):
    """A log of visits, in five columns, to the URLs of the tagged workload."""
    pytest.importorskip("polars")
    path = tmp_path_factory.mktemp("command") / f"visits.{request.param}"
    names = "id", "time", "url", "status", "title"
    visits = (
        (row, f"2026-10-{row % 28 + 1:02}T12:00:{row % 60:02}Z", url, 200, TITLES[row % 5])
        for row, url in enumerate(rows("tagged"))
    )
    with path.open("w", encoding="utf-8", newline="") as file:
        if request.param == "csv":
            csv.writer(file, lineterminator="\n").writerows(itertools.chain([names], visits))
        else:
            encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
            file.writelines(encode(dict(zip(names, row, strict=True))) + "\n" for row in visits)
    yield path
    for file in path.parent.iterdir():
        file.unlink()


def run_script(urls, output, script=SCRIPT):
    subprocess.run([sys.executable, "-c", script, urls, output], check=True)


def run_command(urls, output, *flags):
    command = [sys.executable, "-m", "urlcore", "canonicalize", "--errors", "null", *flags]
    subprocess.run([*command, urls, "-o", output], check=True, stderr=subprocess.DEVNULL)


@pytest.mark.parametrize("who", ["urlcore", "can_ada"])
def test_a_million_lines(measure, urls, who):
    output = urls.with_suffix(".out")
    run, targets, rounds = run_script, [], 3
    if who == "urlcore":
        run_script(urls, expected := urls.with_suffix(".expected"))
        run_command(urls, output, "--no-normalize-escapes")
        assert filecmp.cmp(output, expected, shallow=False)
        run, targets, rounds = run_command, [Target("can_ada", 3)], 5
    row = f"the command, a million lines, {urls.stem}"
    measure(row, who, lambda: run(urls, output), unit="ms", targets=targets, rounds=rounds)


@pytest.mark.parametrize("who", ["urlcore", "Polars script"])
def test_a_million_rows_of_a_table(measure, table, who):
    output = table.with_name("output")
    run, targets = partial(run_script, table, output, POLARS_SCRIPT), []
    if who == "urlcore":
        run_script(table, expected := table.with_name("expected"), POLARS_SCRIPT)
        run = partial(
            run_command, table, output, "--column=url", "--add=domain", "--param=utm_source"
        )
        run()
        assert filecmp.cmp(output, expected, shallow=False)
        targets = [Target("Polars script", 2)]
    row = f"the command, a million rows, {'CSV' if table.suffix == '.csv' else 'JSON Lines'}"
    remove = partial(output.unlink, missing_ok=True)
    measure(row, who, run, unit="ms", targets=targets, rounds=4, setup=remove)
