"""Where a crawl starts and how far it reaches."""

import os
import re
from contextlib import suppress

from crawler.errors import CrawlError
from crawler.options import Options, as_text
from crawler.policy.local_site import Folder, path_of
from crawler.policy.url_list import is_url_list, read_url_list
from crawler.tasks import Links
from crawler.urls import WEB, directory, key_form, origin, request_form
from urlcore import URL, InvalidURL, canonicalize, hide_password, parts

Start = str | os.PathLike[str] | URL

#: These say nothing about who is asking, so they are not credentials.
PLAIN_HEADERS = frozenset(
    {"user-agent", "accept", "accept-encoding", "accept-language", "connection"}
)

_URL = re.compile(r"(?i)\s*(?:https?:|file:|[a-z][a-z0-9+.-]*://)")


class Scope:
    """`start` and `prefix` as URLs; `folder` is set for a local start."""

    def __init__(self, start: Start, options: Options, *, checking: bool = False) -> None:
        self.folder: Folder | None = None
        #: The start's path with a final slash, if it is a local directory.
        self.start_directory: str | None = None
        self.userinfo = ""
        #: Whether the start is a list of URLs, which are checked but not crawled.
        self.is_list = False
        #: The URLs of a local list.
        self.listed: Links | None = None
        #: The origin that credentials are sent to, or "" if there is none.
        self._trusted = ""
        #: The start and the given prefix, each as a URL with no password or as an absolute path.
        self.place = locate_existing(start)
        self.given_prefix = options.prefix and self._prefix_place(options.prefix)
        if self.place.startswith(WEB):
            self._start_on_web(options)
        else:
            self._start_in_folder(options)
        self.has_given_credentials = _has_credentials(options)
        self.has_credentials = bool(self.userinfo) or self.has_given_credentials
        #: Where the start ends up after its redirects.
        self.home = key_form(self.start)
        self._anywhere = options.anywhere
        self.prefix = self._first_prefix()
        if checking and self.folder and is_url_list(self.place):
            self._read_list()

    def _prefix_place(self, text: str) -> str:
        """Like `locate`, but a directory ends in a slash, and a bare `https://` is allowed."""
        if text.lower() in WEB:
            return text.lower()
        if self.place.startswith(WEB) and text.startswith("/"):
            text = canonicalize(text, self.place, errors="null") or "https:" + text
        elif self.place.startswith(WEB) and not text.lstrip().lower().startswith(
            ("http:", "https:")
        ):
            raise CrawlError(
                f"the prefix {hide_password(text)!r} can match no page of"
                f" {request_form(self.place)}",
                "start it with https://, http:// or /",
                "prefix",
            )
        place = locate(text)
        if place.startswith(WEB):
            return key_form(place)
        is_directory = text.endswith(("/", os.sep)) or os.path.isdir(place)
        return os.path.join(place, "") if is_directory else place

    def _start_on_web(self, options: Options) -> None:
        if options.site_url is not None:
            raise CrawlError(
                "{option} is for a local folder, and the start is a URL", "drop one", "site_url"
            )
        self.userinfo = origin(self.place).partition("//")[2].rpartition("@")[0]
        self.start = self.place = request_form(self.place)
        self._trusted = origin(self.start)

    def _start_in_folder(self, options: Options) -> None:
        path, prefix = self.place, self.given_prefix
        if os.path.isdir(path):
            self.start_directory = path = os.path.join(path, "")
        root = os.path.dirname(path)
        reach = [os.path.join(root, ""), path]
        if prefix and not prefix.startswith(WEB):
            reach.append(prefix)
            try:
                root = os.path.commonpath([root, os.path.dirname(prefix)])
            except ValueError:
                raise CrawlError(f"the prefix {prefix} is on another drive than {path}") from None
        self.folder = Folder(root, _site_url(options.site_url), reach)
        self.start = self.folder.url_of(path)

    def _first_prefix(self) -> str:
        if (given := self.given_prefix) is not None:
            is_path = given and not given.startswith(WEB)
            return self.folder.url_of(given) if self.folder and is_path else given
        if self.folder or not self._anywhere:
            return directory(self.home)
        return origin(self.home) if self.has_credentials else ""

    def _read_list(self) -> None:
        """A list has no origin of its own. If all its URLs share one, that takes its place."""
        self.listed = read_url_list(self.place)
        self.start_from_list()
        origins = set(map(origin, request_form(self.listed.urls)))
        if len(origins) == 1:
            self._trusted = origins.pop()
        elif self.has_credentials:
            raise CrawlError(
                f"{self.place} lists {len(origins):,} sites, and headers or cookies go to one site"
                " only",
                "give that site's URLs a list of their own",
            )

    def start_from_list(self) -> None:
        """The start is a list. Its URLs may lie anywhere, unless a prefix is given."""
        self.is_list = True
        self.prefix = self.prefix if self.given_prefix else ""

    def restore(self, prefix: str, home: str, is_list: bool) -> None:
        """Take over what an earlier run learned from loading the start."""
        self.prefix, self.home, self.is_list = prefix, home, is_list

    def covers(self, key: str) -> bool:
        return key.startswith(self.prefix)

    def crawls(self, key: str) -> bool:
        """Whether a page at this URL has its links followed."""
        return not self.is_list and key.startswith(self.prefix)

    def is_on_origin(self, key: str) -> bool:
        """Whether the URL is in the start's folder or, for a start on the web, on its origin."""
        if self.folder:
            return self.folder.holds(key)
        return origin(key) in (origin(self.start), origin(self.home))

    def leads_out(self, url: str) -> bool:
        """Whether the URL is a local file that a symbolic link has put out of reach."""
        if not (self.folder and self.folder.holds(url)):
            return False
        return self.folder.leads_out(self.folder.path_for(self.folder.file_url(url)))

    def may_read(self, key: str) -> bool:
        """Whether a `file:` URL lies in the start's directory or under an explicit prefix."""
        if self.folder is None or not self.folder.holds(key):
            return False
        return key.startswith((self.prefix or self.folder.url, directory(self.start)))

    def is_own(self, url: str) -> bool:
        """Whether the URL is on the site that the user named."""
        own = origin(self.start), origin(self.home), origin(self.prefix), self._trusted
        return origin(url) in own

    def gets_credentials(self, url: str) -> bool:
        """Only the start's origin does, and its https twin if the start is plain http."""
        own = self._trusted
        return bool(own) and origin(url) in (own, own.replace("http:", "https:", 1))

    def follow_start(self, key: str) -> None:
        """The start redirects to `key`. Within its site, a default prefix goes along."""
        start = key_form(self.start)
        if not _is_same_site(start, key):
            return
        self.home = key
        if self.given_prefix is None and self.prefix:
            # The start may turn out to be a directory, as /docs does on its way to /docs/.
            paths = ["/"] if self._anywhere else [_path(start) + "/", directory(_path(start))]
            prefixes = (origin(key) + path[1:] for path in paths)
            self.prefix = next(filter(key.startswith, prefixes), directory(key))


