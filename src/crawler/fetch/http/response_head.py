"""Parses the status line and headers of a response, as Chromium does.

`http.client` would drop every header after a malformed one, refuse more than 100, and take
`103 Early Hints` for the answer.
"""

import http.client
import io
import re

from crawler.fetch.http.headers import list_items

#: Interim responses count toward it too.
MAX_HEAD_BYTES = 256 * 1024

_LENGTH_HEADERS = ("content-length", "transfer-encoding")
_FRAMING = (*_LENGTH_HEADERS, "connection", "proxy-connection")

_STATUS_LINE = re.compile(r"(?ai).{0,4}?HTTP(?:/(\d\.\d|\d))?\S*[ \t]+(\d{3})(?!\d)(.*)")
# A name, and its value with any lines that continue it. Other lines match nothing.
_HEADER = re.compile(r"(?m)^([-!#$%&'*+.^_`|~0-9A-Za-z]++)[ \t]*+:(.*(?:\n[ \t].*)*)")
_FOLD = re.compile(r"\n[ \t]+")


class BrowserResponse(http.client.HTTPResponse):
    def begin(self) -> None:
        """Read the head, and set what the base class needs in order to read the body."""
        self.version, self.status, self.reason, headers = _read_final_head(self.fp)
        self.code = self.status
        self.headers = self.msg = http.client.HTTPMessage()
        framing: dict[str, list[str]] = {name: [] for name in _FRAMING}
        for name, value in headers:
            if name.lower() in framing:
                framing[name.lower()] += list_items([value])
            if name.lower() not in _LENGTH_HEADERS:
                self.headers.set_raw(name, value)
        self.chunk_left = None
        self._set_length(framing["transfer-encoding"], set(framing["content-length"]))
        wishes = framing["connection"] + framing["proxy-connection"]
        is_kept_alive = "close" not in wishes and (self.version == 11 or "keep-alive" in wishes)
        self.will_close = not is_kept_alive or (self.length is None and not self.chunked)

    def _set_length(self, codings: list[str], lengths: set[str]) -> None:
        """urllib3 reads these two headers again, so it is shown only the one that holds."""
        self.chunked, self.length = False, None
        if self.status in (101, 204, 304):
            self.length = 0
        elif self.version == 11 and "chunked" in codings:
            self.chunked = True
            self.headers["Transfer-Encoding"] = "chunked"
        elif len(lengths) > 1:
            raise http.client.HTTPException("conflicting Content-Length headers")
        elif lengths and re.fullmatch("[0-9]{1,18}", length := lengths.pop()):
            self.length = int(length)
            self.headers["Content-Length"] = length


def _read_final_head(wire: io.BufferedIOBase) -> tuple[int, int, str, list[tuple[str, str]]]:
    """The version, status, reason and headers of the first answer that is not an interim one."""
    room = MAX_HEAD_BYTES

    def read_line() -> str:
        nonlocal room
        line = wire.readline(room)
        room -= len(line)
        if not room:
            raise http.client.LineTooLong("the headers")
        if not line:
            raise http.client.RemoteDisconnected("the headers are cut short")
        return line.decode("latin-1").replace("\0", "").rstrip("\r\n")

    while True:
        start = _STATUS_LINE.match(read_line() or read_line())
        if start is None:
            raise http.client.BadStatusLine("")
        block = "\n".join(iter(read_line, "")).replace("\r", "\n")
        if not 100 <= (status := int(start[2])) < 200 or status == 101:
            break
    headers = [(name, _FOLD.sub(" ", text).strip(" \t")) for name, text in _HEADER.findall(block)]
    return 11 if (start[1] or "") > "1.0" else 10, status, start[3].strip(), headers
