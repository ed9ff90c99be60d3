"""Only a confirmed Save replaces the crawl in the `--store` file."""

import os
import sqlite3
from contextlib import closing
from functools import partial

import pytest

from crawler import Index, check
from crawler.store import Store
from tests.crawler.server import anchors, sitemap


@pytest.fixture
def path(open_client, garden, tmp_path):
    """A file that holds the garden's crawl and index."""
    open_client(store=tmp_path / "s.db").crawl(garden.url)
    return tmp_path / "s.db"


@pytest.fixture
def other(serve):
    return serve({"/": "walrus"})


@pytest.fixture
def client(open_client, path, other):
    """It has an unsaved crawl of the other site on show."""
    client = open_client(store=path)
    client.crawl(other.url)
    return client


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        query = "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage"
        tables = [name for (name,) in db.execute(query)]
        return {name: db.execute(f"SELECT * FROM {name}").fetchall() for name in tables}


def test_save_replaces_the_crawl_and_its_index(client, open_client, path, other):
    status = client.save()
    assert (status["file"]["is_shown"], status["file"]["has_unsaved"]) == (True, False)
    later = open_client(store=path)
    assert later.get("status")["results"]["start"] == other.url + "/"
    assert [later.get("search", q=word)["total"] for word in ("walrus", "prune")] == [1, 0]
    assert "no unsaved crawl" in client.save()["message"]


def test_turning_to_one_crawl_keeps_the_other(client, path):
    before = dump(path)
    for _ in range(2):
        assert client.post("show-saved")["results"]["pages"] == 3
        assert client.post("show-unsaved")["results"]["pages"] == 1
    assert dump(path) == before


@pytest.mark.parametrize("changed", ["unsaved", "saved", "index"])
def test_save_is_refused_if_a_crawl_that_it_named_has_changed(client, path, other, changed):
    asked = client.get("status")
    if changed == "unsaved":
        client.crawl(other.url)
    elif changed == "saved":
        check(other.url, store=path, fresh=True)
    else:
        with Index(path) as index:
            index.add("notes", "text")
    before = dump(path)
    assert "Nothing was saved" in client.save(asked)["message"]
    assert "Nothing was saved" in client.post("save")["message"]
    assert dump(path) == before


@pytest.mark.parametrize("trouble", ["query_only = ON", "max_page_count = 1", "busy_timeout = 0"])
def test_a_save_that_fails_loses_neither_crawl(client, path, other, monkeypatch, trouble):
    other.routes["/"] = "walrus " + " ".join(map(str, range(200_000)))
    client.crawl(other.url)
    before, connect = dump(path), sqlite3.connect

    def hampered(address, **options):
        if "query_only" in trouble:
            return connect(address + "?mode=ro" * ("?" not in address), **options)
        db = connect(address, **options)
        db.execute(f"PRAGMA {trouble}")
        return db

    with Store(path) as rival, monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", hampered)
        rival.db.execute("BEGIN IMMEDIATE" if "busy" in trouble else "BEGIN")
        assert f"Cannot save to {path}" in client.save()["message"]
    assert dump(path) == before
    assert client.save()["file"]["is_shown"] and client.get("search", q="walrus")["total"] == 1


def test_a_stopped_crawl_is_saved_and_then_continues_in_the_file(client, open_client, path, garden):
    client.crawl(garden.url, max_pages=1)
    client.save()
    client.post("resume")
    client.rest()
    assert open_client(store=path).get("search", q="prune")["total"] == 2


def test_a_running_crawl_cannot_be_saved(client, stalling):
    client.post("start", start=stalling.url)
    assert "stop it first" in client.save()["message"]


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
def test_saving_a_crawl_that_signed_in_makes_the_file_private(client, path, other):
    path.chmod(0o644)
    client.crawl(other.url.replace("//", "//me:secret@"))
    client.save()
    assert path.stat().st_mode & 0o077 == 0


