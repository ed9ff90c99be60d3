import json
import shutil

import pytest

from crawler import CrawlError, check
from tests.crawler.commands import crawler
from tests.crawler.server import anchors

FILES = {"index.html": anchors("old", "b.html#no", "http://[bad", "fixed"), "b.html": "Bee"}


@pytest.fixture
def baseline(folder, tmp_path):
    (tmp_path / "known.json").write_text(crawler("check", folder(FILES), "--format=json").stdout)
    return tmp_path / "known.json"


def test_known_links_pass_wherever_the_folder_and_the_line_are(baseline, folder, tmp_path):
    root = folder({"index.html": "\n\n" + FILES["index.html"], "fixed": ""})
    shutil.move(root, tmp_path / "else where")
    (tmp_path / "crawler.toml").write_text("baseline = 'known.json'")
    done = crawler("check", "else where", cwd=tmp_path)
    assert (done.returncode, done.stdout.splitlines()) == (
        0,
        [
            "Checked 2 pages: 3 URLs ok, 0 broken, 3 known, 0 unverified, 0 skipped.",
            "  1 mended since the baseline (save a new one to keep them so)",
        ],
    )


def test_a_known_link_on_another_page_is_new(baseline, folder):
    report = check(folder({"b.html": anchors("old")}), baseline=baseline)
    [finding] = report.broken
    assert [place.page.rpartition("/")[2] for place in finding.referrers] == ["b.html"]
    assert (len(report.known), report.mended) == (4, 0)


def test_a_report_made_with_a_baseline_serves_as_the_next(baseline, folder):
    done = crawler("check", folder({}), "--format=json", "--baseline", baseline)
    baseline.write_text(done.stdout, "utf-16")  # As PowerShell saves it.
    assert check(folder({}), baseline=baseline).broken == []


def test_a_link_that_was_not_checked_is_not_mended(baseline, folder):
    assert check(folder({}), baseline=baseline, exclude=["old"]).mended == 0
    assert check(folder({}), baseline=baseline, max_pages=1).mended == 0


def test_a_preview_may_have_another_port(serve, tmp_path):
    first, second = (serve({"/": anchors("gone")}) for _ in range(2))
    (tmp_path / "known.json").write_text(crawler("check", first.url, "--format=json").stdout)
    assert check(second.url, baseline=tmp_path / "known.json").broken == []


def test_a_report_with_no_root_is_taken_to_be_of_this_place(baseline, folder):
    baseline.write_text(json.dumps({"broken": json.loads(baseline.read_text())["broken"]}))
    assert check(folder({}), baseline=baseline).broken == []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "cannot read"),
        ("", "is empty"),
        ("broken: x", "not the JSON"),
        ("[1]", "not the JSON"),
    ],
)
def test_a_bad_baseline_is_refused_before_any_request(serve, tmp_path, content, message):
    site = serve()
    if content is not None:
        (tmp_path / "known.json").write_text(content)
    with pytest.raises(CrawlError, match=message):
        check(site.url, baseline=tmp_path / "known.json")
    assert site.requests == []


def test_a_link_is_mended_only_if_its_page_was_read_or_is_gone(serve, tmp_path):
    site = serve({"/": anchors("p"), "/p": anchors("gone", "d/"), "/d/": anchors("/lost")})
    known = tmp_path / "known.json"
    known.write_text(crawler("check", site.url, "--format=json").stdout)
    for options in {"exclude": ["/p$"]}, {"max_depth": 0}, {"prefix": f"{site.url}/p"}:
        start = options.get("prefix", site.url)
        assert check(start, baseline=known, **options).mended == 0
    site.routes["/p"] = "No links"
    assert check(site.url, baseline=known).mended == 2
    del site.routes["/p"]
    assert check(site.url, baseline=known).mended == 2
