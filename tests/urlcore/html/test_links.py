import array
import json

import numpy as np
import pytest

from tests.urlcore.html.scanning import PADDING, URL, scan

LONG = "n" * 100
FOUND = {
    "any quoting": ("<a href=1><a href='2'><a href=\"3\"><area href=4>", "1 2 3 4"),
    "any case and spacing": ("<A\nHREF\t=\f1 ><a/href='2'/><a x='y'href=3>", "1 2 3"),
    "repeats": ("<a href=1><a href=1>", "1 1"),
    "first duplicate": ("<a href=1 HREF=2>", "1"),
    "other attributes": ("<a data-href=1 :href=2 xlink:href=3 hrefs=4 =href=5>", ""),
    "other tags": ("<abbr href=1><link href=2></a href=3><a1 href=4>", ""),
    "final slash of an unquoted value": ("<a href=1/>", "1/"),
    "markup in a value": ("<p title='<a href=1>'><p title = \"><a href=2>\"><a href=3>", "3"),
    "quote that opens no value": ('<p a=b"><a href=1><p "><a href=2><p a="b""><a href=3>', "1 2 3"),
    "value after a stray quote": ('<p a=b="c d="><a href=1>"><a href=2>', "2"),
    "quote of the other kind": ("<p a=\"it's><a href=1>\" b='\"><a href=2>'><a href=3>", "3"),
    "tag inside a tag": ("<p <a href=1><a href=2>", "2"),
    "value in an end tag": ("</p a='><a href=1>'><a href=2>", "2"),
    "bare less-than": ("1 < 2 <<a href=1> <3 <a href=2>", "1 2"),
    "text that looks like a tag": ('<1 a="<a href=1>"><_ a="<a href=2>">', "1 2"),
    "long names": (f"<{LONG} {LONG}='><a href=1>'><a {LONG} = x href=2>", "2"),
    "comment": ("<!-- <a href=1> -- > --><a href=2><!-- --!><a href=3>", "2 3"),
    "abrupt comments": ("<!--><a href=1><!---><a href=2><!--!><a href=3>-->", "1 2"),
    "bogus comments": ("<?<a href=1><!<a href=2></ <a href=3><![CDATA[><a href=4>]]>", "4"),
    "self-closed script": ("<script/><a href=1></script ><a href=2>", "2"),
    "lookalike end tag": ("<style></styles></script><a href=1></STYLE/><a href=2>", "2"),
    "escaped script": ("<script><!-- </script><a href=1>", "1"),
    "nested script": ("<script><!--<script></script><a href=1></script><a href=2>", "2"),
    "nested script, closed": ("<script><!--<script>--></script><a href=1>", "1"),
    "script after a comment": ("<script><!--><script></script><a href=1>", "1"),
    "plaintext": ("<plaintext></plaintext><a href=1>", ""),
    "template": ("<template><template></template><a href=1></template><a href=2>", "2"),
    "noscript": ("<noscript><a href=1></noscript>", "1"),
    "no raw text in svg": ("<svg><style><a href=1></style><title/></svg><title><a href=2>", "1"),
    "self-closed svg": ("<svg a='b'/><style><a href=1>", ""),
    "slash of a value in svg": ("<svg a=b/><style><a href=1>", "1"),
    "html inside svg": ("<svg><foreignObject><style><a href=1></style><a href=2>", "2"),
    "html inside math": ("<math><mi><style><a href=1></style></mi><style><a href=2>", "2"),
    "html annotation": ("<math><annotation-xml encoding=Text/HTML><xmp><a href=1>", ""),
    "other annotation": ("<math><annotation-xml encoding=text><xmp><a href=1>", "1"),
    "html tag ends svg": ("<svg><g><p><style><a href=1>", ""),
    "styled font ends svg": ("<svg><font><style/><a href=1><font size=1><style/><a href=2>", "1"),
    "parent's end tag ends svg": ("<div><svg></div><style><a href=1>", ""),
    "cdata in svg": ("<svg><![CDATA[><a href=1>]]]><a href=2>", "2"),
    "bare reference": ("<a href='?a&copy=1&copy2&copy-&amp&lt;'>", "?a&copy=1&copy2©-&<"),
    "numbered reference": ("<a href=&#65;&#x42&#128;&#0;&#xD800;&#;>", "AB€\ufffd\ufffd&#;"),
    "nul": ("<a href='a\0b'><a hr\0ef=2>", "a\ufffdb"),
    "cut off": ("<a href=1><a href='2' ", "1"),
}
for name in ["script", "style", "xmp", "iframe", "noembed", "noframes", "title", "textarea"]:
    FOUND[name] = (f"<{name}><a href=1><!-- --></{name}><a href=2>", "2")


