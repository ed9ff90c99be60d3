"""Finds the rule of a robots.txt that decides a URL: https://www.rfc-editor.org/rfc/rfc9309

Patterns and URLs are compared octet by octet. `%7E` is the same as `~`, but an escaped delimiter
such as `%3F` is not the same as `?`.
"""

import re
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from crawler.urls import after_origin

#: The most rules that are tried on one URL.
MAX_TRIED = 1000
#: Each rule is indexed by a literal substring, of the first of these sizes that fits.
_KEY_SIZES = (16, 8, 4, 2, 1, 0)
#: `*` and `$` count as escaped, since a pattern can match them only as `%2A` and `%24`.
_ESCAPE = re.compile(r"%[0-9A-Fa-f]{2}|[*$]")
_KEPT_APART = b":/?#[]@!$&'()*+,;=\n"

# Each field's spellings. Common mistakes are forgiven, and so is a missing colon.
_FIELDS = {
    **dict.fromkeys(("user-agent", "user agent", "useragent"), "agent"),
    **dict.fromkeys(("disallow", "dissallow", "dissalow", "disalow", "diasllow"), "disallow"),
    **dict.fromkeys(("crawl-delay", "crawl delay"), "delay"),
    **dict.fromkeys(("sitemap", "sitemaps", "site-map"), "sitemap"),
    "disallaw": "disallow",
    "allow": "allow",
}
_LINE = re.compile(rf"(?aim)^[ \t]*+({'|'.join(_FIELDS)})(?=[ \t:])[ \t]*+:?([^#\n]*)")


class TooManyRules(Exception):
    """More than `MAX_TRIED` rules may match the URL."""


class _Rule(NamedTuple):
    """Rules sort by precedence: the longest wins, and of two as long, the one that allows."""

    length: int
    allows: bool
    pattern: str


@dataclass
class _Group:
    #: Each is a pattern, after `+` if it allows or `-` if it forbids.
    rules: list[str] = field(default_factory=list)
    delay: float = 0


class RobotsRules:
    """What a robots.txt says to the crawler whose name is `product`.

    A rule can match only a URL that holds its substring, so few rules are tried on any URL. To save
    memory on a crawl of many hosts, the rules are one string and the index two arrays.
    """

    def __init__(self, text: str, product: str) -> None:
        group, sitemaps = _parse(text, product.lower())
        self.delay = group.delay
        lines = "\n".join(sitemaps).encode(errors="surrogateescape")
        self.sitemap_lines = lines.decode(errors="replace")
        rules = dict.fromkeys(group.rules)
        self._text = "".join(rule + "\n" for rule in rules)
        uses: Counter[str] = Counter()
        index, offset = [], 0
        for rule in rules:
            key = min(_substrings(rule[1:]), key=lambda key: uses.get(key, 0))
            uses[key] += 1
            index.append((hash(key), offset))
            offset += len(rule) + 1
        index.sort()
        self._hashes = array("q", (entry[0] for entry in index))
        self._offsets = array("I", (entry[1] for entry in index))
        self._key_sizes = set(map(len, uses))

    def allows(self, url: str) -> bool:
        path = _octets(after_origin(url)) if self._text else ""
        if path in ("", "/robots.txt"):
            return True
        rules = list(islice(self._candidates(path), MAX_TRIED + 1))
        if len(rules) > MAX_TRIED:
            raise TooManyRules
        for rule in sorted(rules, reverse=True):
            if _matches(rule.pattern, path):
                return rule.allows
        return True

    def _candidates(self, path: str) -> Iterator[_Rule]:
        runs = {hash(path[at : at + size]) for size in self._key_sizes for at in range(len(path))}
        for run in runs:
            at = bisect_left(self._hashes, run)
            while at < len(self._hashes) and self._hashes[at] == run:
                start = self._offsets[at]
                pattern = self._text[start + 1 : self._text.index("\n", start)]
                yield _Rule(len(pattern), self._text[start] == "+", pattern)
                at += 1


def _parse(text: str, product: str) -> tuple[_Group, list[str]]:
    """All the groups that name `product` as one, or else those for `*`; and the sitemaps."""
    groups: dict[str, _Group] = {}
    current: dict[str, _Group] = {}
    sitemaps = []
    is_naming = False
    for line in _LINE.finditer(text.replace("\r", "\n")):
        kind, value = _FIELDS[line[1].lower()], line[2].strip()
        if kind == "sitemap":
            sitemaps += [value] if value else []
            continue
        if kind == "agent":
            current = current if is_naming else {}
            name = re.split(r"[/\s]", value.lower())[0]
            name = name.strip("*") or name
            if name in (product, "*"):
                current[name] = groups.setdefault(name, _Group())
        else:
            for group in current.values():
                if kind == "delay":
                    with suppress(ValueError):
                        group.delay = max(0.0, float(value))
                elif value:
                    group.rules.append(("+" if kind == "allow" else "-") + _pattern(value))
        is_naming = kind == "agent"
    return groups.get(product) or groups.get("*") or _Group(), sitemaps


def _octets(text: str) -> str:
    """One character for each octet. An escaped delimiter gets a code above 255, to stay apart."""
    octets = text.encode(errors="surrogateescape").decode("latin-1")
    return _ESCAPE.sub(_octet, octets)


def _octet(found: re.Match[str]) -> str:
    code = int(found[0][1:], 16) if len(found[0]) > 1 else ord(found[0])
    return chr(code + 256 if code in _KEPT_APART else code)


def _pattern(text: str) -> str:
    """The octets of a rule. Only wildcards remain as `*`, and only an end anchor as `$`."""
    pieces = text.removesuffix("$").split("*")
    return "*".join(map(_octets, pieces)) + "$" * text.endswith("$")


def _matches(pattern: str, path: str) -> bool:
    """Each piece between wildcards takes its first occurrence, so nothing is ever tried twice."""
    first, *pieces = pattern.split("*")
    text, at = path + "$", len(first)
    if not text.startswith(first):
        return False
    for piece in pieces:
        if (at := text.find(piece, at)) < 0:
            return False
        at += len(piece)
    return True


def _substrings(pattern: str) -> list[str]:
    """Runs of characters that every URL holds if it matches the pattern."""
    pieces = pattern.removesuffix("$").split("*")
    longest = max(map(len, pieces))
    size = next(size for size in _KEY_SIZES if size <= longest)
    return [piece[at : at + size] for piece in pieces for at in range(len(piece) - size + 1)]
