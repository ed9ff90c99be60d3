import random
import sys
import threading
import tracemalloc

import pytest

from tests import forms
from tests.urlcore.html.scanning import URL, random_sizes, scan

LIMIT = 16 * 1024 * 1024


def test_what_was_seen_can_be_read_between_feeds(core):
    for label in (None, "utf-8"):
        scanner = core.LinkScanner(URL, encoding=label, text=True)
        scanner.feed(b"<a href=a>One</a><a href='b' ")
        early = scanner.page()
        scanner.feed(b"> two<base href=/>")
        assert (early.urls, early.text) == (["https://example.com/dir/a"], "One")
        assert scanner.close().urls == ["https://example.com/a", "https://example.com/b"]
        assert scanner.page() is scanner.close()


def test_misuse_is_named(core):
    for first, second in (("a", b"b"), (b"a", "b")):
        scanner = core.LinkScanner()
        scanner.feed(first)
        with pytest.raises(TypeError, match="all bytes or all str"):
            scanner.feed(second)
    scanner.close()
    with pytest.raises(ValueError, match="closed"):
        scanner.feed(b"c")


@pytest.mark.parametrize(
    ("opening", "filler", "closing"),
    [
        (b"<script>", b"x", b"</script>"),
        (b"<script><!--<script>", b"x", b"--></script>"),
        (b"<style>", b"x", b"</style>"),
        (b"<!--", b"x", b"-->"),
        (b"<?", b"x", b">"),
        (b"<p title='", b"x", b"'>"),
        (b"<p", b"x", b">"),
        (b"<p ", b"x", b">"),
        (b"<p>", b" ", b""),
    ],
)
def test_memory_follows_what_is_kept(core, opening, filler, closing):
    scanner = core.LinkScanner(text=True, assets=True)
    chunk = filler * 100_000
    scanner.feed(opening + chunk)
    tracemalloc.start()
    for _ in range(50):
        scanner.feed(chunk)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    scanner.feed(closing + b"<a href=x>")
    assert scanner.close().urls == ["x"]
    assert peak < 1_000_000


def test_inline_image_at_the_limit_is_a_link(core):
    image = "data:image/png;base64,".ljust(LIMIT, "A")
    assert core.extract_links(f"<img src='{image}'>", URL, assets=True) == [image]


@pytest.mark.parametrize("size", [100_001, 2 * LIMIT])
def test_value_over_the_limit_is_invalid(core, size):
    html = b"<a href='" + b"x" * (LIMIT + 1) + b"'><a href=/next>"
    page = scan(core, html, sizes=lambda: size, encoding="utf-8")
    assert (page.urls, page.invalid) == (["https://example.com/next"], ["x" * 256 + "..."])


@pytest.mark.parametrize("label", [None, "utf-8", "gb18030", "utf-16", "iso-2022-jp"])
def test_binary_data_reads_the_same_in_any_chunks(core, label):
    generator = random.Random(label)
    pieces = [b"<a href=", b"<img srcset=", b">", b"&#", b"\x1b$B", b"\x1b(B", b"\r", b"\n"]
    html = b"".join(generator.choice(pieces) + generator.randbytes(2) for _ in range(1500))
    options = {"encoding": label, "assets": True, "text": True}
    assert scan(core, html, sizes=random_sizes(2), **options) == scan(core, html, **options)


def test_threads_that_share_a_scanner_take_turns(core):
    scanner = core.LinkScanner(encoding="utf-8")

    def work():
        for _ in range(10):
            scanner.feed(b"<a href=x>".ljust(100) * 50)
            scanner.page()

    threads = [threading.Thread(target=work) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert scanner.close().urls == ["x"] * 2000


def test_other_threads_run_during_a_scan(require):
    """With forced switches put off, the other thread runs only if the scan frees the GIL."""
    core = forms.load("compiled")
    require(core.COMPILED, "the compiled core")
    scanner = core.LinkScanner(encoding="utf-8")
    chunk = b"<p>text</p>" * 100_000
    go, ran = threading.Event(), threading.Event()
    thread = threading.Thread(target=lambda: go.wait() and ran.set())
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        scanner.feed(chunk)
        thread.start()
        go.set()
        assert any(scanner.feed(chunk) or ran.is_set() for _ in range(5000))
    finally:
        sys.setswitchinterval(interval)
        thread.join()
