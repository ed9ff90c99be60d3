"""The scanner beside a parser that builds the whole tree."""

import random
import tarfile
from pathlib import Path

import pytest

from tests.urlcore.html.scanning import (
    PADDING,
    URL,
    browser_hrefs,
    browser_links,
    browser_sources,
    browser_targets,
    random_sizes,
    scan,
)

RAW_TEXT = ["script", "style", "xmp", "iframe", "noembed", "noframes", "title", "textarea"]
SOUP = [
    *(f"<{slash}{name}{end}" for name in RAW_TEXT for slash in ("", "/", "/") for end in "> /"),
    *[
        "<template>",
        "</template>",
        "<noscript>",
        "</noscript>",
        "<p>",
        "</p>",
        "<div",
        "</div>",
        "<b>",
        "</a>",
        "<span",
    ],
    *[
        "<!--",
        "-->",
        "--!>",
        "<!-->",
        "<!",
        "<?",
        "</",
        "<![CDATA[",
        "]]>",
        "-",
        "&amp;",
        "&not",
        "&#x41",
        "\x00",
        "é",
    ],
    *["<", ">", ">", '"', "'", "=", " ", "/", "\r\n", ' x="', " x='", " x=", '">', "'>"] * 5,
    *[
        "<a href=@>",
        '<a href="@">',
        "<AREA HREF='@'",
        "<a ",
        " href=@",
        " id=@",
        "Src=@",
        "<i id='@'>",
    ]
    * 6,
    *["<span class=\"a b\" title='c'>", "some words " * 4, "n" * 70] * 5,
]
CHILDREN = {
    "html": {"div": "html", "span": "html", "template": "html", "svg": "svg", "math": "math"},
    "svg": {
        **dict.fromkeys(["g", "svg", "style", "script", "textarea", "template", "a"], "svg"),
        **dict.fromkeys(["foreignObject", "desc", "title"], "html"),
    },
    "math": {
        **dict.fromkeys(["mrow", "style", "title", "annotation-xml"], "math"),
        **dict.fromkeys(["mi", "mtext", "annotation-xml encoding='text/html'"], "html"),
    },
}
LEAVES = [
    "<a href=@></a>",
    "<style><a href=@></a></style>",
    "<![CDATA[><a href=@></a>]]>",
    "<script/><a href=@></a><script></script>",
    "<x id=@></x>",
]


def numbered(html):
    first, *rest = html.split("@")
    return first + "".join(f"{number}{piece}" for number, piece in enumerate(rest))


def tag_soup(generator):
    return "".join(generator.choices(SOUP, k=generator.randint(1, 60)))


def nested_markup(generator, context="html", depth=5):
    if depth == 0 or generator.random() < 0.2:
        return generator.choice(LEAVES)
    tag, inner = generator.choice(list(CHILDREN[context].items()))
    content = "".join(nested_markup(generator, inner, depth - 1) for _ in range(2))
    return f"<{tag}>{content}</{tag.split()[0]}>"


@pytest.mark.parametrize(("generate", "pages"), [(tag_soup, 1500), (nested_markup, 150)])
def test_generated_markup(core, generate, pages):
    for seed in range(pages):
        html = "<body>" + numbered(generate(random.Random(seed))) + PADDING
        page = scan(core, html, None)
        assert set(page.urls) == set(browser_hrefs(html)), (seed, html)
        assert page.targets == browser_targets(html), (seed, html)
        assert core.extract_links(html) == page.urls, (seed, html)
        sizes = random_sizes(seed, 200 if seed % 2 else 8)
        assert scan(core, html, None, sizes) == page, (seed, html)
        whole = scan(core, html, None, text=True, assets=True)
        assert set(whole.urls) - {""} == {*page.urls, *browser_sources(html)} - {""}, (seed, html)
        assert whole.targets == page.targets, (seed, html)
        assert core.extract_links(html, assets=True) == whole.urls, (seed, html)
        assert scan(core, html, None, sizes, text=True, assets=True) == whole, (seed, html)


def assert_same_links(core, pages):
    assert pages
    for name, html in pages.items():
        links = core.extract_links(html, URL, encoding="utf-8")
        assert set(links) == browser_links(html.decode("utf-8", "replace"), URL), name
        page = scan(core, html, sizes=random_sizes(name, 20_000), encoding="utf-8")
        assert page.urls == links, name


@pytest.mark.slow
def test_corpus(core, shared):
    with tarfile.open(shared / "corpus/pages.tar.xz") as archive:
        pages = {item.name: archive.extractfile(item).read() for item in archive if item.isfile()}
    assert_same_links(core, pages)


@pytest.mark.slow
@pytest.mark.parametrize("package", ["postgresql-doc-15", "python3.11-doc"])
def test_debian_manuals(core, require, package):
    paths = sorted(Path("/usr/share/doc", package, "html").rglob("*.html"))
    require(paths, f"Debian's {package}")
    assert_same_links(core, {str(path): path.read_bytes() for path in paths})
