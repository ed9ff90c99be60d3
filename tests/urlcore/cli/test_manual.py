"""The command's page in the manual is true."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import urlcore

PAGE = (Path(__file__).parents[3] / "docs" / "urlcore-command.md").read_text(encoding="utf-8")


def test_the_examples_print_what_the_page_shows(require):
    shell = require(shutil.which("sh"), "a POSIX shell")
    lines = "".join(re.findall(r"```console\n(.*?)```", PAGE, re.DOTALL)).splitlines()
    script = [f'urlcore() {{ {shlex.quote(sys.executable)} -m urlcore "$@" 2>&1; }}']
    script += [line.removeprefix("$ ") for line in lines if line.startswith("$ ")]
    printed = subprocess.check_output([shell, "-c", "\n".join(script)], text=True)
    assert printed
    assert printed.splitlines() == [line for line in lines if not line.startswith("$ ")]


def test_the_version_is_printed():
    printed = subprocess.check_output([sys.executable, "-m", "urlcore", "--version"], text=True)
    assert printed == f"urlcore {urlcore.__version__}\n"


def test_the_page_and_the_help_list_the_same_options(run):
    flag = r"--[a-z][a-z-]+"
    unlisted = {"--help", "--output", "--normalize-escapes"}
    assert set(re.findall(flag, PAGE)) == set(re.findall(flag, run("--help").out)) - unlisted
