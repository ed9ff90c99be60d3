"""The command among files, pipes, signals and terminals."""

import gzip
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

resource = pytest.importorskip("resource", reason="needs POSIX")

URLS = "http://example.com/a/../page\n" * 50_000


def test_the_output_is_never_an_input(run, write):
    write("in.txt", "/./a\n")
    os.symlink("in.txt", "soft")
    os.link("in.txt", "hard")
    results = [run("in.txt", "-o", name) for name in ("./in.txt", "soft", "hard")]
    with open("in.txt") as reading, open("in.txt", "a") as appending:
        results += [run("-o", "in.txt", stdin=reading), run("in.txt", stdout=appending)]
    for result in results:
        assert result.status == 2 and "both an input and the output" in result.err
    assert Path("in.txt").read_text() == "/./a\n"


def test_a_failure_late_in_the_run_leaves_the_old_output(run, write):
    write("cut.gz", gzip.compress(URLS.encode())[:-20])
    result = run(write("in.txt", URLS), "cut.gz", "-o", write("out.txt", "old"))
    assert result.status == 2 and "cut.gz: the gzip data is damaged or cut short" in result.err
    assert Path("out.txt").read_text() == "old"
    assert sorted(os.listdir()) == ["cut.gz", "in.txt", "out.txt"]


def test_a_wrong_name_stops_the_run_before_it_writes(run, refusal, write):
    assert run(write("in.txt", "/a"), "gone") == (
        2,
        b"",
        "urlcore: gone: No such file or directory\n",
    )
    assert "is a directory" in refusal(".")
    assert "http://u:***@a.com: No such file or directory; to canon" in refusal("http://u:p@a.com")
    assert "cannot write gone/out: No such file" in refusal("in.txt", "-o", "gone/out")
    assert "is named as Parquet" in refusal("in.txt", "-o", "out.parquet")
    assert "plain or as .gz" in refusal("in.txt", "-o", "out.zip")
    assert "Excel workbook" in refusal(write("book.csv", b"PK\x03\x04..."), "--column", "url")


def test_a_full_disk_is_an_error(run, refusal, write):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    assert "cannot write refused: File too large" in refusal(write("in", URLS), preexec_fn=limit)
    with open("out", "wb") as file:
        unbuffered = os.environ | {"PYTHONUNBUFFERED": "1"}
        result = run(input="/a\n" * 400, stdout=file, preexec_fn=limit, env=unbuffered)
    assert result.status == 2
    assert result.err == "urlcore: cannot write standard output: File too large\n"


def test_a_closed_pipe_ends_the_run_quietly(start, write):
    process = start(write("in.txt", URLS))
    assert process.stdout.readline() == b"http://example.com/page\n"
    process.stdout.close()
    assert (process.wait(30), process.stderr.read()) == (141, b"")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_nothing_behind(start, number):
    process = start("-o", "out.txt", preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
    process.stdin.write(URLS.encode())
    process.stdin.flush()
    assert os.listdir()
    process.send_signal(number)
    with suppress(BrokenPipeError):
        os.write(process.stdin.fileno(), b"/a\n")
    assert (process.wait(30), process.stderr.read()) == (128 + number, b"")
    assert not os.listdir()


@pytest.mark.parametrize(
    ("flags", "sent", "expected"),
    [
        ([], b"/./a\n", b"/a\n"),
        (["--column=u"], b"u\n/./a\n", b"u,canonical\n/./a,/a\n"),
        (["--column=u"], b'{"u":"/./a"}\n', b'{"u":"/./a","canonical":"/a"}\n'),
    ],
)
def test_a_row_comes_out_while_the_input_is_still_open(start, flags, sent, expected):
    process = start(*flags)
    os.write(process.stdin.fileno(), sent)
    assert process.stdout.read(len(expected)) == expected


def test_gzip_is_recognised_when_it_arrives_a_byte_at_a_time(start):
    process = start()
    packed = gzip.compress(b"/./a\n")
    os.write(process.stdin.fileno(), packed[:1])
    time.sleep(0.3)
    assert process.communicate(packed[1:]) == (b"/a\n", b"")


def test_progress_is_shown_on_a_terminal(start, write):
    screen, terminal = os.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "80"}
    process = start(write("in.txt", URLS), "-o", "out.txt", stderr=terminal, env=environment)
    os.close(terminal)
    shown = b""
    with open(screen, "rb", buffering=0) as file, suppress(OSError):
        while data := file.read(4096):
            shown += data
    assert process.wait(30) == 0
    assert b"50,000 rows" in shown and b"100%" in shown


def test_a_line_past_the_limit_is_refused(refusal, write):
    write("in.gz", gzip.compress(b"a" * (1 << 20), 1) * 65)
    assert "a line of over 64 MiB" in refusal("in.gz")


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize(
    ("flags", "header", "row"),
    [
        ([], "", "/{}\n"),
        (["--column=u"], "u,v\n", '/a,"{}\n"\n'),
        (["--column=u"], "", '{{"u":"/{}"}}\n'),
    ],
)
def test_memory_does_not_grow_with_the_input(start, flags, header, row):
    process = start(*flags, stdout=subprocess.DEVNULL)
    process.stdin.write(header.encode())
    megabyte, peaks = row.format("a" * 1000).encode() * 1000, []
    for megabytes in (5, 50):
        process.stdin.writelines([megabyte] * megabytes)
        status = Path(f"/proc/{process.pid}/status").read_text()
        peaks.append(int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]))
    assert peaks[1] - peaks[0] < 10_000


@pytest.mark.parametrize(
    ("error", "message"),
    [("MemoryError", "out of memory"), ("RuntimeError('secret')", "stopped by RuntimeError in")],
)
def test_a_crash_exits_with_2_and_leaves_the_old_output(write, error, message):
    crash = f"""if True:
        import os, sys, urlcore.cli
        def fsync(descriptor): raise {error}
        os.fsync = fsync
        sys.exit(urlcore.cli.main(["canonicalize", "-o", "{write("out", "old")}"]))
    """
    done = subprocess.run([sys.executable, "-c", crash], input=URLS, capture_output=True, text=True)
    [line] = done.stderr.splitlines()
    assert done.returncode == 2 and message in line and "secret" not in line
    assert (os.listdir(), Path("out").read_text()) == (["out"], "old")


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_running_out_of_memory_exits_with_2(start):
    process = start("--column=url")
    os.write(process.stdin.fileno(), b"url\n")
    assert process.stdout.readline() == b"url,canonical\n"
    size = int(re.search(r"VmSize:\s*(\d+) kB", Path(f"/proc/{process.pid}/status").read_text())[1])
    resource.prlimit(process.pid, resource.RLIMIT_AS, [(size + 20_000) << 10] * 2)
    assert process.communicate(b"a" * (40 << 20))[1] == b"urlcore: out of memory\n"
    assert process.returncode == 2


@pytest.mark.skipif(sys.platform != "linux", reason="other systems ignore the limit")
@pytest.mark.parametrize("megabytes", [80, 100, 120])
def test_too_little_memory_for_numpy_exits_with_2(refusal, megabytes):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, [megabytes << 20] * 2)

    assert refusal("--unique", input="/a", preexec_fn=limit) == "urlcore: out of memory\n"
