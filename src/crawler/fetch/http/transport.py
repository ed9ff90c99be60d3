"""A `requests` adapter that connects only to checked addresses, and can be cut at a deadline.

This is the one file that uses private names of urllib3: `_new_conn` and `_dns_host`.
"""

import contextlib
import socket
import threading
import time
from typing import Any, cast

import urllib3
from requests import PreparedRequest, Response
from requests.adapters import HTTPAdapter
from urllib3.connection import HTTPConnection, HTTPSConnection

from crawler.errors import CrawlError
from crawler.fetch.http import failures
from crawler.fetch.http.addresses import HostResolver
from crawler.fetch.http.certificates import Authorities
from crawler.fetch.http.proxies import Proxy
from crawler.fetch.http.response_head import BrowserResponse
from crawler.records import UNVERIFIED
from crawler.tasks import Fetched
from crawler.urls import after_origin, origin

#: How many requests at once the user's own site gets, and any other, unless `per_host` is given.
OWN_HOST_LIMIT = 8
OTHER_HOST_LIMIT = 2
#: With 64 more in use by the workers, this stays below macOS's default of 256 open files.
IDLE_CONNECTIONS = 128
#: An unwanted body this small comes with the headers, and taking it saves the connection.
_SMALL_BODY = 4096


class Attempt:
    """One request's deadline. A socket's own timeout starts again with each read."""

    def __init__(self, seconds: float) -> None:
        self.began = time.monotonic()
        self.deadline = self.began + seconds
        self.sock: socket.socket | None = None
        self.is_connecting = False
        self.proxy: Proxy | None = None

    def seconds_left(self) -> float:
        left = self.deadline - time.monotonic()
        if left <= 0:
            raise TimeoutError
        return left

    def resume(self, seconds: float) -> None:
        """Set the deadline anew after a pause, unless the request was aborted meanwhile."""
        self.deadline = self.deadline and time.monotonic() + seconds

    def failure(self, error: Exception) -> Fetched:
        """What an error says about the link, or else about the user's own setup."""
        if self.proxy and not isinstance(error, CrawlError):
            error = self.proxy.fault_behind(error, self.is_connecting) or error
        if isinstance(error, CrawlError):
            return Fetched(None, UNVERIFIED, error.cause, error)
        return failures.failed_request(error)

    def abort(self) -> None:
        """Wake the worker, from another thread, out of whatever it is waiting for."""
        self.deadline = 0
        if isinstance(sock := self.sock, socket.socket):
            with contextlib.suppress(OSError):
                socket.socket.shutdown(sock, socket.SHUT_RDWR)  # Beneath any TLS layer.


class _Current(threading.local):
    """What the connection needs to know, which `requests` has no way to hand down."""

    attempt: Attempt
    resolver: HostResolver
    target: str


current = _Current()


class _Connection(HTTPConnection):
    response_class = BrowserResponse

    def _new_conn(self) -> socket.socket:
        current.attempt.is_connecting = True
        found = current.resolver.look_up(self._dns_host, self.port).found
        failure: OSError = socket.gaierror(socket.EAI_NONAME, "no address")
        for tried, (family, kind, protocol, _, address) in enumerate(found):
            # A dead IPv6 route must leave time for the next address.
            seconds = current.attempt.seconds_left() / min(len(found) - tried, 3)
            try:
                return _connect(socket.socket(family, kind, protocol), address, seconds)
            except OSError as error:
                failure = error
        raise failure

    def putrequest(self, method: str, url: str, *flags: bool, **more: bool) -> None:
        """Send the target as a browser would. urllib3 has escaped `[` and `|`, among others."""
        super().putrequest(method, current.target, *flags, **more)

    def getresponse(self) -> urllib3.HTTPResponse:  # type: ignore[override]
        current.attempt.sock = self.sock
        current.attempt.seconds_left()
        return super().getresponse()


def _connect(sock: socket.socket, address: Any, seconds: float) -> socket.socket:
    current.attempt.sock = sock
    try:
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        sock.settimeout(seconds)
        sock.connect(address)
        sock.settimeout(current.attempt.seconds_left())
    except OSError:
        sock.close()
        raise
    current.attempt.is_connecting = False
    return sock


class _SecureConnection(_Connection, HTTPSConnection):
    pass


class _Pool(urllib3.HTTPConnectionPool):
    ConnectionCls = cast(Any, _Connection)


class _SecurePool(urllib3.HTTPSConnectionPool):
    ConnectionCls = cast(Any, _SecureConnection)


_POOL_CLASSES = {"http": _Pool, "https": _SecurePool}


def take_small_body(response: Response) -> None:
    """Read a small body that is not wanted, so that its connection can be used again."""
    raw, attempt = response.raw, current.attempt
    if not isinstance(raw, urllib3.HTTPResponse) or raw.connection is None or not attempt.sock:
        return  # If the body has been read, the socket may be another request's by now.
    if not raw.tell() and raw.length_remaining is not None and raw.length_remaining <= _SMALL_BODY:
        try:
            attempt.sock.settimeout(0.01)
            attempt.sock = None
            raw.read1(_SMALL_BODY, decode_content=False)
        except (OSError, urllib3.exceptions.HTTPError):
            pass  # The status is known, and only the connection is lost.


class Adapter(HTTPAdapter):
    def __init__(self, per_host: int | None, authorities: Authorities) -> None:
        pools = max(IDLE_CONNECTIONS // (per_host or OTHER_HOST_LIMIT), 2)
        super().__init__(pool_connections=pools, pool_maxsize=per_host or OWN_HOST_LIMIT)
        self.poolmanager.pool_classes_by_scheme = _POOL_CLASSES
        self._authorities = authorities
        self._last_pool: tuple[str, Any] = "", None

    def build_connection_pool_key_attributes(
        self, request: PreparedRequest, verify: Any, cert: Any = None
    ) -> Any:
        host, _ = super().build_connection_pool_key_attributes(request, verify, cert)
        if host["scheme"] != "https":
            return host, {}
        context = self._authorities.context(cert)
        return host, {"ssl_context": context, "cert_reqs": context.verify_mode}

    def cert_verify(self, conn: Any, url: str, verify: Any, cert: Any) -> None:
        """Leave verifying to the context. For an http URL, `requests` would trust any TLS proxy."""

    def get_connection_with_tls_context(
        self, request: PreparedRequest, *settings: Any, **more: Any
    ) -> Any:
        """Finding the pool is costly, and within one crawl the origin alone decides it."""
        site = origin(request.url or "")
        last_site, pool = self._last_pool
        if site != last_site:
            pool = super().get_connection_with_tls_context(request, *settings, **more)
            self._last_pool = site, pool
        return pool

    def request_url(self, request: PreparedRequest, proxies: Any) -> str:
        url = request.url or ""
        is_whole = proxies and not super().request_url(request, proxies).startswith("/")
        current.target = url if is_whole else after_origin(url)
        return current.target

    def proxy_manager_for(self, proxy: str, **options: Any) -> Any:
        if proxy.lower().startswith("https:"):
            context = self._authorities.context()
            options |= {"proxy_ssl_context": context, "cert_reqs": context.verify_mode}
        manager = super().proxy_manager_for(proxy, **options)
        if isinstance(manager, urllib3.ProxyManager):
            manager.pool_classes_by_scheme = _POOL_CLASSES
        return manager
