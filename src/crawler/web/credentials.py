"""The secrets that a crawl signs in with. A store never holds them, so the server does."""

from typing import Any

from crawler.options import DEFAULTS, Options
from crawler.policy.credentials import Credentials
from crawler.policy.start import Start
from crawler.results import Settings
from crawler.web.form import read_start
from crawler.web.messages import FormError


class Secrets:
    def __init__(self, options: dict[str, Any]) -> None:
        self._given = {name: options[name] for name in ("headers", "cookies") if options.get(name)}
        #: The form can name any site, and the command's headers and cookies were meant for one.
        self._first_site: Credentials | None = None
        self._start_with_password = ""
        #: The site that the headers and cookies belong to, if the last crawl did not get them.
        self.kept_for: str | None = None

    def options_for(self, start: str) -> dict[str, Any]:
        """The headers and cookies to crawl with. The first site to ask keeps them for good."""
        parsed = Start(start, Options(checking=True, **self._given))
        if parsed.userinfo:
            self._start_with_password = start
        self.kept_for = None
        if self._given and (site := parsed.credentials).origin:
            self._first_site = self._first_site or site
            if not self._first_site.go_to(site.origin):
                self.kept_for = self._first_site.origin
                return {}
        return self._given

    def start_to_resume(self, settings: Settings, typed: str) -> str:
        """The start of a saved crawl, with the password that it used."""
        if not settings.has_password:
            return settings.start
        for text in filter(None, (typed, self._start_with_password)):
            parsed = Start(start := read_start(text), DEFAULTS)
            if parsed.userinfo and parsed.url == settings.start:
                return start
        example = settings.start.replace("//", "//name:password@", 1)
        raise FormError(
            "start", f"this crawl used a password; to continue, type it as in {example}"
        )
