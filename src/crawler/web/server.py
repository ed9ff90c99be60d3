"""Serves the application on loopback until the process is told to end."""

import logging
import os
import signal
import socket

from flask import Flask
from waitress.server import create_server

from crawler.errors import CrawlError

HOST = "127.0.0.1"


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise CrawlError(
            f"cannot listen on port {port}: {cause}; pick another with --port"
        ) from None


def end_on_signals() -> None:
    """Make `kill` and a closed terminal end the server as Ctrl-C does, with the crawl saved."""
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)


def serve(app: Flask, listener: socket.socket) -> None:
    # A request that waits its turn is not worth a warning.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    create_server(app, sockets=[listener], threads=8, ident="crawler").run()
