"""The shortcuts against the general parser. An input is three bytes, then pieces of rows.

A shortcut may decline any row, but must never pass a wrong one. Each looks for `http` at the very
start, so a space before a row sends it to the general parser, and does not change its result.
Most rows here are canonical but for one piece, and lie side by side in a buffer of the exact size.
"""

import functools

from fuzz import arrow_arrays, canonicalizer
from fuzz.canonicalizer import SEPARATOR, as_text, options_from
from fuzz.columns import as_rows
from fuzz.forms import COMPILED, expect_same
from fuzz.memory import drop_spare_parser, fenced

# Where a piece goes in its row. The piece's first byte picks the form, and how much `~` stands for.
ROWS = [
    b"https://example.com/~{}",
    b"http://example.com/{}~",
    b"https://example.com/~?a={}",
    b"https://example.com/a?~#{}",
    b"https://example.com/%20~{}%2F",
    b"https://~{}/a",
    b"http://{}.example.co.uk/~",
    b"https://example.com{}",
    b"{}://example.com/~",
    b"{}",
]
KINDS = [*arrow_arrays.TYPES, "list of bytes", "list of str"]
CALLS = [
    *(COMPILED.canonicalize, COMPILED.fingerprint, COMPILED.domain, COMPILED.parts),
    *(COMPILED.why_invalid, functools.partial(COMPILED.query_params, names="a")),
]


def row_from(piece):
    if not piece:
        return None
    form = ROWS[piece[0] % len(ROWS)].replace(b"~", b"a" * 3 * (piece[0] // len(ROWS)))
    return form.replace(b"{}", piece[1:])


def column_of(rows, kind):
    if kind in arrow_arrays.TYPES:
        return arrow_arrays.build(rows, kind)
    return [row and (fenced(row) if kind == "list of bytes" else as_text(row)) for row in rows]


def check(data):
    if len(data) < 3:
        return
    options = options_from(data[0], data[1], False) | {"errors": "null"}
    rows = list(map(row_from, data[3:].split(SEPARATOR, 60)))
    column = column_of(rows, KINDS[data[2] % len(KINDS)])
    texts = column if isinstance(column, list) else rows
    spaced = [text and (" " if type(text) is str else b" ") + text for text in texts]
    drop_spare_parser()
    for call in CALLS:
        expected = as_rows(call(spaced, **options))
        expect_same(as_rows(call(column, **options)), expected)
        if texts[0] is not None:
            alone = call(texts[0], **options)
            expect_same(alone if alone != (None,) * 7 else None, expected[0])


WORDS = [*canonicalizer.WORDS, *b"% %2 %2f %7E %C3 . .. # ? ' \\ .1 .0x A".split()]
SEEDS = [
    bytes([options, merges, kind]) + SEPARATOR.join(bytes([n]) + piece for n in range(2, 250, 7))
    for kind in range(len(KINDS))
    for options, merges, piece in [(0, 0, b"b"), (2, 0, b"%"), (0, 0, b"/."), (30, 63, b"%2F")]
]
