"""`crawler index` on folders, and its arguments."""

import os
import subprocess
import sys

import pytest

from tests.crawler.commands import COMMAND, crawler


@pytest.fixture
def work(tmp_path, monkeypatch):
    """The current folder, with two text files in `docs` and queries in `q.txt`."""
    (tmp_path / "docs/deep").mkdir(parents=True)
    (tmp_path / "docs/a.txt").write_text("Ant antelope, ant!")
    (tmp_path / "docs/deep/B.TXT").write_text("bee ant")
    (tmp_path / "docs/other.txt.html").write_text("ant")
    (tmp_path / "q.txt").write_text("AN bee\n\nzebra\n")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def index_text(work):
    a, b = f'"{work}/docs/a.txt"', f'"{work}/docs/deep/B.TXT"'
    return f"ant\n{a}, 1, 3\n{b}, 2\n\nantelope\n{a}, 2\n\nbee\n{b}, 1\n\n"


def results_text(work):
    return f'AN bee\n"{work}/docs/a.txt", 3, 1\n"{work}/docs/deep/B.TXT", 2, 1\n\nzebra\n\n'


@pytest.mark.parametrize("threads", [1, 2, 8])
@pytest.mark.parametrize(
    ("folder", "queries", "expected"),
    [
        ("simple", None, "index-simple"),
        ("rfcs", None, "index-rfcs"),
        ("simple", "simple", "search-simple-simple"),
        ("simple", "alphabet", "search-simple-alpha"),
        ("simple", "complex", "search-simple-complex"),
    ],
)
def test_the_usf_outputs_are_reproduced(shared, tmp_path, folder, queries, expected, threads):
    usf = (shared / "cases/usf").resolve()
    flags = ["-q", f"queries/{queries}.txt", "-r"] if queries else ["-i"]
    crawler("index", "-t", threads, *flags, tmp_path / "out", "-d", f"input/{folder}", cwd=usf)
    written = (tmp_path / "out").read_bytes().replace(bytes(usf) + b"/", b"")
    assert written == (usf / f"output/{expected}.txt").read_bytes()


def test_bare_flags_write_the_default_files(work):
    done = crawler("index", "-r", "-i", "-q", "q.txt", "-d", "docs")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "Indexed 2 files.\n")
    assert (work / "invertedindex.txt").read_text() == index_text(work)
    assert (work / "searchresults.txt").read_text() == results_text(work)


def test_without_flags_results_are_shown_and_no_file_is_written(work):
    assert crawler("index", "-d", "docs", "-q", "q.txt").stdout == results_text(work)
    assert sorted(os.listdir(work)) == ["docs", "q.txt"]


def test_an_empty_query_file_is_pointed_out(work):
    (work / "q.txt").write_text("\n")
    assert "q.txt holds no queries" in crawler("index", "-d", "docs", "-q", "q.txt").stderr


def test_the_output_is_not_indexed_the_next_time(work):
    for _ in range(2):
        crawler("index", "-d", "docs", "-i", "docs/out.txt")
        assert (work / "docs/out.txt").read_text() == index_text(work)


def test_a_store_is_searched_without_its_files(work):
    crawler("index", "-d", "docs", "--store", "s.db")
    (work / "docs").rename(work / "moved")
    assert crawler("index", "--store", "s.db", "-q", "q.txt").stdout == results_text(work)


def test_indexing_again_replaces_changed_files_and_drops_deleted_ones(work):
    (work / "docs2").mkdir()
    (work / "docs2/c.txt").write_text("cat")
    for folder in "docs", "docs2":
        crawler("index", "-d", folder, "--store", "s.db")
    (work / "docs/a.txt").write_text("ape")
    (work / "docs/deep/B.TXT").unlink()
    (work / "docs2/c.txt").unlink()
    assert "Dropped 1" in crawler("index", "-d", "docs", "--store", "s.db", "-i", "out").stderr
    ape = f'ape\n"{work}/docs/a.txt", 1\n\n'
    assert (work / "out").read_text() == f'{ape}cat\n"{work}/docs2/c.txt", 1\n\n'
    crawler("index", "-d", "docs", "--store", "s.db", "-i", "out", "--fresh")
    assert (work / "out").read_text() == ape


def test_a_symbolic_link_is_read_only_if_it_stays_in_the_folder(work):
    (work / "docs-private.txt").write_text("walrus")
    (work / "docs/inside.txt").symlink_to("a.txt")
    (work / "docs/later.txt").write_text("old")
    (work / "alias").symlink_to("docs")
    crawler("index", "-d", "alias", "--store", "s.db")
    (work / "docs/later.txt").unlink()
    (work / "docs/later.txt").symlink_to("../docs-private.txt")
    done = crawler("index", "-d", "alias", "--store", "s.db", "-i", "out")
    assert "symbolic link out of the folder (1)" in done.stderr
    written = (work / "out").read_text()
    assert "inside.txt" in written and "later.txt" not in written


