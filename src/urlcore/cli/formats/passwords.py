"""Hides the passwords in a malformed row, which is copied because its URL cannot be found."""

import re
from functools import partial

from urlcore._passwords import without_any_password, without_passwords

# Stands for hidden text until the end. Decoding never gives it.
_HIDDEN = "\ud800"


def row_without_passwords(row: bytes, delimiter: str | None) -> bytes:
    """Put `***` for whatever may be `user:password@`. JSON has no `delimiter`.

    Quotes, delimiters and line breaks stay, so that the row keeps its cells and ends where it did.
    """
    piece = re.compile(rf'[^"\r\n{re.escape(delimiter or "")}]+')
    hidden = partial(piece.sub, _HIDDEN)

    def in_piece(found: re.Match[str]) -> str:
        is_cut_url = "/" in found[0] and found.string.startswith(("\r", "\n"), found.end())
        hide = without_any_password if is_cut_url else without_passwords
        return hide(found[0], hidden) if ":" in found[0] else found[0]

    text = row.decode(errors="surrogateescape").replace("\\u0040", "@")
    # The whole row comes first: a password with a delimiter in it may be what spoiled the row.
    text = piece.sub(in_piece, without_passwords(text, hidden))
    if _HIDDEN not in text:
        return row
    return re.sub(f"{_HIDDEN}@?", "***", text).encode(errors="surrogateescape")
