"""What a crawl was asked to do, and whether a new run may resume or replace it.

The store keeps these settings, and never a password, cookie or header.
"""

import json
import math
from typing import TYPE_CHECKING, Any, NamedTuple

from crawler.errors import Advice, StoreError
from crawler.options import DECIDING, DEFAULTS, STORED, Options
from crawler.policy.scope import Scope
from crawler.store.tables import UNREPORTED, State
from crawler.urls import WEB, directory
from urlcore import hide_password

if TYPE_CHECKING:
    from crawler.store.saved import SavedCrawl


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


def _settings_of(scope: Scope, options: Options) -> Settings:
    start, folder = scope.start, scope.start.folder
    options = options._replace(
        prefix=start.prefix,
        site_url=folder.url if folder and options.site_url else None,
        exclude=[getattr(pattern, "pattern", pattern) for pattern in options.exclude],
        sitemaps=list(map(hide_password, options.sitemaps)),
    )
    return Settings(
        start.location,
        {name: getattr(options, name) for name in STORED},
        scope.checking,
        bool(start.userinfo),
        start.credentials.are_in_options,
        folder.root if folder else None,
        scope.is_list,
    )


def encode_settings(scope: Scope, options: Options) -> str:
    fields = _settings_of(scope, options)._asdict()
    return json.dumps(fields, default=int)  # NumPy's integers are not `int`s.


def decode_settings(state: State) -> Settings:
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


def should_resume(saved: "SavedCrawl", scope: Scope, options: Options, store: str) -> bool:
    """False if the saved crawl may be replaced. Raises `StoreError` if it would be lost."""
    state, start, earlier = saved.state, saved.state.start, saved.settings
    asked = _settings_of(scope, options)
    if not _is_same_job(saved, asked, scope):
        if not state.finished:
            raise StoreError(
                f"{store} holds an unfinished crawl of {start} with another start or other options",
                Advice.RESUME_OR_START_OVER,
                "fresh",
            )
        if state.start != scope.start.url and not (_only_indexes(earlier) and _only_indexes(asked)):
            raise StoreError(
                f"{store} holds a crawl of {start}", Advice.OTHER_STORE_OR_START_OVER, "fresh"
            )
        return False
    if state.finished and not _has_room_now(saved, asked):
        return state.finished == UNREPORTED
    if (earlier.has_password or earlier.has_credentials) and not scope.start.credentials:
        lacking = "a password" if earlier.has_password else "headers or cookies"
        raise StoreError(
            f"{store} holds a crawl of {start} that was made with {lacking}",
            Advice.SIGN_IN_OR_START_OVER,
            "fresh",
        )
    return True


def _is_same_job(saved: "SavedCrawl", asked: Settings, scope: Scope) -> bool:
    earlier = saved.settings
    # A default prefix may have moved since, along with the start's redirects.
    are_default = earlier.options["prefix"] is None and asked.options["prefix"] is None
    return (
        saved.state.start == scope.start.url
        and (are_default or saved.state.prefix == scope.prefix)
        and (earlier.checking, earlier.folder) == (asked.checking, asked.folder)
        and all(earlier.options[name] == asked.options[name] for name in DECIDING)
    )


def _only_indexes(settings: Settings) -> bool:
    """The result of such a crawl is the index, which keeps the pages of any number of sites."""
    return bool(settings.options["indexed"]) and not settings.checking


def _has_room_now(saved: "SavedCrawl", asked: Settings) -> bool:
    """Whether the crawl ended at a page cap that has since been raised."""
    cap = asked.options["max_pages"] or math.inf
    return saved.count_waiting() > 0 and cap > saved.count_tried()
