import pytest

TABLES = pytest.mark.parametrize(
    ("flags", "given", "written"),
    [
        ([], b"/./a\n/b\n/\xe9\n/c\n", b"/a\n/b\n\n/c\n"),
        (["--column=u"], b"u,n\n/a,1\n/b,\xe9\n/c,3\n", b"u,n,c\n/a,1,/a\n/b,\xe9,\n/c,3,/c\n"),
        (
            ["--column=u"],
            b'{"u":"/a"}\n\n{"u":"/\xe9"}\n{"u":"/c"}',
            b'{"u":"/a","c":"/a"}\n{"u":"/\xe9","c":null}\n{"u":"/c","c":"/c"}\n',
        ),
    ],
    ids=["lines", "csv", "jsonl"],
)


@TABLES
@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"], ids=["plain", "marked"])
def test_with_errors_null_it_is_one_bad_row(run, flags, given, written, mark):
    result = run(*flags, *["--output-column=c"] * len(flags), "--errors=null", input=mark + given)
    assert result[:2] == (0, written)
    assert "1 bad row" in result.err and "line 3: not valid utf-8 text (byte 0xE9)" in result.err


@TABLES
def test_otherwise_it_stops_the_run_and_names_both_ways_out(refusal, flags, given, written):
    message = refusal(*flags, input=given)
    assert "byte 0xE9 on line 3" in message
    assert "--encoding" in message and "--errors null" in message


def test_the_same_holds_in_another_encoding(run):
    result = run("--encoding=cp1252", "--errors=null", input=b"/\xe9\n/\x81\n/c\n")
    assert result.out == "/%C3%A9\n\n/c\n"
    assert "line 2: not valid cp1252 text (byte 0x81)" in result.err


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_with_no_mark_is_not_taken_for_utf8(refusal, encoding):
    assert "--encoding" in refusal("--base=http://a.com", input="a\n".encode(encoding))


def test_a_column_name_in_another_encoding_points_to_the_flag(refusal):
    assert "--encoding" in refusal("--column=adresse é", input="adresse é\n/a\n".encode("cp1252"))


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("fault", ["\ud800", "\udc00", "\udcc3\udca9"], ids=ascii)
def test_a_lone_surrogate_in_utf16_is_one_bad_row(run, refusal, encoding, fault):
    given = f"\ufeff/./a\n/{fault}\n/c\n".encode(encoding, "surrogatepass")
    result = run("--errors=null", input=given)
    assert result[:2] == (0, b"/a\n\n/c\n")
    assert f"line 2: not valid {encoding} text (a lone surrogate" in result.err
    assert "a lone surrogate or an incomplete character on line 2" in refusal(input=given)


@pytest.mark.parametrize(
    ("encoding", "fault"),
    [
        ("utf-16-le", b"b"),
        ("utf-32-le", b"\0\0\x11\0"),
        ("iso2022_jp", b"\x1b$B!"),
        ("sjis", b"\x81"),
    ],
)
def test_any_other_broken_character_is_one_bad_row(run, encoding, fault):
    result = run("--errors=null", "--encoding", encoding, input="/a\n/".encode(encoding) + fault)
    assert result[:2] == (0, b"/a\n\n") and "1 bad row" in result.err
