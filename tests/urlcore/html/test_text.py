import pytest

from tests.urlcore.html.scanning import scan

TEXTS = {
    "inline tags": ("<b>W</b>o<!-- -->r<wbr><x-y>d", "Word"),
    "blocks": ("<h1>a</h1>\n <p> b<br>c </p>d<td>e<li>f</li>\n", "a\nb\nc\nd\ne\nf"),
    "boxes": ("a<img>b <button>c</button><p>d", "a b c\nd"),
    "white space within a block": ("a  <i> b</i>\r\nc\rd", "a   b\nc\nd"),
    "soft hyphens": ("hy&shy;ph\xaden", "hyphen"),
    "references": ("&lt;&notit;&#x1F600;&nosuch; &copy=1", "<¬it;😀&nosuch; ©=1"),
    "reference split by a tag": ("&am<b>p; &not<!---->in;", "&amp; ¬in;"),
    "unseen": ("a<script>x</script><style>x</style><template><p>x</template>b", "ab"),
    "fallback content": ("<iframe>x</iframe><noframes>x</noframes><noscript>a</noscript>", "a"),
    "title": ("<title>a&amp;<b></title>c", "a&<b>\nc"),
    "textarea": ("<textarea>&lt;<b>\0</textarea>", "<<b>\ufffd"),
    "xmp": ("<xmp>&lt;<b></xm", "&lt;<b></xm"),
    "svg": ("<svg><style>x</style><text>a</text><text><![CDATA[&lt;]]", "a &lt;]]"),
    "media": ("Watch <video>Please upgrade.</video> today", "Watch today"),
    "other fallbacks": (
        "a<audio>x</audio><canvas><p>x</canvas><meter>x</meter><progress>x</progress>b",
        "a b",
    ),
    "nested fallbacks": ("a<video><source></source><video>x</video><div>x</div></video>b", "a b"),
    "suggestions": ("a<datalist><option>x<option>x</datalist>b", "ab"),
    "fallback left open": ("<div>a<video/>x</div>b<li>c<meter>x<li>d", "a\nb\nc\nd"),
    "fallback left open in a paragraph": ("<p>a <canvas/> x<p>b<audio>x</p>c", "a\nb\nc"),
    "stray end of a paragraph": ("<p>a</p><video>x</p>x</video>b", "a\nb"),
    "suggestions in a paragraph": ("<p>a<br><datalist><option>x</datalist>b", "a\nb"),
    "list in a fallback": ("a<video><ul><li>x<li>x</ul></video>b", "a b"),
    "template in a fallback": ("a<video><template></p></template>x</video>b", "a b"),
    "what a script or a failure may show": (
        "<p hidden>a<dialog>b</dialog><details>c</details><object>d</object>",
        "a\nb\nc\nd",
    ),
    "svg descriptions": ("a<svg>x<title>x</title><desc><p>x</p></desc><metadata>x</svg>b", "a b"),
    "svg text": (
        "<svg><g>x<a><text>a<tspan>b<title>x</title></tspan></text></a><tspan>x</tspan></g>"
        "<rect><text>x</text></rect><foreignObject>c</foreignObject></svg>",
        "ab\nc",
    ),
    "svg switch": (
        "<svg><switch><text systemLanguage=fr>a</text><text>b</text><text>x</text></switch></svg>",
        "a b",
    ),
    "html that ends svg": ("a<svg><path><p>b", "a\nb"),
    "mathml": (
        "<math><semantics><mrow>\n<mi>sin</mi>\n <mi>y</mi><mphantom><mn>0</mn></mphantom></mrow>"
        "<annotation>x</annotation><annotation-xml encoding=text/html><p>x</p></annotation-xml>"
        "</semantics></math>.",
        "sin y .",
    ),
    "shadow root": (
        "<template shadowrootmode=Open>a<template>x</template>b</template>"
        "<template shadowrootmode=no>x</template>"
        "<template><template shadowrootmode=open>x</template>x</template>c",
        "abc",
    ),
    "nul": ("a\0b", "ab"),
    "less-than": ("1 < 2 <", "1 < 2 <"),
    "unfinished tag": ("a<b c='", "a"),
    "doctype": ("<!DOCTYPE html><?xml?>a<!>b", "ab"),
}


@pytest.mark.parametrize(("html", "text"), TEXTS.values(), ids=TEXTS)
def test_text(core, html, text):
    assert core.extract_text(html) == text
    assert core.extract_text(html.encode()) == text
    page = scan(core, html.encode(), sizes=lambda: 1, encoding="utf-8", text=True)
    assert page.text == "\n".join(page.blocks) == text


def test_blocks_end_at_tags_and_not_at_newlines(core):
    assert scan(core, "<p>a\nb <p>c<br>d<img>e<p>", text=True).blocks == ["a\nb", "c", "d e"]
    assert (scan(core, "", text=True).blocks, scan(core, "a").blocks) == ([], None)


@pytest.mark.parametrize(
    ("html", "text", "readings"),
    [
        ("<ruby>図<rt>と</rt>書<rt>しょ</rt>館<rt>かん</rt></ruby>へ", "図書館へ", ["としょかん"]),
        ("<ruby>a<rp>(<rt>x<rp>)<rb>b<rt><b>y</ruby>c<ruby>d<rt>z", "abcd", ["xy", "z"]),
        ("<ruby>a<rtc><rt>x</rt>y</rtc>b</ruby>", "ab", ["xy"]),
        ("<ruby>a<rt>&am<i>p;<p>b", "a\nb", ["&amp;"]),
        ("<ruby>a<rt>\n x\n y </rt></ruby>", "a", ["x y"]),
        ("<template><rt></template>a", "a", []),
    ],
)
def test_ruby_readings_are_kept_apart(core, html, text, readings):
    assert core.extract_text(html) == text
    page = scan(core, f"<a href=x>{html}".encode(), sizes=lambda: 1, encoding="utf-8", text=True)
    assert (page.text, page.readings) == (text, readings)
    assert page.link_texts == [text.replace("\n", " ")]
