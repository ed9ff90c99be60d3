"""Paged reads of a running or an earlier crawl, for a viewer."""

from typing import NamedTuple

from crawler.store import Store
from crawler.store.link_list import LinkRow as LinkRow
from crawler.store.link_list import count_links as count_links
from crawler.store.link_list import links as links
from crawler.store.saved import saved_crawl
from crawler.store.settings import Settings as Settings
from crawler.urls import without_password


class Summary(NamedTuple):
    start: str
    prefix: str
    #: True also for a crawl that ended at its page cap, which leaves some URLs `queued`.
    finished: bool
    pages: int
    links: int
    queued: int
    #: What counts against the page cap.
    tried: int = 0

    @property
    def is_cut_short(self) -> bool:
        """Whether the crawl was stopped, or ended at its page cap."""
        return not self.finished or self.queued > 0


class PageRow(NamedTuple):
    url: str
    referrer: str | None
    title: str


def summary(store: Store) -> Summary | None:
    """None if the store holds no crawl."""
    with saved_crawl(store) as saved:
        if saved is None:
            return None
        return Summary(
            saved.state.start,
            saved.state.prefix,
            bool(saved.state.finished),
            saved.count_pages(),
            saved.count_links(),
            saved.count_waiting(),
            saved.count_tried(),
        )


def settings(store: Store) -> Settings | None:
    """What the store's crawl was asked to do. None if the store holds no crawl."""
    with saved_crawl(store) as saved:
        return saved.settings if saved else None


def revision(store: Store) -> str | None:
    """Changes whenever the crawl in the store does. None if the store holds no crawl."""
    with saved_crawl(store) as saved:
        return f"{saved.state.owner}.{saved.state.done}.{saved.state.finished}" if saved else None


def pages(store: Store) -> list[PageRow]:
    """What was read as a page, in order, with the first page that linked to it."""
    with saved_crawl(store) as saved:
        return [
            PageRow(without_password(url), referrer and without_password(referrer), title)
            for url, referrer, title in (saved.pages() if saved else ())
        ]
