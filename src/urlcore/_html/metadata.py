"""The small languages inside a `meta` element's `content`."""

from __future__ import annotations

import re
from collections.abc import Iterable

# https://html.spec.whatwg.org/multipage/semantics.html#shared-declarative-refresh-steps
REFRESH = r"(?ais)\s*+(?=[\d.])0*+(\d*+)[\d.]*+(?:\Z|(?=[\s;,])\s*+[;,]?\s*+(url\s*+=\s*+)?(.*))"
LONGEST_DELAY = 18  # In digits.


def parse_refresh(content: str) -> tuple[int, str | None] | None:
    """The delay in seconds and the address, if there is one; None if browsers ignore it."""
    match = re.match(REFRESH, content)
    if match is None:
        return None
    digits, keyword, href = match.groups()
    delay = int(digits[:LONGEST_DELAY] or 0)
    if not (keyword or href):
        return delay, None
    if href.startswith(("'", '"')):
        href = href[1:].partition(href[0])[0]
    return delay, href


def robots_directives(contents: Iterable[str]) -> frozenset[str]:
    """A directive with a value, such as `max-snippet:20`, is one item. `none` stands for two."""
    directives = {
        directive
        for content in contents
        for directive in re.split(r"[\s,;]+", re.sub(r":\s+", ":", content.lower()))
        if directive
    }
    if "none" in directives:
        directives |= {"noindex", "nofollow"}
    return frozenset(directives)
