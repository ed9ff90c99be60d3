import ntpath
import os
import sys
from contextlib import nullcontext
from pathlib import PureWindowsPath
from types import SimpleNamespace

import pytest

from crawler.policy import local_site
from crawler.policy.local_site import Folder, path_of, url_of_path
from urlcore import LinkScanner

WINDOWS_PATHS = {
    r"D:\a\site": "file:///D:/a/site",
    "D:\\": "file:///D:/",
    r"c:\My Site\é #1 (50%)+.html": "file:///c:/My%20Site/%C3%A9%20%231%20(50%25)+.html",
    r"\\server\share\site": "file://server/share/site",
    r"\\wsl$\Ubuntu\site": "file://wsl$/Ubuntu/site",
    r"\\localhost\share\site": "file:////localhost/share/site",
    r"\\dav@SSL\share\site": "file:////dav@SSL/share/site",
}


@pytest.fixture
def windows(monkeypatch):
    """Gives the module Windows' path rules, and a disk that maps directories to their entries."""
    disk = {}

    def entry(name):
        is_file = "." in name
        return SimpleNamespace(name=name, is_file=lambda: is_file, is_dir=lambda: not is_file)

    def scandir(path):
        return nullcontext(map(entry, disk[path]))

    system = SimpleNamespace(path=ntpath, sep="\\", fsencode=os.fsencode, scandir=scandir)
    monkeypatch.setattr(local_site, "os", system)
    monkeypatch.setitem(sys.modules, "pathlib", SimpleNamespace(PurePath=PureWindowsPath))
    return disk


@pytest.mark.parametrize(("path", "url"), WINDOWS_PATHS.items())
def test_a_windows_path_becomes_a_url_and_back(windows, path, url):
    assert url_of_path(path) == url
    assert path_of(url) == path


def test_windows_long_path_marks_are_dropped(windows):
    assert url_of_path(r"\\?\D:\a\site") == "file:///D:/a/site"
    assert url_of_path(r"\\?\UNC\server\share\site") == "file://server/share/site"


def test_on_windows_a_url_needs_a_drive_or_a_server(windows):
    with pytest.raises(ValueError, match="names no file"):
        path_of("file:///a/site")


@pytest.mark.parametrize("root", [r"D:\a\site", r"\\server\share\site", r"\\localhost\share\site"])
def test_a_windows_folder_answers_as_a_server_would(windows, root):
    windows[root + "\\"] = ["index.html", "docs"]
    windows[root + "\\docs\\"] = ["index.html", "a b.html"]
    folder, top = Folder(root), WINDOWS_PATHS[root] + "/"
    pages = [top + "docs/a%20b.html", top + "docs/index.html", top + "index.html"]
    assert list(folder.pages(root)) == pages
    assert folder.url_of(root + "\\docs\\") == top + "docs/"
    assert folder.url_of(root.upper() + r"\docs\a b.html") == pages[0]
    assert folder.file_url(top + "docs") == pages[1]
    assert folder.locate(top + "docs/a%20b") == root + r"\docs\a b.html"
    assert not folder.leads_out(root + r"\docs\a b.html")
    for name in "docs%5Cindex.html", "..%5Csite%5Cindex.html", "INDEX.html", "NUL", "%FF":
        assert folder.locate(top + name) is None
    scanner = LinkScanner(pages[0], root=folder.url)
    scanner.feed("<a href=/index.html></a><a href=index.html></a>")
    assert scanner.close().urls == [pages[2], pages[1]]


@pytest.mark.parametrize("path", ["/", "/a b/é#?%+(1).html", "/C:/a\\b", "/caf\udce9"])
def test_a_posix_path_survives_the_round_trip(path):
    assert path_of(url_of_path(path)) == path


@pytest.mark.parametrize("url", ["file://server/share/a", "file:///a%00"])
def test_a_url_that_names_no_posix_path_is_refused(url):
    with pytest.raises(ValueError, match="names no file"):
        path_of(url)


def test_symbolic_links_lead_out_only_past_the_reach(folder, tmp_path):
    top = folder({"in/a.html": "", "in-private/b.html": ""})
    root = top / "in"
    (root / "same.html").symlink_to("a.html")
    (root / "out.html").symlink_to("../in-private/b.html")
    (root / "out").symlink_to("../in-private")
    (tmp_path / "alias").symlink_to(root)
    for place in root, tmp_path / "alias":
        site = Folder(str(place))
        names = ["a.html", "same.html", "out.html", "out/b.html"]
        assert [name for name in names if site.leads_out(str(place / name))] == names[2:]
        assert site.is_behind_link(site.url + "out/b.html")
    wide = Folder(str(root), reach=[f"{top}/"])
    assert not wide.leads_out(str(root / "out.html"))
    assert wide.url + "out/b.html" in wide.pages(str(root))


@pytest.mark.parametrize("flag", [local_site._UNLESS_LINK, 0])
def test_a_file_is_opened_unless_it_leads_out(folder, monkeypatch, flag):
    monkeypatch.setattr(local_site, "_UNLESS_LINK", flag)
    root = folder({"in/a.html": "public", "private/b.html": "secret"}) / "in"
    (root / "same.html").symlink_to("a.html")
    (root / "out.html").symlink_to("../private/b.html")
    (root / "out").symlink_to("../private")
    site = Folder(str(root))
    for name in "a.html", "same.html":
        with open(site.open(str(root / name))) as file:
            assert file.read() == "public"
    assert site.open(str(root / "out.html")) is None
    assert site.open(str(root / "out/b.html")) is None
    with pytest.raises(FileNotFoundError):
        site.open(str(root / "gone.html"))
