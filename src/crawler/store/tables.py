"""The crawl's tables in the store. Rows are only ever added, apart from `crawl_state`'s one."""

import sqlite3
import struct
from collections.abc import Iterable, Mapping, Sequence
from typing import Final, NamedTuple

from crawler.records import Headers, Record
from urlcore import Page

#: The outcome of a local URL that stands for a file with another URL, as `docs/` does.
ALIAS: Final = "alias"

# The values of `State.finished`. A check is UNREPORTED from its last page until its report is out.
UNFINISHED: Final = 0
FINISHED: Final = 1
UNREPORTED: Final = 2

TABLES = {
    "crawl_state": "(start, prefix, home, settings, owner, done, finished)",
    "crawl_queue": "(id INTEGER PRIMARY KEY, url, key, depth, referrer, kind, guarded)",
    "crawl_visits": """(
        id INTEGER PRIMARY KEY, url, key, depth, referrer, outcome, reason, location, status,
        redirects, media_type, noindex, title, targets
    )""",
    "crawl_links": "(visit, position, url, key, PRIMARY KEY (visit, position)) WITHOUT ROWID",
    "crawl_graph": "(visit INTEGER PRIMARY KEY, page, urls, hrefs, lines)",
    "crawl_invalid": "(page, href, line)",
    "crawl_contents": "(visit INTEGER PRIMARY KEY, text, headers, body)",
}
INDEX = "CREATE INDEX IF NOT EXISTS crawl_visits_by_key ON crawl_visits (key)"


class State(NamedTuple):
    start: str
    prefix: str
    #: Where the start's redirects ended.
    home: str
    #: See `crawler.store.settings`.
    settings: str
    #: A random name for the run that may write. A run that finds another name here must stop.
    owner: str
    #: The last queue entry whose rows are all written.
    done: int
    finished: int


class Visit(NamedTuple):
    """A row of `crawl_visits`, less its id: what became of one URL."""

    url: str
    key: str
    depth: int
    referrer: str | None
    outcome: str
    reason: str | None = None
    location: str | None = None
    status: int | None = None
    redirects: str = ""
    media_type: str = ""
    noindex: bool = False
    #: None unless the body was read as a page.
    title: str | None = None
    #: None unless the body was HTML.
    targets: str | None = None

    def record(
        self,
        links: Sequence[str],
        text: str | None,
        headers: Mapping[str, str] | None,
        body: bytes | None,
        page: Page | None = None,
    ) -> Record:
        return Record(
            self.url,
            self.status,
            self.depth,
            self.referrer,
            page,
            self.reason,
            self.outcome,
            self.location,
            tuple(unpack(self.redirects)) if self.redirects else (),
            self.media_type,
            bool(self.noindex),
            links,
            title=self.title,
            text=text,
            headers=None if headers is None else Headers(headers),
            body=body,
        )


def read_state(db: sqlite3.Connection) -> State | None:
    """None if the store holds no crawl."""
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'crawl_state'").fetchone():
        return None
    row = db.execute("SELECT * FROM crawl_state").fetchone()
    return None if row is None else State(*row)


def pack(texts: Iterable[str]) -> str:
    """Join URLs or attribute values, neither of which can hold a NUL."""
    return "\0".join(texts)


def unpack(packed: str) -> list[str]:
    return packed.split("\0")


def pack_lines(lines: list[int]) -> bytes:
    return struct.pack(f"<{len(lines)}Q", *lines)


def unpack_lines(packed: bytes) -> tuple[int, ...]:
    return struct.unpack(f"<{len(packed) // 8}Q", packed)
