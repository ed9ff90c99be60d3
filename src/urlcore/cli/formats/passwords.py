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
    ends = rf'"\r\n{re.escape(delimiter or "")}'
    hidden = partial(re.compile(f"[^{ends}]+").sub, _HIDDEN)
    text = row.decode(errors="surrogateescape").replace("\\u0040", "@")
    # The whole row comes first: a password with a delimiter in it may be what spoiled the row.
    text = without_passwords(text, hidden)
    # Any word with a colon may be the URL, and any value in its query may be another.
    for stops in f"{ends} ", f"{ends} =":
        word = f"(?<![^{stops}])[^{stops}:]*+:[^{stops}]*+"
        text = re.sub(word, lambda found: without_any_password(found[0], hidden), text)
    if _HIDDEN not in text:
        return row
    return re.sub(f"{_HIDDEN}@?", "***", text).encode(errors="surrogateescape")
