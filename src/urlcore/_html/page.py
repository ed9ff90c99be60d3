"""What a scan found. Each member is built when it is first used."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import compress, repeat
from typing import Any, Generic, NamedTuple, TypeVar

from urlcore._backend import core
from urlcore._html.fragments import fragment_matches
from urlcore._html.local_site import site_root

TooManyLinks = core.TooManyLinks
T = TypeVar("T")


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

    @classmethod
    def parse(cls, value: str) -> Refresh | None:
        """Read a `Refresh` header. The URL is left as written. None if browsers ignore it."""
        parsed = core.parse_refresh(value)
        return None if parsed is None else cls(*parsed)


class Style(NamedTuple):
    """A style sheet if `tag` is "style", else an element's declarations. Its URLs go by `base`."""

    css: str
    line: int
    tag: str
    base: str | None


def as_links(columns: Iterable[Iterable[Any]]) -> list[Link]:
    return list(map(tuple.__new__, repeat(Link), zip(*columns, strict=True)))


class LinkColumns:
    """A page's links, valid or not, as the kernels listed them. Each field is read on demand."""

    def __init__(self, columns: tuple[Any, ...]) -> None:
        self.columns = dict(zip(Link._fields, columns, strict=True))
        self.urls = columns[0].to_list()
        self.all_valid = None not in self.urls

    def whole(self, field: str) -> list[Any]:
        column = self.urls if field == "url" else self.columns[field]
        values: list[Any] = column.copy() if isinstance(column, list) else column.to_list()
        return values

    def valid(self, field: str) -> list[Any]:
        if self.all_valid:
            return self.whole(field)
        return list(compress(self.whole(field), [url is not None for url in self.urls]))

    def invalid(self) -> list[Link]:
        links = [] if self.all_valid else as_links(map(self.whole, Link._fields))
        return [link._replace(url=link.href) for link in links if link.url is None]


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
    _lacks: tuple[str, ...] = ()  # The members that an older version's pickle did not have.

    def __init__(self, found: core.ScannedPage, url: str | None, root: str | None) -> None:
        self._found = found
        self._url = url
        self._root = root
        self.encoding = found.encoding()

    @member
    def _links(self) -> LinkColumns:
        return LinkColumns(self._found.links(False))

    @member
    def links(self) -> list[Link]:
        """In source order, with repeats."""
        return as_links(map(self._links.valid, Link._fields))

    @member
    def urls(self) -> list[str]:
        """The `url` of each link. This and the next four cost far less than `links`."""
        if "_links" not in vars(self) and self._found.wants_only_urls():
            return self._found.urls()
        return self._links.valid("url")

    @member
    def hrefs(self) -> list[str]:
        return self._links.valid("href")

    @member
    def rels(self) -> list[str]:
        return self._links.valid("rel")

    @member
    def lines(self) -> list[int]:
        return self._links.valid("line")

    @member
    def link_texts(self) -> list[str | None]:
        return self._links.valid("text")

    @member
    def invalid_links(self) -> list[Link]:
        """The links whose value did not parse. Their `url` is that value."""
        return self._links.invalid()

    @member
    def invalid(self) -> list[str]:
        """The values that did not parse."""
        return [link.href for link in self.invalid_links]

    @member
    def references(self) -> list[Link]:
        """Every link and every `<base href>`, in source order and not resolved."""
        return as_links(map(LinkColumns(self._found.links(True)).valid, Link._fields))

    @member
    def base(self) -> str | None:
        """The URL that the links were resolved against; with no page URL, `<base href>` or None."""
        return self._found.base()

    @member
    def title(self) -> str:
        return self._found.title() or ""

    @member
    def lang(self) -> str | None:
        """The `lang` of the `html` element, as it is written."""
        return self._found.lang()

    @member
    def meta(self) -> dict[str, str]:
        """The `content` of the first `meta` with each `name` or `property`, in lower case."""
        return self._found.meta()

    @member
    def text(self) -> str | None:
        """As `extract_text` gives it, or None unless it was asked for."""
        return self._found.text() if self._found.has_text() else None

    @member
    def blocks(self) -> list[str] | None:
        """`text`, cut at each newline that stands for a block's edge or a `br`."""
        return self._found.blocks() if self._found.has_text() else None

    @member
    def readings(self) -> list[str]:
        """The readings (`rt`) of each `ruby`, which `text` leaves out."""
        return self._found.readings()

    @member
    def styles(self) -> list[Style]:
        """Each `style` element and attribute, if they were asked for."""
        return list(map(Style._make, self._found.styles()))

    @member
    def targets(self) -> frozenset[str]:
        """What a fragment can name: every `id`, and the `name` of every `a`."""
        return frozenset(self._found.targets())

    def has_target(self, fragment: str) -> bool:
        """Whether a browser finds this fragment, given without its `#`, on the page."""
        return fragment_matches(fragment, self.targets)

    @member
    def robots(self) -> frozenset[str]:
        """The directives of `<meta name="robots">`, in lower case."""
        return frozenset(self._found.robots())

    @member
    def refresh(self) -> Refresh | None:
        """The first `<meta http-equiv="refresh">` that a browser would obey."""
        return self._refresh and Refresh(*self._refresh[:2])

    @member
    def refresh_href(self) -> str | None:
        """The URL of `refresh` as it is written."""
        return self._refresh and self._refresh[2]

    @member
    def _refresh(self) -> tuple[int, str | None, str | None] | None:
        return self._found.refresh()

    @member
    def canonical(self) -> str | None:
        """The URL of the first `<link rel="canonical">`."""
        return self._found.canonical()

    def resolve(self, hrefs: Iterable[str], base: str | None = None) -> list[str | None]:
        """Resolve more links as the page's own were, or against `base`. None if one is invalid."""
        if isinstance(hrefs, str):
            raise TypeError("resolve() takes a list of links, not one str")
        if base is None and self._url is not None:
            base = self.base
        return core.resolve_links(list(hrefs), base, self.encoding, site_root(self._root))

    def _built(self) -> Page:
        """Build every member now, so that the scan may go on."""
        self.__dict__ = self.__getstate__()
        return self

    def _members(self) -> dict[str, object]:
        names = [name for name, value in vars(Page).items() if isinstance(value, member)]
        return {name: getattr(self, name) for name in [*names, "encoding"] if name[0] != "_"}

    def __getstate__(self) -> dict[str, object]:
        return {**self._members(), "_url": self._url, "_root": self._root, "_lacks": self._lacks}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__ = state
        if "meta" not in state:  # It was pickled by version 0.2 or 0.1.
            self.__dict__ |= {"lang": None, "meta": {}, "_lacks": ("lang", "meta")}
            self.__dict__["rels"] = [link.rel for link in self.links]
        if "styles" not in state:  # It was pickled by version 0.1.
            self._lacks += ("refresh_href",)
            self.__dict__ |= {"readings": [], "styles": [], "_url": None, "_root": None}
            self.__dict__["refresh_href"] = self.refresh and self.refresh.url
            self.__dict__["link_texts"] = [link.text for link in self.links]
            self.__dict__["blocks"] = None if self.text is None else self.text.split("\n")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Page):
            return NotImplemented
        ignored = dict.fromkeys(self._lacks + other._lacks)
        return self._members() | ignored == other._members() | ignored

    def __sizeof__(self) -> int:
        """With what the scan kept, but without the members that were built from it."""
        found = vars(self).get("_found")
        return object.__sizeof__(self) + (0 if found is None else int(found.memory_size()))

    def __repr__(self) -> str:
        return f"<Page {self.title!r} with {len(self.urls)} links>"
