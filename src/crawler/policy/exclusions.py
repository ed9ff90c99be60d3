"""Which URLs the patterns of `--exclude` match."""

import re
from collections.abc import Sequence

from crawler.errors import CrawlError
from crawler.policy.local_site import Folder
from crawler.urls import WEB
from urlcore import unquote


class Exclusions:
    """In a folder, a pattern sees the path from the folder's top, with and without its first slash.

    So the result does not depend on where the folder lies. With `--site-url`, a pattern also sees
    the whole URL, unless it matches the site's own address and would thereby exclude every file.
    """

    def __init__(self, patterns: Sequence[str], folder: Folder | None) -> None:
        self._patterns = list(map(_compile, patterns))
        self._folder = folder
        self._for_deployed_urls = [
            pattern
            for pattern in self._patterns
            if folder and folder.url.startswith(WEB) and not _is_found([pattern], folder.url)
        ]

    def match(self, url: str) -> bool:
        if not self._patterns:
            return False
        if not (self._folder and self._folder.holds(url)):
            return _is_found(self._patterns, url)
        path = url[len(self._folder.url) :]
        return (
            _is_found(self._patterns, path)
            or _is_found(self._patterns, "/" + path)
            or _is_found(self._for_deployed_urls, url)
        )


def _is_found(patterns: list[re.Pattern[str]], text: str) -> bool:
    """A pattern may spell a name as the URL does, or as people do: `caf%C3%A9` or `café`."""
    forms = [text, unquote(text)] if "%" in text else [text]
    return any(pattern.search(form) for pattern in patterns for form in forms)


def _compile(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except (re.error, OverflowError) as error:
        raise CrawlError(
            f"{{option}} {pattern!r} is not a regular expression ({error})",
            "for PDFs write '\\.pdf$'",
            "exclude",
        ) from None
