"""Serves the page on loopback until the process is told to end."""

import logging
import os
import secrets
import signal
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

from waitress.server import create_server

from crawler.errors import CrawlError
from crawler.web.app import create_app
from crawler.web.state import ServerState

HOST = "127.0.0.1"


def listen(*ports: int) -> socket.socket:
    """Listen on the first of these ports that is free."""
    for port in ports:
        try:
            return socket.create_server((HOST, port))
        except OSError as error:
            cause = f"cannot listen on port {port}: {os.strerror(error.errno or 0).lower()}"
    raise CrawlError(cause, "pick another with --port")


def serve(state: ServerState, listener: socket.socket, with_browser: bool) -> None:
    # `kill` and a closed terminal end the server as Ctrl-C does, with the crawl saved.
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # Requests may wait their turn.
    token = secrets.token_hex(16)
    url = f"http://{HOST}:{listener.getsockname()[1]}/?token={token}"
    with suppress(KeyboardInterrupt):
        print(f"Open {url} in your browser. Ctrl-C ends the server.", flush=True)
        if with_browser:
            open_browser(url, state.private_folder)
        app = create_app(state, token)
        create_server(app, sockets=[listener], threads=8, ident="crawler").run()


def open_browser(url: str, private_folder: str) -> None:
    """Open the page, but only on a desktop: elsewhere a browser would take over the terminal."""
    has_display = os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY")
    if (has_display or sys.platform in ("darwin", "win32")) and sys.stdout.isatty():
        # Other accounts can see a browser's command line, so the token goes through a file.
        file = Path(private_folder, "open.html")
        file.write_text(f'<meta http-equiv="refresh" content="0; url={url}">', encoding="ascii")
        threading.Thread(target=webbrowser.open, args=(file.as_uri(),), daemon=True).start()
