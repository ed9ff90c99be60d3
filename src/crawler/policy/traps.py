"""Spots the parts of a site that never end: calendars, and links that nest for ever."""

from collections import Counter
from collections.abc import Callable

from crawler.urls import origin

#: A query variant that another variant links to, as in a calendar, counts this many times as much
#: as one that another path links to, as in a shop's list.
_CALENDAR_WEIGHT = 50


def repeated_segments(path: str) -> int:
    """How many segments are the same as an earlier one."""
    segments = path.split("/")
    return len(segments) - len(set(segments))


class QueryVariants:
    """Counts the query strings that each path has had."""

    def __init__(self, limit: int) -> None:
        self._limit = limit * _CALENDAR_WEIGHT
        self._counts: Counter[str] = Counter()

    def add(self, key: str, referrer: str | None) -> None:
        path, has_query, _ = key.partition("?")
        if has_query:
            is_from_variant = referrer is not None and referrer.startswith(path + "?")
            self._counts[path] += _CALENDAR_WEIGHT if is_from_variant else 1

    def are_too_many(self, path: str) -> bool:
        return self._counts[path] > self._limit


class Nesting:
    """Spots a server that answers every path below some directory with one page.

    That page's relative links then nest for ever. With five such links, the limit on repeating
    segments alone would let millions of URLs in.
    """

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._titles: Counter[str] = Counter()
        #: The last page whose links are not to be followed.
        self.dead_end = ""

    def add(self, url: str, title: str, hrefs: Callable[[], list[str]]) -> None:
        """Count a page before its links are judged. `hrefs` is called only if needed."""
        is_suspect = self._titles[title] > self._limit or repeated_segments(url[len(origin(url)) :])
        if is_suspect and any(_nests(url, href) for href in hrefs()):
            self._titles[title] += 1
            if self._titles[title] > self._limit:
                self.dead_end = url


def _nests(url: str, href: str) -> bool:
    """Whether the link that led down to this page is here again, as `a/` is on `/x/a/`."""
    step = href.removeprefix("./")
    return "/" in step and url.endswith("/" + step) and not step.startswith("/")
