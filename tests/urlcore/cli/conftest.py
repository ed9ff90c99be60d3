"""Every test here runs the real command, in a folder of its own."""

import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

COMMAND = [sys.executable, "-m", "urlcore", "canonicalize"]


class Result(NamedTuple):
    status: int
    data: bytes
    err: str

    @property
    def out(self):
        return self.data.decode()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def write():
    def write(name, content):
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write


@pytest.fixture
def run():
    def run(*arguments, input="", **options):
        if "stdin" not in options:
            options["input"] = input.encode() if isinstance(input, str) else input
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 60} | options
        done = subprocess.run([*COMMAND, *arguments], **options)
        assert b"Traceback" not in done.stderr, done.stderr.decode()
        return Result(done.returncode, done.stdout, done.stderr.decode())

    return run


@pytest.fixture
def refusal(run):
    """Run a command that must fail with nothing written, and give its message."""

    def refusal(*arguments, **options):
        before = set(Path().iterdir())
        result = run("-o", "refused", *arguments, **options)
        assert result.status == 2, result
        assert set(Path().iterdir()) == before
        return result.err

    return refusal


@pytest.fixture
def start():
    """Start the command with pipes on all three streams, and see that it is gone afterwards."""
    processes = []

    def start(*arguments, **options):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        processes.append(subprocess.Popen([*COMMAND, *arguments], **pipes | options))
        return processes[-1]

    yield start
    for process in processes:
        with process:
            process.kill()
