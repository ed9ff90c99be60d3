"""The examples in the crawler's pages of the manual give what they show."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from tests.crawler.commands import crawler

ROOT = Path(__file__).parents[2]
SESSIONS = re.findall(
    r"```console\n\$ crawler (.*)\n([^`]*)```", (ROOT / "docs/crawler.md").read_text("utf-8")
)


@pytest.mark.parametrize(("command", "output"), SESSIONS, ids=["check", "crawl", "links"])
def test_command_examples(command, output):
    assert crawler(*shlex.split(command), cwd=ROOT).stdout == output


def test_python_examples(monkeypatch, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    failed, attempted = doctest.testfile(str(ROOT / "docs/crawler-api.md"), False, encoding="utf-8")
    assert attempted and not failed


def test_the_settings_example(tmp_path):
    [settings] = re.findall(r"```toml\n([^`]*)```", (ROOT / "docs/crawler.md").read_text("utf-8"))
    (tmp_path / "crawler.toml").write_text(settings)
    done = crawler("check", ROOT / "examples/site", cwd=tmp_path)
    assert (done.returncode, "1 left out: excluded" in done.stdout) == (0, True)
