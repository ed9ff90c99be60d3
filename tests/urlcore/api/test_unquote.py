"""`unquote`, against `urllib.parse.unquote`."""

import random
import urllib.parse

import polars
import pyarrow
import pytest

from tests.urlcore.columns import plain

TEXTS = ["a%20b+c", None, "", " no escape\t\n", "caf%C3%A9", "%2541", "100%", "%FF", "é%00"]
DECODED = ["a b+c", None, "", " no escape\t\n", "café", "%41", "100%", "\ufffd", "é\0"]
PIECES = [
    *"%%a4+ \0é퀀😀",
    *["%41", "%2", "%25", "%zz", "%80", "%BF", "%C0", "%C3", "%a9", "%E0", "%E2", "%82", "%ED"],
    *["%A0", "%F0", "%9F", "%F4", "%90", "%FF", "%F0%9F%98%80", "some-text-between-the-escapes"],
]


def random_texts(pieces, count):
    pick = random.Random(1)
    return ["".join(pick.choices(pieces, k=pick.randrange(14))) for _ in range(count)]


def test_every_kind_of_utf8_sequence_is_kept_or_repaired_as_python_does(core):
    edges = b"\x7f\x80\x8f\x90\x9f\xa0\xbf\xc0"
    leads = b"\x80\xc1\xc2\xdf\xe0\xe1\xec\xed\xee\xef\xf0\xf1\xf3\xf4\xf5"
    texts = [
        f"%{lead:02X}{gap}%{second:02X}{rest}"
        for lead in leads
        for second in edges
        for gap in ("", "a", "a" * 64)
        for rest in ("", "%80", "%80%BF", "%80a%80", "%C0%80")
    ]
    assert core.unquote(texts) == list(map(urllib.parse.unquote, texts))


def test_any_kind_of_column_of_any_text(core, make):
    assert plain(core.unquote(make(TEXTS))) == DECODED
    assert plain(core.unquote(make([]))) == []
    assert plain(core.unquote(make([None]))) == [None]


@pytest.mark.parametrize("kind", [list, pyarrow.array, polars.Series])
def test_agrees_with_urllib(core, kind):
    texts = random_texts(PIECES, 33_000 if core.COMPILED else 1500)
    expected = list(map(urllib.parse.unquote, texts))
    for threads in (1, 3):
        assert plain(core.unquote(kind(texts), threads=threads)) == expected


def test_lone_surrogates_are_kept_as_urllib_keeps_them(core):
    texts = random_texts([*PIECES, "\ud83d", "\ude00"], 1500)
    expected = list(map(urllib.parse.unquote, texts))
    assert core.unquote(texts) == list(map(core.unquote, texts)) == expected


def test_bytes_need_not_be_utf_8(core):
    pieces = [*map(str.encode, PIECES), b"\xc3", b"\xa9", b"\xed", b"\xed\xa0\x80"]
    pick = random.Random(2)
    texts = [b"".join(pick.choices(pieces, k=pick.randrange(8))) for _ in range(1500)]
    expected = list(map(urllib.parse.unquote, texts))
    assert core.unquote(texts) == list(map(core.unquote, texts)) == expected
    assert core.unquote(pyarrow.array(texts)).to_pylist() == expected


def test_an_escape_does_not_reach_into_the_next_row(core):
    for padding in range(70):
        texts = ["x" * padding + "%", "41%4", "1%C3", "%A9", "%"]
        found = core.unquote(pyarrow.array(texts)).to_pylist()
        assert found == list(map(urllib.parse.unquote, texts))


def test_text_may_be_longer_than_a_url(core):
    assert core.unquote("a" * (3 << 20) + "%41") == "a" * (3 << 20) + "A"


def test_what_is_not_text_is_refused(core):
    with pytest.raises(TypeError):
        core.unquote(None)
    with pytest.raises(ValueError, match=r"row 1.*not text"):
        core.unquote(["a", 5])


def test_threads_is_the_only_option(core):
    with pytest.raises(TypeError, match="errors"):
        core.unquote("a", errors="null")
    with pytest.raises(ValueError, match="threads"):
        core.unquote("a", threads=0)
