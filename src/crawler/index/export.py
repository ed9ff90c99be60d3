"""Writes the whole index as text."""

import sqlite3
from collections.abc import Iterator
from functools import lru_cache

from crawler.index.tables import LAST_POSITION, POSITION_BITS, decode_location
from crawler.printable import printable
from crawler.urls import without_password

_SORT_KIBIBYTES = 2048
# A long list comes in several parts. The sorter is stable, so positions stay in ascending order.
_POSITIONS_OF_WORD = f"""SELECT location, positions FROM (
        SELECT doc >> 16 AS part, group_concat((doc & {LAST_POSITION}) + offset, ', ') AS positions
        FROM search_instances WHERE term = CAST(? AS TEXT) GROUP BY part
    ) CROSS JOIN search_documents ON id = part >> {POSITION_BITS - 16}
    ORDER BY location, part"""


def index_as_text(db: sqlite3.Connection) -> Iterator[str]:
    """Each word, then a line of positions for each of its locations, then an empty line.

    SQLite sorts one word at a time, on disk if need be, so memory does not grow with the text.
    """
    [(cache_size,)] = db.execute("PRAGMA cache_size")
    db.execute(f"PRAGMA cache_size = -{_SORT_KIBIBYTES}")  # A sort gets this much memory too.
    try:
        for (word,) in db.execute("SELECT CAST(term AS BLOB) FROM search_terms"):
            yield word.decode(errors="ignore")  # An overlong word may end in half a character.
            last = None
            for location, positions in db.execute(_POSITIONS_OF_WORD, (word,)):
                lead = "" if location == last else f"\n{quoted(decode_location(location))}"
                yield f"{lead}, {positions}"
                last = location
            yield "\n\n"
    finally:
        db.execute(f"PRAGMA cache_size = {cache_size}")


@lru_cache(maxsize=1 << 14)
def quoted(location: str) -> str:
    """On one line and in valid Unicode, whatever a file is called."""
    return f'"{printable(without_password(location))}"'.encode(errors="backslashreplace").decode()
