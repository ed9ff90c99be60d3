import pickle
import sys

import pytest

from tests.urlcore.html.scanning import PADDING, URL, scan

PAGE = """<title> A &amp;
 B </title><title>Second</title>
<base href="/root/"><link rel="Canonical" href="home">
<A HREF=" a?x&amp;y" REL="NoFollow  ugc">One <b>t</b>wo</a>\r\n<area
href="b">\r<a href="http://[">Bad</a>"""


def test_links_carry_their_source(core):
    page = scan(core, PAGE)
    assert page.links == [
        ("https://example.com/root/a?x&y", " a?x&y", "a", "nofollow ugc", 4, None),
        ("https://example.com/root/b", "b", "area", "", 5, None),
    ]
    assert page.links[0]._fields == ("url", "href", "tag", "rel", "line", "text")
    assert page.urls == [link.url for link in page.links]
    assert (page.hrefs, page.lines) == ([" a?x&y", "b"], [4, 5])
    assert page.rels == ["nofollow ugc", ""]
    assert page.invalid == ["http://["]
    assert page.invalid_links == [("http://[", "http://[", "a", "", 7, None)]


def test_page_has_its_metadata(core):
    page = scan(core, PAGE)
    assert (page.title, page.text, page.encoding) == ("A & B", None, "utf-8")
    assert page.base == "https://example.com/root/"
    assert page.canonical == "https://example.com/root/home"


def test_empty_page(core):
    page = scan(core, b"", text=True)
    assert (page.links, page.base, page.title, page.text) == ([], URL, "", "")
    assert (page.targets, page.robots, page.refresh, page.canonical) == (set(), set(), None, None)


def test_page_with_no_url_keeps_values_as_written(core):
    page = scan(core, PAGE, None)
    assert (page.base, page.canonical, page.invalid) == ("/root/", "home", [])
    assert page.urls == [" a?x&y", "b", "http://["]


def test_references_show_every_base_in_place(core):
    page = scan(core, "<a href=1><base href=2><a href=//[><base href=4>")
    assert [(link.tag, link.url) for link in page.references] == [
        ("a", "1"),
        ("base", "2"),
        ("a", "//["),
        ("base", "4"),
    ]


def test_title_is_not_that_of_an_image_or_template(core):
    html = "<svg><title>A</title></svg><template><title>B</title></template><title><i>\0"
    assert scan(core, html).title == "<i>\ufffd"


def test_anchor_text_ends_with_its_anchor(core):
    html = "x <a href=1> a<p>b&shy;c </a>d<a href=2>e<a name=n>f<a href=3></a><a href=4>g &lt;"
    assert [link.text for link in scan(core, html, text=True).links] == ["a bc", "e", "", "g <"]


@pytest.mark.parametrize("shift", range(58, 68))
def test_targets_are_ids_and_anchor_names(core, shift):
    html = (
        "<p id=a><p\nID = 'b'><p x='y'id=c><p/id=d&amp;><a name=e><p name=x data-id=y id=''>"
        "<template id=f><p id=z></template></p id=w>"
    )
    assert scan(core, " " * shift + html + PADDING).targets == {"a", "b", "c", "d&", "e", "f"}


@pytest.mark.parametrize("fragment", ["", "top", "TOP", "é", "%C3%A9", "a%20b", "é:~:x", ":~:x"])
def test_fragments_that_match(core, fragment):
    assert scan(core, "<p id=é><p id=a%20b>").has_target(fragment)


@pytest.mark.parametrize("fragment", ["É", "a b", "%E9", "x:~:é"])
def test_fragments_that_do_not_match(core, fragment):
    assert not core.fragment_matches(fragment, {"é", "a%20b"})


def test_robots_gathers_every_directive(core):
    html = (
        "<meta content='None, max-snippet: 5' name=ROBOTS><meta name=robots content=noarchive>"
        "<meta name=otherbot content=nosnippet>"
    )
    assert scan(core, html).robots == {"none", "noindex", "nofollow", "max-snippet:5", "noarchive"}


@pytest.mark.parametrize(
    "date",
    [
        "25 Jun 2010 15:00:00 PST",
        "Friday, 25-Nov-10 15:00:00 GMT",
        "June 25, 2010 3:00 pm +0100",
        "2010-06-25T15:00:00Z",
    ],
)
@pytest.mark.parametrize("separator", [", ", " ", ";"])
def test_a_date_is_part_of_one_directive(core, date, separator):
    content = separator.join(["follow", f"unavailable_after: {date}", "noindex", "max-snippet : 5"])
    robots = scan(core, f"<meta name=robots content='{content}'>").robots
    assert robots == {"follow", f"unavailable_after:{date.lower()}", "noindex", "max-snippet:5"}


def test_keywords_know_unicode(core):
    html = (
        "<meta name='\xa0ROBOTS' content='noindex\u3000ÉTÉ'><link rel='a\xa0canonical' href=/c>"
        "<meta name=DESCRIPCIÓN content=É>"
    )
    page = scan(core, html)
    assert (page.robots, page.canonical) == ({"noindex", "été"}, "https://example.com/c")
    assert page.meta["descripción"] == core.page_parts(html, meta=["Descripción"])[-1] == "É"


