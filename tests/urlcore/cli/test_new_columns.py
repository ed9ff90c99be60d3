"""`--replace`, `--add`, `--param` and several `--column`s, in every format."""

import csv
import io
import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import urlcore

SHOP = "http://bob:secret@WWW.Shop.co.uk:81/a?utm_source=caf%C3%A9+%22x%22,%0Ay&id=7"


@pytest.fixture(params=["csv", "jsonl", "parquet"])
def convert(request, run):
    """Send rows through the command in one format. Every value comes back as text, or None."""
    kind = request.param

    def convert(rows, *flags):
        source, output = Path(f"in.{kind}"), Path(f"out.{kind}")
        if kind == "parquet":
            pq.write_table(pa.Table.from_pylist(rows), source)
        elif kind == "jsonl":
            source.write_text("".join(json.dumps(row) + "\n" for row in rows))
        else:
            with source.open("w", newline="") as file:
                csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
        result = run(source, "-o", output, *flags)
        assert result.status < 2, result.err
        if kind == "parquet":
            rows = pq.read_table(output).to_pylist()
        elif kind == "jsonl":
            rows = map(json.loads, output.read_bytes().splitlines())
        else:
            rows = csv.DictReader(io.StringIO(output.read_text("utf-8"), newline=""))
        return [{key: str(v) if v else None for key, v in row.items()} for row in rows], result

    return convert


def test_replace_leaves_no_password_even_in_a_bad_row(convert):
    urls = ["http://bob:secret@A.com", "http://bob:secret@[", None]
    rows = [{"a": "1", "url": url, "b": "x, y"} for url in urls]
    written, result = convert(rows, "--column=url", "--replace", "--drop-userinfo")
    assert written == [{"a": "1", "url": url, "b": "x, y"} for url in ["http://a.com/", None, None]]
    assert result.status == 1 and "secret" not in result.err


def test_fields_and_params_get_columns_of_their_names(convert):
    flags = ["--add=domain,port,fingerprint", "--add=why_invalid,subdomain", "--merge=scheme,www"]
    flags += ["--param=utm_source", "--param=gone", "--drop-tracking-params", "--drop-userinfo"]
    written, _ = convert([{"url": SHOP}, {"url": "junk"}], "--column=url", *flags)
    good = {
        "url": SHOP,
        "canonical": "https://shop.co.uk:81/a?id=7",
        "domain": "shop.co.uk",
        "port": "81",
        "fingerprint": str(urlcore.fingerprint("https://shop.co.uk:81/a?id=7")),
        "why_invalid": None,
        "subdomain": None,
        "utm_source": 'café "x",\ny',
        "gone": None,
    }
    assert written == [good, dict.fromkeys(good) | {"url": "junk", "why_invalid": "no-scheme"}]
    assert list(written[0]) == list(good)


def test_each_column_has_results_of_its_own(convert):
    rows = [{"url": "HTTP://A.com", "from": "junk"}, {"url": None, "from": "HTTP://B.com"}]
    written, result = convert(rows, "--column=url", "--column=from", "--add=host")
    names = ["url_canonical", "url_host", "from_canonical", "from_host"]
    values = [["http://a.com/", "a.com", None, None], [None, None, "http://b.com/", "b.com"]]
    assert [[row[name] for name in names] for row in written] == values
    assert "1 bad row" in result.err and "in 'from', 'junk'" in result.err


def test_unique_compares_all_the_columns_together(convert):
    pairs = [("/a", "/b"), ("/./a", "/b"), ("/a", "/c"), ("/b", "/a"), *[("/a", None)] * 2]
    rows = [{"x": x, "y": y} for x, y in [*pairs, ("/a", "junk"), ("/a", "junk")]]
    written, _ = convert(rows, "--column=y", "--column=x", "--replace", "--unique")
    kept = [pairs[0], *pairs[2:5], ("/a", None), ("/a", None)]
    assert [(row["x"], row["y"]) for row in written] == kept


def test_a_column_may_be_replaced_and_be_the_base_too(convert):
    rows = [{"page": "HTTP://A.com/x/", "href": "y"}]
    flags = ["--column=href", "--column=page", "--base-column=page", "--replace"]
    assert convert(rows, *flags)[0] == [{"page": "http://a.com/x/", "href": "http://a.com/x/y"}]


