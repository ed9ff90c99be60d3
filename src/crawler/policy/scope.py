"""How far a crawl reaches."""

from typing import NamedTuple

from crawler.options import Options
from crawler.policy.start import Start
from crawler.urls import WEB, directory, key_form, origin, path_of_url
from urlcore import parts


class Scope(NamedTuple):
    """Loading the start settles the scope. The crawl itself then runs under that one."""

    start: Start
    #: Where the start ends up after its redirects.
    home: str
    prefix: str
    #: Whether the start is a list of URLs, whose own links are not followed.
    is_list: bool
    checking: bool

    def covers(self, key: str) -> bool:
        return key.startswith(self.prefix)

    def crawls(self, key: str) -> bool:
        """Whether a page at this URL has its links read."""
        return key.startswith(self.prefix) and not (self.is_list and self.checking)

    def is_on_origin(self, key: str) -> bool:
        """Whether the URL is in the start's folder or, for a start on the web, on its origin."""
        if folder := self.start.folder:
            return folder.holds(key)
        return origin(key) in (origin(self.start.url), origin(self.home))

    def own_origins(self) -> set[str]:
        """Those of the site that the user named."""
        urls = self.start.url, self.home, self.prefix, self.start.credentials.origin
        return set(map(origin, urls))

    def may_read(self, key: str) -> bool:
        """Whether a `file:` URL lies in the start's directory or under an explicit prefix."""
        if (folder := self.start.folder) is None or not folder.holds(key):
            return False
        return key.startswith((self.prefix or folder.url, directory(self.start.url)))


def scope_of(start: Start, options: Options, home: str = "", is_list: bool = False) -> Scope:
    """`home` and `is_list` are what loading a start on the web has shown, if it has been loaded."""
    home, is_list = home or key_form(start.url), is_list or start.listed is not None
    if (prefix := start.prefix) is None:
        prefix = "" if is_list else _default_prefix(start, home, options.anywhere)
    elif start.folder and prefix and not prefix.startswith(WEB):
        prefix = start.folder.url_of(prefix)
    return Scope(start, home, prefix, is_list, options.checking)


def _default_prefix(start: Start, home: str, anywhere: bool) -> str:
    if anywhere and not start.folder:
        return origin(home) if start.credentials else ""
    # The start may turn out to be a directory, as /docs does on its way to /docs/.
    path = path_of_url(key_form(start.url))
    prefixes = (origin(home) + each[1:] for each in (path + "/", directory(path)))
    return next(filter(home.startswith, prefixes), directory(home))


def is_same_site(first: str, second: str) -> bool:
    """Whether the two share a registrable domain. Another port alone means another server."""
    if origin(first) == origin(second):
        return True
    if not second.startswith(WEB):
        return False
    old, new = parts(first), parts(second)
    if old.host == new.host:
        return old.scheme != new.scheme
    if (old.host or "").removeprefix("www.") == (new.host or "").removeprefix("www."):
        return True
    return old.domain is not None and old.domain == new.domain
