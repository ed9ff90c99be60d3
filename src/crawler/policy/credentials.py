"""Whether a crawl signs in, and the one origin that its credentials are sent to."""

from crawler.options import Options
from crawler.policy.sign_on import leads_to_sign_on
from crawler.urls import origin

#: These say nothing about who is asking, so they are not credentials.
PLAIN_HEADERS = frozenset(
    {"user-agent", "accept", "accept-encoding", "accept-language", "connection"}
)


class Credentials:
    """True if there are any: a password in the start, or headers, cookies or a session's."""

    def __init__(self, origins: set[str], has_password: bool, options: Options) -> None:
        self.are_in_options = _are_in(options)
        self._exist = self.are_in_options or has_password
        #: The start's origin, or the one that all the URLs of a list share. "" if there is none.
        self.origin = min(origins) if len(origins) == 1 else ""

    def __bool__(self) -> bool:
        return self._exist

    def go_to(self, url: str) -> bool:
        """They go to `origin`, and to the same host over https if that is plain http."""
        own = self.origin
        return bool(own) and origin(url) in (own, own.replace("http:", "https:", 1))

    def are_refused(self, url: str, location: str) -> bool:
        """Whether a redirect from `url` says that they were not accepted."""
        return self._exist and leads_to_sign_on(url, location)


def _are_in(options: Options) -> bool:
    names = list(options.headers or ())
    if session := options.session:
        if session.auth or session.cookies or session.cert or session.params:
            return True
        names += session.headers
    return options.cookies is not None or any(n.lower() not in PLAIN_HEADERS for n in names)
