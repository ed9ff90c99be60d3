"""A stray quote never swallows rows."""

import pytest


def stray_pair(delimiter, between):
    titles = ['"Cut off', *["fine"] * between, 'TV 27"']
    rows = [("title", "url"), *((title, f"http://a.com/{n}") for n, title in enumerate(titles))]
    return "".join(delimiter.join(row) + "\n" for row in rows)


@pytest.mark.parametrize("between", [0, 100_000])
@pytest.mark.parametrize("delimiter", "\t,")
def test_quotes_that_pair_across_rows_stop_the_run(refusal, delimiter, between):
    message = refusal("--column=url", "--unique", input=stray_pair(delimiter, between))
    assert "line 2:" in message and "--quoting none" in message and "--quoting standard" in message


@pytest.mark.parametrize("delimiter", "\t,")
def test_the_option_settles_it_either_way(run, delimiter):
    table = stray_pair(delimiter, 1)
    header, *rows = table.splitlines()
    header += f"{delimiter}canonical\n"
    each = "".join(f"{row}{delimiter}http://a.com/{n}\n" for n, row in enumerate(rows))
    assert run("--column=url", "--quoting=none", input=table).out == header + each
    one = "\n".join(rows) + f"{delimiter}http://a.com/2\n"
    assert run("--column=url", "--quoting=standard", input=table).out == header + one


@pytest.mark.parametrize(
    ("table", "line"),
    [
        ('a\turl\tb\n"Cut off\t/a\tTV 27"\n', 2),
        ('url\t"title\n/a\tTV 27"\n/b\tx\n', 1),
        ('url\n/a\n"/b\n/c\n/d"\n', 3),
        ('url\ttitle\n/a\t"Cut\n\n/b\n/c\tx\n/d\tTV 27"\n', 2),
        ('n\turl\ta\tb\n1\t/a\t"Cut\n2\t/b\n3\t/c\n4\t/d\tTV 27"\n', 2),
        ('n,url,a\n1,/a,"Cut\n2,/b,x, y\n3,/c,x, y\n4,/d,TV 27"\n', 2),
    ],
    ids=["within a row", "from the header", "one column", "ragged", "all short", "overfull"],
)
def test_other_stray_pairs_stop_it_too(refusal, table, line):
    assert f"line {line}: a value that starts with" in refusal("--column=url", input=table)


@pytest.mark.parametrize(
    "row",
    [
        '/a,"12 Main St\nSpringfield, IL"',
        '/a,"see\nhttp://a.com/\nhttp://b.com/"',
        '/a,"one\nInc., two\ne.g., three"',
        '/a\t"x\ny\tz\nw\nv"',
    ],
)
def test_prose_on_several_lines_is_one_value(run, row):
    delimiter = row[2]
    result = run("--column=url", input=f"url{delimiter}text\n{row}\n")
    assert result.out == f"url{delimiter}text{delimiter}canonical\n{row}{delimiter}/a\n"


def test_a_short_row_on_one_line_is_not_in_doubt(run):
    result = run("--column=url", input='url\ta\tb\n/a\t"x"\n')
    assert result.out.splitlines()[1] == '/a\t"x"\t\t/a'


def test_standard_quoting_refuses_an_open_quote_in_tsv(refusal):
    message = refusal("--column=url", "--quoting=standard", input='url\tn\n/a\t"1\n')
    assert "line 2: a quoted value is not closed" in message


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_rows_far_below_a_stray_quote_in_tsv_keep_their_results_and_lines(run, write, ending):
    titles = ["x" * 500] * 12_000
    titles[0], titles[5000] = '"Cut off', '"Quoted" start'
    titles[5001] = '"Never closed'
    rows = [f"/{n}\t{title}" for n, title in enumerate(titles)]
    write("in.tsv", ending.join(["url\ttitle", *rows, "junk\tx"]).encode())
    result = run("in.tsv", "--column=url")
    expected = [f"{row}\t/{n}" for n, row in enumerate(rows)]
    assert result.out.splitlines()[1:] == [*expected, "junk\tx\t"]
    assert "line 12002: 'junk'" in result.err
