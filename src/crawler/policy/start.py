"""The start of a crawl as the user gave it: a URL, a local folder or page, or a list of URLs."""

import os
import re
from contextlib import suppress

from crawler.errors import CrawlError
from crawler.options import Options, as_text
from crawler.policy.credentials import Credentials
from crawler.policy.local_site import Folder, path_of
from crawler.policy.url_list import is_url_list, read_url_list
from crawler.tasks import Links
from crawler.urls import WEB, key_form, origin, request_form
from urlcore import URL, InvalidURL, canonicalize

Location = str | os.PathLike[str] | URL

_URL = re.compile(r"(?i)\s*(?:https?:|file:|[a-z][a-z0-9+.-]*://)")
MARKDOWN_ENDINGS = (".md", ".markdown", ".mdx")
_WHAT_TO_GIVE = "give an http(s) URL, a file or a folder"


class Start:
    """Nothing here changes during the crawl."""

    def __init__(self, given: Location, options: Options) -> None:
        #: The start and the given prefix, each as a URL with no password or as an absolute path.
        self.location = locate_existing(given)
        self.prefix = options.prefix and self._locate_prefix(options.prefix)
        self.userinfo = ""
        #: The local site. None for a start on the web.
        self.folder: Folder | None = None
        #: The start's path with a final slash, if it is a local directory.
        self.directory: str | None = None
        #: Whether plain text may be a list of URLs. To an index it is a page.
        self.may_be_list = options.checking or not options.indexed
        #: The URLs of a local list.
        self.listed: Links | None = None
        if self.location.startswith(WEB):
            if options.site_url is not None:
                cause = "{option} is for a local folder, and the start is a URL"
                raise CrawlError(cause, "drop one", "site_url")
            self.userinfo = origin(self.location).partition("//")[2].rpartition("@")[0]
            self.url = self.location = request_form(self.location)
            origins = {origin(self.url)}
        else:
            if os.path.isdir(self.location):
                self.directory = os.path.join(self.location, "")
            path = self.directory or self.location
            self.folder = _folder_around(path, self.prefix, options.site_url)
            self.url = self.folder.url_of(path)
            if options.checking:
                _refuse_markdown(self.location)
            if is_url_list(self.location, options.checking) and self.may_be_list:
                self.listed = read_url_list(self.location)
            origins = set(map(origin, request_form(self.listed.urls) if self.listed else ()))
        self.credentials = Credentials(origins, bool(self.userinfo), options)
        if self.credentials and len(origins) > 1:
            raise CrawlError(
                f"{self.location} lists {len(origins):,} sites, and headers or cookies go to one"
                " site only",
                "give that site's URLs a list of their own",
            )

    def _locate_prefix(self, text: str) -> str:
        """Like `locate`, but a directory ends in a slash, and a bare `https://` is allowed."""
        if text.lower() in WEB:
            return text.lower()
        if self.location.startswith(WEB):
            if text.startswith("/"):
                text = canonicalize(text, self.location, errors="null") or "https:" + text
            elif not text.lstrip().lower().startswith(("http:", "https:")):
                start = request_form(self.location)
                cause = f"the prefix {text!r} can match no page of {start}"
                raise CrawlError(cause, "start it with https://, http:// or /", "prefix")
        location = locate(text)
        if location.startswith(WEB):
            return key_form(location)
        is_directory = text.endswith(("/", os.sep)) or os.path.isdir(location)
        return os.path.join(location, "") if is_directory else location


def locate_existing(given: Location) -> str:
    location = locate(given)
    if location.startswith(WEB) or os.path.exists(location):
        return location
    raise CrawlError(
        f"there is no file or folder {as_text(given)}",
        "a web address must start with https:// or http://",
    )


def locate(given: Location) -> str:
    """An http(s) URL, or else an absolute path."""
    text = as_text(given)
    if not text.strip():
        raise CrawlError("the start is empty", _WHAT_TO_GIVE)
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
    raise CrawlError(f"cannot use {url}", _WHAT_TO_GIVE)


def markdown_error(cause: str) -> CrawlError:
    return CrawlError(cause, "build the site, and check the folder that it is built in")


def _refuse_markdown(path: str) -> None:
    """A site's source may hold a few HTML templates, and checking those would prove nothing."""
    if os.path.isfile(path) and path.lower().endswith(MARKDOWN_ENDINGS):
        raise markdown_error(f"{path} is Markdown, which is not read")
    has = [os.path.exists(os.path.join(path, "index" + end)) for end in (".md", ".html", ".htm")]
    if has == [True, False, False]:
        raise markdown_error(f"{path} holds Markdown files, and no index.html")


def _folder_around(path: str, prefix: str | None, site_url: str | None) -> Folder:
    """The start's directory, widened to hold a prefix that is a path."""
    root = os.path.dirname(path)
    reach = [os.path.join(root, ""), path]
    if prefix and not prefix.startswith(WEB):
        reach.append(prefix)
        try:
            root = os.path.commonpath([root, os.path.dirname(prefix)])
        except ValueError:
            raise CrawlError(f"the prefix {prefix} is on another drive than {path}") from None
    return Folder(root, None if site_url is None else _deployed_url(site_url), reach)


def _deployed_url(text: str) -> str:
    if not text.strip():
        advice = "give the address that the folder is deployed at, or drop it"
        raise CrawlError("{option} is empty", advice, "site_url")
    if not (url := locate(text)).startswith(WEB):
        cause = f"{{option}} must start with https:// or http://: {text}"
        raise CrawlError(cause, option="site_url")
    return key_form(url).partition("?")[0].removesuffix("/") + "/"
