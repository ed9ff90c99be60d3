"""Recognises sign-on pages and logout links, by the words in their URLs."""

import re

from crawler.urls import origin, path_of_url

# The word ends where no letter follows, or where a new one begins, as in LogoutServlet.
_LOGOUT = (
    r"(?i:(?:log|sign)(?:out|off)|(?<![a-z])(?:log|sign)(?:[-_+]|%20)(?:out|off))"
    r"(?:(?![A-Za-z])|(?=[A-Z][a-z]))"
)
_SIGN_IN = r"(?:log|sign)[-_]?[io]n|sessions?/new"
_SIGN_ON = rf"(?:{_SIGN_IN}|sso|saml|o?auth|authori[sz]e|authenticate)"


def is_logout(url: str) -> bool:
    return re.search(_LOGOUT, url.removeprefix(origin(url))) is not None


def leads_to_sign_on(source: str, target: str) -> bool:
    """Whether a redirect goes to a sign-on page, from a URL that did not name one itself."""
    if not _words(target) - _words(source):
        return False
    # A link such as /auth/github hands over to another host.
    provider = r"(?:/[^/]+)?" if origin(source) != origin(target) else ""
    is_action = re.search(rf"(?i)[?&](?:action|do)={_SIGN_ON}(?:&|$)", source)
    return not (is_action or _ends_with(source, _SIGN_ON + provider))


def is_sign_in_page(url: str) -> bool:
    """Whether the URL is plainly a login form, and not a page about one such as /docs/oauth/."""
    return _ends_with(url, f"(?:{_SIGN_IN})") or ("?" in url and bool(_words(url)))


def _ends_with(url: str, name: str) -> bool:
    """Whether the path ends with this name, as `/wp-login.php` and `/login/` do with `login`."""
    return re.search(rf"(?i)/(?:[a-z]+[-_])?{name}(?:\.\w+)?/?$", path_of_url(url)) is not None


def _words(url: str) -> set[str]:
    return set(re.findall(rf"(?<![a-z]){_SIGN_ON}(?![a-z])", url.partition("?")[0].lower()))
