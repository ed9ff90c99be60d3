"""What a scan found. Each member is built when it is first used."""

from __future__ import annotations

from collections.abc import Callable
from itertools import repeat
from typing import Any, Generic, NamedTuple, TypeVar

from urlcore._backend import core
from urlcore._html.fragments import fragment_matches
from urlcore._html.metadata import parse_refresh, robots_directives

T = TypeVar("T")
Columns = tuple[list[str], list[str], list[str], list[str], list[int], list[str | None]]


class Link(NamedTuple):
    """`href` is the attribute's value, decoded. `rel` is in lower case. `line` counts from 1."""

    url: str
    href: str
    tag: str
    rel: str
    line: int
    text: str | None


class Refresh(NamedTuple):
    """`url` is None if the page only loads itself again."""

    delay: int
    url: str | None


def as_links(columns: Columns) -> list[Link]:
    return list(map(tuple.__new__, repeat(Link), zip(*columns, strict=True)))


class member(Generic[T]):
    """`functools.cached_property`, without the lock that all pages would share on Python 3.11."""

    def __init__(self, build: Callable[[Any], T]) -> None:
        self.build = build
        self.__doc__ = build.__doc__

    def __get__(self, page: Page | None, owner: type | None = None) -> T:
        if page is None:
            return self  # type: ignore[return-value]
        value = page.__dict__[self.build.__name__] = self.build(page)
        return value


class Page:
    """The result of a `LinkScanner`. Pages compare by value and can be pickled."""

    __module__ = "urlcore"

    def __init__(self, found: core.Findings, url: str | None, encoding: str) -> None:
        self._found = found
        self._url = url
        self.encoding = encoding

    @member
    def _listed(self) -> tuple[Columns, list[Any]]:
        return core.list_links(self._found, self._url, False)

    @member
    def links(self) -> list[Link]:
        """In source order, with repeats."""
        return as_links(self._listed[0])

    @member
    def urls(self) -> list[str]:
        """The `url` of each link. This and the next two cost far less than `links`."""
        if self._found.has_assets() or "_listed" in vars(self):
            return self._listed[0][0].copy()
        return core.anchor_urls(self._found, self._url)

    @member
    def hrefs(self) -> list[str]:
        return self._listed[0][1].copy()

    @member
    def lines(self) -> list[int]:
        return self._listed[0][4].copy()

    @member
    def invalid_links(self) -> list[Link]:
        """The links whose value did not parse. Their `url` is that value."""
        return [Link(*fields) for fields in self._listed[1]]

    @member
    def invalid(self) -> list[str]:
        """The values that did not parse."""
        return [link.href for link in self.invalid_links]

    @member
    def references(self) -> list[Link]:
        """Every link and every `<base href>`, in source order and not resolved."""
        return as_links(core.list_links(self._found, None, True)[0])

    @member
    def base(self) -> str | None:
        """The URL that the links were resolved against; with no page URL, `<base href>` or None."""
        return core.page_base(self._found, self._url)

    @member
    def title(self) -> str:
        return self._found.title()

    @member
    def text(self) -> str | None:
        """As `extract_text` gives it, or None unless it was asked for."""
        return self._found.text() if self._found.has_text() else None

    @member
    def targets(self) -> frozenset[str]:
        """What a fragment can name: every `id`, and the `name` of every `a`."""
        return frozenset(self._found.targets())

    def has_target(self, fragment: str) -> bool:
        """Whether a browser finds this fragment, given without its `#`, on the page."""
        return fragment_matches(fragment, self.targets)

    @member
    def _metas(self) -> list[tuple[dict[str, str], bool]]:
        return self._found.metadata("meta")

    @member
    def robots(self) -> frozenset[str]:
        """The directives of `<meta name="robots">`, in lower case."""
        return robots_directives(
            meta.get("content", "")
            for meta, _ in self._metas
            if meta.get("name", "").strip().lower() == "robots"
        )

    @member
    def refresh(self) -> Refresh | None:
        """The first `<meta http-equiv="refresh">` that a browser would obey."""
        for meta, in_noscript in self._metas:
            if in_noscript or meta.get("http-equiv", "").lower() != "refresh":
                continue
            if parsed := parse_refresh(meta.get("content", "")):
                delay, href = parsed
                url = None if href is None else self._resolve(href)
                if href is None or url is not None:
                    return Refresh(delay, url)
        return None

    @member
    def canonical(self) -> str | None:
        """The URL of the first `<link rel="canonical">`."""
        for link, _ in self._found.metadata("link"):
            if "href" in link and "canonical" in link.get("rel", "").lower().split():
                return self._resolve(link["href"])
        return None

    def _resolve(self, href: str) -> str | None:
        return core.resolve_on_page(self._found, self._url, href)

    def _built(self) -> Page:
        """Build every member now, so that the scan may go on."""
        self.__dict__ = self.__getstate__()
        return self

    def __getstate__(self) -> dict[str, object]:
        names = [name for name, value in vars(Page).items() if isinstance(value, member)]
        return {name: getattr(self, name) for name in [*names, "encoding"] if name[0] != "_"}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Page):
            return NotImplemented
        return self.__getstate__() == other.__getstate__()

    def __repr__(self) -> str:
        return f"<Page {self.title!r} with {len(self.urls)} links>"
