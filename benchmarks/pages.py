"""HTML workloads: the corpus in ../shared when it is there, and seeded look-alikes when not."""

import functools
import random
import re
import tarfile

from benchmarks.sites import SITES, site_folder
from benchmarks.urls import CORPUS, WORDS, made_up_path, made_up_url

TINY = "<html><head>{}<title>Hi</title></head><body><p>Hello <a href='/a'>there</a></body></html>"
JAPANESE = (
    '<p class="x">日本語の文章です。これは表示の試験で、<b>長い</b>段落が続きます。' * 3
    + '<a href="/wiki/{}">東京都</a></p>\n'
)


def made_up_block(pick):
    words = " ".join(pick.choices(WORDS, k=pick.randint(2, 40)))
    href = pick.choice([made_up_url(pick, 4, 0.2).replace("&", "&amp;"), made_up_path(pick, 3)])
    link = f'<a class="{pick.choice(WORDS)}" href="{href}">{pick.choice(WORDS)}</a>'
    script = f"<script>var data = {pick.choices(WORDS, k=400)};</script>" * (pick.random() < 0.15)
    return f'<div class="{words[:30]}">\n  <p><span>{words}</span>’ {link}</p>\n</div>{script}\n'


@functools.cache
def real_pages():
    if CORPUS.is_dir():
        with tarfile.open(CORPUS / "pages.tar.xz") as archive:
            return [archive.extractfile(item).read() for item in archive if item.isfile()]
    pick = random.Random("pages")
    return ["".join(made_up_block(pick) for _ in range(300)).encode() for _ in range(90)]


def manual_pages():
    return [path.read_bytes() for path in sorted(site_folder("small pages").rglob("*.html"))]


@functools.cache
def fragments():
    """Short `p` elements, as in a column of posts or product descriptions."""
    found = [p for page in real_pages() for p in re.findall(rb"(?s)<p[ >].*?</p>", page)]
    drawn = random.Random("fragments").choices([p for p in found if len(p) <= 600], k=100_000)
    return [bytes(bytearray(p)) for p in drawn]


COLUMNS = {"pages": real_pages, "manual": manual_pages, "fragments": fragments}


def japanese_pages(path):
    return ["".join(JAPANESE.format(path + str(n)) for n in range(300)).encode("cp932")] * 50


# Each gives the pages, and the label that comes with them.
WORKLOADS = {
    "pages": lambda: (real_pages(), "utf-8"),
    "pages with no label": lambda: (real_pages(), None),
    "pages as str": lambda: ([page.decode("utf-8", "replace") for page in real_pages()], None),
    **{
        name: lambda name=name: (
            [path.read_bytes() for path in sorted(site_folder(name).rglob("*.html"))[::3]],
            "utf-8",
        )
        for name in SITES
    },
    "tiny pages": lambda: ([TINY.format("").encode()] * 5000, "utf-8"),
    "tiny pages with meta": lambda: ([TINY.format("<meta charset=utf-8>").encode()] * 5000, None),
    "a 50 MB page": lambda: ([(b"".join(real_pages()) * 3)[:50_000_000]], "utf-8"),
    "Shift_JIS": lambda: (japanese_pages("page"), "shift_jis"),
    "Shift_JIS links": lambda: (japanese_pages("東京"), "shift_jis"),
    "invalid Shift_JIS": lambda: (
        [b"<a href=a></a>" + b"\x81 \x85\x9f" * 25_000] * 50,
        "shift_jis",
    ),
    "all links": lambda: ([b"".join(b'<a href="/p/%d">x</a>' % n for n in range(10**5))], "utf-8"),
}