def test_what_is_written_from_a_crawl_with_credentials_is_for_its_owner_alone(work, serve):
    site = serve({"/": "secret"})
    (work / "old").touch(0o644)
    secret = "-u", site.url, "-H", "X-Token: 1"
    for words in (
        ("-u", site.url, "-i", "public"),
        (*secret, "-i", "old", "-q", "q.txt", "-r", "results"),
        (*secret, "--store", "s.db"),
        ("--store", "s.db", "-i", "later"),
    ):
        assert crawler("index", *words, umask=0o022).returncode == 0
    names = "public", "old", "results", "s.db", "later"
    assert [(work / name).stat().st_mode & 0o777 for name in names] == [0o644] + [0o600] * 4


def test_utf_16_with_no_mark_is_reported_and_not_indexed_letter_by_letter(work):
    (work / "docs/wide.txt").write_bytes("hello".encode("utf-16-le"))
    done = crawler("index", "-d", "docs", "-i", "out")
    assert "wide.txt" in done.stderr and "--encoding" in done.stderr
    assert (work / "out").read_text() == index_text(work)


def test_unreadable_files_are_reported_and_the_rest_indexed(work):
    (work / "docs/latin.txt").write_bytes(b"word " * 300_000 + b"caf\xe9")
    (work / "docs/dangling.txt").symlink_to("nowhere")
    os.mkfifo(work / "docs/pipe.txt")
    done = crawler("index", "-d", "docs", "-i", "out")
    dangling, latin, pipe, summary = done.stderr.splitlines()
    assert "dangling.txt" in dangling and "pipe.txt" in pipe
    assert "latin.txt" in latin and "--encoding" in latin
    assert summary == "Indexed 2 files. Left out 3: unreadable (3)."
    assert (done.returncode, (work / "out").read_text()) == (0, index_text(work))


@pytest.mark.parametrize(
    ("encoding", "flags"),
    [("utf-8-sig", []), ("utf-16", []), ("cp1252", ["--encoding", "cp1252"])],
)
def test_text_and_queries_are_read_in_their_encoding(work, encoding, flags):
    (work / "docs/c.txt").write_text("un\r\nCafé", encoding)
    (work / "q.txt").write_text("café \r\n", encoding)
    done = crawler("index", "-d", "docs", "-q", "q.txt", *flags)
    assert done.stdout == f'café\n"{work}/docs/c.txt", 1, 2\n\n'


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file system that takes any bytes")
def test_an_odd_file_name_stays_on_one_line(work):
    (work / os.fsdecode(b"docs/\xff\n.txt")).write_text("zebra")
    done = crawler("index", "-d", "docs", "-q", "q.txt")
    assert done.stdout.endswith(f'zebra\n"{work}/docs/\\udcff\\x0a.txt", 1, 1\n\n')


def test_indexing_nothing_fails_and_keeps_the_old_output(work):
    (work / "empty").mkdir()
    (work / "out").write_text("old")
    done = crawler("index", "-d", "empty", "-i", "out")
    assert (done.returncode, (work / "out").read_text()) == (2, "old")
    assert "nothing was indexed" in done.stderr


def test_a_failed_write_keeps_the_old_output(work):
    resource = pytest.importorskip("resource")
    (work / "out").write_text("old")
    (work / f"docs/{'long' * 40}.txt").write_text(" ".join(map(str, range(10_000))))
    done = crawler(
        *("index", "-d", "docs", "-i", "out"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, 2**20)),
    )
    assert (done.returncode, (work / "out").read_text()) == (2, "old")
    assert "cannot write out" in done.stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "-u URL or -d DIR"),
        ("-u", "expected one argument"),
        ("-u URL -d q.txt", "needs a folder"),
        ("-u URL -t 0", "at least 1"),
        ("-u URL -t many", "not a whole number"),
        ("-u URL -q missing.txt", "missing.txt"),
        ("-u URL -q latin", "--encoding"),
        ("-u URL --encoding klingon", "unknown encoding"),
        ("-u URL -r", "-q"),
        ("-u URL -i docs", "is a folder"),
        ("-u URL -i no/such.txt", "no folder"),
        ("-u URL -q q.txt -r q.txt", "both name"),
        ("-u URL -q q.txt -r out -i ./out", "both name"),
        ("-u URL --store q.txt", "not a crawler store"),
        ("--store missing.db", "no store"),
        ("--store missing.db --fresh", "--fresh"),
    ],
)
def test_wrong_arguments_get_a_short_message_before_any_request(work, serve, flags, message):
    site = serve({"/": "text"})
    (work / "latin").write_bytes(b"caf\xe9")
    done = crawler("index", *flags.replace("URL", site.url).split())
    assert (done.returncode, site.requests) == (2, [])
    assert message in done.stderr and len(done.stderr.splitlines()) <= 2


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads ru_maxrss in kB")
def test_one_huge_file_takes_no_more_memory_than_a_large_one(work):
    # A child's peak starts from its parent's size, so a small go-between starts the command.
    measure = "import os, sys; print(os.wait4(os.spawnv(1, sys.argv[1], sys.argv[1:]), 0)[2][2])"
    line = " ".join(f"the word{number:020}" for number in range(1000)) + "\n"
    peaks = []
    for lines in 700, 2800:
        (work / "docs/a.txt").write_text(line * lines)
        command = [sys.executable, "-c", measure, *COMMAND, "index", "-d", "docs", "-i"]
        peaks.append(int(subprocess.check_output(command)))
    assert (work / "invertedindex.txt").read_text().count(",") == 2800 * 2000 + 2
    assert peaks[1] < peaks[0] + 25_000
