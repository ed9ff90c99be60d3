"""The compiled core leaks nothing, and threads that share its objects cannot corrupt them."""

import contextlib
import functools
import gc
import pickle
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy
import pyarrow
import pytest

import urlcore
from urlcore import canonicalize

CLEAN = "https://example.com/a/b?c=d"
MESSY = "HTTP://user:pw@Example.com:80/a/../größe?b=%7e&a=1&utm_id=2#top"
BAD = "http://user:pw@[bad/"
BASE = "https://example.com/docs/"
ROWS = [CLEAN, MESSY, None, MESSY.encode(), BAD]
ARRAY = pyarrow.array([CLEAN, MESSY, None, BAD])
HTML = f"<title>t</title><base href=/x/><p id=i><a href='{BAD}'>é</a><a href=a&amp;b>".encode()
EDITS = {"sort_query": True, "drop_params": urlcore.TRACKING_PARAMS, "drop_userinfo": True}
INPUTS = [CLEAN, MESSY, BAD, BASE, ROWS, ROWS[3], ARRAY, HTML]


@pytest.fixture(autouse=True)
def compiled(require):
    require(urlcore.COMPILED, "the compiled core")


def failing(kind, call, *arguments, **options):
    def run():
        try:
            call(*arguments, **options)
        except kind:
            return
        raise AssertionError(f"no {kind.__name__}")

    return run


def scanned(**options):
    scanner = urlcore.LinkScanner(BASE, **options)
    scanner.feed(HTML[:30])
    scanner.feed(HTML[30:])
    return pickle.dumps(scanner.close())


CALLS = {
    "clean": (300_000, lambda: canonicalize(CLEAN)),
    "messy": (200_000, lambda: canonicalize(MESSY)),
    "base": (100_000, lambda: canonicalize("../a", BASE + MESSY[:1])),
    "options": (100_000, lambda: canonicalize(MESSY, **EDITS)),
    "fingerprint": (100_000, lambda: urlcore.fingerprint(MESSY, signed=True)),
    "null": (100_000, lambda: canonicalize(BAD, errors="null")),
    "international": (5_000, lambda: canonicalize(["//Bücher.de", "//\u200d.de"], errors="null")),
    "bad URL": (30_000, failing(urlcore.InvalidURL, canonicalize, BAD)),
    "bad base": (10_000, failing(urlcore.InvalidURL, canonicalize, "a", BAD)),
    "surrogate": (10_000, failing(urlcore.InvalidURL, canonicalize, "/\ud800")),
    "wrong type": (10_000, failing(TypeError, canonicalize, 7)),
    "bad option": (10_000, failing(ValueError, canonicalize, CLEAN, errors="?")),
    "bad row": (10_000, failing(urlcore.InvalidURL, canonicalize, ROWS)),
    "bad Arrow row": (3_000, failing(urlcore.InvalidURL, urlcore.fingerprint, ARRAY)),
    "list": (20_000, lambda: canonicalize(ROWS, errors="null")),
    "Arrow": (3_000, lambda: canonicalize(ARRAY, ARRAY, errors="null")),
    "parts": (3_000, lambda: (urlcore.parts(MESSY), urlcore.parts(ROWS, errors="null"))),
    "lines": (10_000, lambda: urlcore.Canonicalizer(BASE).lines(b"a\n\nhttp://[\n")),
    "URL": (5_000, lambda: urlcore.URL(MESSY).resolve("a").canonical().host),
    "VisitedSet": (3_000, lambda: urlcore.VisitedSet(errors="null").add_many(ROWS)),
    "links": (10_000, lambda: urlcore.extract_links(HTML, BASE)),
    "text": (10_000, lambda: urlcore.extract_text(HTML, encoding="shift_jis")),
    "bad page URL": (3_000, failing(urlcore.InvalidURL, urlcore.extract_links, HTML, BAD)),
    "page": (3_000, lambda: scanned(assets=True, text=True)),
}
# The smallest leak is 16 bytes a call, so the fewest calls above would lose twice this.
NOISE = 24_000
# CPython keeps the last few thousand names that C code has looked up.
forget_attribute_names = getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache


def in_use():
    """tracemalloc sees the core's own buffers too, since they come from Python's allocator."""
    gc.collect()
    forget_attribute_names()
    memory = tracemalloc.get_traced_memory()[0] + pyarrow.total_allocated_bytes()
    return memory, sum(map(sys.getrefcount, INPUTS))


def growth(count, call):
    """The bytes, and the references to inputs, that `count` calls leave behind."""
    for _ in range(100):
        call()
    tracemalloc.start()
    try:
        call()
        before = in_use()
        for _ in range(count):
            call()
        after = in_use()
    finally:
        tracemalloc.stop()
    return after[0] - before[0], after[1] - before[1]


@pytest.mark.parametrize("name", CALLS)
def test_a_million_calls_leak_nothing(name):
    assert sum(count for count, _ in CALLS.values()) >= 1_000_000
    memory, references = growth(*CALLS[name])
    assert memory < NOISE
    assert references == 0


