"""The one table of options, for the command line, `crawler.toml`, Python and the store."""

import math
import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Final, NamedTuple

from crawler.errors import CrawlError

if TYPE_CHECKING:
    import requests

    from crawler.store import Store


class Flag(NamedTuple):
    """How an option is written on the command line and in `crawler.toml`."""

    help: str
    #: What `--help` calls the value. A flag with no value and no choices is a switch.
    value: str | None = None
    #: Reads one value. It raises `ValueError`, or a `CrawlError` that has a better message.
    read: Callable[[str], Any] = str
    choices: Sequence[str] | None = None
    #: Whether the flag may be repeated, to give a list.
    repeats: bool = False
    #: The value of a flag that is given with none.
    bare: str | None = None
    #: Its spellings, if not just the keyword with hyphens. One with no hyphen is positional.
    names: Sequence[str] = ()
    default: Any = None

    def spellings(self, keyword: str) -> Sequence[str]:
        return self.names or ["--" + keyword.replace("_", "-")]

    @property
    def is_switch(self) -> bool:
        return self.value is None and self.choices is None


class Range(NamedTuple):
    least: float
    most: float = math.inf
    allows_none: bool = False


#: The store keeps the option.
KEPT: Final = "kept"
#: The option decides the result, so the store keeps it, and resumes only under the same value.
DECIDES: Final = "decides"


def _read_statuses(text: str) -> list[int]:
    statuses: list[int] = []
    for item in text.split(","):
        found = re.fullmatch(r"([1-9][0-9]{2})(?:-([1-9][0-9]{2}))?", item.strip())
        span = range(int(found[1]), int(found[2] or found[1]) + 1) if found else ()
        if not span:
            raise CrawlError(
                f"{item!r} is not an HTTP status", "write statuses as in 401,403 or 500-599"
            )
        statuses += span
    return statuses


class Options(NamedTuple):
    """The keywords of `crawl` and `check`. One with no `Flag` is for Python only."""

    # Reach
    prefix: Annotated[
        str | None,
        Flag("crawl only URLs that start with P; '' allows all (default: START's directory)", "P"),
        KEPT,
    ] = None
    anywhere: Annotated[bool, DECIDES] = False
    max_pages: Annotated[
        int | None,
        Flag("try at most N URLs, failures included; 0 is no cap", "N", int),
        Range(0, allows_none=True),
        KEPT,
    ] = 1_000_000
    max_depth: Annotated[
        int | None,
        Flag("go at most N links from START", "N", int),
        Range(0, allows_none=True),
        DECIDES,
    ] = 10_000
    exclude: Annotated[
        Sequence[str], Flag("skip URLs that match", "REGEX", repeats=True), DECIDES
    ] = ()
    assets: Annotated[
        bool, Flag("include images, scripts and styles, as check always does"), DECIDES
    ] = False
    external: Annotated[
        bool, Flag("check links to other sites too, without crawling them"), DECIDES
    ] = False
    sitemaps: Annotated[
        Sequence[str],
        Flag(
            "also start from this sitemap's URLs; with no URL, from the site's own sitemaps",
            "URL",
            repeats=True,
            bare="",
            names=["--sitemap"],
        ),
        DECIDES,
    ] = ()
    revisit: Iterable[str] = ()
    site_url: Annotated[str | None, Flag("treat a folder as deployed at URL", "URL"), KEPT] = None
    every_file: Annotated[bool, KEPT] = False
    #: Set by `check`. It implies `assets` and `every_file`.
    checking: bool = False

    # What is kept of each page
    text: Annotated[bool, Flag("add each page's visible text to its jsonl record"), DECIDES] = False
    body: Annotated[bool, DECIDES] = False
    #: The caller puts the text in the store's index, so the crawl does not keep a copy.
    indexed: Annotated[bool, KEPT] = False

    # Requests
    workers: Annotated[int, Flag("requests at once, in all", "N", int), Range(1, 1000)] = 64
    per_host: Annotated[
        int | None,
        Flag("requests at once to one host (default: 8 to START's, 2 to others)", "N", int),
        Range(1, 1000, allows_none=True),
    ] = None
    delay: Annotated[
        float, Flag("wait between requests to one host", "SECONDS", float), Range(0, 86400)
    ] = 0
    retries: Annotated[
        int, Flag("further tries after a temporary failure", "N", int), Range(0, 10)
    ] = 2
    accept: Annotated[
        Collection[int],
        Flag(
            "treat these statuses as ok, as in 401,403 or 500-599",
            "CODES",
            _read_statuses,
            repeats=True,
        ),
        DECIDES,
    ] = ()
    ignore_robots: Annotated[bool, Flag("ignore robots.txt on START's own site"), DECIDES] = False
    user_agent: Annotated[str | None, Flag("send this user agent", "TEXT")] = None
    headers: Annotated[
        Mapping[str, str] | None,
        Flag(
            "send this header to START's origin only",
            "'NAME: VALUE'",
            repeats=True,
            names=["-H", "--header"],
        ),
    ] = None
    cookies: Annotated[
        str | os.PathLike[str] | None, Flag("send this cookies.txt to START's origin", "FILE")
    ] = None
    session: "requests.Session | None" = None

    # Limits
    timeout: Annotated[
        float, Flag("total time for one request", "SECONDS", float), Range(0.001, 86400)
    ] = 30
    max_bytes: Annotated[int, Flag("largest body, once decoded", "N", int), Range(1)] = 64 * 2**20
    max_redirects: Annotated[
        int, Flag("most redirects to follow from one link", "N", int), Range(0, 1000), DECIDES
    ] = 20
    max_url_length: Annotated[int, Flag("longest URL to fetch", "N", int), Range(1), DECIDES] = 8000
    max_repeats: Annotated[
        int,
        Flag("most segments of a path that may repeat an earlier one", "N", int),
        Range(0),
        DECIDES,
    ] = 6
    max_variants: Annotated[
        int,
        Flag("most query variants of a page that link to each other, as in a calendar", "N", int),
        Range(0),
        DECIDES,
    ] = 2000

    # Resuming
    store: Annotated[
        "str | os.PathLike[str] | Store | None",
        Flag("keep the crawl in FILE, and resume from it", "FILE"),
    ] = None
    fresh: Annotated[bool, Flag("start over, replacing whatever crawl the store holds")] = False

    def __repr__(self) -> str:
        """Leave out the values, some of which are secrets."""
        return "Options(...)"


