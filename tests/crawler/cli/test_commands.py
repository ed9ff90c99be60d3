import csv
import io
import json
import os
import pty
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from crawler.cli import main
from crawler.report.formats import FORMATS
from tests.crawler.commands import COMMAND, crawler
from tests.crawler.server import Reply, anchors
from urlcore import __version__


@pytest.fixture
def site(serve):
    home = anchors("a", "/top", "gone", "a", "a#x", "./", "wall")
    return serve({"/d/": home, "/d/a": "<a href=gone id=x>", "/d/wall": Reply(403), "/top": ""})


def test_crawl_prints_the_start_and_each_distinct_link(site):
    done = crawler("crawl", f"{site.url}/d/")
    expected = ["/d/", "/d/a", "/top", "/d/gone", "/d/a#x", "/d/wall"]
    assert (done.returncode, done.stdout.split()) == (0, [site.url + path for path in expected])
    assert f"cannot load {site.url}/d/gone (on {site.url}/d/): 404 Not Found\n" in done.stderr
    assert "1 left out: outside the prefix" in done.stderr


def test_crawl_prints_a_json_record_for_each_url(site):
    done = crawler("crawl", f"{site.url}/d/", "--format", "jsonl", "--max-pages", 3)
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(r["url"], r["status"], r["depth"], r["referrer"]) for r in records] == [
        (f"{site.url}/d/", 200, 0, None),
        (f"{site.url}/d/a", 200, 1, f"{site.url}/d/"),
        (f"{site.url}/d/gone", 404, 1, f"{site.url}/d/"),
    ]


def test_check_writes_text_for_people(site):
    assert crawler("check", f"{site.url}/d/").stdout.replace(site.url, "") == (
        "broken: /d/gone (404 Not Found)\n"
        '    on /d/, line 3: "gone"\n'
        '    on /d/a, line 1: "gone"\n\n'
        "unverified: /d/wall (403 Forbidden)\n"
        '    on /d/, line 7: "wall"\n\n'
        "Checked 2 pages: 3 URLs ok, 1 broken, 1 unverified, 0 skipped.\n"
        "  1 page ok but not read: outside the prefix (widen --prefix to read them)\n"
        "The check is incomplete, so there may be more broken links.\n"
        "  1 not checked: 403 Forbidden (send credentials with -H or --cookies, let the crawler"
        " through any firewall, or use --accept 403)\n"
    )


def test_check_writes_json_csv_and_junit(site):
    def output(name):
        return crawler("check", f"{site.url}/d/", "--format", name).stdout.replace(site.url, "")

    document = json.loads(output("json"))
    referrers = [{"page": "/d/", "href": "wall", "line": 7}]
    assert document["unverified"] == [
        {"url": "/d/wall", "reason": "403 Forbidden", "referrers": referrers, "redirects": []}
    ]
    assert (document["pages"], len(document["broken"])) == (2, 1)
    assert output("csv").splitlines()[:2] == [
        "outcome,url,reason,page,line,href,redirects",
        "broken,/d/gone,404 Not Found,/d/,3,gone,",
    ]
    suite = ElementTree.fromstring(output("junit").encode()).find("testsuite")
    assert (suite.get("tests"), suite.get("failures"), len(suite)) == ("3", "1", 3)
    assert suite.find("testcase[@name='/d/gone']/failure").get("message") == "404 Not Found"


@pytest.mark.parametrize(
    ("path", "flags", "status"),
    [
        ("/d/", [], 1),
        ("/d/", ["--exclude", "gone"], 3),
        ("/d/", ["--exclude", "gone", "--fail-unverified"], 1),
        ("/d/gone", [], 2),
        ("/d/", ["--max-pages", "-1"], 2),
        ("/d/", ["--store", "/"], 2),
        ("/d/", ["--max-pages", "1"], 3),
    ],
)
def test_checks_exit_status(site, path, flags, status):
    done = crawler("check", site.url + path, *flags)
    assert done.returncode == status
    assert "Traceback" not in done.stderr


def test_a_start_that_cannot_be_loaded_is_one_line_and_status_2(site):
    done = crawler("crawl", f"{site.url}/none")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == f"crawler: cannot load {site.url}/none: 404 Not Found\n"
    done = crawler("crawl", f"{site.url}/none", "--format", "jsonl")
    assert (done.returncode, json.loads(done.stdout)["status"]) == (2, 404)


