"""Describes a broken or unverified link for a person: what is wrong, and where the link stands."""

import os
from collections.abc import Iterator
from contextlib import suppress

from crawler.policy.local_site import Folder, path_of
from crawler.printable import printable
from crawler.records import BROKEN, UNVERIFIED, Finding, Referrer, Report
from crawler.report.summary import counted

#: A link in a menu stands on every page. JSON and CSV list all its places.
FIRST_PLACES = 5
_LONGEST_URL = 1000


class PageNames:
    """Names a page by its file if it is local, and else by its URL."""

    def __init__(self, folder: Folder | None = None, base: str | None = None) -> None:
        """Files are named from `base`, or else from the working directory, if they lie below it."""
        self._folder = folder
        self._base = base or os.getcwd()

    def file(self, url: str) -> str | None:
        """The file that a page's URL stands for, with forward slashes."""
        from pathlib import PurePath  # It is slow to import, and a clean report names no file.

        if self._folder and self._folder.holds(url):
            name = PurePath(self._folder.path_for(url))
        else:
            try:
                name = PurePath(path_of(url))
            except ValueError:
                return None
        with suppress(ValueError):
            name = name.relative_to(self._base)
        return name.as_posix() + "/" * url.partition("?")[0].endswith("/")

    def page(self, url: str) -> str:
        return self.file(url) or url

    def link(self, url: str) -> str:
        """A `file:` link as its path, query and fragment. Any other stays a URL."""
        address = url.partition("#")[0].partition("?")[0]
        return self.page(address) + url[len(address) :] if url.startswith("file:") else url


def findings(report: Report) -> Iterator[tuple[str, Finding]]:
    """Each broken link and then each unverified one, with that outcome."""
    yield from ((BROKEN, finding) for finding in report.broken)
    yield from ((UNVERIFIED, finding) for finding in report.unverified)


def heading(outcome: str, finding: Finding, names: PageNames) -> str:
    return printable(f"{outcome}: {_cut(names.link(finding.url))} ({finding.reason})")


def details(finding: Finding, names: PageNames) -> Iterator[str]:
    """A line for each redirect and for each of the first places, and a count of the others."""
    for url in finding.redirects:
        yield printable(f"redirects to {_cut(names.link(url))}")
    for referrer in finding.referrers[:FIRST_PLACES]:
        yield place(referrer, names)
    if (more := len(finding.referrers) - FIRST_PLACES) > 0:
        yield f"and in {counted(more, 'more place')} (--format csv lists them all)"


def place(referrer: Referrer, names: PageNames) -> str:
    page, href, line = names.page(referrer.page), _cut(referrer.href), referrer.line
    return printable(f'on {page}, line {line}: "{href}"' if line else f"on {page}")


def _cut(url: str) -> str:
    return url if len(url) <= _LONGEST_URL else url[:_LONGEST_URL] + "…"
