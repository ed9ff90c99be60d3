"""Links and text from pages, beside the peers."""

import html.parser

import pytest

from benchmarks.pages import WORKLOADS, real_pages
from benchmarks.ratios import Target
from tests import forms

URL = "https://example.com/dir/page.html"
CHUNK_SIZE = 16 * 1024
# Repeated, each of these keeps the scanner in one of its slowest states.
HOSTILE = {
    "unclosed quotes": (b"", b'<a x=" '),
    "doubtful quotes": (b"", b'<p a="b ">'),
    "less-than signs": (b"", b"<"),
    "one endless tag": (b"<p ", b"n" * 70 + b" "),
    "dashes": (b"<!--", b"-"),
    "nested scripts": (b"<script>", b"<!--<script></script>"),
    "deep svg": (b"<svg>", b"<g></x>"),
    "references": (b"<a href='", b"&aaaaaaa"),
    "NULs": (b"<title>", b"\0"),
}


@pytest.fixture(scope="module", params=WORKLOADS)
def workload(request):
    return request.param, *WORKLOADS[request.param]()


def by_frostwork():
    fields = pytest.importorskip("frostwork").Page().field_all("a", "a::attr(href)")
    return lambda page, label: fields.extract(page, encoding=label).to_dict()["a"]


def by_frostwork_and_can_ada():
    hrefs = by_frostwork()
    base = pytest.importorskip("can_ada").parse(URL)

    def resolved(page, label):
        urls = []
        for href in hrefs(page, label):
            try:  # noqa: SIM105 (`suppress` would slow the peer down)
                urls.append((base + href).href)
            except ValueError:
                pass
        return urls

    return resolved


def turbohtml_parser():
    parse = pytest.importorskip("turbohtml").parse
    return lambda page, label: parse(page, encoding=label) if label else parse(page)


def by_turbohtml():
    parse = turbohtml_parser()
    return lambda page, label: [a.attrs["href"] for a in parse(page, label).select("a[href]")]


class Anchors(html.parser.HTMLParser):
    def __init__(self, page, label):
        super().__init__()
        self.hrefs = []
        self.feed(page.decode(label, "replace"))
        self.close()

    def handle_starttag(self, tag, attributes):
        if tag == "a":
            self.hrefs += [value for name, value in attributes if name == "href"]


def time_pages(measure, row, who, function, pages, label, targets=(), rounds=5):
    def run():
        return [function(page, label) for page in pages]

    size = sum(map(len, pages))
    return measure(row, who, run, items=size, unit="ns/byte", targets=targets, rounds=rounds)


def assert_agree(ours, theirs):
    """frostwork follows libxml2 and not the standard, so a few real links differ."""
    ours, theirs = ({link for page in found for link in page} for found in (ours, theirs))
    assert len(ours ^ theirs) <= 0.02 * len(ours)


@pytest.mark.parametrize("who", ["urlcore", "frostwork", "turbohtml"])
def test_raw_links(measure, workload, who):
    name, pages, label = workload
    row = f"extract_links, raw, {name}"
    if who != "urlcore":
        peer = by_frostwork() if who == "frostwork" else by_turbohtml()
        time_pages(measure, row, who, peer, pages, label, rounds=3)
        return
    extract = forms.load("compiled").extract_links
    targets = [Target("frostwork", 5 if name == "pages" else 1), Target("turbohtml", 1)]
    found = time_pages(
        measure, row, who, lambda page, label: extract(page, encoding=label), pages, label, targets
    )
    peer = by_frostwork()
    assert_agree(found, [peer(page, label) for page in pages])


@pytest.mark.parametrize("who", ["urlcore", "frostwork + can_ada"])
def test_resolved_links(measure, workload, who):
    name, pages, label = workload
    row = f"extract_links, resolved, {name}"
    if who != "urlcore":
        time_pages(measure, row, who, by_frostwork_and_can_ada(), pages, label, rounds=3)
        return
    extract = forms.load("compiled").extract_links
    targets = [Target("frostwork + can_ada", 3 if name == "pages" else 1)]

    def resolved(page, label):
        return extract(page, URL, encoding=label)

    assert any(time_pages(measure, row, who, resolved, pages, label, targets))


@pytest.mark.parametrize("who", ["urlcore", "turbohtml"])
def test_text(measure, workload, who):
    name, pages, label = workload
    row = f"extract_text, {name}"
    if who != "urlcore":
        parse = turbohtml_parser()
        time_pages(measure, row, who, lambda *page: parse(*page).text, pages, label, rounds=3)
        return
    extract = forms.load("compiled").extract_text
    targets = [Target("turbohtml", 3 if name == "pages" else 1)]

    def text(page, label):
        return extract(page, encoding=label)

    assert any(time_pages(measure, row, who, text, pages, label, targets))


@pytest.mark.parametrize("who", ["whole", "16 kB chunks", "extract_links"])
def test_scanner(measure, who):
    core = forms.load("compiled")
    size = CHUNK_SIZE if who == "16 kB chunks" else max(map(len, real_pages()))
    pages = [[page[i : i + size] for i in range(0, len(page), size)] for page in real_pages()]

    def scan(chunks):
        if who == "extract_links":
            return core.extract_links(chunks[0], URL, encoding="utf-8")
        scanner = core.LinkScanner(URL, encoding="utf-8")
        for chunk in chunks:
            scanner.feed(chunk)
        return scanner.close().urls

    found = measure(
        "LinkScanner, pages",
        who,
        lambda: [scan(chunks) for chunks in pages],
        items=sum(map(len, real_pages())),
        unit="ns/byte",
        targets=[Target("whole", within=1.2)] if who == "16 kB chunks" else [],
        rounds=15,
    )
    assert found == [core.extract_links(page, URL, encoding="utf-8") for page in real_pages()]


@pytest.mark.parametrize("who", ["fallback", "fallback, resolved", "html.parser"])
def test_fallback(measure, who):
    with forms.activate("interpreted") as core:
        url = URL if who == "fallback, resolved" else None

        def links(page, label):
            if who == "html.parser":
                return Anchors(page, label).hrefs
            return core.extract_links(page, url, encoding=label)

        targets = [] if who == "html.parser" else [Target("html.parser", 1.5)]
        row = "extract_links, interpreted, pages"
        assert any(time_pages(measure, row, who, links, real_pages(), "utf-8", targets, rounds=2))


@pytest.mark.parametrize("who", ["100 kB", "2 MB"])
@pytest.mark.parametrize("name", HOSTILE)
def test_time_is_linear(measure, name, who):
    core = forms.load("compiled")
    opening, unit = HOSTILE[name]
    page = opening + unit * ((100_000 if who == "100 kB" else 2_000_000) // len(unit)) + b"'>"

    def everything(page, label):
        return core.extract_links(page, URL, encoding=label), core.extract_text(page)

    targets = [Target("100 kB", within=2)] if who == "2 MB" else []
    time_pages(measure, f"hostile page, {name}", who, everything, [page], "utf-8", targets, 3)


@pytest.mark.parametrize("who", ["short base", "200 kB base"])
def test_long_base_is_paid_for_once(measure, who):
    core = forms.load("compiled")
    name = b"x" * (200_000 if who == "200 kB base" else 1)
    page = b"<base href=/%s>" % name + b"<a href=b>" * 20_000
    targets = [Target("short base", within=2)] if who == "200 kB base" else []
    row = "extract_links, 20,000 short links"
    found = measure(row, who, lambda: core.extract_links(page, URL), unit="ms", targets=targets)
    assert found == ["https://example.com/b"] * 20_000