def test_a_prefix_gets_past_a_name_that_is_taken(convert, refusal):
    rows = [{"url": "http://a.com/?id=2", "id": "1"}]
    written, _ = convert(rows, "--column=url", "--replace", "--param=id", "--prefix=url_")
    assert written == [rows[0] | {"url_id": "2"}]
    message = refusal(next(Path().glob("in.*")), "--column=url", "--param=id")
    assert "already has a column 'id'" in message and "--prefix" in message


def test_lines_become_a_table(run):
    result = run("--add=domain", input='http://www.a.com/1,2\n\n"junk\n=1\n')
    assert result.out.splitlines() == [
        "url,canonical,domain",
        '"http://www.a.com/1,2","http://www.a.com/1,2",a.com',
        '"""junk",,',
        "'=1,,",
    ]
    assert "line 3" in result.err
    run("--param=q", "--replace", "-o", "out.tsv", input="/./a?q=1\n")
    assert Path("out.tsv").read_text() == "url\tq\n/a?q=1\t1\n"


@pytest.mark.parametrize("delimiter", ",\t")
def test_no_value_from_a_url_becomes_a_formula(run, delimiter):
    risky = ["=1+1", "+1+1", "-1+1", "@SUM(1)", "\t=1", "\r=1", "  =1", "＝1"]
    escaped = ["".join(f"%{byte:02X}" for byte in text.encode()) for text in [*risky, "-3.5", "a="]]
    table = f"n{delimiter}url\n" + "".join(f"=n{delimiter}/?q={text}#=f\n" for text in escaped)
    written = run("--column=url", "--param=q", "--add=fragment", input=table).out
    rows = list(csv.DictReader(io.StringIO(written, newline=""), delimiter=delimiter))
    assert [row["q"] for row in rows] == [*(f"'{text}" for text in risky), "-3.5", "a="]
    assert {(row["n"], row["fragment"]) for row in rows} == {("=n", "'=f")}


def test_no_piece_of_a_value_becomes_a_formula_at_another_delimiter(run):
    values = ["a;=SUM(A1)", "a%09=cmd|x", "a,%2BSUM(A1)", "a;=1%2B1", "1;-2;(3)"]
    written = run("--param=q", input="".join(f"/?q={value}\n" for value in values)).out
    found = [row["q"] for row in csv.DictReader(io.StringIO(written))]
    assert found == ["a;'=SUM(A1)", "a\t'=cmd|x", "a,'+SUM(A1)", "a;'=1+1", "1;-2;(3)"]


def test_json_needs_no_guard_against_formulas(run):
    result = run(
        "--column=u", "--replace", "--param=q", "--add=port", input='{"u":"ws://a:1?q==1"}'
    )
    assert result.out == '{"u":"ws://a:1/?q==1","port":1,"q":"=1"}\n'


def test_without_quoting_a_value_cannot_start_a_cell_or_a_row(run):
    flags = ["--column=url", "--replace", "--param=q", "--quoting=none"]
    result = run(*flags, input="url\tn\n/?q=a%09%0A=1\t1\n/?q=%22=1%22\t2\n")
    assert [row.split("\t")[2] for row in result.out.splitlines()] == ["q", "a%09%0A=1", '\'"=1"']


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("n,url\n1,2,http://bob:sec,ret@a.com/\n", "1,2,http://***,***a.com/"),
        ("n,url\n1,2,http://bob:sec/ret@a.com/\n", "1,2,http://***a.com/"),
        ("n,url\n1,2,bob:secret@a.com/,http:b:c@a.com\n", "1,2,***a.com/,http:***a.com"),
        ('n,url\n1,"http://a.com",me@b.com\n', '1,"http://a.com",me@b.com'),
        ('n,url\n1,"http://token@a.com",mailto:a@b\n', '1,"http://***a.com",mailto:a@b'),
        ('n,url\n1,"http://bob:secr",x\n', '1,"http://***",x'),
        ("n,url\n1,123:secret@a.com,b:c@secret@a.com\n", "1,***a.com,***a.com"),
        (
            "n,url\n1,2026-01-02T12:00:00Z,at 12:30 ask b@a\n",
            "1,2026-01-02T12:00:00Z,at 12:30 ask b@a",
        ),
        ("n,url\n1,2,/?to=http://bob:secr\n", "1,2,/?to=http://***"),
        ("n,url\n1,http://a.com:81,x\n", "1,http://a.com:81,x"),
        ('n,url\n1,"http://a:b",c@d\n', '1,"http://***",***d'),
        ('{"url":"/a"}\n{"url":"http://b:secret\\u0040a.com"\n', '{"url":"http://***a.com"'),
        ('{"url":"ws://a:1","to":"a@b","url":"/"}\n', '{"url":"ws://a:1","to":"a@b","url":"/"}'),
        ('{"url":"/a"}\n{"url":"http:\\/\\/bob:secret@a.com",\n', '{"url":"http:\\/\\/***a.com",'),
        ('{"url":"/a"}\n{"url":"http://bob:secr\n', '{"url":"http://***'),
        ('{"url":"http://bob:secret@a.com","url":"/a"}\n', '{"url":"http://***a.com","url":"/a"}'),
    ],
)
def test_a_malformed_row_is_kept_without_its_password(run, table, expected):
    result = run("--column=url", "--replace", "--drop-userinfo", input=table)
    assert (result.status, result.out.splitlines()[-1]) == (1, expected)


