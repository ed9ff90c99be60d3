"""`extract_text`, `extract_links` and `page_parts` on columns."""

import pickle
import threading

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from tests.urlcore import columns
from tests.urlcore.html.scanning import URL

HOME = """<html lang=en-GB><title> Tide  pools </title><link rel=canonical href=/home>
<meta name=robots content="noindex, all"><meta property=og:Title content="A &amp; B">
<p>See <a href=crabs rel=NoFollow>the <b>crabs</b></a><a href="http://[">?</a><img src=i.png>"""
PAGES = [HOME, None, "", "<a href=é>café"]
URLS = [URL, URL, "https://b.example/", None]
TEXTS = ["Tide  pools\nSee the crabs?", None, "", "café"]
CRABS = "https://example.com/dir/crabs"
LINKS = [[CRABS], None, [], ["é"]]
TABLE = {
    "title": ["Tide pools", None, "", ""],
    "lang": ["en-GB", None, None, None],
    "canonical": ["https://example.com/home", None, None, None],
    "robots": [["all", "noindex"], None, [], []],
    "text": TEXTS,
    "links": [[(CRABS, "the crabs", "nofollow")], None, [], [("é", "café", "")]],
    "og:title": ["A & B", None, None, None],
}


def encoded(pages):
    return [None if page is None else page.encode() for page in pages]


KINDS = columns.KINDS | {
    "list of bytes": encoded,
    "pandas bytes": lambda pages: pd.Series(encoded(pages), dtype=object),
    "polars binary": lambda pages: pl.Series(encoded(pages), dtype=pl.Binary),
}


def plain(value):
    """Any column or row as lists, tuples and None."""
    for method in ("to_pylist", "to_list", "tolist"):
        if hasattr(value, method):
            return plain(getattr(value, method)())
    if isinstance(value, list):
        return list(map(plain, value))
    if isinstance(value, dict):
        return tuple(value.values())
    return None if value is pd.NA or value != value else value


def rows_of(column):
    return plain(list(column) if isinstance(column, tuple) else column)


@pytest.mark.parametrize("repeats", [1, 30])
@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_every_kind_of_column_comes_back_as_that_kind(core, kind, repeats):
    pages, urls = kind(PAGES * repeats), kind(URLS * repeats)
    texts, links = core.extract_text(pages), core.extract_links(pages, urls)
    assert (rows_of(texts), rows_of(links)) == (TEXTS * repeats, LINKS * repeats)
    for result in (texts, links):
        assert isinstance(result, pa.Array if isinstance(pages, pa.Array) else type(pages))
    table = core.page_parts(pages, urls, meta=["og:title"])
    for name, expected in TABLE.items():
        assert rows_of(table[name]) == expected * repeats, name


def test_arrow_types(core):
    table = core.page_parts(pa.array(encoded(PAGES)), URL, meta=["description"])
    text = pa.string()
    link = pa.struct({"url": text, "text": text, "rel": text})
    names = ["title", "lang", "canonical", "robots", "text", "links", "description"]
    types = [text, text, text, pa.list_(text), text, pa.list_(link), text]
    assert table.schema == pa.schema(zip(names, types, strict=True))


def test_polars_expressions(core):
    html, url = pl.col("html"), pl.col("url")
    query = pl.LazyFrame({"html": PAGES, "url": URLS, "type": ["text/html"] * 4}).select(
        text=core.extract_text(html, encoding=pl.col("type")),
        links=core.extract_links(html, url),
        parts=core.page_parts(html, url, meta=["og:title"]),
    )
    assert query.collect_schema()["links"] == pl.List(pl.String)
    found = query.collect()
    assert (plain(found["text"]), plain(found["links"])) == (TEXTS, LINKS)
    assert found["parts"].is_null().to_list() == [False, True, False, False]
    for name, expected in TABLE.items():
        assert plain(found["parts"].struct.field(name)) == expected


def test_one_page_gives_one_record(core):
    parts = core.page_parts(HOME, URL)
    assert parts._asdict() == {name: TABLE[name][0] for name in list(TABLE)[:6]}
    assert (parts.links[0].url, parts.links[0].rel) == (CRABS, "nofollow")
    assert pickle.loads(pickle.dumps(parts)) == parts


@pytest.mark.parametrize("field", list(TABLE)[:6])
def test_a_field_is_the_same_when_it_is_asked_for_alone(core, field):
    assert core.page_parts(PAGES, URLS, fields=[field]) == (TABLE[field],)


def test_fields_and_meta_come_in_the_order_given(core):
    parts = core.page_parts(HOME, fields=["lang", "title"], meta=["OG:TITLE", "Robots", "none"])
    assert parts._fields == ("lang", "title", "OG:TITLE", "Robots", "none")
    assert parts == ("en-GB", "Tide pools", "A & B", "noindex, all", None)
    assert core.page_parts(HOME, fields=[], meta=["robots"]) == ("noindex, all",)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"fields": ["description"]}, "unknown field 'description'.*meta="),
        ({"fields": []}, "both empty"),
        ({"fields": ["text", "text"]}, "more than once"),
        ({"meta": ["title"]}, "both a field and a name in meta.*'Title'"),
        ({"errors": "ignore"}, "errors"),
        ({"threads": 0}, "threads"),
    ],
)
def test_bad_arguments_are_named(core, arguments, message):
    with pytest.raises(ValueError, match=message):
        core.page_parts(HOME, **arguments)


