"""How far a crawl reaches."""

from crawler.options import Options
from crawler.policy.credentials import Credentials
from crawler.policy.start import Location, Start
from crawler.urls import WEB, directory, key_form, origin, path_of_url
from urlcore import parts


class Scope:
    """Loading the start settles `prefix`, `home` and `is_list`, before any link is judged."""

    def __init__(self, given: Location, options: Options, *, checking: bool = False) -> None:
        self.start = start = Start(given, options, checking)
        self.folder = start.folder
        self.credentials = Credentials(start, options)
        self.checking = checking
        self._anywhere = options.anywhere
        #: Where the start ends up after its redirects.
        self.home = key_form(start.url)
        self.prefix = self._first_prefix()
        #: Whether the start is a list of URLs, whose own links are not followed.
        self.is_list = False
        if start.listed:
            self.start_from_list()

    def _first_prefix(self) -> str:
        if (given := self.start.prefix) is not None:
            is_path = given and not given.startswith(WEB)
            return self.folder.url_of(given) if self.folder and is_path else given
        if self.folder or not self._anywhere:
            return directory(self.home)
        return origin(self.home) if self.credentials else ""

    def follow_start(self, key: str) -> None:
        """The start redirects to `key`. Within its site, a default prefix goes along."""
        start = key_form(self.start.url)
        if not _is_same_site(start, key):
            return
        self.home = key
        if self.start.prefix is None and self.prefix:
            # The start may turn out to be a directory, as /docs does on its way to /docs/.
            path = path_of_url(start)
            paths = ["/"] if self._anywhere else [path + "/", directory(path)]
            prefixes = (origin(key) + path[1:] for path in paths)
            self.prefix = next(filter(key.startswith, prefixes), directory(key))

    def start_from_list(self) -> None:
        """The start is a list. Its URLs may lie anywhere, unless a prefix is given."""
        self.is_list = True
        self.prefix = self.prefix if self.start.prefix else ""

    def restore(self, prefix: str, home: str, is_list: bool) -> None:
        """Take over what an earlier run learned from loading the start."""
        self.prefix, self.home, self.is_list = prefix, home, is_list

    def covers(self, key: str) -> bool:
        return key.startswith(self.prefix)

    def crawls(self, key: str) -> bool:
        """Whether a page at this URL has its links read."""
        return key.startswith(self.prefix) and not (self.is_list and self.checking)

    def is_on_origin(self, key: str) -> bool:
        """Whether the URL is in the start's folder or, for a start on the web, on its origin."""
        if self.folder:
            return self.folder.holds(key)
        return origin(key) in (origin(self.start.url), origin(self.home))

    def is_own(self, url: str) -> bool:
        """Whether the URL is on the site that the user named."""
        own = origin(self.start.url), origin(self.home), origin(self.prefix)
        return origin(url) in (*own, self.credentials.origin)

    def may_read(self, key: str) -> bool:
        """Whether a `file:` URL lies in the start's directory or under an explicit prefix."""
        if self.folder is None or not self.folder.holds(key):
            return False
        return key.startswith((self.prefix or self.folder.url, directory(self.start.url)))


def _is_same_site(first: str, second: str) -> bool:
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
