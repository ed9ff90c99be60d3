"""Reads the links of a site that lies in a folder as its server would."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable

from urlcore._backend import core

CONTROL_OR_SPACE = "".join(map(chr, range(ord(" ") + 1)))


def under_root(root: str, href: str) -> str:
    """`/x` and `/../x` lie in the root, and `//host/x` is on the web."""
    href = re.sub("[\t\n\r]", "", href.strip(CONTROL_OR_SPACE))
    if not href.startswith(("/", "\\")):
        return href
    if href.startswith(("/", "\\"), 1):
        return "https:" + href
    path = href.partition("#")[0].partition("?")[0]
    # The question mark keeps a space at the end of the path from being trimmed.
    url = core.canonicalize(f"https://site{path}?", normalize_escapes=False, errors="null")
    return href if url is None else root + url[len("https://site") : -1] + href[len(path) :]


def site_root(folder_url: str | None) -> Callable[[str], str] | None:
    if folder_url is None:
        return None
    return functools.partial(under_root, folder_url.removesuffix("/"))
