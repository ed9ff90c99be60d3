"""A local folder, and which of its files a web server would give for each URL.

A URL is looked up name by name in directory listings. So letter case is exact on any file system,
and no spelling of `..` can climb out. Every change of a path to a URL, or back, is made here.
"""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from crawler.urls import WEB, key_form, with_other_scheme
from urlcore import canonicalize

_INDEXES = ("index.html", "index.htm")
PAGE_ENDINGS = (".html", ".htm", ".xhtml", ".shtml")
_NEEDS_ESCAPE = re.compile(rb"[^!-~]|[%?#\\]")
_READ = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_UNLESS_LINK = getattr(os, "O_NOFOLLOW", 0)  # Windows has none.


class Folder:
    def __init__(self, root: str, url: str | None = None, reach: Sequence[str] = ()) -> None:
        """`root` is an absolute path, and `url` is where it is deployed, with a final slash.

        `reach` lists the path prefixes that a symbolic link may lead to. The default is `root`.
        """
        self.root = os.path.join(root, "")
        self.url = url or url_of_path(root).removesuffix("/") + "/"
        self._reach = tuple(map(_real_path, reach or [self.root]))
        self._listing = lru_cache(maxsize=4096)(self._list_directory)
        # A URL is looked up when it is queued, and again when it is read.
        self._find = lru_cache(maxsize=4096)(self._look_up)
        self._real_directory = lru_cache(maxsize=4096)(_real_path)

    def holds(self, url: str) -> bool:
        return url.startswith(self.url) or url == self.url[:-1]

    def url_of(self, path: str) -> str:
        """The URL of a path in the folder. A final separator becomes a final slash."""
        return self._url(self._name_of(path))

    def file_url(self, url: str) -> str:
        """The URL of the file that answers for `url`, or `url` itself if none does.

        The folder's deployed address under the other scheme is taken for its own.
        """
        if not self.holds(url):
            if not (self.url.startswith(WEB) and self.holds(with_other_scheme(url))):
                return url
            url = with_other_scheme(url)
        try:
            name = self._find(url)
        except OSError:
            return url
        return url if name is None or name == url[len(self.url) :] else self._url(name)

    def locate(self, url: str) -> str | None:
        """The path of the file that answers for `url`."""
        name = self._find(url)
        return None if name is None else self._path(name)

    def path_for(self, url: str) -> str:
        """The path that `url` spells, whether or not anything is there."""
        return self._path(_unescape(url[len(self.url) :].partition("?")[0]))

    def is_behind_link(self, url: str) -> bool:
        """Whether the URL is a file that a symbolic link has put out of reach."""
        return self.holds(url) and self.leads_out(self.path_for(self.file_url(url)))

    def leads_out(self, path: str) -> bool:
        """Whether a symbolic link takes `path` out of reach. Such a file must not be read."""
        if os.path.islink(path):
            return not os.path.realpath(path).startswith(self._reach)
        return not self._lies_in_reach(path)

    def open(self, path: str) -> int | None:
        """A descriptor for reading the file, or None if it leads out."""
        # Few files are symbolic links, so the open itself tests for one, which saves a system call.
        if _UNLESS_LINK and self._lies_in_reach(path):
            with suppress(OSError):
                return os.open(path, _READ | _UNLESS_LINK)
        return None if self.leads_out(path) else os.open(path, _READ)

    def _lies_in_reach(self, path: str) -> bool:
        """Whether the file's directory is in reach. The file itself may still be a link out."""
        parent, _, name = path.rpartition(os.sep)
        return (self._real_directory(parent + os.sep) + name).startswith(self._reach)

    def pages(self, directory: str) -> Iterator[str]:
        """The URL of every HTML file below a directory, in order of name."""
        return self._pages(self._name_of(os.path.join(directory, "")), ())

    # Below, a name is a path from the folder's top, with forward slashes on every system.
    # A directory's name ends in a slash, and the top's is empty.

    def _name_of(self, path: str) -> str:
        relative = os.path.relpath(path, self.root)
        parts = [] if relative == "." else relative.split(os.sep)
        return "/".join((*parts, "") if path.endswith(("/", os.sep)) else parts)

    def _url(self, name: str) -> str:
        return key_form(self.url + _escape(name))

    def _path(self, name: str) -> str:
        return self.root + name.replace("/", os.sep)

    def _look_up(self, url: str) -> str | None:
        *parents, last = map(_unescape, url[len(self.url) :].partition("?")[0].split("/"))
        directory = ""
        for parent in filter(None, parents):
            if not self._listing(directory).get(parent):
                return None
            directory += parent + "/"
        if not last:
            return self._first_file(directory, _INDEXES)
        is_directory = self._listing(directory).get(last)
        if is_directory is False:
            return directory + last
        index = self._first_file(f"{directory}{last}/", _INDEXES) if is_directory else None
        return index or self._first_file(directory, (last + ".html",))

    def _first_file(self, directory: str, names: tuple[str, ...]) -> str | None:
        listing = self._listing(directory)
        return next((directory + name for name in names if listing.get(name) is False), None)

    def _pages(self, directory: str, ancestors: tuple[str, ...]) -> Iterator[str]:
        real = self._real_directory(self._path(directory))
        if real in ancestors:
            return
        if not real.startswith(self._reach):
            # It will not be read, so one page is enough to say that some are hidden here.
            if hidden := first_file(real, PAGE_ENDINGS):
                yield self._url(directory + os.path.relpath(hidden, real).replace(os.sep, "/"))
            return
        try:
            listing = self._listing(directory)
        except OSError:
            yield self._url(directory)  # Fetching it reports the cause.
            return
        for name, is_directory in sorted(listing.items()):
            if is_directory:
                yield from self._pages(f"{directory}{name}/", (*ancestors, real))
            elif name.lower().endswith(PAGE_ENDINGS):
                yield self._url(directory + name)

    def _list_directory(self, directory: str) -> dict[str, bool]:
        """Whether each entry is a directory. Devices, pipes and dangling links are left out."""
        listing = {}
        with os.scandir(self._path(directory)) as entries:
            for entry in entries:
                try:
                    if entry.is_file() or entry.is_dir():
                        listing[entry.name] = entry.is_dir()
                except OSError:
                    continue  # A symbolic link that leads to itself.
        return listing


