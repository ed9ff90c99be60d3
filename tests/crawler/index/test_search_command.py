import json
import os
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing
from itertools import islice

import pytest

from crawler import Index
from crawler.index.pages import IndexingCrawl
from crawler.store import Store
from tests.crawler.commands import COMMAND, crawler
from tests.crawler.server import anchors


@pytest.fixture
def store(tmp_path):
    with Index(tmp_path / "s.db") as index:
        index.add("http://a/", "The red fox saw the red theatre", "Foxes")
        index.add("http://b/", "Red", "Colours")
    return tmp_path / "s.db"


def rows(store, queries, *flags):
    done = crawler("search", "--store", store, "--format", "jsonl", *flags, input=queries)
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_hits_are_listed_best_first_until_minus_one(store):
    done = crawler("search", "--store", store, "--rank=count", input="red\n\nred hen\n -1\r\nfox\n")
    assert done.returncode == 0
    assert done.stdout.splitlines() == [
        '2 pages match "red"',
        "     2  http://a/  Foxes",
        "        The **red** fox saw the **red** theatre",
        "     1  http://b/  Colours",
        "        **Red**",
        "",
        'No page matches "red hen"',
        "",
    ]


def test_jsonl_has_one_object_a_hit(store):
    assert rows(store, "fox RED", "--rank=count") == [
        {
            "query": "fox RED",
            "rating": 3,
            "url": "http://a/",
            "title": "Foxes",
            "count": 3,
            "position": 2,
            "snippet": "The red fox saw the red theatre",
            "highlights": [[4, 7], [8, 11], [20, 23]],
        }
    ]


def test_partial_ignore_rank_and_limit_take_effect(store, tmp_path):
    ignore = tmp_path / "ignore.txt"
    ignore.write_text("THE, hen\r\n", "utf-16")
    assert [row["count"] for row in rows(store, "th", "--partial")] == [3]
    assert [row["count"] for row in rows(store, "th hen", "--partial", "--ignore", ignore)] == [1]
    assert [row["url"] for row in rows(store, "red", "--limit=1")] == ["http://b/"]
    assert [row["url"] for row in rows(store, "red", "--rank=count", "--limit=1")] == ["http://a/"]


def test_a_folders_unlinked_pages_are_searched_unless_ranking_by_count(folder):
    root = folder({"index.html": "home", "lonely.html": "walruses"})
    assert "lonely.html" in crawler("search", root, input="walrus").stdout
    assert "No page" in crawler("search", root, "--rank=count", input="walruses").stdout


def test_a_crawl_stays_under_the_start_and_reads_all_of_it(serve):
    other = serve({"/": "green"})
    site = serve({"/in/": anchors(other.url, "/out", *range(150))}, fallback="green")
    done = crawler("search", f"{site.url}/in/", "--query", "green", input="ignored")
    assert re.findall("^.* match.*", done.stdout, re.M) == ['150 pages match "green"']
    assert other.requests == [] and "/out" not in site.paths


def test_every_search_of_a_crawl_that_was_cut_short_says_so(serve, tmp_path):
    site, words = serve({"/": anchors("a", "b")}, fallback="x"), ["--store", tmp_path / "s.db"]
    crawler("search", site.url, *words, "--max-pages", 2, "--query", "x")
    for command in ["search", "--query", "x"], ["search", "--query", "y"], ["index"]:
        assert "was cut short" in crawler(*command, *words).stderr
    crawler("search", site.url, *words, "--query", "x")
    assert crawler("search", *words, "--query", "x").stderr == ""


def test_an_index_that_is_older_than_the_stores_crawl_is_said_to_be(serve, tmp_path):
    words = "--store", tmp_path / "s.db"
    crawler("search", serve({"/": "x"}).url, *words, "--query", "x")
    crawler("check", serve({"/": "y"}).url, *words, "--fresh")
    assert "from an earlier crawl" in crawler("search", *words, "--query", "x").stderr