def test_assets_are_links_too(core):
    image = "https://example.com/dir/i.png"
    assert core.extract_links([HOME], URL, assets=True) == [
        ["https://example.com/home", CRABS, image]
    ]
    assert core.page_parts([HOME], URL, assets=True).links[0][-1] == (image, "", "")


def test_a_binary_row_is_decoded_and_a_string_row_is_not(core):
    html = "<meta charset=koi8-r><p>é"
    for column in (list, pa.array, pl.Series):
        assert plain(core.extract_text(column([html] * 200))) == ["é"] * 200
        assert plain(core.extract_text(column([html.encode()] * 200))) == ["ц╘"] * 200
    rows = ["\ufeffa\ud800b", bytearray(b"a"), memoryview(b"b")]
    assert core.extract_text(rows) == ["a\ufffdb", "a", "b"]


def test_each_row_has_its_own_encoding_and_media_type(core):
    word = "東京"
    labels = ["text/html; charset=sjis", "euc_jp", None, "utf-16le", "iso-2022-jp", "gbk"]
    codecs = ["cp932", "euc_jp", "utf-8", "utf-16le", "iso2022_jp", "gbk"]
    pages = [f"<a href=?{word}>{word}".encode(codec) for codec in codecs]
    assert core.extract_text(pa.array(pages), encoding=pa.array(labels)).to_pylist() == [word] * 6
    assert core.extract_links(pages, URL, encoding=labels) == [
        core.extract_links(page, URL, encoding=label)
        for page, label in zip(pages, labels, strict=True)
    ]
    page, types = "<script/><a href='x'/>", ["application/xhtml+xml", "text/html"]
    assert core.extract_links(page, encoding=types) == [["x"], []]
    assert core.extract_links(page, encoding=types, xml=False) == [[], []]
    assert core.extract_links(page, encoding=types, xml=True) == [["x"], ["x"]]


def test_nothing_of_one_page_is_left_for_the_next(core):
    pages = ["<base href=//a.example><a href=x><svg><video><template><!--", "<a href=y>z"]
    assert core.page_parts(pages, URL, fields=["links"]).links == [
        [("https://a.example/x", "", "")],
        [("https://example.com/dir/y", "z", "")],
    ]


def test_an_invalid_url_makes_a_bad_row(core):
    urls = [URL, "https://user:secret@[", URL]
    with pytest.raises(core.InvalidURL, match="in row 1") as caught:
        core.page_parts(pa.array([HOME] * 3), urls)
    assert "secret" not in str(caught.value)
    assert core.extract_links([HOME] * 3, urls, errors="null") == [[CRABS], None, [CRABS]]
    assert core.page_parts([HOME] * 3, urls, errors="null").title[1] is None
    assert core.extract_links(HOME, urls[1], errors="null") is None


def test_a_page_with_too_many_links_is_rolled_back(core):
    bad = f"<title>t</title><base href=/{'x' * 200_000}/>" + "<a href=b>c" * 400
    pages = pa.array([HOME, bad, HOME])
    with pytest.raises(core.TooManyLinks, match="page in row 1"):
        core.extract_links(pages, URL)
    table = core.page_parts(pages, URL, errors="null")
    for name in table.column_names:
        assert plain(table[name]) == [TABLE[name][0], None, TABLE[name][0]]
    with pytest.raises(core.TooManyLinks, match="of the page grow"):
        pl.DataFrame({"html": pages}).select(core.extract_links(pl.col("html"), URL))


def test_a_value_of_the_wrong_type_is_named(core):
    with pytest.raises(TypeError, match="row 1 of html is not bytes or str, but int"):
        core.extract_text(["a", 1])
    with pytest.raises(TypeError, match="row 0 of encoding is not bytes or str, but int"):
        core.extract_text(["a"], encoding=[8])
    with pytest.raises(TypeError, match="encoding is a label"):
        core.extract_text(["a"], encoding=8)
    with pytest.raises(TypeError, match="URL is str or bytes, not int"):
        core.extract_links(["a"], 8, errors="null")
    with pytest.raises(ValueError, match="url has 2 rows, but html has 1"):
        core.extract_links(["a"], [URL, URL])


def test_a_few_large_pages_are_shared_among_threads(core):
    caller, helped = threading.get_ident(), threading.Event()

    class Watched(np.ndarray):
        def tolist(self):
            """The caller's batch waits until another thread has taken one."""
            if threading.get_ident() != caller:
                helped.set()
            elif len(self) < len(pages):
                assert helped.wait(30)
            return super().tolist()

    pages = [f"<script>{' ' * 500_000}</script><a href={number}>" for number in range(20)]
    links = core.extract_links(np.array(pages, object).view(Watched), threads=2)
    assert helped.is_set()
    assert links.tolist() == [[str(number)] for number in range(20)]
