import threading
import time
from email.utils import formatdate
from itertools import islice, pairwise

import pytest

from crawler import check, crawl
from crawler.fetch.http import hosts, scheduler
from crawler.fetch.http.responses import failed_status
from tests.crawler.server import Raw, Reply, anchors, redirect


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(scheduler, "RETRY_SECONDS", 0.01)
    monkeypatch.setattr(scheduler, "BUSY_SECONDS", 0.05)


def gaps(site):
    return [later.time - earlier.time for earlier, later in pairwise(site.requests)]


@pytest.mark.parametrize(
    ("is_own", "per_host", "limit"), [(True, None, 8), (False, None, 2), (False, 3, 3)]
)
def test_a_host_gets_its_limit_of_requests_at_once_and_no_more(serve, is_own, per_host, limit):
    together, slots = threading.Barrier(limit, timeout=20), threading.Semaphore(limit)

    def page(request):
        if not slots.acquire(blocking=False):
            return Reply(418)
        together.wait()
        time.sleep(0.02)
        slots.release()
        return ""

    site = serve({"/robots.txt": ""}, fallback=page)
    home = site if is_own else serve()
    home.routes["/"] = anchors(*(f"{site.url}/{n}" for n in range(3 * limit)))
    assert {record.status for record in crawl(home.url, external=True, per_host=per_host)} == {200}


def test_redirect_targets_are_fetched_side_by_side(serve):
    together = threading.Barrier(8, timeout=20)
    routes = {f"/{number}": redirect(f"/{number}/") for number in range(8)}
    site = serve({"/robots.txt": "", "/": anchors(*range(8)), **routes})
    site.fallback = lambda request: together.wait() * ""
    assert not any(record.error for record in crawl(site.url, retries=0))


@pytest.mark.parametrize(
    ("robots", "options"), [("User-agent: *\nCrawl-delay: 0.1", {}), ("", {"delay": 0.1})]
)
def test_requests_keep_their_distance(serve, robots, options):
    site = serve({"/robots.txt": robots, "/": anchors(*"abc")})
    assert len(list(crawl(site.url, **options))) == 4
    assert min(gaps(site)) >= 0.1


@pytest.mark.parametrize("fault", [*map(Reply, (500, 502, 503, 429, 520, 524)), Raw([])])
def test_a_transient_failure_is_retried(serve, fault):
    site = serve({"/": lambda request: fault if len(site.paths) < 3 else ""})
    assert [record.status for record in crawl(site.url)] == [200]


def test_retries_end_and_a_404_gets_none(serve):
    site = serve({"/": anchors("a", "gone"), "/a": Reply(500)})
    assert [record.status for record in crawl(site.url)] == [200, 500, 404]
    assert sorted(site.paths) == ["/", "/a", "/a", "/a", "/gone"]


def test_a_busy_answer_pauses_the_whole_host(serve):
    site = serve({"/": anchors("a", "b"), "/a": Reply(503, headers={"Retry-After": "0.3"})})
    list(crawl(site.url, workers=1, retries=0))
    assert gaps(site)[-1] >= 0.3


def test_a_host_that_allows_one_request_at_a_time_loses_no_page(serve):
    slot = threading.Lock()

    def page(request):
        if not slot.acquire(blocking=False):
            return Reply(429)
        time.sleep(0.003)
        slot.release()
        return ""

    report = check(serve({"/": anchors(*range(60))}, fallback=page).url)
    assert (report.pages, report.unverified) == (61, [])


def test_a_pause_is_capped_and_a_host_that_stays_busy_is_given_up(serve, monkeypatch):
    monkeypatch.setattr(hosts, "PROBE_PAUSE", 0.05)
    site = serve({"/robots.txt": "", "/": anchors(*range(50))})
    site.fallback = Reply(429, headers={"Retry-After": 21600})
    assert len(check(site.url, workers=1).unverified) == 50
    assert len(site.paths) == 4


