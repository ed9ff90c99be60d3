"""The kernels read and write rows as the standard library's `csv` and `json` do."""

import csv
import io
import json
import random

import pytest


@pytest.fixture
def kernels(core):
    return core._backend.core


def values(kernels, given):
    column = kernels.Values(len(given))
    for row, text in enumerate(given):
        column.put(row, text.encode())
    return column


def texts(column):
    """False stands for a value that is not a string."""
    found = map(column.get, range(len(column)))
    return [v if v is None else v != b"\xff" and v.decode(errors="surrogatepass") for v in found]


def csv_rows(text, delimiter):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True))


@pytest.mark.parametrize(("read", "written"), [",,", "\t\t", ";,", "§§", "§¦"])
def test_any_text_is_split_and_written_as_csv_does_it(kernels, read, written):
    pick, dialect = random.Random(read), kernels.Dialect(read, written, "standard")
    pieces = [read, read, written, '"', '""', '"x"', "\n", "\r\n", "\r", "a", "©", " ", "b" * 17]
    accepted = 0
    for _ in range(1500):
        text = "".join(pick.choices(pieces, k=pick.randrange(14)))
        block = kernels.DelimitedBlock(text.encode(), dialect, 3, [1], 0)
        _, fault = block.split(True)
        if fault:
            with pytest.raises(csv.Error):
                csv_rows(text, read)
            continue
        accepted += 1
        rows = [row + [""] * (3 - len(row)) for row in csv_rows(text, read)]
        overfull = [any(cell.strip() for cell in row[3:]) for row in rows]
        assert [at in block.faults() for at in range(len(rows))] == overfull
        assert block.counts() == (len(rows), 0, len(text.encode().splitlines()))
        pairs = list(zip(rows, overfull, strict=True))
        assert texts(block.values(0)) == [
            None if bad or not r[1].strip() else r[1] for r, bad in pairs
        ]
        new = f'"{written}é\n'
        replacing, added = (values(kernels, [text] * len(rows)) for text in (new, "+"))
        out = b"".join(block.write([replacing], [added], None)).decode()
        assert csv_rows(out, written) == [
            [*row[:3], "+", *row[3:]] if bad else [row[0], new, row[2], "+"] for row, bad in pairs
        ]
    assert 500 < accepted < 1400


def json_value(pick, depth):
    kind = pick.randrange(6 if depth else 4)
    if kind < 2:
        return "".join(pick.choices('a/"\\\n\0\x7fé€😀 ', k=pick.randrange(20)))
    if kind < 4:
        return pick.choice([0, -12, 1.5e-30, 2.25, None, True, False, -float("inf")])
    values = [json_value(pick, depth - 1) for _ in range(pick.randrange(4))]
    return values if kind == 4 else dict(zip(pick.sample("aué", 3), values, strict=False))


def json_line(pick):
    members = {key: json_value(pick, 2) for key in pick.sample("aué", pick.randrange(4))}
    separators = pick.choice([(",", ":"), (", ", ": "), (" ,\t", " : ")])
    line = json.dumps(members, ensure_ascii=pick.random() < 0.5, separators=separators)
    if pick.random() < 0.5:
        at = pick.randrange(len(line) + 1)
        change = pick.choice(["", *'{}[]",:\\-+.0eE ', "\\/", "\\ud800", "\\u00C9"])
        line = line[:at] + change + line[at + pick.randrange(2) :]
    return line


def test_any_line_is_read_and_written_as_json_does_it(kernels):
    pick = random.Random(5)
    lines = [json_line(pick) for _ in range(4000)]
    block = kernels.JsonBlock("\n".join(lines).encode(), ["u", "é.a"], ['n"'], b"\0")
    block.split(True)
    new = ['"\\/\x01\né😀'] * len(lines)
    written = (
        b"".join(block.write([values(kernels, new)], [values(kernels, new)], None))
        .decode()
        .split("\n")
    )
    faults, found = (
        block.faults(),
        list(zip(texts(block.values(0)), texts(block.values(1)), strict=True)),
    )
    for row, line in enumerate(lines):
        try:
            members = json.loads(line, strict=False)
        except ValueError:
            members = None
        if not isinstance(members, dict):
            assert (faults[row], found[row], written[row]) == ("json", (None, None), line)
            continue
        inner = members["é"] if isinstance(members.get("é"), dict) else {}
        wanted = members.get("u"), inner.get("a")
        assert found[row] == tuple(v if isinstance(v, str | None) else False for v in wanted), line
        changed = {"u": new[0]} if "u" in members else {}
        assert json.loads(written[row], strict=False) == members | changed | {'n"': new[0]}
    assert 500 < len(faults) < 2000


def test_nesting_has_a_limit(kernels):
    depths = kernels.DEEPEST_JSON - 1, kernels.DEEPEST_JSON
    text = b"\n".join(b'{"a":' + b"[" * depth + b"]" * depth + b"}" for depth in depths)
    block = kernels.JsonBlock(text, ["u"], [], b"")
    block.split(False)
    assert block.faults() == {1: "json"}


def test_results_of_the_wrong_length_are_refused(kernels):
    block = kernels.JsonBlock(b"{}\n{}\n", ["u"], ["c"], b"\0")
    block.split(False)
    with pytest.raises(ValueError, match="do not fit"):
        block.write([], [kernels.Values(1)], None)
