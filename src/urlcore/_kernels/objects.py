"""Reaching the memory of Python objects, interpreted. `_glue/objects.pxi` is the compiled twin."""

from typing import Any, TypeGuard

from urlcore._kernels.parser import Parser
from urlcore._kernels.rules import Rules
from urlcore._kernels.spans import Buffer, Bytes, Words

_spare_parsers: list[Parser] = []


def is_ascii_text(value: object) -> TypeGuard[str]:
    return type(value) is str and value.isascii()


def ascii_view(text: str) -> Bytes:
    """The bytes of a `str` that `is_ascii_text`, valid for as long as the caller holds it."""
    return text.encode("ascii")


def buffer_view(owner: Any) -> Buffer:
    """The memory of a writable array, valid for as long as the caller holds the array."""
    return memoryview(owner).cast("B")  # type: ignore[return-value]


def words_view(owner: Any) -> Words:
    """Like `buffer_view`, as 64-bit words."""
    return memoryview(owner).cast("B").cast("Q")


def borrow_parser(rules: Rules) -> Parser:
    """A parser that nobody else uses until `release_parser`. Call `set_base` on it first."""
    try:
        parser = _spare_parsers.pop()
    except IndexError:
        return Parser(rules)
    if parser.rules is not rules:
        parser.rules = rules
        parser.base_value = None
    return parser


def release_parser(parser: Parser) -> None:
    if not _spare_parsers:
        _spare_parsers.append(parser)
