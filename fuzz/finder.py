"""`find_urls`, compiled against the fallback. An input is a byte of options, then the texts."""

from unittest import mock

import pyarrow

from fuzz import arrow_arrays
from fuzz.arrow_arrays import TYPES
from fuzz.canonicalizer import SEPARATOR, as_text
from fuzz.forms import COMPILED, FALLBACK, expect_same
from fuzz.memory import drop_spare_parser, fenced
from urlcore._columns import batches

NULL = b"\x02"
WORDS = [b"http://", b"HTTPS://", b"www.", b"ftp://", b"a:b,c@", "。".encode(), "é".encode(), NULL]
TEXTS = [
    b"See (https://example.org/a_(b)), _www.example.org_ or <http://[::1]:80/?a[]=1>.",
    NULL,
    "“https://bücher.example/größe”,http://a:b,c@h;ftp://h/www.a.b".encode() + b"\xff",
    b"",
    b"w" * 70 + b". http://h:99999 www.a.b",
]
SEEDS = [bytes([options]) + SEPARATOR.join(TEXTS * 3) for options in range(0, 256, 19)]


def check(data):
    if not data:
        return
    rows = [None if row == NULL else row for row in data[1:].split(SEPARATOR, 40)]
    expected = FALLBACK.find_urls(rows)
    drop_spare_parser()
    expect_same(COMPILED.find_urls([row and fenced(row) for row in rows]), expected)
    for row, urls in zip(rows, expected, strict=True):
        if row is not None:
            expect_same(COMPILED.find_urls(as_text(row)), urls)
            expect_same(set(COMPILED.why_invalid(urls, default_scheme="https")) - {None}, set())
    # Batches of a few rows put their edges within reach of a short input.
    size = 1 + 64 * (data[0] >> 4)
    with (
        mock.patch.multiple(batches, LEAST_BYTES=size, MOST_BYTES=size),
        mock.patch.object(pyarrow, "allocate_buffer", arrow_arrays.allocate),
    ):
        found = COMPILED.find_urls(arrow_arrays.build(rows, list(TYPES)[data[0] % len(TYPES)]))
    found.validate(full=True)
    expect_same(found.to_pylist(), expected)
