import pytest

from crawler.printable import csv_cell, printable


def test_a_page_cannot_give_commands_to_a_ci_runner():
    text = "a\n::error::b ##[error]c ##vso[task.complete]"
    assert printable(text) == r"a\x0a::error::b ##\x5berror]c ##vso\x5btask.complete]"


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("\t@A1", "'\\x09@A1"),
        ("x;=1+1", "x;'=1+1"),
        ("＝1+1", "'＝1+1"),
        ("a,=SUM(A1)", "a,'=SUM(A1)"),
        ('x; "+1', "x;' \"+1"),
        ("https://a.example/a-b;c=d?e=f", "https://a.example/a-b;c=d?e=f"),
    ],
)
def test_a_cell_is_never_a_formula(text, cell):
    assert csv_cell(text) == cell


@pytest.mark.parametrize("character", ["a", "😀", "\x01"])
def test_a_cell_fits_in_a_spreadsheet(character):
    cell = csv_cell(character * 75_000)
    assert 32_766 <= len(cell.encode("utf-16-le")) // 2 <= 32_767
    assert cell.endswith("…")
