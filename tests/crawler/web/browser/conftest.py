"""The page as a person uses it, in the Chromium and the Firefox on PATH."""

import shutil
import socket
from importlib.util import find_spec

import pytest

from tests.crawler.web.browser.steps import expect


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, require):
    """It looks up no name, and its proxy for all but loopback is a port that refuses."""
    require(find_spec("playwright"), "playwright")
    name = request.param
    program = require(shutil.which(name) or shutil.which(f"{name}-esr"), name)
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        host, port = closed.getsockname()
        if name == "chromium":
            flags = ["--disable-background-networking", "--disable-quic"]
            flags += [f"--proxy-server={host}:{port}"]
            flags += [f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {host}"]
            yield playwright.chromium.launch(executable_path=program, args=flags)
        else:
            proxy = {"type": 1, "http": host, "http_port": port, "ssl": host, "ssl_port": port}
            proxy |= {"failover_direct": False, "allow_bypass": False}
            settings = {f"network.proxy.{key}": value for key, value in proxy.items()}
            settings |= {"network.dns.disabled": True, "network.trr.mode": 5}
            yield playwright.firefox.launch(
                channel="moz-firefox", executable_path=program, firefox_user_prefs=settings
            )


@pytest.fixture
def open_page(browser, launch):
    """`open_page(*args)` runs the command and opens a tab; `open_page(server=...)` only a tab.

    A script error, a dialog or a request to another host fails the test.
    """
    window, surprises = browser.new_context(), []

    def start(*args, server=None):
        page = window.new_page()
        page.server = server or launch(*args)
        page.on("pageerror", lambda error: surprises.append(error))
        page.on("dialog", lambda dialog: (surprises.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda r: r.url.startswith(page.server.top) or surprises.append(r.url))
        page.goto(page.server.url)
        expect(page.get_by_label("Start URL")).to_be_enabled()
        return page

    yield start
    window.close()
    assert surprises == []


@pytest.fixture
def restart(open_page):
    """`restart(page, *args)` ends the page's server, and opens the page of a new one."""

    def start_again(page, *args):
        page.server.terminate()
        page.server.wait(30)
        return open_page(*args)

    return start_again
