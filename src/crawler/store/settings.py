"""What a crawl was asked to do. The store keeps this, and never a password, cookie or header."""

import json
from typing import Any, NamedTuple

from crawler.options import DECIDING, DEFAULTS, STORED, Options
from crawler.policy.scope import Scope
from crawler.store.tables import State
from crawler.urls import WEB, directory
from urlcore import hide_password


class Settings(NamedTuple):
    #: A URL or an absolute path, before any redirect.
    start: str
    #: Keywords for `crawl` that resume this crawl. `prefix` is None if it was left to default.
    options: dict[str, Any]
    checking: bool
    #: Whether the start had a user name or password in it.
    has_password: bool
    #: Whether the crawl was given headers, cookies or a session that say who is asking.
    has_credentials: bool
    #: The top of a local site.
    folder: str | None
    #: Whether the start is a list of URLs.
    is_list: bool


def settings_of(scope: Scope, options: Options, checking: bool) -> Settings:
    options = options._replace(
        prefix=scope.start.prefix,
        site_url=scope.folder.url if scope.folder and options.site_url else None,
        exclude=[getattr(pattern, "pattern", pattern) for pattern in options.exclude],
        sitemaps=list(map(hide_password, options.sitemaps)),
    )
    return Settings(
        scope.start.location,
        {name: getattr(options, name) for name in STORED},
        checking,
        bool(scope.start.userinfo),
        scope.credentials.are_in_options,
        scope.folder.root if scope.folder else None,
        scope.is_list,
    )


def give_same_result(first: Settings, second: Settings) -> bool:
    """Whether the two agree in all that decides the result, apart from the start and the prefix."""
    return (first.checking, first.folder) == (second.checking, second.folder) and all(
        first.options[name] == second.options[name] for name in DECIDING
    )


def encode(settings: Settings) -> str:
    return json.dumps(settings._asdict(), default=int)  # NumPy's integers are not `int`s.


def decode(state: State) -> Settings:
    if state.settings.startswith("{'"):
        return _decode_version_0_1(state)
    return Settings(**json.loads(state.settings))


def _decode_version_0_1(state: State) -> Settings:
    """urlcore 0.1 kept a Python literal of fewer options. The rest are inferred, or defaults."""
    from ast import literal_eval

    kept = literal_eval(state.settings)
    options = {name: kept.get(name, getattr(DEFAULTS, name)) for name in STORED}
    options.update(accept=[], every_file=kept["check"], indexed=kept["text"])
    if kept["prefix"] != state.prefix:  # Only a default prefix moves with a redirect.
        options["prefix"] = None
    start, folder = state.start, kept["folder"]
    if folder and start.startswith(WEB):
        options["site_url"] = directory(start)
        start = folder + start.removeprefix(directory(start))
    return Settings(start, options, kept["check"], False, False, folder, False)
