"""Builds each request. Credentials go on it only if it is for the start's origin."""

import re
from http.cookiejar import CookieJar
from typing import Any, NamedTuple
from urllib.parse import unquote

import requests
from requests.cookies import RequestsCookieJar, extract_cookies_to_jar
from requests.structures import CaseInsensitiveDict

from crawler.errors import CrawlError
from crawler.net.cookies import as_header_text, read_cookies
from crawler.options import Options
from crawler.scope import PLAIN_HEADERS, Scope

USER_AGENT = "urlcore-crawler/0.1"

_STRAY_PERCENT = re.compile(r"%(?![0-9A-Fa-f]{2})")
_HEADER_NAME = re.compile(r"[-!#$%&'*+.^_`|~0-9A-Za-z]+")


class _Persona(NamedTuple):
    headers: CaseInsensitiveDict[Any]
    cookies: CookieJar
    auth: Any = None


class Identity:
    def __init__(self, scope: Scope, options: Options) -> None:
        self._scope = scope
        self._session = session = options.session
        headers = _headers(options)
        #: The name that robots.txt knows us by.
        self.product = re.split(r"[/ ]", str(headers["User-Agent"]))[0]
        cookies = session.cookies if session else RequestsCookieJar()
        for cookie in read_cookies(options.cookies) if options.cookies is not None else ():
            cookies.set_cookie(cookie)
        auth = _basic_auth(scope.userinfo) or (session.auth if session else None)
        self._at_home = _Persona(headers, cookies, auth)
        plain = {name: value for name, value in headers.items() if name.lower() in PLAIN_HEADERS}
        self._away = _Persona(CaseInsensitiveDict(plain), RequestsCookieJar())

    def request(self, url: str) -> requests.PreparedRequest:
        """A GET for exactly this URL; `Request.prepare` would requote it."""
        persona = self._persona(url)
        request = requests.PreparedRequest()
        request.method = "GET"
        request.url = _STRAY_PERCENT.sub("%25", url)
        request.headers = persona.headers.copy()
        with persona.cookies._cookies_lock:  # type: ignore[attr-defined]
            if persona.auth or len(persona.cookies):
                request.prepare_cookies(persona.cookies)
        if persona.auth:
            request.prepare_auth(persona.auth)
        if self._session:
            request.prepare_hooks(self._session.hooks)
        return request

    def keep_cookies(self, url: str, response: requests.Response) -> None:
        jar = self._persona(url).cookies
        extract_cookies_to_jar(jar, response.request, response.raw)  # type: ignore[no-untyped-call]

    def _persona(self, url: str) -> _Persona:
        return self._at_home if self._scope.gets_credentials(url) else self._away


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
            raise CrawlError("a header's name has a space or a symbol in it; write 'Name: value'")
        if re.search(r"[\0\r\n]", value):
            raise CrawlError(f"the value of the header {name} has a line break in it; remove it")
        headers[name] = as_header_text(value.strip())
    return headers


def _basic_auth(userinfo: str) -> tuple[str, str] | None:
    user, _, password = userinfo.partition(":")
    return (unquote(user, "latin-1"), unquote(password, "latin-1")) if userinfo else None
