"""Which URLs the patterns of `--exclude` match."""

import os
import re
from collections.abc import Sequence

from crawler.policy.local_site import Folder
from crawler.urls import WEB, with_other_scheme
from urlcore import unquote


class Exclusions:
    def __init__(self, patterns: Sequence[str], folder: Folder | None) -> None:
        self._patterns = [_Pattern(pattern, folder) for pattern in patterns]
        #: The patterns that have matched nothing so far.
        self.unused = [pattern.text for pattern in self._patterns]

    def match(self, url: str, naming: str = "") -> bool:
        """Only the patterns that spell out `naming` count."""
        matched = [
            each.text for each in self._patterns if naming in each.text and each.matches(url)
        ]
        if matched and self.unused:
            self.unused = [text for text in self.unused if text not in matched]
        return bool(matched)


class _Pattern:
    """In a folder, a pattern sees the path from the folder's top, with and without its first slash.

    So the result does not depend on where the folder lies. The pattern also sees that path after
    the folder's deployed URL, and after the folder's own name or path if it starts with that.
    """

    def __init__(self, pattern: str, folder: Folder | None) -> None:
        self._regex = re.compile(pattern)
        self.text = self._regex.pattern
        self._folder = folder
        self._tops = ["", "/"]
        if folder is None:
            return
        names = folder.root.split(os.sep)
        paths = [folder.url, *("/".join(names[first:]) for first in range(len(names) - 1))]
        tops = list(filter(self.text.lstrip("^").replace("\\", "").startswith, paths))
        if folder.url.startswith(WEB):
            tops += folder.url, with_other_scheme(folder.url)
        # A pattern that is found in the folder's own address would exclude every file.
        self._tops += (top for top in tops if not self._is_in(top))

    def matches(self, url: str) -> bool:
        folder = self._folder
        if folder and folder.holds(url):
            return any(self._is_in(top + url[len(folder.url) :]) for top in self._tops)
        if folder and url.startswith("file:") and self._is_in(folder.url):
            return False  # A file beside the folder has much of the folder's path in its own.
        return self._is_in(url)

    def _is_in(self, text: str) -> bool:
        """As a pattern or as plain text, with escapes or without: `caf%C3%A9` or `café`."""
        forms = [text, unquote(text)] if "%" in text else [text]
        return any(self.text in form or self._regex.search(form) for form in forms)
