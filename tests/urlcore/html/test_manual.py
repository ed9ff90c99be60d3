"""Runs the examples of docs/html.md, as the page has them."""

import doctest
import gzip
import io
import re
from pathlib import Path

import polars
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

PAGE = Path(__file__).parents[3] / "docs" / "html.md"
HTML = [("Content-Type", "text/html")]
RESPONSES = [
    (
        "http://Example.com:80/%7ea",
        "200 OK",
        [("Content-Type", "text/html; charset=koi8-r"), ("Content-Encoding", "gzip")],
        gzip.compress("<a href=я#1><a href=./я#2><a href=mailto:a@b>".encode("koi8-r")),
    ),
    ("http://example.com/%d1%8f", "200 OK", HTML, b"<a href=/x/../~a><a href=//other.example>"),
    (
        "http://example.com/x",
        "200 OK",
        [("Content-Type", "application/xhtml+xml")],
        b"<title>X</title><script/><meta name='description' content='d'/><a href='empty'/>",
    ),
    ("http://example.com/empty", "200 OK", HTML, b""),
    ("http://example.com/gone", "404 Not Found", HTML, b"<a href=no>"),
    ("http://example.com/text", "200 OK", [("Content-Type", "text/plain")], b"<a href=no>"),
]


def test_examples_give_what_they_show(core):
    result = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed


def write_warc(path):
    with path.open("wb") as file:
        writer = WARCWriter(file)
        writer.write_record(writer.create_warcinfo_record(path.name, {}))
        for url, status, headers, body in RESPONSES:
            head = StatusAndHeaders(status, headers, protocol="HTTP/1.1")
            options = {"payload": io.BytesIO(body), "length": len(body), "http_headers": head}
            writer.write_record(writer.create_warc_record(url, "response", **options))


def test_jobs_run_from_a_warc_file(core, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_warc(tmp_path / "crawl.warc.gz")
    _, *jobs, from_warc = re.findall(r"(?s)```python\n(.*?)```", PAGE.read_text("utf-8"))
    names = {}
    for recipe in [from_warc, *jobs]:
        exec(recipe, names)
    first, second = "http://example.com/~a", "http://example.com/%D1%8F"
    from_second = {(second, first), (second, "http://other.example/")}
    from_xhtml = ("http://example.com/x", "http://example.com/empty")
    edges = polars.read_parquet("edges.parquet").rows()
    assert sorted(edges) == sorted({(first, second), from_xhtml, *from_second})
    assert polars.read_parquet("texts.parquet").row(2) == ("http://example.com/x", "X", "X", "d")
    assert from_second < set(names["edges"].fetchall())
    assert names["texts"].fetchall()[2] == ("http://example.com/x", "X", "X")