def locate_existing(start: Start) -> str:
    place = locate(start)
    if place.startswith(WEB) or os.path.exists(place):
        return place
    raise CrawlError(
        f"there is no file or folder {hide_password(as_text(start))}",
        "a web address must start with https:// or http://",
    )


def locate(start: Start) -> str:
    """An http(s) URL, or else an absolute path."""
    text = as_text(start)
    if not text.strip():
        raise CrawlError("the start is empty", "give an http(s) URL, a file or a folder")
    if not _URL.match(text):
        return os.path.abspath(os.path.expanduser(text))
    try:
        url = canonicalize(text, normalize_escapes=False, drop_fragment=True)
    except InvalidURL as error:
        raise CrawlError(str(error)) from None
    if url.startswith(WEB):
        return url
    if url.startswith("file:"):
        with suppress(ValueError):
            return os.path.abspath(path_of(url))
    raise CrawlError(f"cannot use {hide_password(url)}", "give an http(s) URL, a file or a folder")


def _site_url(text: str | None) -> str | None:
    if text is None:
        return None
    if not (url := locate(text)).startswith(WEB):
        raise CrawlError(
            f"{{option}} must start with https:// or http://: {hide_password(text)}",
            option="site_url",
        )
    return key_form(url).partition("?")[0].removesuffix("/") + "/"


def _has_credentials(options: Options) -> bool:
    names = list(options.headers or ())
    if session := options.session:
        if session.auth or session.cookies or session.cert or session.params:
            return True
        names += session.headers
    return options.cookies is not None or any(n.lower() not in PLAIN_HEADERS for n in names)


def _path(url: str) -> str:
    return url[len(origin(url)) - 1 :].partition("?")[0]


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
