"""`urlcore canonicalize` on a million lines, whole process, beside a script that uses can_ada."""

import compileall
import filecmp
import itertools
import subprocess
import sys
from pathlib import Path

import pytest

import urlcore
from benchmarks.ratios import Target
from benchmarks.urls import workload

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


@pytest.fixture(scope="module", params=["clean", "web", "messy"])
def urls(request, tmp_path_factory):
    # An installed package has its bytecode; a checkout may not.
    compileall.compile_dir(Path(urlcore.__file__).parent, quiet=1)
    path = tmp_path_factory.mktemp("command") / f"{request.param}.txt"
    lines = itertools.islice(itertools.cycle(workload(request.param)), LINES)
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    yield path
    for file in path.parent.iterdir():
        file.unlink()


def run_script(urls, output):
    subprocess.run([sys.executable, "-c", SCRIPT, urls, output], check=True)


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
