"""The error for a bad URL, and keeping passwords out of it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from re import Match

SHOWN_CHARACTERS = 200
SEARCHED_CHARACTERS = 10_000

# The first pattern is wider than the parser's rule, since the text may be no URL: it may be in
# quotes, or lack its scheme. The others find a URL that sits further inside other text.
_FIRST_AUTHORITY = (
    r"(?i)[\x00-\x20]*+(?!mailto:)(?:[^:/\\?#@]*+:(?=[/\\])|(?:https?|wss?|ftp):)?+"
    r"[/\\\t\r\n]*+([^/\\?#]*+)"
)
_INNER_PASSWORD = r"(//[^:/?#]*+:)[^/?#]*(?=@)"
_INNER_TOKEN = r"(?<=//)[^:/?#\s]+(?=@)"
_HOST_AND_PORT = r"(?:\[[0-9A-Fa-f:.]++\]|[^\x00-\x20:<>\[\]^|]++)(?::0*([0-9]{0,5}))?"


def hide_password(url: str) -> str:
    """`url`, valid or not, with any password replaced by `***`.

    A user name that has no password is replaced too, since it is often a token.
    """
    if "@" not in url:
        return url
    import re

    # GitHub takes a token as the user name, with this word in place of a password.
    url = re.sub(r"(?<=//)[^:/?#\s]+:x-oauth-basic(?=@)", "***", url)
    if found := re.match(_FIRST_AUTHORITY, url):
        start, end = found.span(1)
        colon = url.find(":", start, end)
        # A password that holds `/`, `?` or `#` ends the authority early, and so spoils it.
        if colon >= 0 and "@" in url[end:] and not _is_host_and_port(found[1].rpartition("@")[2]):
            end = len(url)
        at = url.rfind("@", start, end)
        if 0 <= colon < at - 1:
            url = f"{url[:colon]}:***{url[at:]}"
        elif at > start and url[:start].strip():  # With nothing before it, it may be for mail.
            url = f"{url[:start]}***{url[at:]}"
    url = re.sub(_INNER_PASSWORD, _hide_inner_password, url)
    return re.sub(_INNER_TOKEN, "***", url)


def _hide_inner_password(found: Match[str]) -> str:
    return "//***" if found[0] == found[1] else f"{found[1]}***"


def _is_host_and_port(text: str) -> bool:
    """Whether the text has the shape of a host, with a port or not."""
    import re

    found = re.fullmatch(_HOST_AND_PORT, text)
    return bool(found and int(found[1] or 0) <= 65535)


class InvalidURL(ValueError):
    """A value that has no canonical form.

    `url` is the input with its password hidden, cut short if it is long. `reason` is the cause,
    and `code` is a short name for it that will not change. `row` is the position in a column,
    counted from 0, or None for a single URL.
    """

    __module__ = "urlcore"

    def __init__(
        self, url: str, reason: str | None = None, row: int | None = None, code: str = ""
    ) -> None:
        self.row = row
        self.code = code
        if reason is None:  # Polars and others raise a copy that they make from the message alone.
            self.args = (url,)
            self.url, self.reason = "", url
            return
        if len(url) > SEARCHED_CHARACTERS:  # One `@` stands for any that are cut off.
            cut_off = url.find("@", SEARCHED_CHARACTERS) >= 0
            url = url[:SEARCHED_CHARACTERS] + "@" * cut_off
        url = hide_password(url)
        if len(url) > SHOWN_CHARACTERS:
            url = url[: SHOWN_CHARACTERS - 3] + "..."
        self.args = (url, reason, row, code)
        self.url = url
        self.reason = reason

    @property
    def cause(self) -> str:
        """`reason` without the advice that may follow it, which is for callers in Python."""
        return self.reason.partition("; ")[0]

    def without_row(self) -> InvalidURL:
        return InvalidURL(self.url, self.reason, None, self.code)

    def __str__(self) -> str:
        if len(self.args) == 1:
            return self.reason
        where = "" if self.row is None else f" in row {self.row}"
        return f"invalid URL{where}: {self.url!r}: {self.reason}"
