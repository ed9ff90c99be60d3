"""Makes one GET and reads its answer, on a worker thread.

Unless the caller gives a session, it calls the adapter directly. A `Session` would scan the
environment for each request, send `.netrc` logins unasked, and read the body of each redirect.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import requests
import urllib3

from crawler import reasons
from crawler.fetch.body import read_body
from crawler.fetch.http import codings, proxies, responses, sessions, transport
from crawler.fetch.http.addresses import HostResolver
from crawler.fetch.http.certificates import Authorities
from crawler.fetch.http.identity import Identity
from crawler.fetch.http.transport import Attempt
from crawler.options import Options
from crawler.policy.start import Start
from crawler.records import SKIPPED
from crawler.tasks import Fetched, Task
from crawler.urls import origin

#: Passes a body's chunks on, and may hold them back.
Meter = Callable[[Iterator[bytes]], Iterator[bytes]]


class Client:
    def __init__(self, start: Start, options: Options, own_origins: set[str]) -> None:
        self.identity = Identity(start, options)
        self._credentials = start.credentials
        self._own_origins = own_origins
        self._options = options
        self._start_origin = origin(start.url)
        self._authorities = Authorities(options.session)
        self._adapter = transport.Adapter(options.per_host, self._authorities)
        self._stand_in = options.session and sessions.StandIn(
            options.session, self._adapter, self.identity.jar
        )
        self._resolver = HostResolver()
        self._route = cache(partial(_route, options.session))
        #: The origins that were found to be private, which public pages may not lead to.
        self.private_origins: set[str] = set()

    def get(self, task: Task, attempt: Attempt, meter: Meter = iter) -> Fetched:
        """Never raises: whatever goes wrong is the link's outcome."""
        transport.current.attempt, transport.current.resolver = attempt, self._resolver
        try:
            fetched = self._get(task, attempt, meter)
            attempt.seconds_left()  # A cut connection can look like the end of the body.
        except Exception as error:
            return attempt.failure(error)
        return fetched

    def _get(self, task: Task, attempt: Attempt, meter: Meter) -> Fetched:
        site, session = origin(task.url), self._options.session
        host, port, proxy = self._route(site)
        uses_our_adapter = not (session and sessions.sends_for_itself(session, task.url))
        addresses = self._resolver.look_up(
            host, port, must_exist=uses_our_adapter and proxy is None
        )
        if addresses.any_private and site != self._start_origin:
            self.private_origins.add(site)
            if task.public_only:
                return Fetched(None, SKIPPED, reasons.PRIVATE_ADDRESS)
        if proxy:
            attempt.proxy = proxy
            proxy.check(site, uses_our_adapter)
        if not uses_our_adapter and site.startswith("https:"):
            self._authorities.context()  # The session would blame the link for a bad CA file.
        response = self._send(task.url, self._stand_in if uses_our_adapter else session, attempt)
        try:
            fetched = self._read(task, response, attempt, meter)
            transport.take_small_body(response)
            return fetched._replace(is_public=not addresses.all_private)
        finally:
            attempt.sock = None
            if response.raw is not None:
                response.close()

    def _send(
        self, url: str, sender: requests.Session | None, attempt: Attempt
    ) -> requests.Response:
        session, is_signed_in = self._options.session, self._credentials.go_to(url)
        settings: dict[str, Any] = {
            "stream": True,
            "timeout": attempt.seconds_left(),
            "verify": self._authorities.verify,
            "cert": session.cert if session and is_signed_in else None,
            "proxies": {},
        }
        if attempt.proxy:  # With only "all", a session would prefer its own spelling of the proxy.
            settings["proxies"] = dict.fromkeys(("all", url.partition(":")[0]), attempt.proxy.url)
        try:
            if session is None or sender is None:
                response = self._adapter.send(self.identity.request(url), **settings)
            elif is_signed_in:
                settings |= self.identity.session_arguments(session, url)
                response = sender.get(settings.pop("url"), allow_redirects=False, **settings)
            else:  # `get` would add the session's credentials.
                request = self.identity.request(url)
                response = sender.send(request, allow_redirects=False, **settings)
        except requests.HTTPError as error:  # A hook has called `raise_for_status`.
            if error.response is None:
                raise
            response = error.response
        if "Set-Cookie" in response.headers:
            self.identity.keep_cookies(url, response)
        return response

    def _read(
        self, task: Task, response: requests.Response, attempt: Attempt, meter: Meter
    ) -> Fetched:
        kept = response.headers if self._options.body else None
        if response.status_code in responses.REDIRECTS:
            return responses.read_redirect(response, task.url, attempt.began)._replace(headers=kept)
        is_own = origin(task.url) in self._own_origins
        head, hints = responses.read_head(response, self.identity.product, is_own)
        chunks = meter(codings.decoded_body(response, attempt, self._options.max_bytes))
        return read_body(task, head._replace(headers=kept), chunks, self._options, hints)

    def close(self) -> None:
        self._adapter.close()


def _route(session: requests.Session | None, site: str) -> tuple[str, int, proxies.Proxy | None]:
    """The host and port of an origin, and the proxy that leads there."""
    url = urllib3.util.parse_url(site)
    port = url.port or (443 if url.scheme == "https" else 80)
    return url.host or "", port, proxies.proxy_for(site, session)
