"""`URL`: a URL or relative reference, held as it was written."""

from __future__ import annotations

from urlcore._backend import core
from urlcore._errors import InvalidURL, hide_in_url

_TRIMMED = "".join(map(chr, range(ord(" ") + 1)))


class URL(core.Written):
    """An immutable URL or relative reference. It compares, sorts and hashes as its text.

    The parts are as written, except that the scheme is in lower case and that what a browser
    ignores is left out: tabs, newlines and the spaces at both ends. An absent part is "".
    """

    __module__ = "urlcore"
    __slots__ = ()
    _is_urlcore_url = True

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
        if not self._has_dot_segment:
            return True
        try:
            return self.canonical().path == self.path
        except InvalidURL:
            return False

    def canonical(self) -> URL:
        """The canonical form. A relative path stays relative; it must not climb above its start."""
        if self.scheme:
            return URL(core.canonicalize(str(self)))
        if self._is_rooted:
            return URL(core.canonicalize(str(self), "/"))
        try:
            rest = core.canonicalize("/./" + str(self).lstrip(_TRIMMED), strict=True)[1:]
        except InvalidURL as error:
            raise InvalidURL(str(self), error.reason, None, error.code) from None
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
        text = str(target).lstrip(_TRIMMED)
        if target.path:
            start = self.path + "/" if self._ends_in_dots else self.directory
        else:
            start = str(self).partition("#")[0]
            start = start.partition("?")[0] if text.startswith("?") else start
        return URL(start + text).canonical()

    @property
    def _slashed_path(self) -> str:
        return self.path.replace("\\", "/") if self._is_special else self.path

    @property
    def _is_rooted(self) -> bool:
        return self._has_authority or self.is_absolute

    @property
    def _ends_in_dots(self) -> bool:
        return self.path[len(self.directory) :].lower().replace("%2e", ".") in (".", "..")

    def __repr__(self) -> str:
        return f"URL({hide_in_url(str(self))!r})"

    def __reduce__(self) -> tuple[type[URL], tuple[str]]:
        return type(self), (str(self),)
