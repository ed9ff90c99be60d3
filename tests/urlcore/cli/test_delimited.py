import csv
import io
import random
from pathlib import Path

import pytest

TABLE = 'id,url,note\n007,HTTP://A.com/é,"x, y"\n2,http://b.com/../c,1e3\n'
RESULT = (
    "id,url,note,canonical\n"
    '007,HTTP://A.com/é,"x, y",http://a.com/%C3%A9\n'
    "2,http://b.com/../c,1e3,http://b.com/c\n"
)
SEMICOLONS = "id;url;note\r\n007;HTTP://A.com/é;x, y\r\n2;http://b.com/../c;1e3\r\n"


@pytest.fixture
def table(run, write):
    def table(content, *flags, name="in.csv"):
        return run(write(name, content), "--column", "url", *flags)

    return table


def test_each_row_is_copied_as_it_was_written(table):
    rows = ['"007",/a,""', " 1.10 ,/b,NA", '=1+1,/c,"two\r\nlines, ""quoted"""', '5" nail,/d,\0']
    result = table("\n".join(['"id",url,id', *rows]))
    expected = [f"{row},/{name}\n" for row, name in zip(rows, "abcd", strict=True)]
    assert result == (0, "".join(['"id",url,id,canonical\n', *expected]).encode(), "")


@pytest.mark.parametrize(
    "content",
    [
        TABLE.encode("utf-8-sig"),
        TABLE.replace("\n", "\r\n").encode("utf-16"),
        TABLE.replace("\n", "\r"),
        "\n" + TABLE.replace("\n", "\n\n  \n") + ",,\n,,",
        SEMICOLONS,
        SEMICOLONS.replace(";", "\t"),
        "sep=;\r\n" + SEMICOLONS + ";;\r\n",
        "Visits,,\n" + TABLE,
        "Exported,today,by me\n\n" + TABLE,
    ],
    ids=["mark", "utf-16", "cr", "blanks", "semicolons", "tabs", "sep", "title", "details"],
)
def test_a_file_as_a_spreadsheet_saves_it_gives_the_clean_result(table, content):
    assert table(content)[:2] == (0, RESULT.encode())


def test_what_is_left_out_is_told_and_still_counts_as_lines(table):
    result = table('Visits\n\nurl,note\n/a,"1\n2"\n\njunk,3\n')
    assert "in.csv: left out the 2 lines above the header" in result.err
    assert "skipped 1 blank line" in result.err
    assert "in.csv, line 7: 'junk'" in result.err


def test_rows_that_may_be_data_are_never_taken_for_a_title(refusal):
    message = refusal("--column", "url", input="kind,link\npage,/a\nurl,/b\n")
    assert "line 3, below rows that may be data" in message


def test_the_column_may_differ_in_case_and_spaces_unless_one_is_exact(table):
    assert table('id, URL , note\n1, "/a,b", x\n').out.endswith('\n1, "/a,b", x,"/a,b"\n')
    assert table("URL,url\n/a,/b\n").out == "URL,url,canonical\n/a,/b,/b\n"


def test_a_delimiter_that_is_named_is_also_written(table):
    result = table("url;n\n/a,b;1,5\n", "--delimiter", ";")
    assert result.out == "url;n;canonical\n/a,b;1,5;/a,b\n"


def test_the_name_of_the_output_chooses_between_csv_and_tsv(table):
    table("url,n\n/a,1\t2\n", "-o", "out.tsv")
    assert Path("out.tsv").read_text() == 'url\tn\tcanonical\n/a\t"1\t2"\t/a\n'


def test_tsv_is_read_with_or_without_quoting(run):
    rows = ['"open\t/a', '"Hi" she said\t/b', '"two\nlines"\t/c', '"last\t/d']
    result = run("--column", "url", input="\n".join(["title\turl", *rows]))
    expected = [f"{row}\t/{name}\n" for row, name in zip(rows, "abcd", strict=True)]
    assert result[:2] == (0, "".join(["title\turl\tcanonical\n", *expected]).encode())


def test_ragged_rows_keep_their_values_and_the_result_keeps_its_column(table):
    result = table("id,url,note\n1,/a\n2\n3,/b,x,\n4,/c,d,note\n")
    assert result.out == "id,url,note,canonical\n1,/a,,/a\n2,,,\n3,/b,x,/b\n4,/c,d,,note\n"
    assert result.status == 1
    assert "1 bad row" in result.err and "line 5: 4 fields where the header has 3" in result.err


