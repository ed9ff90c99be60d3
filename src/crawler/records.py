"""What a crawl and a check give back."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Final, NamedTuple

if TYPE_CHECKING:
    from urlcore import Page

OK: Final = "ok"
BROKEN: Final = "broken"
UNVERIFIED: Final = "unverified"
SKIPPED: Final = "skipped"


class Headers(Mapping[str, str]):
    """A response's headers. Names are looked up in any letter case."""

    def __init__(self, headers: Mapping[str, str]) -> None:
        self._items = {name.lower(): (name, value) for name, value in headers.items()}

    def __getitem__(self, name: str) -> str:
        return self._items[name.lower()][1]

    def __iter__(self) -> Iterator[str]:
        return (name for name, _ in self._items.values())

    def __len__(self) -> int:
        return len(self._items)

    def __repr__(self) -> str:
        """Leave out the values, since a cookie may be among them."""
        return f"<Headers {', '.join(self)}>"


class Record(NamedTuple):
    """One URL that was asked for. A redirect has its own record, and its target's comes next."""

    url: str
    status: int | None
    depth: int
    referrer: str | None
    page: Page | None = None
    error: str | None = None
    outcome: str = OK
    location: str | None = None
    #: The URLs that redirected here. The first is the one that the referrer links to.
    redirects: tuple[str, ...] = ()
    media_type: str = ""
    noindex: bool = False
    #: The links that no earlier page had.
    links: Sequence[str] = ()
    #: True if it comes from the store of a resumed crawl, in which case `page` is None.
    replayed: bool = False
    #: None unless the body was read as a page. `text` also needs `text=True`.
    title: str | None = None
    text: str | None = None
    #: These two need `body=True`.
    headers: Mapping[str, str] | None = None
    body: bytes | None = None


class Progress(NamedTuple):
    pages: int
    tried: int
    queued: int
    broken: int
    seconds: float


class Referrer(NamedTuple):
    """Where a link stands, and how it is written there."""

    page: str
    href: str
    line: int


class Finding(NamedTuple):
    url: str
    reason: str
    referrers: Sequence[Referrer] = ()
    #: Each URL that `url` leads on to, in order.
    redirects: Sequence[str] = ()


class Report(NamedTuple):
    """The result of a check. `pages` and `ok` are counts; `left_out` counts `skipped` by reason."""

    pages: int
    broken: list[Finding]
    unverified: list[Finding]
    skipped: list[Finding]
    complete: bool
    ok: int
    left_out: dict[str, int]
    #: Why the check is not complete: how many of the site's URLs went unchecked, by reason.
    gaps: Mapping[str, int] = {}
    #: False if the crawl was stopped, or ended at its page cap.
    finished: bool = True
    #: The ok URLs that redirect.
    redirected: Sequence[Finding] = ()
    #: How many ok pages of the site's origin lie outside the prefix, and so were not read.
    outside_prefix: int = 0
    #: With a baseline: the broken links that it has, and how many of its URLs are mended.
    known: Sequence[Finding] = ()
    mended: int | None = None
    #: The URL of the folder, or the site's origin.
    root: str = ""
