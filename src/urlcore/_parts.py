"""The records that `parts` and `query_params` give, and the shape of each function's result."""

from __future__ import annotations

from functools import lru_cache
from operator import itemgetter
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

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


class Param(NamedTuple):
    """One field of a query, decoded."""

    name: str
    value: str


#: The parts that are one value each. `parts(fields=)` may also ask for `params`, which is a list.
PART_NAMES = (*Parts._fields, "suffix", "subdomain")


class PageLink(NamedTuple):
    """A link as `page_parts` gives it. The fields are those of a `Link`."""

    url: str
    text: str
    rel: str


class Fields(tuple[Any, ...]):
    """Values that the caller chose by name. Read them by position, by name or as attributes."""

    __slots__ = ()
    _fields: ClassVar[tuple[str, ...]] = ()

    def __getitem__(self, key: Any) -> Any:
        return self._asdict()[key] if isinstance(key, str) else tuple.__getitem__(self, key)

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True))

    def __repr__(self) -> str:
        pairs = (f"{name}={value!r}" for name, value in self._asdict().items())
        return f"Fields({', '.join(pairs)})"

    def __reduce__(self) -> tuple[Any, ...]:
        return restore_fields, (self._fields, tuple(self))


@lru_cache(maxsize=256)
def fields_type(names: tuple[str, ...]) -> type[Fields]:
    attributes = {
        name: property(itemgetter(place))
        for place, name in enumerate(names)
        if name.isidentifier() and name not in ("_fields", "_asdict") and not name.startswith("__")
    }
    return type("Fields", (Fields,), {**attributes, "_fields": names, "__slots__": ()})


def restore_fields(names: tuple[str, ...], values: tuple[Any, ...]) -> Fields:
    """Pickles name this function."""
    return fields_type(names)(values)


class ListOf(NamedTuple):
    """A column of lists. Their items are strings, or structs of strings if there is a `record`."""

    #: The tuple type that names a struct's fields.
    record: Any = None


TEXT = "text"
#: The kernels give a port as digits.
PORT = "port"
ColumnType = str | ListOf


class Shape(NamedTuple):
    """What a function gives for a column. With no field set, that is one column of text."""

    #: For a table, the tuple type that names its columns.
    record: Any = None
    #: The type of the one column, or of each in the table. If it is empty, all are TEXT.
    types: tuple[ColumnType, ...] = ()
    #: For a column of numbers or booleans, NumPy's name for their type.
    numbers: str | None = None

    def column_types(self) -> tuple[ColumnType, ...]:
        """Empty for numbers."""
        if self.types or self.numbers:
            return self.types
        return (TEXT,) * (len(self.record._fields) if self.record else 1)


def port_numbers(digits: list[Any]) -> list[int | None]:
    return [None if port is None else int(port) for port in digits]
