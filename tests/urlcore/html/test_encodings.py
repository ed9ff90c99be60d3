import pytest

from tests.urlcore.html.scanning import URL, random_sizes, scan

LATIN = "<a href='/año?q=año#ñ'>".encode("cp1252")


@pytest.mark.parametrize(
    ("html", "label", "expected"),
    [
        (b"\xef\xbb\xbf<meta charset=koi8-r>", "gbk", "utf-8"),
        (b"<meta charset=koi8-r>", " Latin2 ", "iso-8859-2"),
        (b"<meta charset=koi8-r>", "no such", "koi8-r"),
        (b"<meta charset=no><meta charset=sjis><meta charset=gbk>", None, "shift_jis"),
        (b"<meta content='a; Charset = \"gbk\"' http-equiv=content-type>", None, "gbk"),
        (b"<meta content='charset=gbk'><!-- <meta charset=gbk> -->", None, "utf-8"),
        (b"<meta charset=utf-16>\xff", None, "utf-8"),
        (b"<meta charset=x-user-defined>", None, "windows-1252"),
        (b"<script><meta charset=gbk></script>", None, "gbk"),
        (b" " * 1024 + b"<script><meta charset=gbk></script>", None, "utf-8"),
        (b"<script>a<b c='</script><meta charset=gbk>", None, "gbk"),
        (b"<meta charset=gbk>".rjust(65536), None, "gbk"),
        (b"<meta charset=gbk>".rjust(65537), None, "utf-8"),
        ("é".encode() * 200_000, None, "utf-8"),
        ("é".encode() * 200_000 + b"\xc3", None, "utf-8"),
    ],
    ids=range(15),
)
def test_encoding_comes_from_mark_then_label_then_meta(core, html, label, expected):
    assert scan(core, html, encoding=label).encoding == expected
    sizes = random_sizes(1, 2 + len(html) // 20)
    assert scan(core, html, sizes=sizes, encoding=label).encoding == expected


@pytest.mark.parametrize(
    ("label", "codec"),
    [
        ("utf-8", "utf-8"),
        (None, "utf-8-sig"),
        (None, "utf-16"),
        ("utf-16be", "utf-16be"),
        ("shift_jis", "cp932"),
        ("euc-jp", "euc_jp"),
        ("iso-2022-jp", "iso2022_jp"),
        ("gbk", "gb18030"),
        ("big5", "big5"),
    ],
)
def test_every_member_is_decoded(core, label, codec):
    """In ISO-2022-JP and UTF-16, some of these characters hold the bytes of `<` or `"`."""
    word = "表七丈◆七上"
    html = f'<title>{word}</title><a id="{word}" href="{word}&eacute;">{word}</a>'.encode(codec)
    page = scan(core, html, None, lambda: 1, encoding=label, text=True)
    assert (page.title, page.text, page.targets) == (word, f"{word}\n{word}", {word})
    assert page.links == [(word + "é", word + "é", "a", "", 1, word)]
    assert core.extract_links(html, encoding=label) == page.urls


@pytest.mark.parametrize(
    ("html", "label", "expected"),
    [
        (LATIN, "latin1", "/a%C3%B1o?q=a%F1o#%C3%B1"),
        (LATIN, None, "/a%C3%B1o?q=a%F1o#%C3%B1"),
        (b"<a href='/?&ntilde; \x81\n&#x4E00;\x27 >", "latin1", "/?%F1%20%81%26%2319968%3B"),
        (b"<a href='/#?\xf1'>", "latin1", "/#?%C3%B1"),
        (b"<a href='/?\xf1 '>", "latin1", "/?%F1"),
        ("<a href=/表?表>".encode("cp932"), "sjis", "/%E8%A1%A8?%95\\"),
        ("<a href=/?ñ>".encode("utf-16"), None, "/?%C3%B1"),
        ("<meta charset=latin1><a href=/?ñ>", None, "/?%C3%B1"),
        ("<a href=/ñ?ñ>", "latin1", "/%C3%B1?%F1"),
    ],
)
def test_query_is_in_the_encoding_of_the_page(core, html, label, expected):
    assert core.extract_links(html, URL, encoding=label) == ["https://example.com" + expected]
    assert scan(core, html, encoding=label).links[0].url == "https://example.com" + expected


def test_query_of_other_schemes_is_utf8(core):
    html = b"<a href='mailto:a?\xf1'><a href='ws://a/?\xf1'>"
    assert core.extract_links(html, URL) == ["mailto:a?%C3%B1", "ws://a/?%C3%B1"]


def test_undecodable_input_is_replaced(core):
    assert core.extract_links(b"<a href='\xff'>", encoding="utf-8") == ["\ufffd"]
    assert core.extract_links(b"<a href='\x81'><a href=b>", encoding="sjis") == ["\ufffd", "b"]
    assert core.extract_links("\ufeff<a href='\ud800'>") == ["\ufffd"]
    assert core.extract_text(b"<a href=x>y", encoding="iso-2022-kr") == "\ufffd"


@pytest.mark.parametrize("size", [1, 2, 3, 100])
def test_unknown_escape_hides_no_link(core, size):
    html = b"<meta charset=iso-2022-jp>\x1b\x1b(((((((((((<a href=x>\x1b$"
    assert scan(core, html, None, lambda: size).urls == ["x"]
    assert scan(core, html, None, lambda: size, encoding="iso-2022-jp").urls == ["x"]


@pytest.mark.parametrize("rare", ["", "\x80ÿ", "é\u07ff\u0800\uffff", "é東\U00010000\U0010ffff"])
def test_str_of_any_width_is_read(core, rare):
    class Markup(str):
        pass

    text = "".join("x" * run + rare for run in range(400))
    assert core.extract_text(text) == core.extract_text(Markup(text)) == text


def test_meta_in_upper_case_is_heeded(core):
    assert scan(core, b"<META CHARSET=GBK>").encoding == "gbk"


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("text/html; charset=windows-1251", "windows-1251"),
        ('TEXT/HTML;x="a;charset=gbk";CHARSET="S\\JIS" ;charset=gbk', "shift_jis"),
        ("text/html; charset=; charset=gbk", "gbk"),
        ("text/html; charset=gbk, text/html", "gbk"),
        (b"text/html;charset=gbk", "gbk"),
        ("text/html; xcharset=gbk", "koi8-r"),
        ("text/html; charset=cp932", "koi8-r"),
        ("text/html", "koi8-r"),
        ("", "koi8-r"),
        ("cp932", "shift_jis"),
        ("EUC_JP", "euc-jp"),
        ("latin-1", "windows-1252"),
        ("cp949", "euc-kr"),
        ("cp950", "big5"),
        ("cp936", "gbk"),
        ("iso2022_jp", "iso-2022-jp"),
        ("utf_16_be", "utf-16be"),
        ("utf-8-sig", "utf-8"),
        ("mac_roman", "macintosh"),
        ("cp874", "windows-874"),
        ("iso2022_kr", "koi8-r"),
        ("cp437", "koi8-r"),
        ("é", "koi8-r"),
    ],
)
def test_encoding_is_a_label_a_python_name_or_a_content_type(core, given, expected):
    assert scan(core, b"<meta charset=koi8-r>", encoding=given).encoding == expected


