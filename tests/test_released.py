"""What users stored with an earlier release opens whole. Each test works on a copy."""

import os
import pickle
import shutil
import sqlite3
import tarfile
from contextlib import closing

import pytest

from crawler import Finding, Index, Referrer, check, crawl, results
from crawler.report import read_report
from crawler.store import Store
from tests.crawler.commands import crawler
from tests.crawler.server import Site

#: Where the site was served when the stores were made.
SITE = "http://127.0.0.1:8931"
PAGES = [
    "/",
    "/pools/",
    "/tides.html",
    "/notes/safety.html",
    "/pools/anemones.html",
    "/pools/crabs.html",
]
MISSING = "/pools/starfish.html"


#: For each release, a URL that only its set with options holds, and its further pickles.
RELEASES = {
    "8125227": ("https://example.com/p7?a=7&b=1", set()),
    "411ac7a": ("http://www.example.com/p7?b=1&a=7#f", {"blocklist", "fields", "params"}),
}
FILES = {
    *("check.db", "search.db", "unfinished.db", "site.tar.gz"),
    *("objects.pickle", "urls.txt", "visited-options.bin", "visited-plain.bin"),
}


@pytest.fixture(params=RELEASES)
def release(request):
    return request.param


@pytest.fixture
def released(shared, release, tmp_path):
    for file in (shared / "released" / release).iterdir():
        shutil.copyfile(file, tmp_path / file.name)
    return tmp_path


def test_every_file_of_every_release_is_opened_here(shared):
    found = {path.name: set(os.listdir(path)) for path in (shared / "released").iterdir()}
    assert found == dict.fromkeys(RELEASES, FILES)


@pytest.fixture
def urls(released):
    return (released / "urls.txt").read_text("utf-8").splitlines()


@pytest.fixture
def site(released, monkeypatch):
    """The released site on a free port, with the stores' URLs moved to that port."""
    monkeypatch.setenv("no_proxy", "*")
    with tarfile.open(released / "site.tar.gz") as archive:
        archive.extractall(released, filter="data")
    with closing(Site(folder=released / "site")) as server:
        for store in released.glob("*.db"):
            move_crawl(store, server.url)
        yield server


def move_crawl(store, url):
    def moved(value):
        return value.replace(SITE, url) if isinstance(value, str) else value

    with closing(sqlite3.connect(store)) as db, db:
        db.create_function("moved", 1, moved)
        query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name LIKE 'crawl_%'"
        for (table,) in db.execute(query).fetchall():
            names = [column[1] for column in db.execute(f"PRAGMA table_info({table})")]
            db.execute(f"UPDATE {table} SET " + ", ".join(f"{n} = moved({n})" for n in names))


@pytest.mark.parametrize(("name", "has_options"), [("plain", False), ("options", True)])
def test_a_visited_set_keeps_its_urls_and_options(core, release, released, urls, name, has_options):
    seen = core.VisitedSet.load(released / f"visited-{name}.bin")
    assert len(seen) == len(urls) == 202
    assert all(url in seen for url in urls)
    assert (RELEASES[release][0] in seen) == has_options
    assert seen.add("https://example.com/new")


@pytest.fixture
def objects(core, released):
    return pickle.loads((released / "objects.pickle").read_bytes())


def test_pickles_load(core, release, objects, urls):
    usual = {"canonicalizer", "error", "page", "parts", "url", "visited"}
    assert set(objects) == usual | RELEASES[release][1]
    assert objects["canonicalizer"]("b?y=1&x=2") == "https://example.com/a/b?x=2&y=1"
    error = objects["error"]
    assert isinstance(error, core.InvalidURL)
    assert (error.url, error.reason, error.row) == ("x", "why", None)
    assert objects["url"] == core.URL("../a?b")
    assert len(objects["visited"]) == 202
    assert all(url in objects["visited"] for url in urls)
    page = objects["page"]
    assert page.links == [core.Link("https://example.com/x", "x", "a", "", 1, "X")]
    assert (page.urls, page.hrefs, page.lines) == (["https://example.com/x"], ["x"], [1])
    assert (page.title, page.text, page.rels) == ("T", "T\nX", [""])
    assert (page.base, page.encoding, page.canonical) == ("https://example.com/", "utf-8", None)
    assert (page.invalid, page.robots, page.lang, page.meta) == ([], frozenset(), None, {})


