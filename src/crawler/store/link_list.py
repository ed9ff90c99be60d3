"""The distinct links of a crawl as one list, which can be filtered and read a slice at a time."""

from sqlite3 import Connection
from typing import Any, NamedTuple

from crawler import reasons
from crawler.readable import folded, searchable
from crawler.records import BROKEN
from crawler.store.database import Store
from crawler.store.tables import read_state
from crawler.urls import without_password

# Most URLs have nothing to decode, and SQLite tests those without a call into Python.
_WELL_FORMED = """
    SELECT * FROM crawl_links WHERE :text = '' OR instr(lower(url), :text)
    OR ((instr(url, '%') OR instr(url, 'xn--')) AND instr(searchable(url), :text))"""
_MALFORMED = """
    SELECT href, page, min(rowid) AS first FROM crawl_invalid
    GROUP BY href HAVING :text = '' OR instr(searchable(href), :text)"""


class LinkRow(NamedTuple):
    """A distinct link, the page that it was first seen on, and the first answer for its URL."""

    url: str
    page: str
    status: int | None
    #: ok, broken, unverified, skipped or queued
    outcome: str
    reason: str | None


def links(store: Store, contains: str = "", offset: int = 0, limit: int = 100) -> list[LinkRow]:
    """The distinct links in the order found, and then the malformed ones. A limit of -1 is none.

    `contains` may be written with or without escapes, in any letter case.
    """
    query = f"""
        SELECT link.url, source.url,
            CASE target.outcome WHEN 'alias' THEN 200 ELSE target.status END,
            replace(coalesce(target.outcome, 'queued'), 'alias', 'ok'), target.reason
        FROM ({_WELL_FORMED} ORDER BY visit, position LIMIT :limit OFFSET :offset) AS link
        JOIN crawl_visits AS source ON source.id = link.visit
        LEFT JOIN crawl_visits AS target
            ON target.id = (SELECT max(id) FROM crawl_visits WHERE key = link.key)
        ORDER BY link.visit, link.position"""
    with store.reading() as db:
        rows = _rows(db, query, contains, limit=limit, offset=offset)
        if len(rows) != limit:
            skip = offset - _count(db, _WELL_FORMED, contains) if offset and not rows else 0
            query = f"{_MALFORMED} ORDER BY first LIMIT :limit OFFSET :offset"
            malformed = _rows(db, query, contains, limit=limit - len(rows), offset=skip)
            rows += ((href, page, None, BROKEN, reasons.INVALID_URL) for href, page, _ in malformed)
    return [
        LinkRow(without_password(url), without_password(page), *rest) for url, page, *rest in rows
    ]


def count_links(store: Store, contains: str = "") -> int:
    with store.reading() as db:
        return _count(db, _WELL_FORMED, contains) + _count(db, _MALFORMED, contains)


def _count(db: Connection, query: str, contains: str) -> int:
    return sum(count for (count,) in _rows(db, f"SELECT count(*) FROM ({query})", contains))


def _rows(db: Connection, query: str, contains: str, **values: int) -> list[tuple[Any, ...]]:
    if read_state(db) is None:
        return []
    db.create_function("searchable", 1, searchable, deterministic=True)
    return db.execute(query, {"text": folded(contains), **values}).fetchall()
