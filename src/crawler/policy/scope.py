"""How far a crawl reaches."""

from crawler.options import Options
from crawler.policy.credentials import Credentials
from crawler.policy.start import Location, Start
from crawler.urls import WEB, directory, key_form, origin, path_of_url
from urlcore import parts


class Scope:
    """Only loading the start moves `home` and `is_list`. The prefix follows from those two."""

    def __init__(self, given: Location, options: Options, *, checking: bool = False) -> None:
        self.start = start = Start(given, options, checking)
        self.folder = start.folder
        self.credentials = Credentials(start, options)
        self.checking = checking
        self._anywhere = options.anywhere
        #: Where the start ends up after its redirects.
        self.home = key_form(start.url)
        #: Whether the start is a list of URLs, whose own links are not followed.
        self.is_list = start.listed is not None
        self.prefix = self._prefix()

    def _prefix(self) -> str:
        if (given := self.start.prefix) is not None:
            is_path = given and not given.startswith(WEB)
            return self.folder.url_of(given) if self.folder and is_path else given
        if self.is_list:
            return ""
        if self._anywhere and not self.folder:
            return origin(self.home) if self.credentials else ""
        # The start may turn out to be a directory, as /docs does on its way to /docs/.
        path = path_of_url(key_form(self.start.url))
        prefixes = (origin(self.home) + each[1:] for each in (path + "/", directory(path)))
        return next(filter(self.home.startswith, prefixes), directory(self.home))

    def follow_start(self, key: str) -> None:
        """The start redirects to `key`. Within its site, a default prefix goes along."""
        if _is_same_site(key_form(self.start.url), key):
            self.home = key
            self.prefix = self._prefix()

    def start_from_list(self) -> None:
        """The start is a list. Its URLs may lie anywhere, unless a prefix is given."""
        self.is_list = True
        self.prefix = self._prefix()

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
