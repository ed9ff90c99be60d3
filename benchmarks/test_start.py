"""What importing the library and starting the command add to a bare interpreter."""

import subprocess
import sys
import timeit

import pytest

from benchmarks.ratios import Target
from benchmarks.sites import crawler_command


def milliseconds(command):
    def run():
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    return 1000 * min(timeit.repeat(run, number=1, repeat=20))


@pytest.mark.parametrize(("name", "limit"), [("import urlcore", 20), ("crawler --help", 60)])
def test_start(record, name, limit):
    help_command = crawler_command("--help")  # This also writes both packages' bytecode.
    command = help_command if name == "crawler --help" else [sys.executable, "-c", name]
    extra = milliseconds(command) - milliseconds([sys.executable, "-c", "pass"])
    record(name, "limit", limit, "ms")
    record(name, "urlcore", extra, "ms", [Target("limit", within=1)])
