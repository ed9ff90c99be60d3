"""The index's tables.

Each word of each document has a word id: `document id << 32 | position`. A passage's row id is the
id of its first word, so the row id plus the offset that FTS5 reports is the id of any word.
"""

import sqlite3

from crawler.errors import StoreError
from crawler.store import Store

FORMAT_VERSION = 2
POSITION_BITS = 32
LAST_POSITION = (1 << POSITION_BITS) - 1

_FORMAT_1 = (
    "CREATE TABLE search_format (version INTEGER NOT NULL)",
    "INSERT INTO search_format VALUES (1)",
    """CREATE TABLE search_documents (
        id INTEGER PRIMARY KEY,
        location BLOB NOT NULL UNIQUE,
        title BLOB NOT NULL,
        length INTEGER NOT NULL
    )""",
    # To delete a row, FTS5 must be given the same words again. `folded` keeps them, because a
    # later Python, with a later Unicode, might split the text differently.
    "CREATE TABLE search_passages (id INTEGER PRIMARY KEY, text BLOB NOT NULL, folded BLOB)",
    # The ascii tokenizer takes every byte over 127 for a letter, so it leaves our words whole.
    """CREATE VIRTUAL TABLE search_words
        USING fts5(words, content='', columnsize=0, tokenize=ascii)""",
    "INSERT INTO search_words (search_words, rank) VALUES ('automerge', 16)",
    "INSERT INTO search_words (search_words, rank) VALUES ('crisismerge', 32)",
    "CREATE VIRTUAL TABLE search_terms USING fts5vocab(search_words, row)",
    "CREATE VIRTUAL TABLE search_instances USING fts5vocab(search_words, instance)",
)
_FORMAT_2 = (
    "UPDATE search_format SET version = 2",
    # One row for each document. `name` and `canonical` are page names, as `entry.py` makes them.
    # `checksum` tells whether the title, the links or the canonical URL have changed.
    """CREATE TABLE search_pages (
        id INTEGER PRIMARY KEY, name BLOB NOT NULL, canonical BLOB, checksum INTEGER
    )""",
    "CREATE INDEX search_pages_by_name ON search_pages (name)",
    # One row for each page that a document links to. The high bits of its id are the document's.
    """CREATE VIRTUAL TABLE search_links
        USING fts5(words, target UNINDEXED, columnsize=0, tokenize=ascii)""",
    "CREATE VIRTUAL TABLE search_link_terms USING fts5vocab(search_links, row)",
)


def prepare_tables(store: Store) -> None:
    """Make the tables if the store has none. An older index is left as it is until it changes."""
    with store.reading() as db:
        version = stored_version(db)
    if not version:
        with store.transaction() as db:
            upgrade_tables(db)
    elif version > FORMAT_VERSION:
        raise StoreError(
            f"the index in {store.path} is from a newer version (format {version}; this one reads "
            f"{FORMAT_VERSION}), so it was left alone; upgrade urlcore or name another file"
        )


def upgrade_tables(db: sqlite3.Connection) -> None:
    """Add the tables that the store lacks. The caller provides the transaction."""
    for statements in (_FORMAT_1, _FORMAT_2)[stored_version(db) :]:
        for statement in statements:
            db.execute(statement)


def merge_segments(store: Store) -> None:
    """FTS5 writes the words in segments, and a query looks up each word in every one."""
    with store.transaction() as db:
        db.execute("INSERT INTO search_words (search_words) VALUES ('optimize')")


def holds_index(store: Store) -> bool:
    """Whether the store has indexed documents. Unlike opening an `Index`, this never writes."""
    with store.reading() as db:
        sql = "SELECT 1 FROM search_documents LIMIT 1"
        return bool(stored_version(db) and db.execute(sql).fetchall())


def stored_version(db: sqlite3.Connection) -> int:
    """The format of the store's index, or 0 if it has none."""
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'search_format'").fetchall():
        return 0
    match db.execute("SELECT version FROM search_format").fetchall():
        case [(int(version),)] if version > 0:
            return version
    raise sqlite3.DatabaseError("the index has no format version")


def rows_of_documents(table: str) -> str:
    """A FROM clause: the rows of `table`, as `owned`, of the documents in a JSON list of ids."""
    first = f"(document.value << {POSITION_BITS})"
    return f"""json_each(?) AS document CROSS JOIN {table} AS owned
        ON owned.rowid BETWEEN {first} AND {first} + {LAST_POSITION}"""


def encode_location(location: str) -> bytes:
    """Locations are stored as bytes, since a file's name need not be valid UTF-8."""
    return location.encode(errors="surrogateescape")


def decode_location(stored: bytes) -> str:
    return stored.decode(errors="surrogateescape")
