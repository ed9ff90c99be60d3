"""The error for a bad URL, and keeping passwords out of it."""

from __future__ import annotations

SHOWN_CHARACTERS = 200
SEARCHED_CHARACTERS = 10_000

# The first pattern is wider than the parser's rule, since a password that holds a slash is a
# common reason for a URL not to parse. The second finds a URL that sits inside other text.
_LEADING_PASSWORD = (
    r"(?is)\A([\x00-\x20]*+(?!mailto:)(?:[a-z][a-z0-9+.-]*+:(?=[/\\])|(?:https?|wss?|ftp):)?+"
    r"[/\\\t\r\n]*+(?!\[)(?![^:/\\?#]*@[^@/\\?#]*+(?:[/\\?#]|\Z))[^:/\\?#]*+:)"
    r"(?:[^/\\?#]*(?=@)|(?!\d*+[/\\?#]).*(?=@))"
)
_INNER_PASSWORD = r"(//[^:/?#]*+:)[^/?#]*(?=@)"


def hide_password(url: str) -> str:
    """`url`, valid or not, with any password replaced by `***`."""
    if "@" not in url:
        return url
    import re

    return re.sub(_INNER_PASSWORD, r"\1***", re.sub(_LEADING_PASSWORD, r"\1***", url))


class InvalidURL(ValueError):
    """A value that has no canonical form.

    `url` is the input with its password hidden, cut short if it is long. `reason` is the cause.
    `row` is its position in a column, counted from 0, or None for a single URL.
    """

    __module__ = "urlcore"

    def __init__(self, url: str, reason: str, row: int | None = None) -> None:
        if len(url) > SEARCHED_CHARACTERS:  # The `@` stands for any that was cut off.
            url = url[:SEARCHED_CHARACTERS] + "@"
        url = hide_password(url)
        if len(url) > SHOWN_CHARACTERS:
            url = url[: SHOWN_CHARACTERS - 3] + "..."
        self.args = (url, reason, row)
        self.url = url
        self.reason = reason
        self.row = row

    def __str__(self) -> str:
        where = "" if self.row is None else f" in row {self.row}"
        return f"invalid URL{where}: {self.url!r}: {self.reason}"
