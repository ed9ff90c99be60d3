import io
from argparse import ArgumentTypeError

import pytest

from urlcore.files.text import UndecodableText, known_encoding, text_chunks, text_lines

TEXT = "café\n€ two\n"


class Trickle(io.BytesIO):
    def read1(self, size):
        return self.read(1)


@pytest.mark.parametrize("stream", [io.BytesIO, Trickle])
@pytest.mark.parametrize(
    ("data", "encoding"),
    [
        (TEXT.encode(), None),
        (TEXT.encode("utf-8-sig"), None),
        (TEXT.encode("utf-8-sig"), "cp1252"),
        (TEXT.encode("utf-16"), None),
        (TEXT.encode("utf-16"), "utf-16"),
        (("\ufeff" + TEXT).encode("utf-16-be"), None),
        (TEXT.encode("utf-16-le"), "utf-16-le"),
        (TEXT.encode("cp1252"), "windows-1252"),
        (TEXT.replace("\n", "\r\n").encode(), None),
    ],
)
def test_a_mark_or_a_name_gives_the_encoding(stream, data, encoding):
    assert list(text_lines(stream(data), encoding)) == ["café", "€ two"]


@pytest.mark.parametrize("text", ["", "a", "é" * 300_000, "aé€b" * 300_000], ids=len)
def test_any_length_is_read_whole(text):
    assert "".join(text_chunks(io.BytesIO(text.encode()))) == text


@pytest.mark.parametrize("stream", [io.BytesIO, Trickle])
def test_lines_end_in_any_of_three_ways_and_in_no_other(stream):
    data = "a\r\n\nb\rc\u2028d\x0ce\r".encode()
    assert list(text_lines(stream(data))) == ["a", "", "b", "c\u2028d\x0ce"]


@pytest.mark.parametrize(
    ("data", "encoding", "cause"),
    [
        (TEXT.encode("cp1252"), None, "utf-8 text .byte 0xE9"),
        (b"a" * 300_000 + b"\xff", None, "0xFF"),
        (b"cut \xc3", None, "0xC3"),
        (b"abc\x81", "cp1252", "cp1252 text .byte 0x81"),
        (TEXT.encode("utf-16")[:-1], None, "utf-16"),
        (TEXT.encode("utf-16-le"), "utf-16", "utf-16"),
    ],
    ids=range(6),
)
def test_what_does_not_decode_names_the_cause_and_the_flag(data, encoding, cause):
    with pytest.raises(UndecodableText, match=f"{cause}.*--encoding"):
        list(text_chunks(io.BytesIO(data), encoding))


@pytest.mark.parametrize("name", ["klingon", "hex"])
def test_a_name_that_is_no_text_encoding_is_refused(name):
    with pytest.raises(ArgumentTypeError, match=f"unknown encoding '{name}'"):
        known_encoding(name)
