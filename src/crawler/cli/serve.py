"""Crawl, check and search from a page in your browser. Only the printed address opens it.

--store opens an earlier crawl, which is replaced only if you ask for that on the page; a new FILE
keeps the first crawl you make. Until there is a crawl, --prefix, --max-pages and --external fill in
the form.
"""

import argparse
import os
import secrets
import socket
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from crawler.cli import warn
from crawler.cli.arguments import Argument, crawl_options, option, shared_options
from crawler.errors import CrawlError
from crawler.options import Flag

USUAL_PORT = 8642
PAGE_LIMIT = 5000

ARGUMENTS = [
    Argument(
        "port", Flag(f"0 is any free port (default: {USUAL_PORT}, if it is free)", "PORT", int)
    ),
    Argument("browser", Flag("open the page; --no-browser only prints its address"), True),
    option("external"),
    *shared_options(max_pages=PAGE_LIMIT),
]


def run(args: argparse.Namespace) -> int:
    if missing := [name for name in ("flask", "waitress") if find_spec(name) is None]:
        raise CrawlError(
            f"serve needs {' and '.join(missing)}; install the web extra:"
            " pip install '.[web]' in the source folder, or pip install 'urlcore[web]'"
        )
    from crawler.web import server
    from crawler.web.app import create_app
    from crawler.web.state import ServerState

    server.end_on_signals()
    with ServerState(crawl_options(args)) as state, _listen(args.port) as listener:
        token = secrets.token_hex(16)
        app = create_app(state, token)
        if state.saved and not state.shown:
            warn(f"There is no crawl in {args.store} yet; the first one will be saved there.")
        with suppress(KeyboardInterrupt):
            url = f"http://{server.HOST}:{listener.getsockname()[1]}/?token={token}"
            print(f"Open {url} in your browser. Ctrl-C ends the server.", flush=True)
            if args.browser:
                _open_browser(url, state.private_folder)
            server.serve(app, listener)
    return 0


def _listen(port: int | None) -> socket.socket:
    from crawler.web.server import listen

    if port is None:
        with suppress(CrawlError):
            return listen(USUAL_PORT)
    elif not 0 <= port <= 65535:
        raise CrawlError(f"--port must be from 0 to 65535, not {port}")
    return listen(port or 0)


def _open_browser(url: str, private_folder: str) -> None:
    """Open the page, but only on a desktop: elsewhere a browser would take over the terminal."""
    has_desktop = sys.platform in ("darwin", "win32") or any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY"))
    )
    if has_desktop and sys.stdout.isatty():
        import threading
        import webbrowser

        # Other accounts can see a browser's command line, so the token goes through a file.
        file = Path(private_folder, "open.html")
        file.write_text(f'<meta http-equiv="refresh" content="0; url={url}">', encoding="ascii")
        threading.Thread(target=webbrowser.open, args=(file.as_uri(),), daemon=True).start()
