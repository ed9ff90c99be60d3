"""Reaching the memory of Python objects, interpreted. `memory.pxi` is the compiled twin."""

from typing import Any, TypeGuard

from urlcore._kernels.base.spans import Buffer, Bytes, Index, Words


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


def item_at(items: list[Any], place: Index) -> Any:
    """An item of a list that does not change, with no need for the GIL. Cast it to its class."""
    return items[place]


def new_record(record: Any, values: list[Any]) -> Any:
    """A tuple of the type `record`, which adds no slots to `tuple`. Its `__new__` is not called."""
    return tuple.__new__(record, values)


def swap_items(a: list[Any], i: Index, b: list[Any], j: Index) -> None:
    """Compiled, this touches neither item, so it costs no cache miss."""
    a[i], b[j] = b[j], a[i]
