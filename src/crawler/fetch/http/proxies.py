"""Which proxy a request goes through, and which certificate authorities are trusted."""

import os
from importlib.util import find_spec

import requests

from crawler.errors import CrawlError

_CA_VARIABLES = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE")


def proxy_for(site: str, session: requests.Session | None) -> str | None:
    proxies = dict(session.proxies) if session else {}
    if session is None or session.trust_env:
        proxies = {**requests.utils.get_environ_proxies(site), **proxies}
    proxy = (requests.utils.select_proxy(site, proxies) or "").strip()
    if not proxy:
        return None
    return proxy if "://" in proxy else "http://" + proxy


def why_unusable(proxy: str, site: str, is_our_adapter: bool) -> str | None:
    scheme = proxy.partition("://")[0].lower()
    if scheme.startswith("socks") and find_spec("socks") is None:
        return "a SOCKS proxy needs PySocks: pip install 'requests[socks]'"
    if scheme == "https" and "@" in proxy and site.startswith("http:") and not is_our_adapter:
        return (
            "for an http URL, this session would send the proxy's password without verifying"
            " the proxy's certificate; use a plain requests.Session"
        )
    return None


def trusted_certificates(session: requests.Session | None) -> bool | str:
    """The `verify` setting of `requests`."""
    if session and (session.verify is not True or not session.trust_env):
        return session.verify if session.verify is not None else True
    for variable in _CA_VARIABLES:
        if path := os.environ.get(variable):
            if not os.path.exists(path):
                raise CrawlError(
                    f"{variable} names {path}, which does not exist", "mend or unset it"
                )
            return path
    return True