@pytest.mark.parametrize(
    ("html", "lang"),
    [
        ("<HTML LANG=' en-GB'><html lang=fr>", " en-GB"),
        ("<html><body lang=de><html lang=fr>", "fr"),
        ("<html lang>", ""),
        ("<template><html lang=fr></template><svg><html lang=fr></svg><p lang=fr>", None),
    ],
)
def test_lang(core, html, lang):
    assert scan(core, html + PADDING).lang == lang


def test_meta_has_the_first_content_for_each_name(core):
    html = (
        "<meta name=Author><meta content='A &amp; B' name=AUTHOR><meta name=author content=C>"
        "<meta name=a property=og:b content=''><meta charset=utf-8><meta content=x name=''>"
        "<template><meta name=t content=x></template>"
    )
    assert scan(core, html + PADDING).meta == {"author": "A & B", "a": "", "og:b": ""}


def test_a_shadow_root_has_links_but_no_targets_or_metadata(core):
    html = (
        "<div><template shadowrootmode=closed><title>x</title><base href=/x/><p id=x>"
        "<link rel=canonical href=x><meta name=robots content=none><a name=x href=a>b</a>"
        f"{PADDING}</template></div><p id=c>{PADDING}"
    )
    page = scan(core, html, text=True)
    assert (page.urls, page.link_texts) == (["https://example.com/dir/a"], ["b"])
    assert (page.title, page.canonical, page.meta, page.targets) == ("", None, {}, {"c"})
    assert (scan(core, html).targets, core.extract_links(html, URL)) == ({"c"}, page.urls)
    assert core.extract_links(html, xml=True) == []


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("5", (5, None)),
        ("0;url=/a", (0, "https://example.com/a")),
        (" 1.9 , URL = '/a b'c", (1, "https://example.com/a%20b")),
        (".5 /a;b", (0, "https://example.com/a;b")),
        ("10; urn", (10, "https://example.com/dir/urn")),
        ("", None),
        ("-1;url=/a", None),
        ("1x;url=/a", None),
        ("0;url=http://[", None),
    ],
)
def test_refresh(core, content, expected):
    assert scan(core, f'<meta content="{content}" http-equiv=Refresh>').refresh == expected


def test_refresh_header_is_read_like_the_element(core):
    assert core.Refresh.parse("3; url='/a'") == core.Refresh(3, "/a")
    assert core.Refresh.parse("soon") is None


def test_refresh_in_noscript_is_not_obeyed(core):
    meta = "<meta http-equiv=refresh content={}>".format
    html = f"<noscript>{meta(1)}</noscript>{meta(2)}{meta(3)}{PADDING}"
    assert scan(core, html).refresh.delay == 2


def test_size_counts_what_was_kept(core):
    html = "<a href=x>" + "text " * 10_000
    assert (
        sys.getsizeof(scan(core, html)) < 500 < 50_000 < sys.getsizeof(scan(core, html, text=True))
    )


def test_pages_compare_by_value_and_pickle(core):
    page = scan(core, PAGE, text=True)
    assert pickle.loads(pickle.dumps(page)) == page
    assert page != scan(core, PAGE)


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<img src=1><my-tag SRC=2><a href=3><script src=4></script><iframe src=5>", "1 2 3 4 5"),
        ("<video poster=1 src=2><object data=3><p poster=4 data=5>", "1 2 3"),
        ("<link rel=stylesheet href=1><link href=2><link href=3 rel='preconnect icon'>", "1 2 3"),
        ("<link rel=PreConnect href=1><link href=2 rel='dns-prefetch preconnect'>", ""),
        ("<link rev=made href=1><link rev=made rel=author href=2><a rev=made href=3>", "2 3"),
        ("<img srcset=' a,b 1x,c, d 2x (e,f),,g'>", "a,b c d g"),
        ("<img src='' srcset=' , '><link href><base href=1><template><img src=2>", ""),
    ],
)
def test_assets(core, html, expected):
    assert core.extract_links(html + PADDING, assets=True) == expected.split()
    assert scan(core, html, None, assets=True).urls == expected.split()


def test_assets_name_their_tag(core):
    page = scan(core, "\n<My-Tag src=x><link rel=icon href=y>", assets=True)
    assert [link[1:5] for link in page.links] == [("x", "my-tag", "", 2), ("y", "link", "icon", 2)]


def test_root_stands_for_the_top_of_a_local_site(core):
    hrefs = ["/a?b#c", " \\../d ?", "/", "//host/e", "../f", "http://host/g"]
    html = "".join(f"<a href='{href}'>" for href in hrefs)
    page = scan(core, html, "file:///site/dir/page.html", root="file:///site/")
    assert page.hrefs == hrefs
    assert page.urls == [
        "file:///site/a?b#c",
        "file:///site/d%20?",
        "file:///site/",
        "https://host/e",
        "file:///site/f",
        "http://host/g",
    ]


@pytest.mark.parametrize(
    ("base", "expected"),
    [("/b/", ["file:///site/b/x", "file:///site/y"]), ("//h", ["https://h/x", "https://h/y"])],
)
def test_root_applies_to_the_base_and_only_while_that_is_local(core, base, expected):
    html = f"<base href={base}><a href=x><a href=/y>"
    assert scan(core, html, "file:///site/page.html", root="file:///site").urls == expected
