"""Recognises sign-on pages and logout links, mostly by the words in their URLs."""

import re
from collections.abc import Sequence

from crawler.tasks import TEMPORARY_REDIRECTS
from crawler.urls import after_origin, key_form, origin, path_of_url
from urlcore import unquote

# The word ends where no letter follows, or where a new one begins, as in LogoutServlet.
_LOGOUT = (
    r"(?i:(?:log|sign)(?:out|off)|(?<![a-z])(?:log|sign)(?:[-_+]|%20)(?:out|off))"
    r"(?:(?![A-Za-z])|(?=[A-Z][a-z]))"
)
_LOGIN = r"(?:log|sign)[-_]?[io]n"
#: The name of a login form, as in `wp-login`, `UserLogin` and `loginform`.
_FORM = (
    rf"(?:[a-z]+[-_]|(?:special:)?user)?{_LOGIN}|{_LOGIN}[-_]?(?:form|page|required|oidc)"
    r"|sessions?/new"
)
#: The name of a sign-on service, which may as well be that of a manual's page about one.
_SERVICE = rf"{_LOGIN}|sso|saml2?|o?auth2?|authori[sz]e|authenticate"
_PROTOCOL = r"[?&]SAMLRequest=|\?(?=.*\bclient_id=)(?=.*\b(?:response_type|redirect_uri)=)"
#: A parameter that says where to go after signing on.
_WAY_BACK = r"(?i)[?&](?:next|continue|(?:return|redirect|dest|back)[-\w]*)=([^&#]*)"
#: A part of the query or the fragment that names the page, as in `?action=login` and `#/login`.
_ROUTE = r"(?:[?&](?:title|route|action|do)=|#!?/)([^&#?]*)"


def is_logout(url: str) -> bool:
    return re.search(_LOGOUT, url.removeprefix(origin(url))) is not None


def leads_to_sign_on(source: str, target: str, *, has_moved: bool = False) -> bool:
    """Whether a redirect plainly goes to a sign-on page, from a URL that did not name one itself.

    A page that `has_moved` for good may be a manual's, now at an address such as /docs/oauth/.
    """
    if _names_sign_on(source, target):
        return False
    if _ends_with(target, _FORM) or re.search(_PROTOCOL, target):
        return True
    if re.search(_WAY_BACK, target) and _has_word(path_of_url(target), _SERVICE):
        return True
    return bool(_services(target) - _services(source)) and ("?" in target or not has_moved)


def passes_sign_on(source: str, hops: Sequence[tuple[str, int | None]]) -> bool:
    """Whether a chain of redirects leaves the visitor signing on. Each hop has its status."""
    if len(hops) > 1 and _without_query(hops[-1][0]) == _without_query(source):
        return False  # The visitor was let back in.
    for number, (target, status) in enumerate(hops, 1):
        has_moved = status not in TEMPORARY_REDIRECTS and origin(target) == origin(source)
        is_former_name = has_moved and number < len(hops)
        if not is_former_name and leads_to_sign_on(source, target, has_moved=has_moved):
            return True
    return False


def is_in_doubt(source: str, target: str, status: int | None) -> bool:
    """Whether a redirect's URLs only hint at a sign-on page, so that the page is worth a look."""
    if not _has_hint(target) or _names_sign_on(source, target):
        return False
    if _has_hint(source) and status not in TEMPORARY_REDIRECTS:
        return False  # A form has moved, as from /password to /password/.
    return not leads_to_sign_on(source, target, has_moved=True)


def is_sign_on_page(source: str, target: str, asks_password: bool) -> bool:
    """Whether the redirects of `source` have ended at a sign-on page, which has been read."""
    is_form = asks_password and _has_hint(target) and not _has_hint(source)
    return is_form or leads_to_sign_on(source, target)


def _without_query(url: str) -> str:
    return key_form(url).partition("?")[0]


def _has_hint(url: str) -> bool:
    words = rf"(?i){_LOGIN}|^/password/?(?:\?|$)"
    rest = after_origin(url)
    return bool(re.search(words, rest) or re.search(_WAY_BACK, rest) or _has_word(rest, _SERVICE))


def _names_sign_on(source: str, target: str) -> bool:
    """Whether a link that redirects to `target` is itself one for signing on."""
    if _ends_with(source, _FORM):
        return True
    # A page such as /docs/auth that the visitor is to come back to is an ordinary one.
    ways_back = (
        unquote(url).removeprefix(origin(source)[:-1]) for url in re.findall(_WAY_BACK, target)
    )
    # A link such as /auth/github hands over to another host.
    provider = r"(?:/[^/]+)?" if origin(source) != origin(target) else ""
    name = rf"(?:[a-z]+[-_])?(?:{_SERVICE}){provider}"
    return _ends_with(source, name) and after_origin(source) not in ways_back


def _ends_with(url: str, name: str) -> bool:
    """Whether the path or a route ends with this name, less a file ending or a final slash."""
    paths = path_of_url(url.partition("#")[0]), *re.findall(_ROUTE, url)
    return any(re.search(rf"(?i)/(?:{name})(?:\.\w+)?/?$", "/" + unquote(each)) for each in paths)


def _services(url: str) -> set[str]:
    """The whole labels of the host, and whole segments of the path, that name a service."""
    names = re.split(r"[/.;]", re.split(r"[?#]", url)[0].lower())
    return {name for name in names if re.fullmatch(_SERVICE, name)}


def _has_word(text: str, word: str) -> bool:
    return re.search(rf"(?i)(?<![a-z])(?:{word})(?![a-z])", text) is not None