@pytest.mark.parametrize("name", ["text", "json", "csv", "junit"])
def test_text_from_pages_is_inert_in_every_format(folder, name):
    hrefs = ["=1+1", " @SUM(1)", "\x1b[2Jx\x07\x7f\x9b\u202e", "http://[\x1b]0;title", "a\nb"]
    done = crawler("check", folder({"index.html": anchors(*hrefs)}), "--format", name)
    assert done.returncode == 1
    assert (done.stdout + done.stderr).replace("\n", "").isprintable()
    if name == "csv":
        written = {row["href"] for row in csv.DictReader(io.StringIO(done.stdout))}
        assert {"'=1+1", "' @SUM(1)", "a\\x0ab"} < written
    if name == "junit":
        assert len(ElementTree.fromstring(done.stdout.encode()).findall(".//failure")) == 5


def test_a_terminal_shows_live_progress_and_results_stay_on_standard_output(site):
    terminal, device = pty.openpty()
    environment = {**os.environ, "TERM": "xterm"}
    options = {"capture_output": False, "stdout": subprocess.PIPE, "stderr": device}
    done = crawler("crawl", f"{site.url}/d/", env=environment, **options)
    shown = os.read(terminal, 65536).decode()
    os.close(device)
    os.close(terminal)
    assert "2 pages, 0 queued" in shown
    assert "/s, 1 broken" in shown
    assert len(done.stdout.split()) == 6


def test_a_closed_pipe_ends_the_crawl_quietly(folder):
    root = folder({"index.html": anchors(*(f"mailto:{number}" for number in range(20_000)))})
    with subprocess.Popen(
        [*COMMAND, "crawl", root], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as run:
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == (b"", 141)


def test_a_local_check_imports_nothing_heavy(folder):
    script = (
        "import sys; from crawler.cli import main; main(['check', sys.argv[1]]);"
        "sys.exit(' '.join({'requests', 'rich', 'numpy'} & set(sys.modules)) or None)"
    )
    done = subprocess.run([sys.executable, "-c", script, folder({"index.html": ""})], stderr=-1)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize("stream", [0, 1, 2])
def test_a_closed_stream_is_like_an_empty_one(folder, stream):
    root = folder({"index.html": anchors("gone")})
    for words in (["crawl", root], ["links", "-", "--classic"], ["search", root]):
        done = crawler(*words, input="", preexec_fn=lambda: os.close(stream))
        assert done.returncode == 0
        assert "Traceback" not in done.stderr
        assert "cannot load" not in done.stdout


def test_version():
    assert crawler("--version").stdout == f"crawler {__version__}\n"


@pytest.mark.parametrize(
    ("error", "message"),
    [(KeyError("secret"), "internal error: KeyError in "), (MemoryError(), "out of memory")],
)
def test_a_crash_is_not_taken_for_broken_links(folder, monkeypatch, capsys, error, message):
    def crash(*args):
        raise error

    monkeypatch.setitem(FORMATS, "text", crash)
    assert main(["check", str(folder({"index.html": anchors("gone")}))]) == 2
    said = capsys.readouterr().err
    assert message in said
    assert "secret" not in said


@pytest.mark.parametrize("codes", ["", "40", "forbidden", "403-401", "401;403"])
def test_accept_takes_only_statuses(codes):
    done = crawler("check", "site", "--accept", codes)
    assert (done.returncode, "is not an HTTP status" in done.stderr) == (2, True)


@pytest.mark.parametrize(("href", "is_hinted"), [("/proj/a.css", True), ("/proj/b.css", False)])
def test_a_folder_built_for_a_subpath_gets_a_hint(folder, href, is_hinted):
    done = crawler("check", folder({"index.html": anchors(href), "a.css": ""}))
    assert (done.returncode, "--site-url https://HOST/proj/" in done.stderr) == (1, is_hinted)


def test_crawl_records_have_the_title_and_on_request_the_text(serve, tmp_path):
    site = serve(
        {"/": "<title>Café</title><p>Tea <a href=b>too</a>", "/b": "<p>More " + anchors("gone")}
    )

    def rows(*flags):
        done = crawler("crawl", site.url, "--format", "jsonl", *flags)
        return [json.loads(line) for line in done.stdout.splitlines()]

    assert [(row["title"], "text" in row) for row in rows()] == [
        ("Café", False),
        ("", False),
        (None, False),
    ]
    whole = rows("--text")
    assert [row["text"] for row in whole] == ["Café\nTea too", "More link", None]
    stored = ["--text", "--store", tmp_path / "crawl.db"]
    assert rows(*stored, "--max-pages", 1) == whole[:1]
    assert rows(*stored) == whole
    assert "needs --format jsonl" in crawler("crawl", site.url, "--text").stderr


def test_a_crawl_whose_prefix_covers_nothing_prints_no_links(serve):
    done = crawler("crawl", serve({"/": anchors("a")}).url, "--prefix", "/typo/")
    assert (done.returncode, done.stdout) == (2, "")
    assert "covers neither" in done.stderr
