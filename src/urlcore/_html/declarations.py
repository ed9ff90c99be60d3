"""Finds the encoding that a page declares for itself."""

from __future__ import annotations

import re

from urlcore._backend import core
from urlcore._html.charsets import Charset, charset_of, known_charset

BYTE_ORDER_MARKS = {b"\xef\xbb\xbf": "utf-8", b"\xff\xfe": "utf-16le", b"\xfe\xff": "utf-16be"}
LONGEST_MARK = 3
# Browsers search this far with no regard for raw text, and after that heed only real elements.
PRESCAN_SIZE = 1024
DECLARATION_REACH = 64 * 1024
STEP = 4096
# A `meta` that could be read as ASCII cannot be right to name these.
CORRECTED = {"utf-16le": "utf-8", "utf-16be": "utf-8", "x-user-defined": "windows-1252"}
CHARSET_IN_CONTENT = r"""(?ai)charset\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s;"'][^\s;]*)|)"""


def byte_order_mark(head: bytes) -> tuple[Charset | None, int]:
    """The encoding that the mark stands for, and the mark's size."""
    mark = head[:3] if head[:3] in BYTE_ORDER_MARKS else head[:2]
    return (
        (known_charset(BYTE_ORDER_MARKS[mark]), len(mark))
        if mark in BYTE_ORDER_MARKS
        else (None, 0)
    )


def charset_of_meta(meta: dict[str, str]) -> Charset | None:
    charset = charset_of(meta["charset"]) if "charset" in meta else None
    if charset is None and meta.get("http-equiv", "").lower() == "content-type":
        match = re.search(CHARSET_IN_CONTENT, meta.get("content", ""))
        charset = charset_of(match[match.lastindex]) if match and match.lastindex else None
    return charset


def first_declaration(head: bytes, reach: int, options: int) -> Charset | None:
    tok = core.Tokenizer(core.SCAN_META | options)
    size = 0
    while size < min(reach, len(head)):
        stop = min(reach, 2 * size + STEP)
        core.feed_tokenizer(tok, head[size:stop])
        size = stop
        for meta, _ in core.Findings(tok, None, None, None).metadata("meta"):
            if charset := charset_of_meta(meta):
                return charset_of(CORRECTED[charset.name]) if charset.name in CORRECTED else charset
    return None


def declared_charset(head: bytes) -> Charset | None:
    return first_declaration(head, PRESCAN_SIZE, core.SCAN_BLINDLY) or first_declaration(
        head, DECLARATION_REACH, 0
    )
