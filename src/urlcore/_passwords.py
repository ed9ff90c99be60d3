"""Puts `***` in place of the passwords in URLs."""

import re
from collections.abc import Callable
from functools import partial

# What comes before an authority: slashes, which JSON may escape, or a scheme that needs none.
_URL_START = re.compile(
    r"""(?ix) :(?:\\/\\/|[/\\]{2,}+) | (?<![\w/.%-])//++
    | (?<![^\s"'(<\ufeff])(?:https?|wss?|ftp):[/\\]?+(?![/\\])"""
)
_LINE = re.compile(r"[^\r\n]*+")
_WORD = re.compile(r"\S*+")
# A quote ends an authority only if it closes a string, as in JSON or HTML.
_AUTHORITY = re.compile(r"""(?:[^\s/?#"']++|["'](?![,>})\]]))*+""")
_HOST_AND_PORT = re.compile(r"(?:\[[0-9A-Fa-f:.]++\]|[^\x00-\x20:<>\[\]^|]++)(?::0*([0-9]{0,5}))?")
_PUNCTUATION = ".,;:!)]}>'\"\\"
_TOKEN = re.compile(r"""[^"'<>,;|\\]++""")
# `user:password@` as a word or after `NAME=`. After some words, such as `to:` or the level that
# `logging` starts a line with, it is an address.
_BARE = re.compile(
    r"""(?ix) (?<!\S) ( ["'(<\[]*+ (?:[\w.-]++=["']?+)?+ )
    (?!(?:mailto|sips?|xmpp|acct|im|https?|wss?|ftp|to|from|b?cc|e-?mail|contact):)
    (?!(?-i:DEBUG|INFO|WARNING|ERROR|CRITICAL):)
    ( [^\W\d][\w.%+@-]*+: ) (?![/\\]|[0-9]{1,5}[/?\#]) [^\s"]+ (?=@(?!sha256:))"""
)
_BARE_AUTHORITY = re.compile(r"[^/?#]*+")
# Wider than the parser's rule, since the value may be in quotes, or lack its scheme.
_FIRST_AUTHORITY = re.compile(
    r"(?i)[\x00-\x20]*+(?!mailto:)(?:[^:/\\?#@]*+:(?=[/\\])|(?:https?|wss?|ftp):)?+"
    r"[/\\\t\r\n]*+([^/\\?#]*+)"
)
_ANY_USERINFO = re.compile(r"(?<=//)[^:/?#]*+:[^/?#]+(?=@)")
# GitHub takes a token as the user name, with this word in place of a password.
_STAND_IN = "x-oauth-basic"


def _hidden(userinfo: str) -> str:
    """A user name that has no password is often a token."""
    user, _, password = userinfo.partition(":")
    return f"{user}:***" if password not in ("", _STAND_IN) else "***"


def without_passwords(text: str, hidden: Callable[[str], str] = _hidden) -> str:
    """For any text, such as a line of a log. Whatever is no password must stay as it is.

    `hidden` gives what to put in place of each `user:password`.
    """
    pieces: list[str] = []
    done = 0
    starts = list(_URL_START.finditer(text))
    for found, following in zip(starts, [*starts[1:], None], strict=False):
        line = _matched(_LINE, text, found.end(), following.start() if following else len(text))
        size = _userinfo_size(line)
        if size:
            pieces += text[done : found.end()], hidden(line[:size])
            done = found.end() + size
    return _BARE.sub(partial(_hide_bare, hidden), "".join(pieces) + text[done:])


def _matched(pattern: re.Pattern[str], text: str, start: int, end: int) -> str:
    found = pattern.match(text, start, end)
    return found[0] if found else ""


def _userinfo_size(line: str) -> int:
    """The place of the `@` that ends a URL's user and password, or 0. `line` starts with them."""
    authority = _matched(_AUTHORITY, line, 0, len(line))
    at = max(authority.rfind("@"), 0)
    if ":" not in authority[:at] and not _TOKEN.fullmatch(authority, 0, at):
        at = 0
    host = authority.rpartition("@")[2]
    if not line.startswith(("/", "?", "#"), len(authority)):
        host = host.rstrip(_PUNCTUATION)  # The URL ends here, perhaps with its sentence.
    if ":" not in authority or host.startswith("[") or _is_host_and_port(host):
        return at
    # This is no host and port, so a password with `/`, `?`, `#` or a space has cut it short.
    later = line.find("@", authority.index(":"))
    if later < 0:
        return at
    word = _matched(_WORD, line, later, len(line))
    return later + word.rfind("@")


def _hide_bare(hidden: Callable[[str], str], found: re.Match[str]) -> str:
    rest = found[0][len(found[1] + found[2]) :]
    if ":/" in rest or ":\\" in rest:  # A label before a URL, as in `jdbc:mysql://`.
        return found[0]
    authority = _matched(_BARE_AUTHORITY, rest, 0, len(rest))
    at = authority.rfind("@") if authority != rest else -1  # A later `@` may be in the path.
    password = rest if at < 0 else rest[:at]
    return found[1] + hidden(found[2] + password) + rest[len(password) :]


def without_any_password(url: str, hidden: Callable[[str], str] = _hidden) -> str:
    """For a value that was meant as one URL, valid or not. It hides whatever may be a password."""
    url = _ANY_USERINFO.sub(lambda found: hidden(found[0]), url)
    if found := _FIRST_AUTHORITY.match(url):
        start, end = found.span(1)
        colon = url.find(":", start, end)
        has_start = bool(url[:start].strip())
        # A password that holds `/`, `?` or `#` ends the authority early, and so spoils it.
        is_spoilt = colon >= 0 and not _is_host_and_port(found[1].rpartition("@")[2])
        at = url.rfind("@", start, len(url) if is_spoilt else end)
        if 0 <= colon < at - 1 or (at > start and has_start):  # Else it may be for mail.
            url = url[:start] + hidden(url[start:at]) + url[at:]
        elif is_spoilt and has_start and _may_be_cut(found[1], url[end : end + 1]):
            url = url[:start] + hidden(url[start:])
    return without_passwords(url, hidden)


def _may_be_cut(authority: str, follower: str) -> bool:
    """Whether this may be `user:password` that has lost the rest, and not just a wrong port."""
    is_port = re.fullmatch(r"\[.*|[^:]*+:[0-9]{0,5}\s*+", authority)
    return not is_port and follower in ("", "?", "#")


def _is_host_and_port(text: str) -> bool:
    """Whether the text has the shape of a host, with a port or not."""
    found = _HOST_AND_PORT.fullmatch(text)
    return bool(found and int(found[1] or 0) <= 65535)