def test_fresh_begins_with_an_empty_form_and_replaces_nothing(open_client, path, other):
    before, client = dump(path), open_client(store=path, fresh=True)
    assert client.get("status")["form"]["start"] == ""
    client.crawl(other.url)
    assert client.post("show-saved")["results"]["pages"] == 3 and dump(path) == before


@pytest.mark.parametrize("is_filled", [True, False])
@pytest.mark.parametrize("mistake", ["refresh", "prefix", "prefix with a sitemap"])
def test_a_failed_start_leaves_the_results_and_the_file(
    open_client, garden, serve, tmp_path, mistake, is_filled
):
    site = serve({"/": "<meta http-equiv=refresh content='0; url=/gone'>", "/a": anchors("b")})
    site.routes["/sitemap.xml"] = sitemap(site.url + "/a")
    client = open_client(store=tmp_path / "s.db", sitemaps=[""] * ("sitemap" in mistake))
    for _ in range(2 * is_filled):  # One crawl is saved, and the next is on show.
        client.crawl(garden.url)
    before = client.get("status")
    if mistake == "refresh":
        status = client.crawl(site.url)
    else:
        status = client.crawl(site.url + "/a", prefix="/typo/")
    assert status["fault"]["field"] == ("start" if mistake == "refresh" else "prefix")
    assert (status["phase"], status["results"]) == ("failed", before["results"])
    assert status["file"] == before["file"]


@pytest.mark.parametrize("written", ["crawl", "index"])
def test_a_file_that_is_filled_while_the_start_loads_is_kept(
    open_client, stalling, other, tmp_path, written
):
    client = open_client(store=(path := tmp_path / "s.db"))
    client.post("start", start=stalling.url + "/tools")
    if written == "crawl":
        check(other.url, store=path)
    else:
        with Index(path) as index:
            index.add("notes", "text")
    before = dump(path)
    stalling.closing.set()
    assert "holds another crawl" in client.rest()["fault"]["message"]
    assert dump(path) == before
    assert client.crawl(stalling.url)["file"]["has_unsaved"]


def test_hits_stay_marked_while_the_next_start_loads(open_client, path, stalling):
    with Index(path) as index:
        index.add("notes.txt", "compost")
    client = open_client(store=path)
    assert client.post("start", start=stalling.url + "/tools")["phase"] == "starting"
    assert [row["is_foreign"] for row in client.get("search", q="compost")["rows"]] == [True]


def test_an_unsaved_crawl_leaves_the_disk_when_the_next_has_loaded(
    open_client, other, tmp_path, monkeypatch
):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    client = open_client()
    for _ in range(3):
        client.crawl(other.url)
    assert len(list(tmp_path.rglob("*.db"))) == 1


def test_hits_from_another_crawl_are_marked(open_client, path, garden, other):
    def marks():
        client = open_client(store=path)
        shown = [row["is_foreign"] for row in client.get("search", q="prune")["rows"]]
        assert [r.get("other_crawl", False) for r in client.get("search.json", q="prune")] == shown
        return sorted(shown)

    assert marks() == [False, False]
    with Index(path) as index:
        index.add("notes.txt", "prune")
        index.add(other.url + "/", "prune")
    assert marks() == [False, False, True, True]
    for site in garden, other:
        check(site.url, store=path, fresh=True)
        assert marks() == [True] * 4


def test_save_keeps_what_another_program_commits_as_the_copy_begins(
    open_client, path, garden, monkeypatch
):
    class Overtaken(sqlite3.Connection):
        def backup(self, *arguments, **keywords):
            with Index(path) as index:
                index.add("late", "A late arrival")
            super().backup(*arguments, **keywords)

    client = open_client(store=path)
    client.crawl(f"{garden.url}/tools")
    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=Overtaken))
    assert "has changed since you looked" in client.save()["message"]
    with Index(path) as index:
        assert ("late" in index, len(index)) == (True, 4)
