import os
import re
import subprocess
import time
from contextlib import ExitStack
from importlib.util import find_spec

import pytest

from tests.crawler.commands import COMMAND
from tests.crawler.server import anchors

TOKEN = "open-sesame"


@pytest.fixture(autouse=True)
def web_extra(require):
    require(find_spec("flask") and find_spec("waitress"), "the web extra")


class Client:
    """Asks the application what the page's script would."""

    def __init__(self, http):
        self.http = http

    def get(self, path, **query):
        response = self.http.get(f"/api/{path}", query_string={**query, "token": TOKEN})
        assert response.status_code == 200, response.text
        return response.json if response.is_json else response.text

    def post(self, path, **body):
        return self.http.post(f"/api/{path}?token={TOKEN}", json=body).json

    def until(self, is_reached):
        deadline = time.monotonic() + 30
        while not is_reached(status := self.get("status")):
            assert time.monotonic() < deadline, status
            time.sleep(0.01)
        return status

    def rest(self):
        return self.until(lambda status: status["progress"] is None)

    def crawl(self, start, **fields):
        answer = self.post("start", start=str(start), **fields)
        assert "phase" in answer, answer
        return self.rest()

    def save(self, status=None):
        """Confirm the question that Save would ask, given `status`."""
        status = status or self.get("status")
        old = status["file"]["saved"]
        return self.post("save", new=status["results"]["revision"], old=old and old["revision"])

    def urls(self, path, **query):
        return [row["url"] for row in self.get(path, **query)["rows"]]


@pytest.fixture
def open_client():
    """`open_client(**options)` is `crawler serve` with those options, less the socket."""
    from crawler.web.app import create_app
    from crawler.web.state import ServerState

    with ExitStack() as cleanup:

        def start(**options):
            state = cleanup.enter_context(ServerState({"retries": 0, **options}))
            return Client(create_app(state, TOKEN).test_client())

        yield start


@pytest.fixture
def client(open_client):
    return open_client()


@pytest.fixture
def launch(serve, tmp_path):
    """`launch(*args)` runs the command, and gives its process with the printed `url`."""
    (tmp_path / "temp").mkdir()
    with ExitStack() as cleanup:

        def start(*args):
            process = subprocess.Popen(
                [*COMMAND, "serve", "--port", "0", "--retries", "0", *map(str, args)],
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                encoding="utf-8",
                env={**os.environ, "TMPDIR": str(tmp_path / "temp")},
            )
            cleanup.enter_context(process)
            cleanup.callback(process.terminate)
            address = re.search(r"http://\S+", process.stdout.readline())
            assert address, process.stderr.read()
            process.url = address[0]
            process.top, process.token = address[0].split("?token=")
            process.api = lambda path: f"{process.top}api/{path}?token={process.token}"
            return process

        yield start


@pytest.fixture
def garden(serve):
    """Three pages, and one broken link on line 3 of the second."""
    return serve(
        {
            "/": "<title>Garden</title>\n" + anchors("roses", "tools"),
            "/roses": "<title>Roses</title>\n<p>Prune climbing ones in winter.\n<a href=gone>x</a>",
            "/tools": "<title>Tools</title>\n<p>Sharp shears prune best.",
        }
    )


@pytest.fixture
def stalling(garden):
    """The garden, whose last page comes only after `closing.set()`."""
    tools = garden.routes["/tools"]
    garden.routes["/tools"] = lambda request: garden.closing.wait(60) and tools
    return garden
