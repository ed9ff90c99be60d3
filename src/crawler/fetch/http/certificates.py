"""Which certificate authorities are trusted."""

import os
import ssl
import threading
from typing import Any

import requests
import urllib3

from crawler.errors import CrawlError

_BUNDLE_VARIABLES = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE")


class Authorities:
    """Those of the session, or else of the environment, or else of `requests`."""

    def __init__(self, session: requests.Session | None) -> None:
        #: The `verify` setting of `requests`.
        self.verify: bool | str = True
        self._source = "the session's verify"
        self._directories: list[str] = []
        self._contexts: dict[Any, ssl.SSLContext] = {}
        self._lock = threading.Lock()
        if session and (session.verify is not True or not session.trust_env):
            self.verify = True if session.verify is None else session.verify
        else:
            self._read_environment()

    def _read_environment(self) -> None:
        if variable := next(filter(os.environ.get, _BUNDLE_VARIABLES), None):
            self.verify, self._source = os.environ[variable], variable
            if not os.path.exists(self.verify):
                raise self._error("which does not exist")
        if listed := os.environ.get("SSL_CERT_DIR"):
            self._directories = list(filter(os.path.isdir, listed.split(os.pathsep)))
            if not self._directories:
                cause = f"SSL_CERT_DIR names {listed}, which is not a directory"
                raise CrawlError(cause, "mend or unset it")

    def context(self, cert: Any = None) -> ssl.SSLContext:
        """Connections share a context, since loading the authorities costs more than a request."""
        files = (cert,) if isinstance(cert, str | os.PathLike) else tuple(cert or ())
        with self._lock:
            if files not in self._contexts:
                mode = ssl.CERT_REQUIRED if self.verify else ssl.CERT_NONE
                context = urllib3.util.create_urllib3_context(cert_reqs=mode)
                if self.verify:
                    self._load(context)
                if files:
                    context.load_cert_chain(*files)
                self._contexts[files] = context
            return self._contexts[files]

    def _load(self, context: ssl.SSLContext) -> None:
        path = self.verify
        if isinstance(path, bool):
            path = requests.utils.DEFAULT_CA_BUNDLE_PATH
        try:
            context.load_verify_locations(*(None, path) if os.path.isdir(path) else (path,))
        except ssl.SSLError:
            raise self._error("which is not a file of PEM certificates") from None
        except OSError as error:
            raise self._error(f"which cannot be read ({error.strerror})") from None
        for directory in self._directories:
            context.load_verify_locations(capath=directory)

    def _error(self, fault: str) -> CrawlError:
        return CrawlError(f"{self._source} names {self.verify}, {fault}", "mend or unset it")
