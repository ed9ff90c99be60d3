import gzip
from pathlib import Path

import pytest

MESSY = "HTTP://Example.com:80/a/../b\nhttps://example.com/café\n/x/./y\n"
CLEAN = "http://example.com/b\nhttps://example.com/caf%C3%A9\n/x/y\n"


def test_standard_input_and_files_are_read_in_order(run, write):
    write("a.txt", "http://A.com")
    write("-b.txt", "http://B.com\n")
    assert run(input=MESSY) == (0, CLEAN.encode(), "")
    assert run("a.txt", "--sort-query", "-", input=MESSY).out == "http://a.com/\n" + CLEAN
    assert run("--", "-b.txt", "a.txt").out == "http://b.com/\nhttp://a.com/\n"
    assert run() == (0, b"", "")


@pytest.mark.parametrize(
    "data",
    [
        MESSY.encode("utf-8-sig"),
        MESSY.replace("\n", "\r\n").encode("utf-16"),
        MESSY.replace("\n", "\r").encode(),
        MESSY.replace("\n", "\r", 1).encode(),
        MESSY.replace("\n", " \n").rstrip().encode(),
        ("\n" + MESSY.replace("\n", "\n \t\n\n")).encode(),
        gzip.compress(MESSY.encode("utf-16")),
        gzip.compress(MESSY[:9].encode()) + gzip.compress(MESSY[9:].encode()),
    ],
    ids=["mark", "utf-16", "cr", "mixed", "spaces", "blanks", "gzip", "gzip members"],
)
def test_a_file_as_people_save_it_gives_the_clean_result(run, data):
    assert run(input=data)[:2] == (0, CLEAN.encode())


def test_text_in_another_encoding_needs_the_flag(run, refusal, write):
    write("old.txt", MESSY.encode("cp1252"))
    message = refusal("old.txt")
    assert "old.txt: not valid utf-8" in message and "--encoding" in message
    assert run("old.txt", "--encoding", "cp1252").out == CLEAN


def test_a_bad_row_is_empty_and_reported_and_the_output_is_kept(run, write):
    write("in.txt", "http://a.com\n\nexample.com/a\nhttp://bob:secret@[bad\nhttp://b.com\n")
    result = run("in.txt", "-o", "out.txt")
    assert result.status == 1
    assert Path("out.txt").read_text() == "http://a.com/\n\n\nhttp://b.com/\n"
    assert "2 bad rows" in result.err and "skipped 1 blank line" in result.err
    assert "in.txt, line 3: 'example.com/a'" in result.err and "--default-scheme" in result.err
    assert "URL(" not in result.err
    assert "in.txt, line 4" in result.err and "secret" not in result.err
    assert run("in.txt", "--errors", "null") == (0, Path("out.txt").read_bytes(), result.err)


def test_blank_lines_can_be_kept_so_that_rows_line_up(run):
    result = run("--keep-blank-lines", "--unique", input="\n/a\n \n/a\n/b\n")
    assert result == (0, b"\n/a\n\n/b\n", "")


@pytest.mark.parametrize("threads", ["1", "3"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"], ids=repr)
def test_order_and_line_numbers_hold_across_blocks(run, write, threads, end):
    bad = range(9_000, 60_000, 7_001)
    lines = ["junk" if row in bad else f"HTTP://example.com/{row}" for row in range(60_000)]
    result = run(write("in.txt", end.join(lines)), "--threads", threads)
    assert result.out.split("\n") == ["" if x == "junk" else x.lower() for x in lines] + [""]
    assert f"{len(bad)} bad rows; the first 5" in result.err
    assert [line.split(":")[0] for line in result.err.splitlines()[1:]] == [
        f"  in.txt, line {row + 1}" for row in bad[:5]
    ]


def test_unique_spans_inputs_and_keeps_every_bad_row(run, write):
    write("a.txt", "http://a.com\njunk\nHTTP://A.com/\njunk\n")
    write("b.txt", "http://a.com:80\nhttp://b.com\n")
    assert run("a.txt", "b.txt", "--unique")[:2] == (1, b"http://a.com/\n\n\nhttp://b.com/\n")


def test_unique_compares_what_is_printed(run):
    urls = "http://a.com/%7e\nhttp://a.com/~\nhttp://a.com/~#x\n"
    assert run("--unique", "--no-normalize-escapes", input=urls).out == urls
    assert run("--unique", "--drop-fragment", input=urls).out == "http://a.com/~\n"


@pytest.mark.parametrize(
    ("flags", "url", "expected"),
    [
        ("--base https://a.com/x/y", "../z", "https://a.com/z"),
        ("--default-scheme https", "a.com/x", "https://a.com/x"),
        ("--schemes http,https", "ftp://a.com/", ""),
        ("--schemes http --schemes ftp", "http://a.com/", "http://a.com/"),
        ("--drop-userinfo", "http://u:p@a.com/", "http://a.com/"),
        ("--drop-params a,b* --drop-params c", "/?a=1&bb=2&c&d", "/?d"),
        ("--drop-tracking-params --drop-params x", "/?utm_id=1&x&id=2", "/?id=2"),
        ("--sort-query", "/?b&a", "/?a&b"),
        ("--strict", "/../a", ""),
    ],
)
def test_each_option_reaches_the_canonicaliser(run, flags, url, expected):
    assert run(*flags.split(), input=url).out == expected + "\n"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--base nowhere", "--base takes an absolute URL"),
        ("--base http://a.com --default-scheme http", "--default-scheme"),
        ("--default-scheme gopher", "--default-scheme must be one of"),
        (
            "--default-scheme ftp --schemes http",
            "--default-scheme is 'ftp', which --schemes does not",
        ),
        (
            "--merge www --schemes ftp",
            "--merge applies only to http and https, and --schemes allows",
        ),
        ("--schemes ,", "--schemes is empty"),
        ("--keep-params *drop_params", "--keep-params takes a '*' only at the end"),
        ("--drop-params base=", "--drop-params takes names such as 'ref' or 'utm_*', not 'base='"),
        ("--threads 0", "--threads"),
        ("--encoding klingon", "unknown encoding"),
        ("--base-column page", "need --column"),
        ("--column url --format lines", "--column is for tables"),
    ],
)
def test_a_wrong_option_is_named(refusal, flags, message):
    assert message in refusal(*flags.split())


@pytest.mark.parametrize(
    ("flag", "url", "ending"),
    [
        ("--strict", "a", "or --base if it is relative to a page"),
        ("--strict", "//a", "or --base if it is relative to a page"),
        ("--default-scheme=http", "a", "with no user name"),
        ("--schemes=http", "ftp://a", "allowed by --schemes"),
    ],
)
def test_a_bad_row_gets_advice_in_the_commands_terms(run, flag, url, ending):
    message = run(flag, input=url).err
    assert message.endswith(f"{ending}\n") and not set(message.removeprefix("urlcore")) & set("_=(")


def test_a_table_that_is_taken_for_lines_is_pointed_out(run):
    assert run(input="\t/a\t\r\n/b\t \n").err == ""
    result = run(input="/a\n/b\t200\n/c\t404\n")
    assert result.out == "/a\n/b200\n/c404\n"
    assert "line 2: holds a tab" in result.err
    assert "--column" in result.err