def test_a_leak_would_be_seen():
    kept = []
    memory, references = growth(3_000, lambda: kept.extend((CLEAN, object())))
    assert memory > NOISE
    assert references == 3_000


def together(*jobs):
    """Start the jobs at once, switching between them as often as Python will."""
    barrier = threading.Barrier(len(jobs))

    def run(job):
        barrier.wait()
        return job()

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(len(jobs)) as pool:
            return list(pool.map(run, jobs))
    finally:
        sys.setswitchinterval(interval)


def repeat_while_changing(call, change, times):
    """The results of `call`, while another thread does nothing but `change`."""
    done = threading.Event()

    def calls():
        try:
            return [call() for _ in range(times)]
        finally:
            done.set()

    def changes():
        while not done.is_set():
            change()

    return together(calls, changes)[0]


def test_threads_that_share_a_canonicalizer_get_their_own_results():
    shared = urlcore.Canonicalizer(errors="null", **EDITS)

    def job(number):
        # An international host calls back into Python in the middle of a parse.
        base = f"https://bücher{number}.example/{'x' * 300 * number}/"
        rows = [f"./{row}?b&a" if row % 9 else f"//é{row}.example/" for row in range(300)] + [BAD]
        expected = [shared(row, base) for row in rows]

        def run():
            for _ in range(5):
                assert [shared(row, base) for row in rows] == expected
                assert shared(rows, base) == expected
                assert shared(pyarrow.array(rows), base).to_pylist() == expected

        return run

    together(*map(job, range(4)))


def test_a_shared_visited_set_calls_each_url_new_once_while_it_grows():
    visited = urlcore.VisitedSet()
    urls = [f"{BASE}{number}" for number in range(60_000)]

    def in_columns():
        return sum(visited.add_many(urls[row : row + 500]).sum() for row in range(0, 60_000, 500))

    def reading():
        for _ in range(20):
            assert CLEAN not in visited
            assert len(pickle.loads(pickle.dumps(visited))) <= len(visited)
        return 0

    new = together(in_columns, in_columns, lambda: sum(map(visited.add, urls[::-3])), reading)
    assert sum(new) == len(visited) == len(urls)


def test_a_shared_scanner_takes_whole_chunks_in_turn():
    scanner = urlcore.LinkScanner(BASE, encoding="utf-8", text=True)
    chunk = b"<a href=x>y</a>" * 200  # Long enough to be scanned without the GIL.

    def feeding():
        for _ in range(30):
            scanner.feed(chunk)

    def peeking():
        for _ in range(5):
            assert len(scanner.page().links) % 200 == 0

    together(feeding, feeding, feeding, peeking)
    assert scanner.close().urls == [BASE + "x"] * 18_000


def test_threads_may_build_the_members_of_one_page():
    def page():
        scanner = urlcore.LinkScanner(BASE, text=True, assets=True)
        scanner.feed(HTML * 100 + "<a href=//bücher.example/?é>".encode() * 100)
        return scanner.close()

    expected = page()
    for _ in range(5):
        compare = functools.partial(page().__eq__, expected)
        assert together(*[compare] * 4) == [True] * 4


@pytest.mark.parametrize("size", [2_000, 20_000])
def test_a_list_may_be_emptied_while_it_is_read(size):
    rows = []

    def refill():
        rows[:] = [f"{BASE}./{row % 2}" for row in range(size)]  # Frees the strings in use.
        del rows[size // 2 :]

    def call():
        with contextlib.suppress(RuntimeError):  # It changed size between two batches.
            return set(canonicalize(rows))
        return set()

    refill()
    assert set().union(call(), *repeat_while_changing(call, refill, 30)) == {BASE + "0", BASE + "1"}


def test_a_bytearray_may_be_resized_while_it_is_read():
    html, url = bytearray(b"<a href=x>" * 400), bytearray(b"/x")

    def resize():
        for data, unit in (html, b"<a href=x>"), (url, b"/x"):
            data[:] = unit * (400 if len(data) > 5000 else 4000)

    def call():
        return {*urlcore.extract_links(html), *canonicalize([url])[0].split("/")[1:]}

    assert repeat_while_changing(call, resize, 100) == [{"x"}] * 100


def test_arrow_memory_may_be_overwritten_while_it_is_read():
    """That breaks Arrow's rules, so any rows may come back, but no other memory is touched."""
    _, *buffers = pyarrow.array([CLEAN, MESSY] * 1000).buffers()
    originals = [numpy.frombuffer(buffer, numpy.uint8) for buffer in buffers]
    memory = [original.copy() for original in originals]
    array = pyarrow.Array.from_buffers(
        pyarrow.string(), 2000, [None, *map(pyarrow.py_buffer, memory)]
    )
    offsets, text = memory[0].view(numpy.int32), memory[1]

    def scribble():
        offsets[1::7] += 20
        offsets[2::50] = 2**30
        text[::5] = ord(" ")
        for target, original in zip(memory, originals, strict=True):
            target[:] = original

    results = repeat_while_changing(lambda: len(canonicalize(array, errors="null")), scribble, 100)
    assert results == [2000] * 100
