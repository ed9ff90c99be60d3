import json

import pytest

from crawler.cli import main
from tests.crawler.server import anchors


@pytest.fixture
def run(folder, tmp_path, monkeypatch, capsys):
    """`run(settings, *words)` gives the status and output, in a folder with that crawler.toml."""
    folder({"index.html": anchors("drafts/gone.html", "old/gone.html")})
    monkeypatch.chdir(tmp_path)

    def run(settings, *words, encoding="utf-8"):
        (tmp_path / "crawler.toml").write_text(settings, encoding)
        return main(words or ["check", "site"]), *capsys.readouterr()

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize(
    "settings",
    [
        "exclude = ['drafts/', 'old/']",
        "exclude = '-x|gone'\r\nmax_pages = 9\r\nmax-depth = 2\r\ntimeout = 0.5\r\nfresh = false",
        "exclude = []\n[check]\nexclude = ['gone']",
        "exclude = 'gone'\nport = 80\n[crawl]\nformat = 'jsonl'\nexclude = []",
    ],
)
def test_the_file_in_the_working_directory_is_used(run, settings, encoding):
    status, _, err = run(settings, encoding=encoding)
    assert (status, err) == (0, "Using the settings in crawler.toml.\n")


def test_a_named_file_takes_its_place(run, tmp_path):
    (tmp_path / "ci.toml").write_text("format = 'json'")
    status, out, _ = run("exclude = 'gone'", "check", "site", "--config", "ci.toml")
    assert (status, len(json.loads(out)["broken"])) == (1, 2)
    status, _, err = run("", "check", "site", "--config", "none.toml")
    assert (status, "cannot read the settings in none.toml" in err) == (2, True)


def test_flags_win_even_when_they_give_the_default(run):
    settings = "format = 'json'\nexclude = ['drafts/']"
    _, out, _ = run(settings, "check", "site", "--format", "text", "--exclude", "old/")
    assert out.startswith("broken: site/drafts/gone.html")
    assert "old/" not in out


def test_a_switch_can_be_turned_off(run, serve):
    other = serve()
    url = serve({"/": anchors(other.url + "/gone")}).url
    assert run("external = true", "check", url, "--no-external")[0] == 0
    assert run("external = true\n[check]\nexternal = false", "check", url)[0] == 0
    assert other.paths == []
    assert run("external = true", "check", url)[0] == 1


@pytest.mark.parametrize("settings", ["header = ['X-Key: 7']", "[headers]\nX-Key = 7"])
def test_headers_are_a_list_or_a_table(run, serve, settings):
    site = serve({"/": "Home"})
    assert run(settings, "check", site.url)[0] == 0
    assert site.sent("X-Key") == {"7"}


def test_a_folders_site_url_does_not_stop_a_check_of_the_live_site(run, serve):
    settings = "site-url = 'https://docs.example/'"
    assert "broken: https://docs.example/old/gone.html" in run(settings)[1]
    assert run(settings, "check", serve({"/": "Home"}).url)[0] == 0


def test_another_commands_key_is_passed_over(run):
    status, out, _ = run("accept = 403\nexclude = 'gone'\nlimit = 3", "links", "site/index.html")
    assert (status, len(out.split())) == (0, 2)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("exclud = 'x'", "unknown key 'exclud'; did you mean 'exclude'?"),
        ("zzz = []", "unknown key 'zzz'; the keys are the flags"),
        ("help = true", "unknown key 'help'"),
        ("'' = 1", "unknown key ''"),
        ("'prefix=a' = 1", "unknown key 'prefix=a'"),
        ("[chek]\nexclude = 'x'", "unknown key 'chek'; did you mean 'check'?"),
        ("[crawl]\naccept = 403", "unknown key 'accept' under [crawl]"),
        ("max-pages = 1\nmax_pages = 2", "max-pages is set twice"),
        ("max-pages = 'many'", "max-pages: 'many' is not a whole number"),
        ("max-pages = false", "max-pages: it takes a value"),
        ("max-pages = -1", "--max-pages must be at least 0"),
        ("prefix = ['a', 'b']", "prefix: it takes one value"),
        ("prefix = {a = 1}", "prefix: each value must be text or a number"),
        ("external = 'false'", "external: it must be true or false"),
        ("accept = [4033]", "accept: '4033' is not an HTTP status"),
        ("format = 'jsonl'", "put a format under its command's table"),
        ('exclude = "\\.pdf$"', "in single quotes"),
        ('exclude = "\\bdraft"', "in single quotes"),
        (
            "\nexclude: x",
            "is not valid TOML: Expected '=' after a key in a key/value pair (at line 2",
        ),
    ],
)
def test_a_bad_setting_is_named(run, settings, message):
    status, out, err = run(settings)
    assert (status, out) == (2, "")
    assert message in err


def test_a_file_in_another_encoding_is_refused(run):
    status, _, err = run("exclude = 'é'", encoding="utf-16")
    assert (status, "save it as UTF-8" in err) == (2, True)
