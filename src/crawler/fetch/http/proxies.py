"""Which proxy a request goes through, and the errors for one that cannot be used at all."""

import os
import ssl
from importlib.util import find_spec
from typing import NamedTuple

import requests
from urllib3.exceptions import ConnectTimeoutError

from crawler.errors import CrawlError
from crawler.fetch.http.failures import cause_of, causes_of
from urlcore import canonicalize


class Proxy(NamedTuple):
    url: str
    #: Where it was named, as errors put it.
    source: str

    def check(self, site: str, is_our_adapter: bool) -> None:
        """Raise if the proxy must not even be tried."""
        scheme = self.url.partition("://")[0].lower()
        if not canonicalize("http://" + self.url.partition("://")[2], errors="null"):
            raise self.error("is not a valid URL")
        if not scheme.startswith(("http", "socks")):
            raise self.error("is not an http, https or socks proxy")
        if scheme.startswith("socks") and find_spec("socks") is None:
            raise self.error("needs PySocks", "install it with: pip install PySocks")
        has_password = scheme == "https" and "@" in self.url
        if has_password and site.startswith("http:") and not is_our_adapter:
            fault = (
                "has a password, which this session would send without verifying its certificate"
            )
            raise self.error(fault, "use a plain requests.Session")

    def fault_behind(self, error: Exception, is_connecting: bool) -> CrawlError | None:
        """The error to raise if the request failed at the proxy, and not at the site beyond it."""
        names = [type(cause).__name__ for cause in causes_of(error)]
        is_unreachable = is_connecting or "ProxyConnectionError" in names  # That is PySocks's.
        if not is_unreachable and cause_of(error, requests.exceptions.ProxyError):
            if cause_of(error, ssl.SSLCertVerificationError):
                return self.error("has a TLS certificate that is not trusted")
            is_unreachable = bool(cause_of(error, ssl.SSLError, ConnectTimeoutError))
        return self.error("cannot be reached") if is_unreachable else None

    def error(self, fault: str, advice: str = "mend or unset it") -> CrawlError:
        return CrawlError(f"the proxy in {self.source} {fault}", advice)


def proxy_for(site: str, session: requests.Session | None) -> Proxy | None:
    own = dict(session.proxies) if session else {}
    found = requests.utils.get_environ_proxies(site) if not session or session.trust_env else {}
    url = requests.utils.select_proxy(site, found | own) or ""
    if not url.strip():
        return None
    names = site.partition(":")[0] + "_proxy", "all_proxy"
    variables = (each for name in names for each in (name, name.upper()))
    variable = next((name for name in variables if os.environ.get(name) == url), None)
    source = "the session" if url in own.values() else variable or "the system settings"
    return Proxy(url.strip() if "://" in url else "http://" + url.strip(), source)