def test_retry_after_may_be_a_date_or_junk():
    assert (
        90
        < failed_status(429, formatdate(time.time() + 100, usegmt=True)).detail.retry_after
        <= 100
    )
    assert [failed_status(429, text).detail.retry_after for text in ("soon", "-5", "nan")] == [
        None,
        0,
        0,
    ]


def hang(site):
    return lambda request: site.closing.wait() and ""


@pytest.mark.parametrize("robots", ["", "User-agent: *\nCrawl-delay: 0.001"])
def test_a_stuck_host_holds_up_no_other_and_the_order_stays(serve, robots):
    """The first host answers only once every other host has been asked for all of its URLs."""
    asked = threading.Semaphore(0)
    others = [
        serve({"/robots.txt": ""}, fallback=lambda r: asked.release() or "") for _ in range(9)
    ]
    stuck = serve({"/robots.txt": robots})
    released = threading.Event()
    stuck.fallback = lambda request: Reply(200 if released.wait(20) else 418)
    links = [f"{stuck.url}/{n}" for n in range(1200)]
    links += [f"{other.url}/{n}" for other in others for n in range(3)]

    def release():
        if all(asked.acquire(timeout=20) for _ in range(27)):
            released.set()

    threading.Thread(target=release, daemon=True).start()
    records = crawl(serve({"/": anchors(*links)}).url, external=True, workers=4)
    with records:
        first = list(islice(records, 1, 11))
    assert [(record.url, record.status) for record in first] == [(url, 200) for url in links[:10]]


@pytest.mark.parametrize(("has_answered", "tried"), [(False, 4), (True, 17)])
def test_a_host_that_keeps_hanging_is_given_up(serve, has_answered, tried):
    other = serve({"/robots.txt": "", "/0": "" if has_answered else None})
    other.fallback = hang(other)
    site = serve({"/": anchors(*(f"{other.url}/{n}" for n in range(40)))})
    records = list(crawl(site.url, external=True, timeout=0.5, per_host=8 if has_answered else 2))
    assert {record.error for record in records[2:]} == {"timeout"}
    assert tried <= len(other.paths) < tried + 8


def test_ones_own_site_is_never_given_up_for_timeouts(serve):
    site = serve({"/robots.txt": "", "/": anchors(*range(24), "last"), "/last": ""})
    site.fallback = hang(site)
    assert list(crawl(site.url, timeout=0.5))[-1].status == 200


@pytest.mark.parametrize(
    ("page", "options"),
    [
        ("x" * 10_000, {"body": True}),
        ("x" * 10_000, {"text": True}),
        (anchors(*["#a"] * 50), {}),
    ],
    ids=["bytes", "text", "links"],
)
def test_answers_that_wait_for_their_turn_are_bounded_in_bytes(serve, monkeypatch, page, options):
    def slow(request):
        time.sleep(0.5)
        asked_meanwhile.append(len(site.paths))
        return ""

    asked_meanwhile = []
    monkeypatch.setattr(scheduler, "HELD_BYTES", 100_000)
    site = serve({"/": anchors("slow", *range(200)), "/slow": slow}, fallback=page)
    assert [record.status for record in crawl(site.url, **options)] == [200] * 202
    assert asked_meanwhile[0] <= 2 + 10 + 8


def test_an_accepted_status_is_not_retried(serve):
    site = serve({"/": anchors("a"), "/a": Reply(500)})
    list(crawl(site.url, accept=[500]))
    assert site.paths == ["/", "/a"]


@pytest.mark.parametrize("per_host", [None, 8])
def test_many_hosts_keep_few_connections_open(serve, names, per_host):
    def page(request):
        open_counts.append(sum(connection.fileno() >= 0 for connection in others.connections))
        return Reply(404)

    open_counts = []
    others = serve(fallback=page)
    names.update({f"host{number}.test": "127.0.0.1" for number in range(300)})
    site = serve({"/": anchors(*(f"//{name}:{others.port}/{n}" for name in names for n in "ab"))})
    assert len(check(site.url, external=True, per_host=per_host).broken) == 600
    assert max(open_counts) < 230
