"""Indexing a crawl."""

import sqlite3
import subprocess
import threading
import time

import pytest

from crawler import Index, StoreError
from crawler.index.pages import IndexingCrawl
from crawler.store import Store
from tests.crawler.commands import COMMAND, crawler
from tests.crawler.server import Reply, anchors, redirect

NOINDEX = '<meta name="robots" content="noindex">'


def run(index, start, **options):
    with IndexingCrawl(index, str(start), retries=0, **options) as job:
        for record in job.crawl:
            job.take(record)
    return job.tally


def paths(index, site, query=None):
    urls = [hit.location for hit in index.search(query)] if query else index.locations()
    return sorted(url.removeprefix(site.url) for url in urls)


def test_text_is_indexed_under_the_final_url_without_its_fragment(index, serve):
    site = serve(
        {
            "/": anchors("a#top", "old", "notes.txt"),
            "/a": "<title>First</title><script>hidden</script><p>A <b>w</b>ord",
            "/old": redirect("/new"),
            "/new": "word",
            "/notes.txt": Reply(body="word <b>", headers={"Content-Type": "text/plain"}),
        }
    )
    assert str(run(index, site.url)) == "Indexed 4 pages."
    assert paths(index, site, "word") == ["/a", "/new", "/notes.txt"]
    assert index.search("a word")[0].title == "First"
    assert index.search("hidden") == []


def test_pages_left_out_are_counted_by_reason(index, serve):
    routes = {
        "/meta": NOINDEX + anchors("behind"),
        "/header": Reply(body="text", headers={"X-Robots-Tag": "noindex"}),
        "/image": Reply(body="png", headers={"Content-Type": "image/png"}),
        "/fault": Reply(500),
        "/missing": Reply(404, "text"),
    }
    site = serve({"/": anchors(*routes), "/behind": "text", **routes})
    assert run(index, site.url).left_out == {
        "marked noindex": 2,
        "not HTML or text": 1,
        "status 500": 1,
        "not found": 1,
    }
    assert paths(index, site) == ["/", "/behind"]


def test_indexing_again_drops_only_what_the_site_has_withdrawn(index, serve):
    later = {
        "/changed": "new",
        "/404": Reply(404),
        "/410": Reply(410),
        "/noindex": NOINDEX + "old",
        "/moved": redirect("/changed", 301),
        "/pdf": Reply(body="old", headers={"Content-Type": "application/pdf"}),
        "/detour": redirect("/changed", 302),
        "/500": Reply(500),
        "/401": Reply(401),
        "/403": Reply(403),
        "/slow": lambda request: site.closing.wait(5) and "new",
    }
    site = serve({"/": anchors(*later), **dict.fromkeys(later, "old")})
    run(index, site.url)
    site.routes.update(later)
    assert run(index, site.url, timeout=0.5).dropped == 7
    assert paths(index, site, "old") == ["/500", "/detour", "/slow"]
    assert paths(index, site, "new") == ["/changed"]


@pytest.mark.parametrize("cap", [0, 1])
def test_a_page_that_is_now_excluded_or_forbidden_is_dropped_even_beyond_the_cap(index, serve, cap):
    site = serve({"/": anchors("a", "secret", "private"), "/robots.txt": Reply(404)}, fallback="x")
    run(index, site.url)
    site.routes["/robots.txt"] = "User-agent: *\nDisallow: /private"
    assert run(index, site.url, exclude="secret", max_pages=cap, anywhere=True).dropped == 2
    assert paths(index, site) == ["/", "/a"]


def test_a_robots_file_empties_the_index_only_by_a_rule(index, serve):
    site = serve({"/": anchors("a"), "/a": "text"})
    run(index, site.url)
    site.routes["/robots.txt"] = Reply(503)
    run(index, site.url)
    assert paths(index, site) == ["/", "/a"]
    site.routes["/robots.txt"] = "User-agent: *\nDisallow: /"
    run(index, site.url)
    assert paths(index, site) == []


