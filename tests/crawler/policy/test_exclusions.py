import pytest

from crawler import CrawlError, check
from crawler.policy.exclusions import Exclusions
from crawler.policy.local_site import Folder
from tests.crawler.server import anchors


@pytest.mark.parametrize("site_url", [None, "https://api.example/api/"])
@pytest.mark.parametrize("pattern", ["api", "^api/", "^/api/", "/api/", "api.*", "café"])
def test_a_pattern_sees_the_path_from_the_folders_top(tmp_path, site_url, pattern):
    folder = Folder(str(tmp_path / "café" / "api"), site_url)
    exclusions = Exclusions([pattern], folder)
    assert exclusions.match(folder.url + "api/caf%C3%A9.html")
    assert not exclusions.match(folder.url + "guide.html")


def test_a_pattern_may_spell_out_a_deployed_folders_url(tmp_path):
    exclusions = Exclusions([r"^https://docs\.example/old/"], Folder("/", "https://docs.example/"))
    assert exclusions.match("https://docs.example/old/a")
    assert not exclusions.match("https://docs.example/new/old/a")


@pytest.mark.parametrize("pattern", ["by-script", r"app\.html#by", "#by-script$"])
def test_a_pattern_that_matches_a_fragment_skips_only_that_fragment(folder, pattern):
    links = anchors("app.html#by-script", "app.html#typo")
    report = check(folder({"index.html": links, "app.html": anchors("gone")}), exclude=[pattern])
    assert [finding.referrers[0].href for finding in report.broken] == ["app.html#typo", "gone"]
    assert (report.left_out, report.complete) == ({"excluded": 1}, True)


def test_a_link_that_does_not_parse_can_be_excluded(folder):
    root = folder({"index.html": anchors("http://<host>/", "http://[oops")})
    assert [finding.url for finding in check(root, exclude=["<host>"]).broken] == ["http://[oops"]


@pytest.mark.parametrize("path", ["c++/a(1.html", "a[1.html", "/b)/"])
def test_a_copied_path_need_not_be_a_regular_expression(folder, path):
    report = check(folder({"index.html": anchors(path, "gone")}), exclude=[path])
    assert [finding.referrers[0].href for finding in report.broken] == ["gone"]


@pytest.mark.parametrize("pattern", ["*.pdf", "(old|drafts/", r"a(\.html", "^/a[0-9/", "(old"])
def test_a_mistyped_pattern_is_an_error(folder, pattern):
    with pytest.raises(CrawlError, match="not a regular expression"):
        check(folder({"index.html": "Hi"}), exclude=[pattern])
