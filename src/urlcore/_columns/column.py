"""A column is its storage, which the kernels read, and its kind, which shapes the result."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from urlcore._backend import core
from urlcore._parts import Parts, registrable_domain

if TYPE_CHECKING:
    from urlcore._columns.workers import Workers


class Storage(Protocol):
    """Rows held as Python objects or as Arrow memory. Results come back held the same way."""

    def __len__(self) -> int: ...

    def batches(self) -> list[range]: ...

    def rows(self, batch: range) -> core.Rows: ...

    def keep(self, texts: core.Texts) -> Any:
        """What to hold of one batch's results until `join`. Runs in the batch's thread."""

    def join(self, kept: list[Any], workers: Workers) -> Any: ...

    def ports(self, digits: Any) -> Any: ...

    def domains(self, hosts: Any) -> Any: ...


def cut(start: int, stop: int) -> list[range]:
    step = core.BATCH_ROWS
    return [range(first, min(first + step, stop)) for first in range(start, stop, step)]


class ObjectStorage:
    """`take(start, stop)` gives a new list of those rows."""

    def __init__(self, size: int, take: Callable[[int, int], list[Any]]) -> None:
        self.size = size
        self.take = take

    @classmethod
    def of(cls, values: Sequence[object]) -> ObjectStorage:
        if type(values) is list:
            return cls(len(values), lambda start, stop: values[start:stop])
        return cls(len(values), lambda start, stop: list(values[start:stop]))

    def __len__(self) -> int:
        return self.size

    def batches(self) -> list[range]:
        return cut(0, self.size)

    def rows(self, batch: range) -> core.Rows:
        values = self.take(batch.start, batch.stop)
        if len(values) != len(batch):
            raise RuntimeError("the column changed size while it was being read")
        return core.object_rows(values)

    def keep(self, texts: core.Texts) -> list[object]:
        return texts.to_list()

    def join(self, kept: list[list[object]], workers: Workers) -> list[object]:
        joined: list[object] = []
        kept.reverse()
        while kept:  # Each batch is let go while it is still in the cache.
            joined += kept.pop()
        return joined

    def ports(self, digits: list[str | None]) -> list[int | None]:
        return [None if port is None else int(port) for port in digits]

    def domains(self, hosts: list[str | None]) -> list[str | None]:
        known = {host: host and registrable_domain(host) for host in set(hosts)}
        return list(map(known.__getitem__, hosts))


class Column:
    """A list, a tuple or any other iterable. Each library's column changes what it must."""

    storage: Storage

    def __init__(self, source: Any) -> None:
        self.source = source
        self.storage = ObjectStorage.of(source if type(source) in (list, tuple) else list(source))

    def map_categories(self, convert: Callable[[Any], Any]) -> Any:
        """For a dictionary-encoded column, the result of converting each category just once.

        None if the column is not one, or if that would turn a value into a null.
        """
        return None

    def texts(self, result: Any) -> Any:
        return tuple(result) if isinstance(self.source, tuple) else result

    def fingerprints(self, words: Any, missing: Any) -> Any:
        """`missing` is a NumPy array like `words`, or None if no row is null."""
        numbers = words.tolist()
        if missing is not None:
            for row in missing.nonzero()[0].tolist():
                numbers[row] = None
        return self.texts(numbers)

    def table(self, parts: Parts[Any, Any]) -> Any:
        return Parts(*map(self.texts, parts))