@pytest.mark.parametrize("release", ["8125227"])
def test_the_pickles_of_the_first_release(core, objects):
    assert objects["parts"] == core.parts("https://a.example.co.uk:8/p?q#f")
    assert objects["page"].targets == {"i"}
    assert objects["page"].refresh == (1, "https://example.com/y")


@pytest.mark.parametrize("release", ["411ac7a"])
def test_the_pickles_of_the_second_release(core, objects):
    assert objects["parts"] == core.parts("https://shop.example.co.uk/")
    assert objects["canonicalizer"]("//www.example.com/") == "https://example.com/"
    assert objects["fields"]._asdict() == {"suffix": "co.uk", "subdomain": "shop"}
    assert objects["params"]._asdict() == {"q": "1", "user[id]": None}
    assert len(objects["blocklist"]) == 2
    urls = ["https://ads.example/", "https://example.com/promo/a", "https://example.com/"]
    assert objects["blocklist"].matches(urls) == [True, True, False]


def test_a_check_gives_its_report(released):
    with Store(released / "check.db", create=False) as store:
        report = read_report(store)
        assert [page.url for page in results.pages(store)] == [SITE + path for path in PAGES]
        [link] = results.links(store, contains="starfish")
    place = Referrer(f"{SITE}/pools/crabs.html", "starfish.html", 10)
    assert report.broken == [Finding(SITE + MISSING, "404 Not Found", [place], [])]
    assert (report.pages, report.ok, report.complete, report.unverified) == (6, 7, True, [])
    assert report.left_out == {"outside the prefix": 1}
    assert (link.url, link.status, link.outcome) == (SITE + MISSING, 404, "broken")


def test_a_finished_check_runs_again(released, site):
    report = check(site.url, store=released / "check.db")
    assert [finding.url for finding in report.broken] == [site.url + MISSING]
    assert set(site.paths) == {*PAGES, MISSING, "/style.css"}


def test_an_index_answers_queries_and_takes_more(released):
    with closing(Index(released / "search.db")) as index:
        assert set(index.locations()) == {SITE + path for path in PAGES}
        [hit] = index.search("hermit")
        assert (hit.location, hit.title, hit.count) == (f"{SITE}/pools/crabs.html", "Crabs", 1)
        assert [hit.snippet[start:end] for start, end in hit.highlights] == ["hermit"]
        assert len(index.search("anemon", partial=True)) == 3
        index.add("note", "A hermit lives alone.")
        assert len(index.search("hermit")) == 2


def test_an_index_is_searched_by_the_command(released):
    done = crawler("search", "--store", released / "search.db", input="slippery")
    assert done.returncode == 0
    assert f"{SITE}/notes/safety.html" in done.stdout


def test_an_unfinished_crawl_resumes(released, site):
    with crawl(site.url, store=released / "unfinished.db") as job:
        records = list(job)
    assert job.resumed and job.complete
    assert [record.url for record in records] == [site.url + path for path in (*PAGES, MISSING)]
    assert [record.replayed for record in records] == [True] * 2 + [False] * 5
    assert sorted(site.paths) == sorted([*PAGES[2:], MISSING])


def test_the_command_resumes_it_to_an_unbroken_runs_output(released, site):
    resumed = crawler("crawl", site.url, "--store", released / "unfinished.db")
    assert (resumed.returncode, "/" in site.paths) == (0, False)
    assert resumed.stdout == crawler("crawl", site.url).stdout