def first_file(directory: str, endings: tuple[str, ...]) -> str | None:
    """The path of a file below the directory whose name has one of the endings, if there is one."""
    for parent, directories, names in os.walk(directory):
        directories.sort()
        if found := [name for name in names if name.lower().endswith(endings)]:
            return os.path.join(parent, min(found))
    return None


def url_of_path(path: str) -> str:
    """The canonical `file:` URL of an absolute path.

    `PurePath.as_uri` would escape `+`, `(` and the like, and links to such files do not.
    """
    text = os.path.normpath(path).replace(os.sep, "/")
    if not os.path.splitdrive(path)[0]:
        return key_form("file://" + _escape(text))
    # Windows marks a long path as \\?\D:\site or \\?\UNC\server\share.
    text = _escape(re.sub(r"^//\?/UNC/", "//", text).removeprefix("//?/"))
    if not text.startswith("//"):
        return key_form("file:///" + text)
    # A server whose name cannot be a file: URL's host, such as localhost, stays in the path.
    url = canonicalize("file:" + text, errors="null")
    return url if url and not url.startswith("file:///") else key_form("file://" + text)


def path_of(url: str) -> str:
    """The local path that a canonical `file:` URL names. Raises ValueError if it names none."""
    from pathlib import PurePath  # It is slow to import, and most runs never get here.

    if not url.startswith("file://"):
        raise ValueError(f"{url} is not a file: URL")
    host, _, rest = url.removeprefix("file://").partition("?")[0].partition("/")
    rest = _unescape(rest)
    path = PurePath(rest)
    if host or not re.fullmatch("[A-Za-z]:", path.drive):
        path = PurePath(f"//{host}/{rest}" if host else f"/{rest}")
    # Only Windows has drives, and only there can a host be part of a path.
    if "\0" in rest or not path.is_absolute() or (host and not path.drive):
        raise ValueError(f"{url} names no file on this computer")
    return str(path)


def _real_path(path: str) -> str:
    """`path` with its symbolic links resolved, and its final separator kept."""
    real = os.path.realpath(path)
    return os.path.join(real, "") if path.endswith(("/", os.sep)) else real


def _escape(path: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda byte: b"%%%02X" % ord(byte[0]), os.fsencode(path)).decode()


def _unescape(text: str) -> str:
    """Unlike `os.fsdecode`, this takes bytes that are not UTF-8 on Windows too."""
    if "%" not in text:
        return text
    from urllib.parse import unquote_to_bytes

    return unquote_to_bytes(text).decode(sys.getfilesystemencoding(), "surrogateescape")
