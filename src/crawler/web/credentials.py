"""The secrets that a crawl signs in with. A store never holds them, so the server does."""

from typing import Any

from crawler.options import DEFAULTS
from crawler.policy.scope import Scope
from crawler.results import Settings
from crawler.urls import origin, request_form
from crawler.web.form import read_start
from crawler.web.messages import FormError


class Credentials:
    def __init__(self, options: dict[str, Any]) -> None:
        self._given = {name: options[name] for name in ("headers", "cookies") if options.get(name)}
        #: The form can name any site, and the command's headers and cookies were meant for one.
        self._first_site: Scope | None = None
        self._start_with_password = ""
        #: The site that the headers and cookies belong to, if the last crawl did not get them.
        self.kept_for: str | None = None

    def options_for(self, start: str) -> dict[str, Any]:
        """The headers and cookies to crawl with. The first site to ask keeps them for good."""
        scope = Scope(start, DEFAULTS, checking=True)
        if scope.start.userinfo:
            self._start_with_password = start
        self.kept_for = None
        if self._given and (scope.start.listed or not scope.folder):
            url = (
                request_form(scope.start.listed.urls[0]) if scope.start.listed else scope.start.url
            )
            self._first_site = self._first_site or Scope(url, DEFAULTS)
            if not self._first_site.credentials.go_to(url):
                self.kept_for = origin(self._first_site.start.url)
                return {}
        return self._given

    def start_to_resume(self, settings: Settings, typed: str) -> str:
        """The start of a saved crawl, with the password that it used."""
        if not settings.has_password:
            return settings.start
        for text in filter(None, (typed, self._start_with_password)):
            scope = Scope(start := read_start({"start": text}), DEFAULTS)
            if scope.start.userinfo and scope.start.url == settings.start:
                return start
        example = settings.start.replace("//", "//name:password@", 1)
        raise FormError(
            "start", f"this crawl used a password; to continue, type it as in {example}"
        )
