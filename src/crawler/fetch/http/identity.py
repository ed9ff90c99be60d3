"""Builds each request. Credentials go on it only if it is for the start's origin."""

import re
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

import requests
from requests.cookies import RequestsCookieJar
from requests.structures import CaseInsensitiveDict

from crawler.errors import CrawlError
from crawler.fetch.http import codings
from crawler.fetch.http.cookie_file import read_cookies
from crawler.fetch.http.cookies import Jar, OtherSites
from crawler.fetch.http.headers import as_header_text
from crawler.fetch.http.sessions import response_hooks
from crawler.options import Options
from crawler.policy.credentials import PLAIN_HEADERS
from crawler.policy.start import Start
from urlcore import __version__

USER_AGENT = f"urlcore-crawler/{__version__}"

_STRAY_PERCENT = re.compile(r"%(?![0-9A-Fa-f]{2})")
_HEADER_NAME = re.compile(r"[-!#$%&'*+.^_`|~0-9A-Za-z]+")


class _Sender(NamedTuple):
    headers: CaseInsensitiveDict[Any]
    cookies: Jar | OtherSites
    auth: Any = None


class Identity:
    def __init__(self, start: Start, options: Options) -> None:
        self._credentials = start.credentials
        self._session = session = options.session
        headers = _headers(options)
        #: The name that robots.txt knows us by.
        self.product = re.split(r"[/ ]", str(headers["User-Agent"]))[0]
        cookies = session.cookies if session else RequestsCookieJar()
        for cookie in read_cookies(options.cookies) if options.cookies is not None else ():
            if cookie.port in (None, str(urlsplit(start.url).port)):
                cookies.set_cookie(cookie)
        #: The cookies of the start's origin.
        self.jar = Jar(cookies)
        # A session keeps its own headers, which its owner may change while the crawl runs.
        ours = {n: v for n, v in headers.items() if not session or session.headers.get(n) != v}
        self._signed_in = _Sender(CaseInsensitiveDict(ours), self.jar, _basic_auth(start.userinfo))
        plain = {name: value for name, value in headers.items() if name.lower() in PLAIN_HEADERS}
        self._anonymous = _Sender(CaseInsensitiveDict(plain), OtherSites())

    def request(self, url: str) -> requests.PreparedRequest:
        """A GET for exactly this URL; `Request.prepare` would requote it."""
        sender, request = self._sender(url), requests.PreparedRequest()
        request.method, request.url = "GET", _STRAY_PERCENT.sub("%25", url)
        request.headers = sender.headers.copy()
        if cookies := sender.cookies.header(request.url, request.headers.get("Cookie")):
            request.headers["Cookie"] = cookies
        if sender.auth:
            request.prepare_auth(sender.auth)
        if self._session:
            request.prepare_cookies({})  # A session expects a jar on each request.
            request.prepare_hooks(response_hooks(self._session))
        return request

    def session_arguments(self, session: requests.Session, url: str) -> dict[str, Any]:
        """What the caller's session needs to make a request for the start's origin."""
        url, headers = _STRAY_PERCENT.sub("%25", url), self._signed_in.headers.copy()
        # A session that sees a `Cookie` header sends nothing from its jar.
        if given := headers.get("Cookie") or session.headers.get("Cookie"):
            headers["Cookie"] = self.jar.header(url, str(given))
        return {
            "url": url,
            "headers": headers,
            # With no auth at all, a session would look for one in `.netrc`.
            "auth": self._signed_in.auth or session.auth or (lambda request: request),
            "hooks": response_hooks(session),
        }

    def keep_cookies(self, url: str, response: requests.Response) -> None:
        self._sender(url).cookies.keep(response)

    def _sender(self, url: str) -> _Sender:
        return self._signed_in if self._credentials.go_to(url) else self._anonymous


def _headers(options: Options) -> CaseInsensitiveDict[Any]:
    stock = requests.utils.default_headers()
    headers: CaseInsensitiveDict[Any] = CaseInsensitiveDict(stock)
    headers.update({"User-Agent": USER_AGENT, "Accept": "text/html,*/*;q=0.8"})
    if options.session:
        changed = options.session.headers.items()
        headers.update({n: v for n, v in changed if v is not None and v != stock.get(n)})
    given = dict(options.headers or {})
    if options.user_agent is not None:
        given["User-Agent"] = options.user_agent
    for name, value in given.items():
        if not _HEADER_NAME.fullmatch(name):
            raise CrawlError("a header's name has a space or a symbol in it", "write 'Name: value'")
        if re.search(r"[\0\r\n]", value):
            raise CrawlError(f"the value of the header {name} has a line break in it", "remove it")
        headers[name] = as_header_text(value.strip())
    headers["Accept-Encoding"] = codings.only_decodable(str(headers["Accept-Encoding"]))
    return headers


def _basic_auth(userinfo: str) -> tuple[str, str] | None:
    user, _, password = userinfo.partition(":")
    return (unquote(user, "latin-1"), unquote(password, "latin-1")) if userinfo else None