def test_a_row_of_one_empty_cell_is_still_a_row(run):
    assert run("--column=url", "--replace", input="url\njunk\n/a\n").out == 'url\n""\n/a\n'


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--add tld", "takes any of scheme, host"),
        ("--merge https", "takes any of scheme, www"),
        ("--add host --param host", "2 columns named 'host'"),
        ("--column a --column a", "given twice"),
        ("--column a --column b --output-column c", "one --output-column for each"),
        ("--column a --replace --output-column c", "cannot go with --output-column"),
    ],
)
def test_options_that_do_not_fit_are_named(refusal, flags, message):
    assert message in refusal(*flags.split())


@pytest.mark.parametrize(
    ("flags", "query"),
    [
        (["--keep-params=id", "--keep-params=a*"], "?ab=2&id=7"),
        (["--keep-params=id,ab", "--drop-params=id"], "?ab=2"),
        (["--keep-params="], ""),
    ],
)
def test_only_the_fields_to_keep_stay_and_param_still_sees_the_others(convert, flags, query):
    rows = [{"url": "/?Token=1&ab=2&id=7"}]
    written, _ = convert(rows, "--column=url", "--replace", "--param=Token", *flags)
    assert written == [{"url": f"/{query}", "Token": "1"}]


@pytest.mark.parametrize("flags", [[], ["--base=http://a.com/"]])
def test_an_empty_string_is_no_url(convert, flags):
    rows = [{"n": "1", "url": url} for url in ("", " \t", None)]
    written, result = convert(rows, "--column=url", "--add=why_invalid", *flags)
    assert {(row["canonical"], row["why_invalid"]) for row in written} == {(None, None)}
    assert result.status == 0 and "3 rows with no URL" in result.err


def test_an_empty_base_is_no_base(convert):
    pairs = [("http://a.com/", "x"), ("", "HTTP://B.com"), ("", "x"), ("http://a.com/", "y")]
    rows = [{"page": page, "url": url} for page, url in pairs]
    written, result = convert(rows, "--column=url", "--base-column=page", "--replace")
    expected = ["http://a.com/x", "http://b.com/", None, "http://a.com/y"]
    assert [row["url"] for row in written] == expected and "'x': it has no scheme" in result.err


def test_param_sees_a_dropped_field_that_comes_from_the_base(convert):
    flags = ["--base=http://a.com/?id=1&x=2", "--drop-params=id", "--param=id", "--replace"]
    written, _ = convert([{"url": "#top"}], "--column=url", *flags)
    assert written == [{"url": "http://a.com/?x=2#top", "id": "1"}]


def test_params_is_a_list_or_in_csv_the_json_for_one(run, write):
    urls = ["/?a=1&b=%22%C3%A9%0A,&gone=1&a", "/", "junk"]
    pairs = [("a", "1"), ("b", '"é\n,'), ("a", "")]
    expected = [[{"name": name, "value": value} for name, value in pairs], [], None]
    flags = ["--column=url", "--add=params,path", "--drop-params=gone"]
    pq.write_table(pa.table({"url": urls}), "in.parquet")
    run("in.parquet", *flags, "-o", "out.parquet")
    assert pq.read_table("out.parquet")["params"].to_pylist() == expected
    lines = run(*flags, input="".join(json.dumps({"url": url}) + "\n" for url in urls)).out
    assert [json.loads(line)["params"] for line in lines.splitlines()] == expected
    rows = csv.DictReader(io.StringIO(run(*flags[1:], input="\n".join(urls)).out))
    assert [json.loads(row["params"] or "null") for row in rows] == expected