def test_a_page_that_becomes_a_link_out_of_the_folder_is_dropped_unread(index, folder, tmp_path):
    root = folder({"index.html": anchors("a.html"), "a.html": "old"})
    run(index, root)
    (tmp_path / "private.html").write_text("walrus")
    (root / "a.html").unlink()
    (root / "a.html").symlink_to(tmp_path / "private.html")
    run(index, root)
    assert index.search("old walrus", match="any") == []


def test_a_page_is_indexed_once_whatever_its_session_id(index, serve):
    site = serve(fallback="text")
    for session in "a" * 32, "b" * 32:
        site.routes["/"] = anchors(f"a?PHPSESSID={session}")
        run(index, site.url)
    assert paths(index, site) == ["/", "/a"]


def test_a_crawl_brings_link_texts_canonical_urls_and_readings(index, serve):
    ruby = "<ruby>図<rt>と</rt>書<rt>しょ</rt></ruby>"
    home = "<a href='/tea#top'>Oolong</a> <a href='/tea?ref=nav'>more</a>"
    site = serve({"/": home}, fallback=f"<link rel=canonical href=/tea><p>Leaves {ruby}")
    run(index, site.url)
    for query, wanted in ("oolong", ["/", "/tea"]), ("図書 としょ", ["/tea"]):
        urls = [hit.location for hit in index.search(query, rank="bm25")]
        assert sorted(url.removeprefix(site.url) for url in urls) == wanted


def test_a_page_cap_drops_nothing(index, serve):
    site = serve({"/": anchors("a", "b"), "/a": "text", "/b": "text"})
    run(index, site.url)
    run(index, site.url, max_pages=1)
    assert paths(index, site) == ["/", "/a", "/b"]


def test_a_page_that_is_only_checked_keeps_its_text(index, serve):
    site = serve({"/in/": anchors("/out"), "/out": "text"})
    run(index, f"{site.url}/in/", prefix=site.url)
    run(index, f"{site.url}/in/", checking=True, external=True)
    assert site.paths.count("/out") == 2 and paths(index, site, "text") == ["/out"]


def test_a_page_no_longer_linked_is_dropped_only_if_it_is_gone(index, serve):
    site, other = serve({"/": anchors("a", "b"), "/a": "x", "/b": "x"}), serve({"/": "x"})
    run(index, other.url)
    run(index, site.url)
    site.routes = {"/": "no links", "/b": "x"}
    run(index, site.url, anywhere=True)
    assert set(index.locations()) == {f"{site.url}/", f"{site.url}/b", f"{other.url}/"}
    assert other.paths == ["/"]


def test_a_deleted_file_is_dropped_even_beyond_the_cap(index, tmp_path):
    (tmp_path / "index.html").write_text(anchors("a b.html", "é.html"))
    for name in "a b.html", "é.html":
        (tmp_path / name).write_text("text")
    run(index, tmp_path)
    (tmp_path / "a b.html").unlink()
    run(index, tmp_path, max_pages=1)
    assert [url.rpartition("/")[2] for url in index.locations()] == ["%C3%A9.html", "index.html"]


def test_fresh_empties_the_index_unless_the_start_fails(index, serve):
    site = serve({"/": "text"})
    index.add("/earlier", "text")
    run(index, f"{site.url}/mistyped", fresh=True)
    assert paths(index, site) == ["/earlier"]
    run(index, site.url, fresh=True)
    assert paths(index, site) == ["/"]
    site.routes["/"] = NOINDEX
    run(index, site.url, fresh=True)
    assert paths(index, site) == []


def test_fresh_keeps_the_index_if_the_start_refreshes_to_a_missing_page(index, serve):
    site = serve({"/": '<meta http-equiv="refresh" content="0; url=/gone">Moved'})
    index.add("/earlier", "text")
    run(index, site.url, fresh=True)
    assert paths(index, site) == ["/earlier"]


def test_changes_keep_their_order_across_background_batches(index, serve, monkeypatch):
    monkeypatch.setattr("crawler.index.backlog._BATCH_BYTES", 10)
    index.add("/earlier", "text")
    site = numbered_site(serve, 40)
    run(index, f"{site.url}/0", fresh=True)
    assert paths(index, site) == sorted(f"/{n}" for n in range(40))
    assert [hit.count for hit in index.search("word", partial=True)] == [1] * 40


