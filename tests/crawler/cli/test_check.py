"""The verdict of `crawler check`, as a CI job sees it."""

import json
import re

import pytest

from tests.crawler.commands import crawler
from tests.crawler.server import Reply, anchors

INNER = "/in?next=https://me:hunter2@app.example/"


@pytest.mark.parametrize(
    ("links", "flags", "status"),
    [
        (["wall"], [], 3),
        (["wall"], ["--accept", "401, 403"], 0),
        (["wall"], ["--accept", "401", "--accept", "402-403"], 0),
        (["wall"], ["--accept", "401"], 3),
        (["wall", "gone"], [], 1),
        (["gone", "wall"], ["--max-pages", 2], 3),
    ],
)
def test_an_unverified_page_of_the_site_is_not_a_pass(serve, links, flags, status):
    site = serve({"/": anchors(*links), "/wall": Reply(403)})
    done = crawler("check", site.url, *flags)
    assert done.returncode == status
    assert ("there may be more broken links" in done.stdout) == (status != 0)


def test_statuses_to_accept_can_be_settings(serve, tmp_path):
    (tmp_path / "crawler.toml").write_text("accept = [401, 403]")
    site = serve({"/": anchors("wall"), "/wall": Reply(403)})
    assert crawler("check", site.url, cwd=tmp_path).returncode == 0


def test_a_list_is_checked_and_its_lines_are_named(serve, tmp_path):
    site = serve({"/here": anchors("deeper")})
    (tmp_path / "urls.txt").write_text(f"{site.url}/here\n\n{site.url}/gone\n")
    done = crawler("check", "urls.txt", cwd=tmp_path)
    assert (done.returncode, sorted(site.paths)) == (1, ["/gone", "/here"])
    assert done.stdout.replace(site.url, "") == (
        "broken: /gone (404 Not Found)\n"
        '    on urls.txt, line 3: "/gone"\n\n'
        "Checked: 1 URL ok, 1 broken, 0 unverified, 0 skipped.\n"
    )


def test_a_list_may_come_through_a_pipe(serve):
    site = serve({"/wall": Reply(403)})
    done = crawler("check", "/dev/stdin", input=f"{site.url}/wall\n")
    assert (done.returncode, "1 not checked: 403 Forbidden" in done.stdout) == (3, True)


@pytest.mark.parametrize(
    "words",
    [
        *(["check", "--format", name] for name in ("text", "json", "csv", "junit", "github")),
        *(["crawl", "--format", name] for name in ("text", "jsonl")),
    ],
)
def test_a_password_is_sent_as_written_and_never_shown(serve, words):
    site = serve({"/": anchors(INNER), INNER: anchors("gone")})
    done = crawler(*words, site.url)
    assert site.paths == ["/", INNER, "/gone"]
    assert "me:***@" in done.stdout
    assert "hunter2" not in done.stdout + done.stderr


def test_a_store_of_another_site_is_replaced_only_with_fresh(serve, tmp_path):
    first, second = serve({"/": "Home"}), serve({"/": anchors("gone")})
    flags = ["--store", tmp_path / "crawl.db", "--format", "json"]
    assert crawler("check", first.url, *flags).returncode == 0
    refused = crawler("check", second.url, *flags)
    assert (refused.returncode, "--fresh" in refused.stderr, second.paths) == (2, True, [])
    [finding] = json.loads(crawler("check", second.url, *flags, "--fresh").stdout)["broken"]
    assert finding["url"] == f"{second.url}/gone"


def test_pages_that_a_symbolic_link_keeps_from_being_read_are_counted(folder, tmp_path):
    root = folder({"index.html": anchors("a.html", "b.js")})
    for name in "a.html", "b.js":
        (tmp_path / name).write_text(anchors("gone"))
        (root / name).symlink_to(tmp_path / name)
    done = crawler("check", root)
    assert done.returncode == 3
    assert "1 not checked: behind a symbolic link" in done.stdout
    done = crawler("check", root, "--prefix", tmp_path)
    assert (done.returncode, done.stderr) == (1, "")


@pytest.mark.parametrize("pattern", ["", "drafts|", ".*"])
def test_a_pattern_that_matches_everything_is_a_usage_error(folder, pattern):
    done = crawler("check", folder({"index.html": anchors("gone")}), "--exclude", pattern)
    assert (done.returncode, "matches the empty string" in done.stderr) == (2, True)


@pytest.mark.parametrize(("command", "unused"), [("check", ["typo"]), ("crawl", ["#x", "typo"])])
def test_a_pattern_that_matched_nothing_gets_a_warning(folder, tmp_path, command, unused):
    root = folder({"index.html": anchors("gone", "a.html#x"), "a.html": ""})
    flags = [f"--exclude={each}" for each in ("gone", "one", "#x", "typo")]
    flags += ["--store", tmp_path / "s.db"]
    assert "matched nothing" not in crawler(command, root, *flags, "--max-pages=1").stderr
    lines = crawler(command, root, *flags).stderr.splitlines()
    assert [line.split("'")[1] for line in lines if "matched nothing" in line] == unused


@pytest.mark.parametrize("where", [".", "site", "site/c++"])
@pytest.mark.parametrize("flags", [[], ["--site-url", "https://docs.example/p/"]])
def test_whatever_the_report_prints_can_be_excluded(folder, tmp_path, where, flags):
    root = folder({"index.html": anchors("c++/a (1).html?v=2", "#né"), "c++/b.txt": ""})
    text = crawler("check", root, *flags, cwd=tmp_path / where).stdout
    shown = re.findall(r"(?m)^broken: (.*) \(", text)
    listed = json.loads(crawler("check", root, *flags, "--format=json").stdout)["broken"]
    for names in shown, [each["url"] for each in listed]:
        done = crawler("check", root, *flags, *(f"--exclude={name}" for name in names))
        assert (len(names), done.returncode, done.stderr) == (2, 0, "")


def test_a_pages_file_can_be_excluded_though_the_site_has_a_url(folder, tmp_path):
    folder({"index.html": "Home", "old.html": anchors("gone")})
    command = "check", "site", "--site-url=https://docs.example/"
    assert "on site/old.html," in crawler(*command, cwd=tmp_path).stdout
    assert crawler(*command, "--exclude=site/old.html", cwd=tmp_path).returncode == 0
    assert crawler(*command, "--exclude=site/", cwd=tmp_path).returncode == 1


def test_an_empty_site_url_is_named(folder):
    assert "--site-url is empty" in crawler("check", folder({"a.html": ""}), "--site-url=").stderr