@pytest.mark.parametrize(("html", "hrefs"), FOUND.values(), ids=FOUND)
def test_links_are_those_that_a_browser_finds(core, html, hrefs):
    assert core.extract_links(html) == hrefs.split()
    assert core.extract_links(html, assets=False) == scan(core, html, None, lambda: 1).urls
    for shift in range(70):
        padded = "<p>" + " " * shift + html + PADDING
        assert core.extract_links(padded) == hrefs.split()


def test_links_resolve_as_href_does(core):
    html = b"<a href=' ../%7ea b?x=%2f#top'><a href><a href='http://['><a href='MAILTO:a@b'>"
    assert core.extract_links(html, URL) == [
        "https://example.com/%7ea%20b?x=%2f#top",
        URL,
        "mailto:a@b",
    ]


def test_values_are_unresolved_with_no_url(core):
    html = b"<base href='http://a/'><a href=' x&amp;\r\ny'><a href='http://['>"
    assert core.extract_links(html) == [" x&\ny", "http://["]


@pytest.mark.parametrize(
    ("bases", "expected"),
    [
        ("<base target=x><base href=/one/><base href=/two/>", "https://example.com/one/"),
        ("<base href='http://['><base href=/two/>", "https://example.com/dir/"),
        ("<base href='javascript:x'>", "https://example.com/dir/"),
        ("<template><base href=/one/></template>", "https://example.com/dir/"),
        ("<svg><base href=/one/></svg>", "https://example.com/dir/"),
    ],
)
def test_first_base_governs_earlier_links_too(core, bases, expected):
    assert core.extract_links("<a href=x>" + bases, URL) == [expected + "x"]


@pytest.mark.parametrize(
    "kind", [bytes, bytearray, memoryview, np.bytes_, lambda data: np.frombuffer(data, np.uint8)]
)
def test_any_buffer_of_bytes_is_read(core, kind):
    assert core.extract_links(kind(b"<a href=x>")) == ["x"]


@pytest.mark.parametrize(
    "buffer",
    [
        np.array(["<a href=x>"], dtype=object),
        np.array(["<a href=x>"]),
        np.array([b"<a href=x>"]),
        np.array(["2026-01-01"], dtype="datetime64[D]"),
        np.zeros((2, 2), np.uint8),
        array.array("i", [1]),
    ],
    ids=["objects", "str", "bytes", "dates", "matrix", "integers"],
)
def test_buffer_of_anything_but_bytes_is_no_page(core, buffer):
    with pytest.raises(TypeError, match=f"bytes or str.*{type(buffer).__name__}"):
        core.LinkScanner().feed(buffer)


def test_bad_arguments_are_named(core):
    with pytest.raises(TypeError, match="bytes or str, not NoneType"):
        core.extract_links(None)
    with pytest.raises(TypeError, match="encoding is a label"):
        core.extract_links(b"", encoding=8)
    with pytest.raises(core.InvalidURL, match=r"example\.com"):
        core.extract_links(b"", "example.com")
    with pytest.raises(core.InvalidURL, match=r"example\.com"):
        core.LinkScanner("example.com")


def test_faults_reported_against_peers(core, shared):
    lines = (shared / "cases/html.jsonl").read_text("utf-8").splitlines()
    assert lines
    for case in map(json.loads, lines):
        for html in (case["html"], case["html"].encode()):
            assert core.extract_links(html, case["page_url"]) == case["links"], case["kind"]
            assert scan(core, html, case["page_url"]).invalid == case.get("invalid", [])


def test_york_pages(core, shared):
    cases = json.loads((shared / "cases/york/cases.json").read_bytes())["link_extractor"]
    site = shared / "cases/york/site"
    assert {name: core.extract_links((site / name).read_bytes()) for name in cases} == cases
