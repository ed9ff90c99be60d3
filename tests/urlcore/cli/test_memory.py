"""Odd files take bounded memory."""

import subprocess
import sys

import pytest

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="other systems count memory in other units"),
]
# A child's peak starts from its parent's size, so a small go-between starts the command.
MEASURE = """if True:
    import resource, subprocess, sys
    done = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL)
    print(done.returncode, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)
"""
WIDE_HEADER = "url," + ",".join(f"c{number}" for number in range(5000)) + "\n"


@pytest.fixture
def measure(write):
    """Gives the exit status, the peak in MiB, and the messages."""

    def measure(content, *flags):
        command = [sys.executable, "-m", "urlcore", "canonicalize", write("in", content), *flags]
        done = subprocess.run(
            [sys.executable, "-c", MEASURE, *command], capture_output=True, text=True, check=True
        )
        return *map(int, done.stdout.split()), done.stderr

    return measure


@pytest.mark.parametrize(("delimiter", "expected"), [(",", 2), ("\t", 0)])
def test_a_quote_that_stays_open_past_the_limit(measure, delimiter, expected):
    table = 'url,n\n/a,"1\n' + "/a,1\n" * 15_000_000 + '/a,1"\n'
    status, peak, message = measure(table.replace(",", delimiter), "--column=url")
    assert status == expected and peak < 500
    assert "line 2: a quoted value is not closed within 64 MiB, the limit" in message


@pytest.mark.parametrize(
    ("column", "expected", "cause"),
    [("url", 1, "20000001 fields where the header has 2"), ("link", 2, "no column 'link'")],
)
def test_a_row_of_very_many_fields(measure, column, expected, cause):
    status, peak, message = measure("url,n\n/a" + ",ab" * 20_000_000 + "\n", "--column", column)
    assert status == expected and peak < 500 and cause in message


@pytest.mark.parametrize(
    ("header", "row", "flags"),
    [
        (WIDE_HEADER, "/\n", ["--column=url"]),
        (WIDE_HEADER + '/,"' + "a\n" * 300_000 + '"\n', "/\n", ["--column=url"]),
        ('{"u":"/"}\n', "{}\n", ["--column=u", "--output-column=" + "c" * 5000]),
        ("", "a\n", ["--base=http://a.com/" + "b/" * 2500]),
    ],
    ids=["padding", "padding below a long row", "a long name", "a long base"],
)
def test_short_rows_that_grow(measure, header, row, flags):
    status, peak, _ = measure(header + row * 60_000, *flags)
    assert status == 0 and peak < 100
