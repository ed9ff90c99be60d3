"""How the benchmarks' figures get into docs/speed.md."""

import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

ROOT = Path(__file__).parents[1]
BENCHMARK = """
from benchmarks.ratios import Target

def test_row(record):
    record("{row}", "peer", 12, "ms")
    record("{row}", "urlcore", {cost}, "ms", [Target("peer", 3)])
    assert {is_right}
"""


@pytest.fixture
def project(tmp_path):
    """A copy of the benchmarks' machinery, with no benchmark in it."""
    unwanted = shutil.ignore_patterns("test_*", "__pycache__")
    shutil.copytree(ROOT / "benchmarks", tmp_path / "benchmarks", ignore=unwanted)
    for name in ("conftest.py", "pyproject.toml", "tests/forms.py", "docs/speed.md"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    return tmp_path


def add(project, row, cost, is_right=True):
    text = BENCHMARK.format(row=row, cost=cost, is_right=is_right)
    (project / f"benchmarks/test_{row}.py").write_text(text)


def run(project, *files):
    command = [sys.executable, "-B", "-m", "benchmarks.report", "--run", *files]
    done = subprocess.run(command, cwd=project, capture_output=True, text=True)
    return done, (project / "docs/speed.md").read_text("utf-8")


def test_a_run_fills_the_page_and_a_file_can_be_run_again(project):
    add(project, "quick", 2)
    add(project, "slow", 24)
    add(project, "wrong", 1, is_right=False)
    done, page = run(project)
    assert "| quick | ms | 2 | peer | 12 | 6.00x |\n" in page
    assert "| slow | ms | 24 | peer | 12 | 0.50x |\n" in page
    assert "0.50x, target 3x: SHORT" in done.stdout
    assert "- slow: 0.50x peer" in page
    assert "| wrong |" not in page
    assert (done.returncode, done.stderr.count("failed: benchmarks/test_wrong.py")) == (1, 1)

    add(project, "wrong", 4)
    done, page = run(project, "benchmarks/test_wrong.py")
    assert (done.returncode, done.stderr) == (0, "")
    assert "| quick |" in page
    assert "| wrong | ms | 4 | peer | 12 | 3.00x |\n" in page
    assert "6.0x" in ElementTree.parse(project / "docs/speed.svg").getroot().itertext()
