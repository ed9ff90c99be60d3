"""Reads a cookies.txt file, as curl, wget and browser extensions write it.

`MozillaCookieJar` will not do: it drops curl's session cookies, and quotes a bad line, secret and
all, in its error.
"""

import os
import re
from http.cookiejar import Cookie

from requests.cookies import create_cookie

from crawler.errors import CrawlError
from crawler.fetch.http.headers import as_header_text
from urlcore.files.text import UndecodableText, text_lines

_WITH_PORT = re.compile(r"([^:]+):([0-9]{1,5})")


def read_cookies(path: str | os.PathLike[str]) -> list[Cookie]:
    name = f"the cookie file {os.fspath(path)}"
    try:
        with open(path, "rb") as file:
            lines = [line.lstrip().removeprefix("#HttpOnly_") for line in text_lines(file)]
    except OSError as error:
        if "=" in name:  # Cookies themselves, as curl takes them, must not be shown.
            raise CrawlError(
                f"cannot read the cookie file: {error.strerror}",
                "name a cookies.txt, or send 'Cookie: name=value' with {option}",
                "headers",
            ) from None
        raise CrawlError(f"cannot read {name}: {error.strerror}") from None
    except UndecodableText:
        raise CrawlError(f"{name} is not UTF-8 text", "export it again as cookies.txt") from None
    cookies = []
    for number, line in enumerate(lines, 1):
        if line and not line.startswith("#"):
            try:
                cookies.append(_cookie(line.rstrip("\n")))
            except (ValueError, OverflowError):
                raise CrawlError(
                    f"line {number} of {name} is not in the Netscape cookies.txt format: domain,"
                    " TRUE or FALSE, path, TRUE or FALSE, expiry, name and value, between tabs"
                ) from None
    if not cookies:
        raise CrawlError(f"{name} holds no cookies", "export it again as cookies.txt")
    return cookies


def _cookie(line: str) -> Cookie:
    fields = [field.strip() for field in line.rstrip().split("\t" if "\t" in line else None)]
    domain, _, path, secure, expiry, name, *value = fields
    if secure.upper() not in ("TRUE", "FALSE") or len(value) > 1:
        raise ValueError
    with_port = _WITH_PORT.fullmatch(domain)  # wget writes the port, unless it is 80 or 443.
    domain, port = with_port.groups() if with_port else (domain, None)
    cookie: Cookie = create_cookie(  # type: ignore[no-untyped-call]
        as_header_text(name),
        as_header_text("".join(value)),
        # A cookie jar knows a host with no dot, such as localhost, by this longer name.
        domain=domain.lower() + ("" if "." in domain.strip(".") else ".local"),
        port=port,
        path=path,
        secure=secure.upper() == "TRUE",
        expires=max(int(float(expiry or 0)), 0) or None,
    )
    return cookie
