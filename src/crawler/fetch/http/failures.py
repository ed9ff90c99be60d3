"""What each exception says about a link.

A reason never quotes an exception's message, which may hold a header or a proxy's password.
"""

import http.client
import socket
import ssl
from collections.abc import Iterator
from functools import partial

import requests
import urllib3.exceptions

from crawler import reasons
from crawler.fetch.chunks import WRONG_CODING
from crawler.records import BROKEN, UNVERIFIED
from crawler.tasks import Fetched, Transient


def failed_request(error: Exception) -> Fetched:
    caused_by = partial(cause_of, error)
    if caused_by(requests.exceptions.ProxyError):
        return Fetched(None, UNVERIFIED, "the proxy cannot reach the host", Transient())
    if caused_by(TimeoutError, requests.Timeout, urllib3.exceptions.ReadTimeoutError):
        return Fetched(None, UNVERIFIED, reasons.TIMEOUT)
    if cause := caused_by(ssl.SSLCertVerificationError):
        detail = getattr(cause, "verify_message", "wrong host name")
        return Fetched(None, BROKEN, f"TLS certificate not trusted: {detail}")
    if (cause := caused_by(ssl.SSLError)) and not isinstance(cause, ssl.SSLEOFError):
        return Fetched(None, BROKEN, f"TLS failed: {getattr(cause, 'reason', 'no reason given')}")
    if isinstance(cause := caused_by(socket.gaierror), OSError):
        if cause.errno == socket.EAI_AGAIN:
            return Fetched(None, UNVERIFIED, "the name server does not answer", Transient())
        return Fetched(None, BROKEN, reasons.UNKNOWN_HOST)
    if caused_by(UnicodeError, urllib3.exceptions.LocationValueError):
        return Fetched(None, BROKEN, "invalid host name")
    if caused_by(ConnectionRefusedError):
        return Fetched(None, BROKEN, reasons.REFUSED, Transient())
    if caused_by(urllib3.exceptions.DecodeError):
        return Fetched(None, UNVERIFIED, WRONG_CODING)
    if caused_by(ConnectionError, http.client.IncompleteRead, ssl.SSLEOFError):
        return Fetched(None, UNVERIFIED, "connection lost", Transient())
    if caused_by(http.client.HTTPException, urllib3.exceptions.InvalidHeader):
        return Fetched(None, UNVERIFIED, "the answer is not valid HTTP")
    details = (getattr(cause, "strerror", None) for cause in causes_of(error))
    detail = next(filter(None, details), type(error).__name__)
    return Fetched(None, UNVERIFIED, f"request failed: {detail}", Transient())


def cause_of(error: Exception, *kinds: type[BaseException]) -> BaseException | None:
    return next((cause for cause in causes_of(error) if isinstance(cause, kinds)), None)


def causes_of(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        # urllib3 wraps some causes as an argument, without raising from them.
        wrapped = (value for value in error.args if isinstance(value, BaseException))
        error = error.__cause__ or next(wrapped, None) or error.__context__
