"""The index's tables, and how a place in a document becomes one integer.

A place is `document id << 32 | word position`. A passage's row id is the place of its first word,
so the row id plus the offset that FTS5 reports is the place of any word.
"""

import sqlite3

from crawler.errors import StoreError
from crawler.store import Store

FORMAT_VERSION = 1
POSITION_BITS = 32
LAST_POSITION = (1 << POSITION_BITS) - 1

_SCHEMA = (
    "CREATE TABLE search_format (version INTEGER NOT NULL)",
    f"INSERT INTO search_format VALUES ({FORMAT_VERSION})",
    """CREATE TABLE search_documents (
        id INTEGER PRIMARY KEY,
        location BLOB NOT NULL UNIQUE,
        title BLOB NOT NULL,
        length INTEGER NOT NULL
    )""",
    # FTS5 forgets a row only when given its words again. They are stored, not worked out anew,
    # because a later Python, with a later Unicode, might split the text differently.
    "CREATE TABLE search_passages (id INTEGER PRIMARY KEY, text BLOB NOT NULL, folded BLOB)",
    # The ascii tokenizer takes every byte over 127 for a letter, so it leaves our words whole.
    """CREATE VIRTUAL TABLE search_words
        USING fts5(words, content='', columnsize=0, tokenize=ascii)""",
    "INSERT INTO search_words (search_words, rank) VALUES ('automerge', 16)",
    "INSERT INTO search_words (search_words, rank) VALUES ('crisismerge', 32)",
    "CREATE VIRTUAL TABLE search_terms USING fts5vocab(search_words, row)",
    "CREATE VIRTUAL TABLE search_instances USING fts5vocab(search_words, instance)",
)


def prepare_tables(store: Store) -> None:
    """Make the tables if the store has none, and refuse those of a newer format."""
    with store.reading() as db:
        version = _stored_version(db)
    if version is None:
        with store.transaction() as db:
            if _stored_version(db) is None:  # another process may have come first
                for statement in _SCHEMA:
                    db.execute(statement)
    elif version > FORMAT_VERSION:
        raise StoreError(
            f"the index in {store.path} is from a newer version (format {version}; this one reads "
            f"{FORMAT_VERSION}), so it was left alone; upgrade urlcore or name another file"
        )


def _stored_version(db: sqlite3.Connection) -> int | None:
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'search_format'").fetchall():
        return None
    return int(db.execute("SELECT version FROM search_format").fetchall()[0][0])


def encode_location(location: str) -> bytes:
    """Locations are stored as bytes, since a file's name need not be valid UTF-8."""
    return location.encode(errors="surrogateescape")


def decode_location(stored: bytes) -> str:
    return stored.decode(errors="surrogateescape")
