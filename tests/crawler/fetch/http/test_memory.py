"""Pages that are being read count toward the memory bound."""

import time
import weakref

import pytest

from crawler import check, crawl
from crawler.fetch.http import scheduler
from tests.crawler.server import Raw, anchors, redirect

MEGABYTES = 40


@pytest.fixture(autouse=True)
def small_bound(monkeypatch):
    monkeypatch.setattr(scheduler, "HELD_BYTES", 2**20)


def test_large_pages_wait_for_their_turn_and_do_not_time_out(serve):
    sent, sent_by_then = [], []

    def pieces():
        yield b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n<!--"
        for _ in range(MEGABYTES):
            yield b" " * 2**20
            sent.append(1)

    def slow(request):
        time.sleep(0.5)
        sent_by_then.append(len(sent))
        return redirect(request.path + "r") if len(sent_by_then) < 6 else "Slow"

    site = serve({"/": anchors("slow", 1, 2, 3), **{"/slow" + "r" * n: slow for n in range(6)}})
    site.fallback = lambda request: Raw(pieces())
    records = list(crawl(site.url, timeout=2.8, retries=0))
    assert [record.error for record in records] == [None] * 10
    assert max(sent_by_then) < MEGABYTES  # This much went into the sockets' buffers.


@pytest.mark.parametrize("limit", [{"per_host": 2}, {"workers": 2}])
def test_waiting_pages_do_not_lock_out_the_one_that_is_needed(serve, limit):
    routes = {"/": anchors("old", *range(4)), "/old": redirect("/%7Enew")}
    report = check(serve(routes, fallback=" " * 2**20).url, **limit)
    assert (report.pages, report.complete) == (6, True)


def test_a_page_is_let_go_once_its_record_is(serve):
    site = serve({"/": anchors(*range(8))}, fallback="")
    pages = []
    for record in crawl(site.url):
        pages.append(weakref.ref(record.page))
        assert not any(page() for page in pages[:-1])
    assert len(pages) == 9
