"""Shares a column's batches among threads."""

from __future__ import annotations

import os
from _thread import LockType, allocate_lock, start_new_thread
from collections.abc import Callable, Sequence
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


def _start(work: Callable[[], None]) -> LockType:
    """Run `work` in a new thread. The lock is held until it is done.

    `threading.Thread.start` would wait until the thread runs, which is much of a short call.
    """
    is_busy = allocate_lock()

    def run() -> None:
        try:
            work()
        finally:
            is_busy.release()

    is_busy.acquire()
    start_new_thread(run, ())
    return is_busy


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
            helpers.append(_start(drain))
        drain()
    except BaseException as error:
        errors[-1] = error
    for is_busy in helpers:
        is_busy.acquire()
    if errors:
        try:
            raise errors[min(errors)]
        finally:
            errors.clear()  # The traceback holds this frame, and so would hold itself.
    return results
