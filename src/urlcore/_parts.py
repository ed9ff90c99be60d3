"""The record that `parts` gives, and the registrable domain in it."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

if TYPE_CHECKING:
    from collections.abc import Callable

Text = TypeVar("Text")
Number = TypeVar("Number")


class Parts(NamedTuple, Generic[Text, Number]):
    """The parts of one URL, or a column of each. What is absent is None, as is a default port."""

    scheme: Text
    host: Text
    port: Number
    path: Text
    query: Text
    fragment: Text
    domain: Text


def port_numbers(digits: list[Any]) -> list[int | None]:
    return [None if port is None else int(port) for port in digits]


@cache
def _suffix_rule() -> Callable[[str], Any]:
    from publicsuffixlist import PublicSuffixList

    rule: Callable[[str], Any] = PublicSuffixList().privatesuffix
    return rule


@lru_cache(maxsize=16384)
def registrable_domain(host: str) -> str | None:
    """The public suffix and one label more. An IP address or a bare suffix has none."""
    if host.startswith("[") or host.rpartition(".")[2].isdigit():
        return None
    domain: str | None = _suffix_rule()(host)
    return domain
