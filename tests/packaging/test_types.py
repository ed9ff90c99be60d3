"""mypy sees the right result for each kind of input, and that is what comes back."""

import re
import subprocess
import sys

import pytest

PRELUDE = """
from typing import Any, assert_type
import numpy, pandas, polars, pyarrow, urlcore
from numpy.typing import NDArray
from urlcore import URL, Canonicalizer, Parts, canonicalize, fingerprint, parts

one = "https://example.com/"
urls = [one]
gaps = [one, None]
array: NDArray[numpy.str_] = numpy.array(urls)
arrow = pyarrow.array(urls, pyarrow.string())
series: "pandas.Series[str]" = pandas.Series(urls)
strict, lenient = Canonicalizer(sort_query=True), Canonicalizer(one, errors="null")
"""
WORDS = "NDArray[numpy.uint64 | numpy.int64]"
# An input, then its result from `canonicalize`, `fingerprint` and `parts`. `?` stands for the
# ` | None` that `errors="null"` adds.
ONE = ("str?", "int?", "Parts[str | None, int | None]")
LIST = ("list[str?]", "list[int?]", "Parts[list[str | None], list[int | None]]")
TUPLE_PARTS = "Parts[tuple[str | None, ...], tuple[int | None, ...]]"
RESULTS = {
    "one": ONE,
    "one.encode()": ONE,
    "URL(one)": ONE,
    "urls": LIST,
    "iter(urls)": LIST,
    "gaps": ("list[str | None]", "list[int | None]", LIST[2]),
    "(one, one)": ("tuple[str?, ...]", "tuple[int?, ...]", TUPLE_PARTS),
    "(one, None)": ("tuple[str | None, ...]", "tuple[int | None, ...]", TUPLE_PARTS),
    "array": ("NDArray[Any]", WORDS, "Parts[NDArray[Any], NDArray[Any]]"),
    "polars.Series(urls)": ("polars.Series", "polars.Series", "polars.DataFrame"),
    "series": ("pandas.Series[str]", "pandas.Series[int]", "pandas.DataFrame"),
    "arrow": ("pyarrow.StringArray", "Any", "pyarrow.Table"),
}
CALLS = [
    ("canonicalize({})", "canonicalize({}, errors='null')", "strict({})", "lenient({})"),
    (
        "fingerprint({}, signed=True)",
        "fingerprint({}, one, errors='null')",
        "strict.fingerprint({}, signed=True)",
        "lenient.fingerprint({})",
    ),
    ("parts({})", "parts({}, errors='null')", "strict.parts({})", "lenient.parts({})"),
]
CLAIMS = [
    (call.format(given), result.replace("?", " | None" * (number % 2)))
    for given, results in RESULTS.items()
    for calls, result in zip(CALLS, results, strict=True)
    for number, call in enumerate(calls)
] + [
    ("urlcore.extract_links(b'', one)", "list[str]"),
    ("urlcore.LinkScanner().close().links", "list[urlcore.Link]"),
    ("urlcore.VisitedSet().add_many(urls)", "NDArray[numpy.bool_]"),
    ("URL(one).resolve('a')", "URL"),
]
MISTAKES = [
    "canonicalize(one, drop_fragments=True)",
    "canonicalize(one, sort_query='yes')",
    "canonicalize(one, signed=True)",
    "canonicalize(7)",
    "canonicalize(one, errors='null').lower()",
    "lenient(one).lower()",
]


@pytest.mark.slow
@pytest.mark.parametrize("stubs", [[], ["pandas-stubs", "pyarrow-stubs"]], ids=["bare", "stubs"])
def test_mypy_accepts_each_claim_and_refuses_each_mistake(stubs, tmp_path, monkeypatch):
    """Without their stubs, pandas and pyarrow are `Any`, which must spoil no other type."""
    if stubs:
        install = ["pip", "install", "--quiet", "--no-deps", "--target", tmp_path / "stubs", *stubs]
        subprocess.run([sys.executable, "-m", *install], check=True)
        monkeypatch.setenv("PYTHONPATH", str(tmp_path / "stubs"))
    claims = [f"assert_type({call}, {result!r})" for call, result in CLAIMS]
    lines = [*PRELUDE.splitlines(), *claims, *MISTAKES]
    (tmp_path / "use.py").write_text("\n".join(lines))
    command = [sys.executable, "-m", "mypy", "--strict", "use.py"]
    command += [] if stubs else ["--ignore-missing-imports"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    refused = {lines[int(line) - 1] for line in re.findall(r"use\.py:(\d+): error", report)}
    assert refused == set(MISTAKES), report


def test_each_claim_names_the_class_that_comes_back():
    names = {}
    exec(PRELUDE, names)
    names["NDArray"] = names["numpy"].ndarray
    for call, result in CLAIMS:
        if result != "Any":
            kind = eval(result.partition("[")[0], names)
            assert isinstance(eval(call, names), kind), call
