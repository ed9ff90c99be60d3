"""A column gives what its pages give one at a time, in chunks too small for any fast path."""

import json
import random
import tarfile

import pyarrow as pa
import pytest

from fuzz.scanner import PAGES, WORDS
from tests.urlcore.html.scanning import URL, random_sizes, scan
from tests.urlcore.html.test_against_lexbor import nested_markup, numbered, tag_soup

META = ["description", "og:image", "Robots"]
# Pieces on the border between the fast path for text and the tokenizer.
PLAIN = [
    *[b"<p>", b"</p>", b"<b>", b"</b>", b"<img src=i>", b"<br/>", b'<td class="c">', b"<x-y>"] * 3,
    *[b"word", b" ", b"\n  ", b" " * 70, b"two words", b"it's", b" 'q", b">", b"<", b"\r"] * 2,
    *[b"&am", b"p;", b"&shy;", b"\xc3", b"\xa9", b"\0", "Ünï 東京 ©\xad".encode() * 4, b"x" * 90],
    *[b'<i t=">">', b"<i t='a\">'>", b'<i t="a ">', b'<i t= ">', b'<i t="&<">', b"<BLOCKQUOTE>"],
    *["é".encode(), "東".encode(), b"\xe6\x9d", b"\xf0\x9f\x98", b"\x80", b"\xe0\x80\x80"],
    *[b"<video>", b"</video>", b"<div>"],
    *[b"<a href=x>", b"</a>", b"<a<b>", b"<h1\n>", b"<p\0>", b"</ >", b"<li id=i>", b"<!---->"],
]


def assert_column_matches_pages(core, pages, sizes=None, **options):
    column = pa.array(pages)
    table = core.page_parts(column, URL, meta=META, **options).to_pylist()
    links = core.extract_links(column, URL, **options).to_pylist()
    texts = core.extract_text(column, encoding=options.get("encoding")).to_pylist()
    for html, parts, urls, text in zip(pages, table, links, texts, strict=True):
        page = scan(core, html, sizes=sizes, text=True, **options)
        assert parts == {
            "title": page.title,
            "lang": page.lang,
            "canonical": page.canonical,
            "robots": sorted(page.robots),
            "text": page.text,
            "links": [{"url": one.url, "text": one.text, "rel": one.rel} for one in page.links],
            **{name: page.meta.get(name.lower()) for name in META},
        }, html
        assert urls == page.urls == core.extract_links(html, URL, **options), html
        assert text == page.text == core.extract_text(html, encoding=options.get("encoding")), html
        assert scan(core, html, text=True, **options) == page, html


@pytest.mark.parametrize(
    "options", [{}, {"assets": True}, {"encoding": "latin1"}, {"encoding": "gbk"}], ids=str
)
@pytest.mark.parametrize("pieces", [PLAIN, PAGES + WORDS + PLAIN], ids=["plain", "all"])
def test_random_markup(core, pieces, options):
    pick = random.Random(str(options))
    count = 600 if core.COMPILED else 60
    pages = [b"".join(pick.choices(pieces, k=pick.randint(0, 120))) for _ in range(count)]
    assert_column_matches_pages(core, pages, random_sizes(1, 60), **{"encoding": "utf-8"} | options)


def test_random_strings(core):
    makers = [tag_soup, nested_markup]
    pages = [numbered(make(random.Random(seed))) for seed in range(60) for make in makers]
    assert_column_matches_pages(core, pages, random_sizes(2, 60))


def test_html5lib_cases(core, shared):
    paths = sorted((shared / "conformance/html/tokenizer").glob("*.test"))
    cases = [case for path in paths for case in json.loads(path.read_bytes()).get("tests", [])]
    pages = [case["input"].encode("utf-8", "surrogatepass") for case in cases]
    assert len(pages) > 6000
    assert_column_matches_pages(core, pages if core.COMPILED else pages[::10])


@pytest.mark.slow
def test_corpus(core, shared):
    with tarfile.open(shared / "corpus/pages.tar.xz") as archive:
        pages = [archive.extractfile(item).read() for item in archive if item.isfile()]
    assert_column_matches_pages(core, pages[:: 1 if core.COMPILED else 8], random_sizes(3, 180))
