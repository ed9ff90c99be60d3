"""The content codings that are asked for, and decoded."""

import re
from collections.abc import Iterator

import requests
import urllib3

from crawler.fetch.chunks import CHUNK_SIZE, UnreadableBody, capped, decompressed, peek
from crawler.fetch.http.headers import list_items
from crawler.fetch.http.transport import Attempt

ACCEPTED = "gzip, deflate"
_DECODED = ("gzip", "x-gzip", "deflate")
#: Servers put these in `Content-Encoding` to mean that the body is not compressed.
_PLAIN = ("identity", "none", "binary", "8bit", "utf-8", "utf8")
_MAX_CODINGS = 3


def only_decodable(accept_encoding: str) -> str:
    """Drop from a user's `Accept-Encoding`, perhaps a browser's, the codings that we lack."""
    items = list_items([accept_encoding])
    known = [item for item in items if item.partition(";")[0].strip() in (*_DECODED, "identity")]
    return ", ".join(known) or ACCEPTED


def decoded_body(response: requests.Response, attempt: Attempt, max_bytes: int) -> Iterator[bytes]:
    """The body, piece by piece as it arrives. A body that nobody reads raises nothing."""
    raw = response.raw
    if is_unread := isinstance(raw, urllib3.HTTPResponse) and not raw.tell():
        chunks = iter(lambda: raw.read1(CHUNK_SIZE, decode_content=False), b"")
    else:  # The caller's hook has had `requests` decode it, or their adapter made it up.
        chunks = response.iter_content(CHUNK_SIZE) if raw else iter((response.content,))
    start, chunks = peek(_in_time(chunks, attempt), 1)
    codings = list_items([response.headers.get("Content-Encoding", "")]) if start else []
    for depth, coding in enumerate(name for name in reversed(codings) if name not in _PLAIN):
        if coding not in _DECODED or depth == _MAX_CODINGS:
            name = coding if re.fullmatch(r"[-\w]{1,20}", coding, re.ASCII) else "unknown"
            raise UnreadableBody(f"the body is in an unsupported content encoding ({name})")
        if is_unread:
            chunks = capped(chunks, max_bytes) if depth else chunks
            chunks = decompressed(chunks, is_gzip=coding != "deflate")
    yield from chunks


def _in_time(chunks: Iterator[bytes], attempt: Attempt) -> Iterator[bytes]:
    for chunk in chunks:
        attempt.seconds_left()
        yield chunk
