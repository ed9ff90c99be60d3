"""The few things that the crawler asks of a canonical URL's text."""

from urlcore import Canonicalizer, hide_password

WEB = ("http://", "https://")

#: The form that a browser sends.
request_form = Canonicalizer(normalize_escapes=False, drop_fragment=True, drop_userinfo=True)
#: The form that is the same for every spelling.
key_form = Canonicalizer(drop_fragment=True, drop_userinfo=True)


def origin(url: str) -> str:
    """`scheme://host[:port]/` of a canonical URL with no userinfo."""
    return url[: url.find("/", url.find("//") + 2) + 1]


def directory(url: str) -> str:
    path = url.partition("?")[0]
    return path[: path.rfind("/") + 1]


def repeated_segments(path: str) -> int:
    """How many segments are the same as an earlier one."""
    segments = path.split("/")
    return len(segments) - len(set(segments))


def without_password(url: str) -> str:
    """Hide the password of a resolved URL, and leave the likes of `sip:me@host` alone."""
    return hide_password(url) if "//" in url else url
