import pytest

from crawler import CrawlError
from crawler.policy import url_list
from crawler.policy.url_list import is_url_list, read_url_list

LIST = "# Shops\nhttps://a.example/é#top\n\n  HTTP://b.example \n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_list_gives_its_urls_and_their_lines(tmp_path, encoding, ending):
    file = tmp_path / "urls.txt"
    file.write_bytes(LIST.replace("\n", ending).encode(encoding))
    assert is_url_list(str(file))
    assert read_url_list(str(file)) == (
        ["https://a.example/%C3%A9#top", "http://b.example/"],
        ["https://a.example/é#top", "HTTP://b.example"],
        [2, 4],
        [],
    )


def test_folders_and_pages_are_not_lists(folder):
    root = folder({"a.HTML": "https://a.example/", "page": "\ufeff <p>"})
    assert not any(is_url_list(str(root / name)) for name in ("", "a.HTML", "page"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"https://a.example/\nb.example", "line 2: 'b.example' does not start with https://"),
        (b"https://a.example/\tShop", "line 1: .* has a space"),
        (b"https://me:secret@a.example:x/", r"line 1: 'https://me:\*\*\*@.* is not a valid URL"),
        (b"https://a.example/\xe9", "save it as UTF-8"),
        (b"# nothing\n", "lists no URLs"),
        (b"https://a.example/\n" * 6, "split it"),
    ],
)
def test_a_bad_list_is_refused_with_the_cause(tmp_path, monkeypatch, content, message):
    monkeypatch.setattr(url_list, "MAX_BYTES", 100)
    (tmp_path / "urls.txt").write_bytes(content)
    with pytest.raises(CrawlError, match=message):
        read_url_list(str(tmp_path / "urls.txt"))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_crawl_knows_a_list_after_a_comment_with_any_line_ending(tmp_path, end):
    (tmp_path / "urls.txt").write_bytes(f"# Old pages{end}https://example.com/{end}".encode())
    assert is_url_list(str(tmp_path / "urls.txt"), checking=False)
