"""Recognises sign-on pages and logout links, by the words in their URLs."""

import re

from crawler.urls import origin

# The word ends where no letter follows, or where a new one begins, as in LogoutServlet.
_LOGOUT = (
    r"(?i:(?:log|sign)(?:out|off)|(?<![a-z])(?:log|sign)(?:[-_+]|%20)(?:out|off))"
    r"(?:(?![A-Za-z])|(?=[A-Z][a-z]))"
)
_SIGN_ON = (
    r"(?<![a-z])(?:(?:log|sign)[-_]?[io]n|sso|saml|o?auth|authori[sz]e|authenticate|sessions?/new)"
    r"(?![a-z])"
)


def is_logout(url: str) -> bool:
    return re.search(_LOGOUT, url.removeprefix(origin(url))) is not None


def leads_to_sign_on(source: str, location: str) -> bool:
    return bool(_sign_on_words(location) - _sign_on_words(source))


def _sign_on_words(url: str) -> set[str]:
    return set(re.findall(_SIGN_ON, url.partition("?")[0].lower()))
