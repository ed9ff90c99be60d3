"""A real HTTP server on loopback, scripted by a table of paths."""

import contextlib
import mimetypes
import socket
import threading
import time
from collections.abc import Callable, Iterable
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import unquote

from crawler.engine.catch_all import PROBE_NAME


class Reply(NamedTuple):
    status: int = 200
    body: str | bytes = ""
    headers: dict | None = None


class Raw(NamedTuple):
    """Bytes to put on the wire as they are, piece by piece, before hanging up."""

    pieces: Iterable[bytes]


class Request(NamedTuple):
    method: str
    path: str
    headers: Message
    time: float


def redirect(location, status=302, **headers):
    return Reply(status, headers={"Location": location, **headers})


def anchors(*hrefs):
    """A page with one link on each line."""
    return "\n".join(f'<a href="{href}">link</a>' for href in hrefs)


def sitemap(*urls, index=False):
    """A sitemap with its first URL on line 2."""
    root, entry = ("sitemapindex", "sitemap") if index else ("urlset", "url")
    lines = [f"<{entry}><loc>{url}</loc></{entry}>" for url in urls]
    namespace = "http://www.sitemaps.org/schemas/sitemap/0.9"
    return "\n".join([f'<{root} xmlns="{namespace}">', *lines, f"</{root}>"])


class Site(ThreadingHTTPServer):
    """Serves `routes`, then `folder`, then `fallback`.

    A route is HTML, a `Reply`, a `Raw`, or a function from the `Request` to one of those. The
    fallback stands for real pages, so a check's probe gets it only with `catch_all`.
    """

    request_queue_size = 128
    block_on_close = False

    def __init__(self, routes=None, *, folder=None, fallback=None, tls=None, catch_all=False):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.routes = dict(routes or {})
        self.folder = folder
        self.fallback = Reply(404) if fallback is None else fallback
        self.catch_all = catch_all
        self.requests = []
        self.connections = []
        self.closing = threading.Event()
        self.port = self.server_address[1]
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, True, do_handshake_on_connect=False)
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    @property
    def paths(self):
        """What was asked for, in order, apart from robots.txt and a check's probe."""
        paths = (request.path for request in self.requests)
        return [path for path in paths if path != "/robots.txt" and PROBE_NAME not in path]

    def sent(self, name):
        """The values that a header has had, with None for a request that lacked it."""
        assert self.requests
        return {request.headers[name] for request in self.requests}

    def answer(self, request):
        self.requests.append(request)
        route = self.routes.get(request.path)
        if route is None and PROBE_NAME in request.path and not self.catch_all:
            return Reply(404)
        if route is None:
            route = self._file(request.path) or self.fallback
        reply = route(request) if isinstance(route, Callable) else route
        return Reply(body=reply) if isinstance(reply, str | bytes) else reply

    def _file(self, path):
        if self.folder is None:
            return None
        file = self.folder / unquote(path.partition("?")[0]).lstrip("/")
        if path.endswith("/"):
            file /= "index.html"
        if not file.is_file():
            return None
        media_type = mimetypes.guess_type(file)[0] or "application/octet-stream"
        return Reply(body=file.read_bytes(), headers={"Content-Type": media_type})

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()
        for connection in self.connections:
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.connections.append(self.connection)
        with contextlib.suppress(OSError):  # Clients hang up on bodies that they do not want.
            super().handle()

    def do_GET(self):
        request = Request(self.command, self.path, self.headers, time.monotonic())
        reply = self.server.answer(request)
        if isinstance(reply, Raw):
            self.close_connection = True
            for piece in reply.pieces:
                self.wfile.write(piece)
            return
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        headers = {
            "Content-Type": "text/html",
            "Content-Length": len(body),
            **(reply.headers or {}),
        }
        lines = [f"{name}: {value}\r\n" for name, value in headers.items() if value is not None]
        head = f"HTTP/1.1 {reply.status} Status\r\n{''.join(lines)}\r\n".encode("latin-1")
        self.wfile.write(head if self.command == "HEAD" else head + body)

    do_HEAD = do_CONNECT = do_GET

    def log_message(self, *args):
        pass
