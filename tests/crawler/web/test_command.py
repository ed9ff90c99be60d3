import queue
import signal
import socket
import subprocess
import sys

import pytest
import requests

from crawler import results
from crawler.store import Store
from tests.crawler.commands import crawler


def test_the_page_is_served_on_the_chosen_port_with_the_flags_as_its_first_values(launch):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server = launch("--port", port, "--max-pages", 7, "--prefix", "")
    url, top = server.url, server.top
    assert top == f"http://127.0.0.1:{port}/"
    assert ">Ready<" in requests.get(url).text
    assert (
        requests.get(top + "static/main.js").headers["Content-Type"].startswith("text/javascript")
    )
    assert requests.get(url, headers={"Host": f"evil.example:{port}"}).status_code == 403
    form = requests.get(server.api("status")).json()["form"]
    assert (form["max_pages"], form["prefix"], form["is_prefix_chosen"]) == (7, "", True)


def test_each_run_prints_a_token_of_its_own(launch):
    first, second = launch(), launch()
    assert len(first.token) == 32
    assert requests.get(first.url).status_code == 200
    assert requests.get(first.top, params={"token": second.token}).status_code == 403


def test_the_browser_is_opened_with_no_token_on_its_command_line(tmp_path, monkeypatch):
    from crawler.web.server import open_browser

    opened = queue.SimpleQueue()
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setattr("webbrowser.open", opened.put)
    open_browser("http://127.0.0.1:1/?token=secret", str(tmp_path))
    [file] = tmp_path.iterdir()
    assert opened.get(timeout=30) == file.as_uri()
    assert "url=http://127.0.0.1:1/?token=secret" in file.read_text()


def test_it_listens_on_loopback_only():
    from crawler.web.server import listen

    with listen(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


def test_ending_it_saves_the_crawl_and_leaves_no_files(launch, stalling, tmp_path):
    server = launch("--store", tmp_path / "new.db")
    status = requests.post(server.api("start"), json={"start": stalling.url}).json()
    while status["phase"] == "starting":
        status = requests.get(server.api("status")).json()
    server.send_signal(signal.SIGTERM)
    assert server.wait(30) == 0
    assert server.stderr.read().splitlines() == [
        f"There is no crawl in {tmp_path / 'new.db'} yet; the first one will be saved there."
    ]
    assert list((tmp_path / "temp").iterdir()) == []
    with Store(tmp_path / "new.db", create=False) as store:
        assert results.summary(store).start == stalling.url + "/"


def test_bad_usage_gets_one_line(serve, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for args, words in [
        (["--port", serve().port], "already in use"),
        (["--port", 70000], "from 0 to 65535"),
        (["--store", tmp_path / "notes.txt"], "not a crawler store"),
        (["--store", tmp_path], "not a file"),
        (["--store", tmp_path / "absent" / "x.db"], "no folder"),
    ]:
        done = crawler("serve", *args, timeout=30)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
        assert words in done.stderr
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("missing", ["flask", "waitress"])
def test_without_the_extra_it_says_how_to_install_it(missing):
    script = f"""
import sys
sys.modules[{missing!r}] = None
from crawler.cli import main
sys.exit(main(["serve", "--port", "0"]))"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=30
    )
    assert done.returncode == 2
    assert f"needs {missing}" in done.stderr
    assert "pip install '.[web]'" in done.stderr
