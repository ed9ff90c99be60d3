"""`URL`: a URL or relative reference, held as it was written."""

from __future__ import annotations

from functools import total_ordering

from urlcore._backend import core
from urlcore._errors import InvalidURL, hide_password

_SPECIAL_SCHEMES = ("", "http", "https", "file", "ftp", "ws", "wss")
_TRIMMED = "".join(map(chr, range(ord(" ") + 1)))


@total_ordering
class URL:
    """An immutable URL or relative reference. It compares, sorts and hashes as its text.

    The parts are as written, except that the scheme is in lower case and that what a browser
    ignores is left out: tabs, newlines and the spaces at both ends. An absent part is "".
    """

    __module__ = "urlcore"
    __slots__ = ("_parts", "_text")
    _text: str
    _parts: tuple[str, str, str, str, str, str, bool, bool]

    def __new__(cls, text: str | URL) -> URL:
        if not isinstance(text, str | URL):
            raise TypeError(f"URL takes a str, not {type(text).__name__}")
        url = object.__new__(cls)
        _set_text(url, text := str(text))
        _set_parts(url, core.split_written(text))
        return url

    @property
    def scheme(self) -> str:
        return self._parts[0]

    @property
    def host(self) -> str:
        return self._parts[1]

    @property
    def port(self) -> int | None:
        digits = self._parts[2]
        return int(digits[-5:]) if digits else None  # Any others are leading zeros.

    @property
    def path(self) -> str:
        return self._parts[3]

    @property
    def query(self) -> str:
        return self._parts[4]

    @property
    def fragment(self) -> str:
        return self._parts[5]

    @property
    def directory(self) -> str:
        """The path up to and including its last slash."""
        return self.path[: self._slashed_path.rfind("/") + 1]

    @property
    def is_absolute(self) -> bool:
        """Whether the path starts with a slash."""
        return self._slashed_path.startswith("/")

    @property
    def is_directory(self) -> bool:
        """Whether the path ends with a slash."""
        return self._slashed_path.endswith("/")

    @property
    def is_canonical(self) -> bool:
        """Whether the path has no dot segments, but for one it needs, as in `./a:b`."""
        if not self._parts[7]:
            return True
        try:
            return self.canonical().path == self.path
        except InvalidURL:
            return False

    def canonical(self) -> URL:
        """The canonical form. A relative path stays relative; it must not climb above its start."""
        if self.scheme:
            return URL(core.canonicalize(self._text))
        if self._is_rooted:
            return URL(core.canonicalize(self._text, "/"))
        try:
            rest = core.canonicalize("/./" + self._text.lstrip(_TRIMMED), strict=True)[1:]
        except InvalidURL as error:
            raise InvalidURL(self._text, error.reason) from None
        path = rest.partition("#")[0].partition("?")[0]
        needs_dot = ":" in path.partition("/")[0] or (self.path and not path)
        return URL("./" + rest if needs_dot else rest)

    def resolve(self, reference: str | URL) -> URL:
        """The canonical URL that `reference` names on the page at this URL."""
        if self.scheme or self._is_rooted:
            return URL(core.canonicalize(reference, self if self.scheme else self.canonical()))
        target = URL(reference)
        if target.scheme or target._is_rooted:
            return target.canonical()
        text = target._text.lstrip(_TRIMMED)
        if target.path:
            start = self.path + "/" if self._ends_in_dots else self.directory
        else:
            start = self._text.partition("#")[0]
            start = start.partition("?")[0] if text.startswith("?") else start
        return URL(start + text).canonical()

    @property
    def _slashed_path(self) -> str:
        return self.path.replace("\\", "/") if self.scheme in _SPECIAL_SCHEMES else self.path

    @property
    def _is_rooted(self) -> bool:
        return self._parts[6] or self.is_absolute

    @property
    def _ends_in_dots(self) -> bool:
        return self.path[len(self.directory) :].lower().replace("%2e", ".") in (".", "..")

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"URL({hide_password(self._text)!r})"

    def __eq__(self, other: object) -> bool:
        return self._text == other._text if isinstance(other, URL) else NotImplemented

    def __lt__(self, other: URL) -> bool:
        return self._text < other._text if isinstance(other, URL) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._text)

    def __reduce__(self) -> tuple[type[URL], tuple[str]]:
        return type(self), (self._text,)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a URL is immutable")

    def __delattr__(self, name: str) -> None:
        raise AttributeError("a URL is immutable")


_set_text = vars(URL)["_text"].__set__
_set_parts = vars(URL)["_parts"].__set__
