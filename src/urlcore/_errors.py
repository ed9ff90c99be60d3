"""The error for a bad URL, and keeping passwords out of it."""

from __future__ import annotations

SHOWN_CHARACTERS = 200
SEARCHED_CHARACTERS = 10_000


# `_passwords` is imported only when it is needed, since its patterns take time to compile.
def hide_in_text(text: str) -> str:
    if "@" not in text:
        return text
    from urlcore._passwords import without_passwords

    return without_passwords(text)


def hide_in_url(url: str) -> str:
    from urlcore._passwords import without_any_password

    return without_any_password(url)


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
        url = hide_in_url(url)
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
