"""Shares a column's batches among threads."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from threading import Thread
from typing import Any, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def share(work: Callable[[Job], Result], jobs: Sequence[Job], threads: int) -> list[Result]:
    """The results in order. Of several errors, the earliest job's is raised."""
    return list(map(work, jobs)) if threads == 1 else _share(work, jobs, threads)


def _share(work: Callable[[Job], Result], jobs: Sequence[Job], threads: int) -> list[Result]:
    """The calling thread works too, so it sees Ctrl-C within one batch."""
    results: list[Any] = [None] * len(jobs)
    errors: dict[int, BaseException] = {}
    queue = enumerate(jobs)

    def drain() -> None:
        for number, job in queue:
            try:
                results[number] = work(job)
            except Exception as error:
                errors[number] = error
            if errors:
                return

    helpers = []
    try:
        for _ in range(threads - 1):
            thread = Thread(target=drain, name="urlcore")
            thread.start()
            helpers.append(thread)
        drain()
    except BaseException as error:
        errors[-1] = error
    for thread in helpers:
        thread.join()
    if errors:
        try:
            raise errors[min(errors)]
        finally:
            errors.clear()  # The traceback holds this frame, and so would hold itself.
    return results