@pytest.mark.parametrize("is_finished", [True, False])
def test_a_store_whose_crawl_went_anywhere_is_brought_up_to_date(serve, tmp_path, is_finished):
    strayed, added = serve({"/": "x"}), serve({"/": "x"})
    site = serve({"/": anchors(strayed.url, "a", "b")}, fallback="x")
    with Index(tmp_path / "s.db") as index:
        index.add(added.url, "x")
        with IndexingCrawl(index, site.url, anywhere=True, max_pages=3) as job:
            for record in islice(job.crawl, None if is_finished else 3):
                job.take(record)
    assert f"{strayed.url}/" in [row["url"] for row in rows(tmp_path / "s.db", "x")]
    found = [row["url"] for row in rows(tmp_path / "s.db", "x", site.url)]
    assert sorted(found) == sorted([added.url, f"{site.url}/a", f"{site.url}/b"])


@pytest.mark.parametrize("release", ["8125227", "411ac7a"])
def test_a_released_store_is_searched_and_brought_up_to_date(shared, serve, tmp_path, release):
    store = shutil.copy(shared / "released" / release / "search.db", tmp_path)
    os.chmod(store, 0o644)
    site = serve({"/": "walrus"})
    with closing(sqlite3.connect(store)) as db, db:  # Move the crawl to this test's port.
        moved = ", ".join(f"{c} = replace({c}, ?1, ?2)" for c in ("start", "home", "settings"))
        db.execute(f"UPDATE crawl_state SET {moved}", ("http://127.0.0.1:8931", site.url))
    assert rows(store, "hermit") and not rows(store, "walrus")
    assert [row["url"] for row in rows(store, "walrus", site.url)] == [f"{site.url}/"]


def test_with_no_prefix_a_crawl_stops_at_100_pages_and_needs_no_network_later(serve, tmp_path):
    site = serve({"/": anchors(*range(150))}, fallback="<title>Leaf</title>green")
    crawled = crawler("search", site.url, "--prefix=", "--store", tmp_path / "s.db", input="green")
    heading, first, *_ = crawled.stdout.splitlines()
    assert (heading, first.split()[1:]) == ('99 pages match "green"', [f"{site.url}/0", "Leaf"])
    site.requests.clear()
    assert crawler("search", "--store", tmp_path / "s.db", input="green").stdout == crawled.stdout
    assert site.requests == []


@pytest.mark.parametrize("form", ["text", "jsonl"])
def test_a_page_cannot_put_control_codes_on_the_terminal(store, form):
    with Index(store) as index:
        index.add("http://c/", "bell \x07\x1b[2J\x9b", "\x1b]0;title\n")
    shown = crawler("search", "--store", store, "--format", form, input="bell").stdout
    assert "http://c/" in shown and shown.replace("\n", "").isprintable()


def test_each_piped_query_is_answered_before_the_next_is_sent(store):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([*COMMAND, "search", "--store", store], **pipes) as process:
        process.stdin.write(b"fox\n")
        assert process.stdout.readline() == b'1 page matches "fox"\n'
        process.communicate(b"-1\n")


def test_a_terminal_gets_a_prompt_bold_matches_and_ten_hits(store):
    with Index(store) as index:
        for number in range(11):
            index.add(f"{number}", "The red fox saw")
    ours, theirs = pytest.importorskip("pty").openpty()
    os.write(ours, b"fox\n-1\n")
    env = {**os.environ, "TERM": "xterm", "NO_COLOR": ""}
    command = [*COMMAND, "search", "--store", store]
    subprocess.run(command, stdin=theirs, stdout=theirs, env=env, check=True, timeout=60)
    os.write(theirs, b"END")
    screen = b""
    while not screen.endswith(b"END"):
        screen += os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert b"search> " in screen and b"red \x1b[1mfox\x1b[0m saw" in screen
    assert b'12 pages match "fox"; the best 10' in screen


def test_undecodable_queries_name_the_encoding_flag(store):
    done = crawler("search", "--store", store, input=b"caf\xe9\n", encoding=None)
    assert done.returncode == 2 and b"--encoding" in done.stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "START"),
        ("--store missing.db", "no store"),
        ("--store bare.db", "holds no index"),
        ("URL --ignore missing.txt", "missing.txt"),
        ("URL --limit 0", "--limit"),
    ],
)
def test_wrong_arguments_get_a_message_before_any_request(tmp_path, serve, flags, message):
    site = serve({"/": "text"})
    Store(tmp_path / "bare.db").close()
    done = crawler("search", *flags.replace("URL", site.url).split(), cwd=tmp_path, input="")
    assert (done.returncode, site.requests) == (2, [])
    assert message in done.stderr