def test_an_empty_cell_is_null_and_not_bad(table):
    result = table("id,url\n1,\n,\n", "--base", "http://a.com/", "--keep-blank-lines")
    assert result[:2] == (0, b"id,url,canonical\n1,,\n,,\n")
    assert "2 rows with no URL" in result.err


def test_a_base_can_come_from_a_column(table):
    result = table(
        "page,url\nhttp://a.com/x/,../y\n,http://b.com\nhttp://[,z", "--base-column=page"
    )
    assert [row.split(",")[2] for row in result.out.splitlines()[1:]] == [
        "http://a.com/y",
        "http://b.com/",
        "",
    ]
    assert "line 4" in result.err


def test_several_inputs_share_one_header_and_one_set_of_seen_urls(run, write):
    write("a.csv", "n,url\n1,/a\n2,junk\n3,\n")
    write("b.csv", "N;URL\n4;/./a\n5;junk\n6;/b\n7;\n".encode("utf-16"))
    result = run("a.csv", write("empty.csv", ""), "b.csv", "--column", "url", "--unique")
    assert result.out == "n,url,canonical\n1,/a,/a\n2,junk,\n3,,\n5,junk,\n6,/b,/b\n7,,\n"
    assert "empty.csv: is empty" in result.err and "b.csv, line 3" in result.err


def test_inputs_that_do_not_match_are_refused(refusal, write):
    first = (write("a.csv", "n,url\n1,/a\n"), "--column", "url")
    assert "b.csv: has the columns 'url', 'n'" in refusal(*first, write("b.csv", "url,n\n/a,1\n"))
    assert "c.jsonl: is JSON Lines" in refusal(*first, write("c.jsonl", '{"url": "/a"}'))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id;link\n1;/a\n", "no column 'url'; --column takes one of: 'id', 'link'"),
        ("1,http://bob:secret@a.com/\n", "'http://bob:***@a.com/'"),
        ("url,url\n/a,/b\n", "2 columns named 'url'"),
        ("url,Canonical\n/a,/b\n", "--output-column"),
        ('url,n\n/a,1\n/b,"2\n/c,3\n', "line 3: a quoted value is not closed"),
        ('url,n\n/a,"1\n/b,"2"\n', "line 2: a quoted value is not closed"),
    ],
)
def test_a_table_that_cannot_be_read_safely_is_refused(refusal, content, message):
    assert message in refusal("--column", "url", input=content)


def test_a_table_needs_its_column_named(refusal, write):
    assert "--column" in refusal(write("in.CSV", TABLE))


def test_the_new_column_can_be_named(table):
    assert table("url,canonical", "--output-column", "a,b").out == 'url,canonical,"a,b"\n'


@pytest.mark.parametrize("delimiter", ",;")
def test_any_values_come_back_the_same_across_blocks(table, delimiter):
    generator = random.Random(3)
    rows = [["a", "url", "b"], ["x" * 600_000, "/long", "\n" * 300_000]]
    for row in range(20_000):
        a, b = ("".join(generator.choices('ab,;" \t\r\né\u2028', k=9)) for _ in range(2))
        rows.append([a, f"/{row},;", b])
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    csv.field_size_limit(1 << 20)
    written = list(csv.reader(io.StringIO(table(text.getvalue()).out, newline="")))
    assert written[1:] == [[*row, row[1]] for row in rows[1:]]


@pytest.mark.parametrize(("title", "delimiter"), [("Export", "\t"), ("Export\t", ",")])
def test_a_title_does_not_choose_between_csv_and_tsv(run, title, delimiter):
    table = f"id{delimiter}url\n1{delimiter}/./a\n"
    expected = "id,url,canonical\n1,/./a,/a\n".replace(",", delimiter)
    assert run("--column", "url", input=f"{title}\n{table}").out == expected


def test_a_comma_in_a_file_of_one_column_names_the_way_out(run):
    table = "url\n/a?x=1,2\n"
    assert "--delimiter" in run("--column", "url", input=table).err
    result = run("--column", "url", "--delimiter", ";", input=table)
    assert result.out == "url;canonical\n/a?x=1,2;/a?x=1,2\n"
