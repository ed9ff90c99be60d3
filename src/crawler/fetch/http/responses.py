"""What a response's status and headers say about its link."""

import http.client
import time
from email.utils import mktime_tz, parsedate_tz
from functools import partial

import requests

from crawler import reasons
from crawler.fetch.documents import Hints
from crawler.fetch.http.headers import content_type, escape_bytes, list_items, location, values_of
from crawler.records import BROKEN, UNVERIFIED
from crawler.tasks import TEMPORARY_REDIRECTS, Fetched, Redirect, Transient

REDIRECTS = (301, 308, *TEMPORARY_REDIRECTS)
#: The host wants fewer requests.
BUSY = (429, 503)
#: A gateway could not reach the server. 520 to 524 are Cloudflare's forms of this.
_GATEWAY = (502, 504, *range(520, 525))
#: These say nothing of whether the page exists.
_INCONCLUSIVE = (401, 402, 403, 405, 406, 407, 408, 425, 451, *BUSY, *_GATEWAY)
_TRANSIENT = (408, 425, 500, *BUSY, *_GATEWAY)


def read_redirect(response: requests.Response, url: str, asked_at: float) -> Fetched:
    status, target = response.status_code, location(values_of(response, "Location"), url)
    if target is None:
        return Fetched(status, BROKEN, f"{status} with no valid Location")
    detail = Redirect("Set-Cookie" in response.headers, asked_at)
    return Fetched(status, detail=detail, location=target)


def read_head(response: requests.Response, product: str, is_own: bool) -> tuple[Fetched, Hints]:
    """The answer without its body, and what is needed to read that."""
    status, values = response.status_code, partial(values_of, response)
    media_type, charset = content_type(values("Content-Type"))
    hints = Hints(is_own, charset, next(map(escape_bytes, values("Refresh")), None))
    if status == 202 and values("X-Amzn-Waf-Action"):  # Other firewalls answer 403 or 503.
        return Fetched(status, UNVERIFIED, reasons.CHALLENGE), hints
    if not 200 <= status < 300:
        return failed_status(status, next(iter(values("Retry-After")), None)), hints
    noindex = says_noindex(values("X-Robots-Tag"), product)
    return Fetched(status, media_type=media_type, noindex=noindex), hints


def failed_status(status: int, retry_after: str | None) -> Fetched:
    outcome = UNVERIFIED if status in _INCONCLUSIVE or not 200 <= status < 600 else BROKEN
    reason = f"{status} {http.client.responses.get(status, 'from the server')}"
    detail = Transient(_seconds(retry_after)) if status in _TRANSIENT else None
    return Fetched(status, outcome, reason, detail)


def says_noindex(values: list[str], product: str) -> bool:
    """Read `X-Robots-Tag`. After `otherbot:`, the rest of that header is for that crawler alone."""
    for value in values:
        is_for_us = True
        for part in list_items([value]):
            name, colon, directive = (text.strip() for text in part.rpartition(":"))
            if "max-" in name or ":" in name or name == "unavailable_after":
                continue  # A directive with a value.
            if colon:
                is_for_us = name == product.lower()
            if is_for_us and directive in ("noindex", "none"):
                return True
    return False


def _seconds(retry_after: str | None) -> float | None:
    """`Retry-After` is a number of seconds or a date."""
    if retry_after is None:
        return None
    try:
        date = parsedate_tz(retry_after)
        return max(0.0, mktime_tz(date) - time.time() if date else float(retry_after))
    except (ValueError, OverflowError):
        return None
