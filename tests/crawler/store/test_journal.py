import resource
import signal
import subprocess
import threading
import time
from itertools import islice

import pytest

from crawler import StoreError, check, crawl, results
from crawler.store import Store
from tests.crawler.commands import COMMAND, crawler
from tests.crawler.server import anchors, redirect


@pytest.fixture
def site(serve):
    def page(number):
        return anchors(f"{2 * number}", f"{2 * number + 1}#x", f"old{number % 3}", "mailto:a@b")

    routes = {f"/{number}": page(number) for number in range(1, 12)}
    return serve({**routes, "/old0": redirect("new"), "/old1": redirect("5"), "/new": ""})


def facts(records):
    return [record._replace(page=None, replayed=False) for record in records]


def test_a_crawl_stopped_after_any_record_ends_as_an_unbroken_one(site, tmp_path):
    unbroken = crawl(f"{site.url}/1")
    expected = facts(unbroken)
    for count in range(1, len(expected) + 1):
        store = tmp_path / f"{count}.db"
        with crawl(f"{site.url}/1", store=store) as job:
            list(islice(job, count))
        job = crawl(f"{site.url}/1", store=store)
        records = list(job)
        assert facts(records) == expected
        assert count - 2 <= sum(record.replayed for record in records) < count
        assert (job.left_out, job.progress()[:4]) == (unbroken.left_out, unbroken.progress()[:4])


def test_a_resumed_crawl_does_not_ask_again_and_fresh_does(site, tmp_path):
    options = {"store": tmp_path / "s.db"}
    for fresh in (False, True):
        with crawl(f"{site.url}/1", **options) as job:
            list(islice(job, 5))
        site.requests.clear()
        list(crawl(f"{site.url}/1", fresh=fresh, **options))
        assert ("/1" in site.paths) == fresh


def test_a_finished_crawl_is_done_anew(serve, tmp_path):
    site = serve({"/": anchors("a")})
    assert len(check(site.url, store=tmp_path / "s.db").broken) == 1
    site.routes["/a"] = ""
    assert check(site.url, store=tmp_path / "s.db").broken == []


def test_a_start_that_fails_leaves_the_earlier_crawl_in_place(site, tmp_path):
    with Store(tmp_path / "s.db") as store:
        list(crawl(f"{site.url}/1", store=store))
        before = results.pages(store)
        list(crawl(f"{site.url}/typo", store=store, fresh=True))
        assert results.pages(store) == before != []


@pytest.mark.parametrize(("path", "options"), [("/2", {}), ("/1", {"text": True})])
def test_another_start_or_other_options_do_not_resume(site, tmp_path, path, options):
    with crawl(f"{site.url}/1", store=tmp_path / "s.db") as job:
        list(islice(job, 3))
    with pytest.raises(StoreError, match="`fresh`"):
        crawl(site.url + path, store=tmp_path / "s.db", **options)


def test_two_crawls_cannot_mix_their_rows(site, tmp_path):
    first = crawl(f"{site.url}/1", store=tmp_path / "s.db")
    list(islice(first, 3))
    second = facts(crawl(f"{site.url}/1", store=tmp_path / "s.db"))
    with pytest.raises(StoreError, match="another crawl has taken over"):
        list(first)
    assert second == facts(crawl(f"{site.url}/1"))


@pytest.mark.parametrize(
    ("command", "how", "status"),
    [("crawl", signal.SIGINT, 130), ("check", signal.SIGINT, 3), ("check", signal.SIGKILL, -9)],
)
def test_a_killed_command_goes_on_where_it_was(site, tmp_path, command, how, status):
    words = [command, f"{site.url}/1", "--store", str(tmp_path / "s.db")]
    expected = crawler(*words[:2])
    page, reached = site.routes["/9"], threading.Event()
    site.routes["/9"] = lambda request: reached.set() or (site.closing.wait() and page)
    with subprocess.Popen(
        [*COMMAND, *words], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as run:
        assert reached.wait(30)
        with Store(tmp_path / "s.db") as store:
            deadline = time.monotonic() + 20
            while len(results.pages(store)) < 3 and time.monotonic() < deadline:
                time.sleep(0.05)
        run.send_signal(how)
        assert b"Traceback" not in run.communicate()[1]
    assert run.returncode == status
    site.routes["/9"] = page
    site.requests.clear()
    resumed = crawler(*words)
    assert (resumed.stdout, resumed.returncode) == (expected.stdout, expected.returncode)
    assert "Resuming" in resumed.stderr
    assert not {"/1", "/2"} & set(site.paths)


def test_a_full_disk_is_named_and_the_crawl_resumes(folder, tmp_path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))

    pages = {f"{n}.html": anchors(*(f"{n + step}.html" for step in range(40))) for n in range(300)}
    words = ["check", folder(pages), "--store", tmp_path / "s.db"]
    stopped = crawler(*words, preexec_fn=limit_files)
    assert stopped.returncode == 3
    assert "free disk space" in stopped.stderr
    resumed = crawler(*words)
    assert "Resuming" in resumed.stderr
    assert resumed.stdout == crawler(*words[:2]).stdout
