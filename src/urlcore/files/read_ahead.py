"""Works on the next pieces of a file in other threads, while the caller uses the current one."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def in_order(
    work: Callable[[_Item], _Result], items: Iterable[_Item], workers: int
) -> Iterator[_Result]:
    """Like `map`, on `workers` threads, or on none. It holds two results for each, at most."""
    if not workers:
        yield from map(work, items)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    started: deque[Future[_Result]] = deque()
    with ThreadPoolExecutor(workers) as pool:
        for item in items:
            started.append(pool.submit(work, item))
            if len(started) > 2 * workers:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