DEFAULTS = Options()

_NOTES = [
    (name, note)
    for name, annotation in Options.__annotations__.items()
    for note in getattr(annotation, "__metadata__", ())
]
FLAGS = {
    name: note._replace(default=getattr(DEFAULTS, name))
    for name, note in _NOTES
    if isinstance(note, Flag)
}
DECIDING = [name for name, note in _NOTES if note == DECIDES]
STORED = [name for name, note in _NOTES if note in (KEPT, DECIDES)]
_RANGES = {name: note for name, note in _NOTES if isinstance(note, Range)}


def flag_of(option: str) -> str:
    """The command line's name for a keyword."""
    return FLAGS.get(option, Flag("")).spellings(option)[-1]


def checked(options: Options) -> Options:
    """Refuse bad values, and take a lone string in place of a list of them."""
    for name, (least, most, allows_none) in _RANGES.items():
        value = getattr(options, name)
        if value is None and allows_none:
            continue
        if value is None or isinstance(value, str) or not least <= value <= most:
            allowed = f"at least {least}" if most == math.inf else f"from {least} to {most}"
            raise CrawlError(f"{{option}} must be {allowed}, not {value!r}", option=name)
    return options._replace(
        assets=options.assets or options.checking,
        every_file=options.every_file or options.checking,
        prefix=None if options.prefix is None else as_text(options.prefix),
        exclude=list(map(_pattern, _listed(options.exclude))),
        sitemaps=list(map(as_text, _listed(options.sitemaps))),
        accept=_statuses(options.accept),
    )


def as_text(location: object) -> str:
    """A path or a `URL` as a string."""
    return os.fsdecode(location) if isinstance(location, bytes | os.PathLike) else str(location)


def _pattern(text: str) -> str:
    try:
        matches_all = re.search(text, "")
    except (re.error, OverflowError) as error:
        # A path copied from a report has a slash or a dot, and no sign that only a pattern has.
        if re.search(r"[/.]", text) and not re.search(r"[\\^$|*]|\(\?", text):
            return re.escape(text)
        cause = f"{{option}} {text!r} is not a regular expression ({error})"
        raise CrawlError(cause, "for PDFs write '\\.pdf$'", "exclude") from None
    if matches_all:
        cause = f"{{option}} {text!r} matches the empty string, and so would leave out every URL"
        raise CrawlError(cause, "look for an unset variable or a stray |", "exclude")
    return text


def _statuses(given: Collection[int]) -> list[int]:
    statuses = [given] if isinstance(given, int | str) else list(given)
    for status in statuses:
        if not isinstance(status, int) or not 100 <= status <= 999:
            cause = f"{{option}} takes HTTP statuses such as 401 and 403, not {status!r}"
            raise CrawlError(cause, option="accept")
    return sorted(set(map(int, statuses)))


def _listed(values: Sequence[str]) -> list[str]:
    return [values] if isinstance(values, str | os.PathLike) else list(values)
