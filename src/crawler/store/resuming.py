"""Decides whether a new run goes on with the store's crawl, replaces it, or must leave it alone."""

import math

from crawler.errors import Advice, StoreError
from crawler.policy.scope import Scope
from crawler.store.saved import SavedCrawl
from crawler.store.settings import Settings, give_same_result
from crawler.store.tables import UNREPORTED
from crawler.urls import without_password


def should_resume(saved: SavedCrawl, asked: Settings, scope: Scope, store: str) -> bool:
    """False if the saved crawl may be replaced. Raises `StoreError` if it would be lost."""
    state, earlier = saved.state, saved.settings
    start = without_password(state.start)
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
    if (earlier.has_password or earlier.has_credentials) and not scope.credentials:
        lacking = "a password" if earlier.has_password else "headers or cookies"
        raise StoreError(
            f"{store} holds a crawl of {start} that was made with {lacking}",
            Advice.SIGN_IN_OR_START_OVER,
            "fresh",
        )
    return True


def _is_same_job(saved: SavedCrawl, asked: Settings, scope: Scope) -> bool:
    # A default prefix may have moved since, along with the start's redirects.
    are_default = saved.settings.options["prefix"] is None and asked.options["prefix"] is None
    return (
        saved.state.start == scope.start.url
        and (are_default or saved.state.prefix == scope.prefix)
        and give_same_result(saved.settings, asked)
    )


def _only_indexes(settings: Settings) -> bool:
    """The result of such a crawl is the index, which keeps the pages of any number of sites."""
    return bool(settings.options["indexed"]) and not settings.checking


def _has_room_now(saved: SavedCrawl, asked: Settings) -> bool:
    """Whether the crawl ended at a page cap that has since been raised."""
    cap = asked.options["max_pages"] or math.inf
    return saved.count_waiting() > 0 and cap > saved.counts().tried
