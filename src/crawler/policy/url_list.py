"""A text file with one URL on each line, which may be the start of a check or a crawl."""

import os
import re

from crawler.errors import CrawlError
from crawler.policy.local_site import PAGE_ENDINGS
from crawler.tasks import Links
from crawler.urls import WEB, quotable
from urlcore import InvalidURL, canonicalize, decode_text

MAX_BYTES = 64 * 2**20
_FIRST_URL = re.compile(r"(?i)(?:#[^\r\n]*\s+)*+https?://\S+[ \t]*(?:[\r\n]|\Z)")


def is_url_list(path: str, checking: bool = True) -> bool:
    """A check takes any text but markup for a list, and a crawl one that begins with a URL.

    A pipe is taken for a list, unread.
    """
    if os.path.isdir(path) or path.lower().endswith((*PAGE_ENDINGS, ".xml.gz")):
        return False
    if not os.path.isfile(path):
        return True
    start = decode_text(_read(path, 1 << 14)).lstrip()
    return not start.startswith("<") if checking else _FIRST_URL.match(start) is not None


def read_url_list(path: str) -> Links:
    """The URLs in the file. Blank lines, and lines that start with `#`, are passed over."""
    import webencodings

    data = _read(path, MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise CrawlError(f"{path} is over {MAX_BYTES >> 20} MiB", "split it into shorter lists")
    try:
        text, _ = webencodings.decode(data, "utf-8", errors="strict")
    except UnicodeDecodeError as error:
        raise CrawlError(
            f"{path} is neither a page nor UTF-8 text (see byte {error.start:,})",
            "if it is a list of URLs, save it as UTF-8",
        ) from None
    links = Links([], [], [], [])
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if line and not line.startswith("#"):
            links.urls.append(_url(line, f"{path}, line {number}"))
            links.hrefs.append(line)
            links.lines.append(number)
    if not links.urls:
        raise CrawlError(f"{path} lists no URLs", "put one on each line")
    return links


def _read(path: str, size: int) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read(size)
    except OSError as error:
        raise CrawlError(f"cannot read {path}: {error.strerror}") from None


def _url(line: str, where: str) -> str:
    if not line.lower().startswith(WEB):
        fault = "does not start with https:// or http://; a list has one URL on each line"
    elif len(line.split(maxsplit=1)) > 1:
        fault = "has a space in it; put one URL alone on each line, with %20 for a space"
    else:
        try:
            return canonicalize(line, normalize_escapes=False)
        except InvalidURL as error:
            fault = f"is not a valid URL: {error.reason}"
    raise CrawlError(f"{where}: {quotable(line, 100)!r} {fault}")
