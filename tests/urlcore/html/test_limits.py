"""The limits on one page's links."""

import tracemalloc

import pytest

from tests.urlcore.html.scanning import URL, scan

LONG_BASE = f"<base href=/{'x' * 200_000}/>"


@pytest.mark.parametrize(
    "link", ["<a href=b>", "<a href=é>", "<iframe srcdoc='<base href=b>'></iframe>"]
)
def test_links_that_each_copy_a_long_base_are_refused(core, link):
    html = LONG_BASE + link * 400
    with pytest.raises(core.TooManyLinks, match=r"more than 64 MiB.*base URL"):
        core.extract_links(html, URL, assets="iframe" in link)
    page = scan(core, html, assets=True)
    with pytest.raises(core.TooManyLinks):
        _ = page.links
    with pytest.raises(core.TooManyLinks):
        page.resolve(["b"] * 400)


def test_links_that_fail_only_once_the_base_is_copied_are_refused(core):
    html = f"<base href=/{'x' * 2_097_100}/>" + f"<a href={'b' * 100}>" * 40
    with pytest.raises(core.TooManyLinks):
        core.extract_links(html, URL)


def test_long_base_is_no_fault_when_the_links_are_short(core):
    html = LONG_BASE + "<a href=../b><iframe srcdoc='<a href=/b>'></iframe>" * 400
    assert core.extract_links(html, URL, assets=True) == ["https://example.com/b"] * 800


@pytest.mark.slow
def test_two_million_links_are_the_most(core):
    html = "<img srcset='" + "a, " * 2_000_000 + "'>"
    assert len(core.extract_links(html, assets=True)) == 2_000_000
    with pytest.raises(core.TooManyLinks, match="more than 2,000,000 links"):
        core.extract_links(html + "<a href=a>", assets=True)


def test_text_that_many_links_would_each_repeat_is_refused(core):
    html = f"<a href=a srcset='{'b, ' * 400}'>{'x' * 200_000}"
    with pytest.raises(core.TooManyLinks, match="more than 64 MiB"):
        core.page_parts(html, assets=True)
    assert len(core.extract_links(html, assets=True)) == 401


@pytest.mark.parametrize(
    ("html", "encoding"),
    [(b"<a href=x>" + b"ab " * 30_000, "utf-8"), (b"<p>" + b"\x81 " * 45_000, "shift_jis")],
    ids=["unclosed anchor", "invalid Shift_JIS"],
)
def test_memory_is_a_few_times_the_page(core, html, encoding):
    scan(core, html[:100], encoding=encoding, text=True).text.strip()  # Tables are filled once.
    tracemalloc.start()
    page = scan(core, html, encoding=encoding, text=True)
    assert len(page.text) + sum(map(len, page.link_texts)) >= len(html) - 3
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 12 * len(html)