def test_content_type_is_taken_by_every_call(core):
    data, given = "Привет".encode("cp1251"), "text/html; charset=windows-1251"
    assert core.extract_text(b"<p>" + data, encoding=given) == "Привет"
    assert core.extract_links(b"<a href=%s>" % data, encoding=given) == ["Привет"]
    assert core.decode_text(data, given) == "Привет"


@pytest.mark.parametrize(
    ("given", "is_xml"),
    [
        ("application/xhtml+xml", True),
        (" Image/SVG+XML ; charset=utf-8", True),
        ("text/xml", True),
        ("application/xml;charset=gbk", True),
        ("text/html; x=a+xml", False),
        ("application/xml-dtd", False),
    ],
)
def test_an_xml_media_type_is_read_as_xml(core, given, is_xml):
    html = b"<script/><a href='x'/>"
    assert core.extract_links(html, encoding=given) == ["x"] * is_xml
    assert scan(core, html, None, encoding=given).urls == ["x"] * is_xml
    assert core.extract_links(html, encoding=given, xml=False) == []


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (b"caf\xc3\xa9 \xc3", "café \ufffd"),
        (b"\xc3\xa9\xe6\x9d", "é\ufffd"),
        (b"\xc3\xa9 \xff \xf0\x9f\x98\x80", "é \ufffd 😀"),
        (b"\xc3\xa9 \xe9 ", "Ã© é "),
        (b"\xc3\xa9\xe6\x9d\xc3\xa9", "é\ufffdé"),
        (b"caf\xe9", "café"),
        (b"\x93a\x94 \xc3\xa9", "“a” Ã©"),
    ],
)
def test_undeclared_page_is_utf8_if_most_of_it_is(core, data, text):
    assert core.extract_text(data) == core.decode_text(data) == text
    filler = b"<!--%s-->" % (b" " * 70_000)  # After this much, chunks are read as they come.
    scanner = core.LinkScanner(text=True)
    for chunk in [filler, *(bytes([byte]) for byte in data)]:
        scanner.feed(chunk)
    assert scanner.close().text == text
