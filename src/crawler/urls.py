"""The forms of a URL: as it is sent, compared, stored and shown, and its pieces."""

from typing import Any

from urlcore import Canonicalizer, hide_password

WEB = ("http://", "https://")

#: The form that a browser sends.
request_form = Canonicalizer(normalize_escapes=False, drop_fragment=True, drop_userinfo=True)
#: A URL's key is the same for every spelling and every session id.
KEY_OPTIONS: dict[str, Any] = {"drop_fragment": True, "drop_userinfo": True, "merge": "session"}
key_form = Canonicalizer(**KEY_OPTIONS)

#: No longer URL is fetched, whatever `max_url_length` says.
LONGEST_FETCHED = 100_000
#: A URL that is cut to this length is still too long to fetch once its escapes are decoded.
_LONGEST_KEPT = 4 * LONGEST_FETCHED
_LONGEST_DATA_KEPT = 100


def origin(url: str) -> str:
    """`scheme://host[:port]/` of a canonical URL with no userinfo."""
    return url[: url.find("/", url.find("//") + 2) + 1]


def with_other_scheme(url: str) -> str:
    """An http URL as https, or the other way round."""
    return "http" + url[5:] if url.startswith("https:") else url.replace("http:", "https:", 1)


def after_origin(url: str) -> str:
    """The path, with its first slash, and all that follows it."""
    return url[len(origin(url)) - 1 :]


def path_of_url(url: str) -> str:
    return after_origin(url).partition("?")[0]


def directory(url: str) -> str:
    path = url.partition("?")[0]
    return path[: path.rfind("/") + 1]


def without_password(url: str) -> str:
    """A resolved URL as it may be shown. One with no host, such as `callto:me@host`, has none.

    This also hides a password inside the query, so never fetch the result.
    """
    if "@" not in url or "//" not in url:
        return url
    # Most are like /@name: the `@` is past the host, and no other URL begins before it.
    rest = after_origin(url) if url.startswith(WEB) else url
    is_in_path = rest.count("@") == url.count("@") and "//" not in rest and ":" not in rest
    return url if is_in_path else hide_password(url)


def storable(url: str) -> str:
    """A resolved URL, less what is never sent: its own password, and the bulk of inline data."""
    if len(url) <= _LONGEST_DATA_KEPT and "@" not in url:
        return url
    if url.startswith("data:"):
        return without_password(_shortened(url, _LONGEST_DATA_KEPT))
    if "@" in url:
        site = origin(url) if url.startswith(WEB) else url
        url = without_password(site) + url[len(site) :] if "@" in site else url
    return _shortened(url, _LONGEST_KEPT)


def quotable(text: str, length: int = 2000) -> str:
    """Text that was meant as a URL and may not be one. It is cut after its password is hidden."""
    return _shortened(hide_password(text), length)


def _shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}...({len(text)}-characters)"