def test_words_survive_a_commit_that_fails(index, serve):
    site = serve({"/": anchors("a"), "/a": "text"})

    def fail_once():
        index.store.before_commit.remove(fail_once)
        raise sqlite3.OperationalError("database or disk is full")

    with IndexingCrawl(index, site.url) as job:
        job.take(next(job.crawl))
        index.store.before_commit.append(fail_once)
        with pytest.raises(StoreError), index.store.transaction():
            pass
    assert paths(index, site) == ["/"]


def numbered_site(serve, pages):
    routes = {f"/{n}": f"word{n} " + anchors(2 * n + 1, 2 * n + 2) for n in range(pages)}
    return serve(routes)


def test_the_command_takes_50_pages_breadth_first_with_any_threads(serve, tmp_path):
    site = numbered_site(serve, 200)
    (tmp_path / "q").write_text("word")
    lines = sorted(f'"{site.url}/{n}", 1, 1\n' for n in range(50))
    for threads in 1, 8:
        done = crawler("index", "-u", f"{site.url}/0", "-q", tmp_path / "q", "-t", threads)
        assert done.stdout == f"word\n{''.join(lines)}\n"
        assert "Indexed 50 pages" in done.stderr and "--max-pages" in done.stderr


@pytest.mark.parametrize("start", [NOINDEX + "text", Reply(404)])
def test_the_command_fails_when_no_page_is_indexed(serve, start):
    assert crawler("index", "-u", serve({"/": start}).url).returncode == 2


def test_a_full_disk_gets_one_line_and_loses_no_page(serve, tmp_path):
    resource = pytest.importorskip("resource")
    site = serve({"/": anchors(*range(8))}, fallback="word " * 200_000)
    flags = ["index", "-u", site.url, "--store", tmp_path / "s.db"]
    full = crawler(
        *flags, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2**20,) * 2)
    )
    assert full.returncode == 2 and len(full.stderr.splitlines()) == 1
    crawler(*flags)
    with Index(tmp_path / "s.db") as index:
        assert [hit.count for hit in index.search("word")] == [200_000] * 8


def test_a_killed_crawl_resumes_to_the_same_index(serve, tmp_path):
    site = numbered_site(serve, 30)
    flags = ["index", "-u", f"{site.url}/0", "--max-pages", "30"]
    crawler(*flags, "-i", tmp_path / "unbroken")
    page, killed, path = site.routes["/20"], threading.Event(), tmp_path / "s.db"
    site.routes["/20"] = lambda request: killed.wait(60) and page
    with Store(path) as store, subprocess.Popen([*COMMAND, *flags, "--store", path]) as process:
        index, deadline = Index(store), time.monotonic() + 20
        while not len(index) and time.monotonic() < deadline:
            time.sleep(0.05)
        process.kill()
        assert 0 < len(index) <= 20
    killed.set()
    done = crawler(*flags, "--store", path, "-i", tmp_path / "resumed")
    assert "Indexed 30 pages" in done.stderr and site.paths.count("/0") == 2
    assert (tmp_path / "resumed").read_text() == (tmp_path / "unbroken").read_text()


def test_a_start_that_is_gone_is_dropped_and_the_rest_stay(serve, tmp_path):
    site = serve({"/": anchors("a"), "/a": "word"})
    words = "index", "-u", site.url, "--store", tmp_path / "site.db"
    assert crawler(*words).returncode == 0
    del site.routes["/"]
    assert crawler(*words).returncode == 2
    with Index(tmp_path / "site.db") as index:
        assert paths(index, site) == ["/a"]


def test_a_crawl_merges_the_index_unless_it_adds_little(index, folder):
    def segments():
        sql = "SELECT count(DISTINCT segid) FROM search_words_idx"
        return index.store.db.execute(sql).fetchone()[0]

    for number in range(4):
        index.add(f"note {number}", "word")
    root = folder({"0.html": "word", "1.html": anchors("0.html", "2.html"), "2.html": "word"})
    run(index, root / "0.html")
    assert segments() == 5
    run(index, root / "1.html")
    assert segments() == 1 and len(index.search("word")) == 6
