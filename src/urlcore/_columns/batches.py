"""Cuts a column into batches, and says how many threads are to share them."""

from __future__ import annotations

from urlcore._backend import core
from urlcore._columns.column import Storage
from urlcore._columns.workers import usable_cores

Plan = tuple[list[range], int]

# A thread costs about as much to start as half a batch takes, so it must get a few.
ROWS_PER_THREAD = 16384
# The bounds of a batch that is cut by bytes, unless it ends a chunk or one row is longer.
LEAST_BYTES = 256 << 10
MOST_BYTES = 2 << 20


def thread_count(rules: core.Rules, most: int) -> int:
    return min(rules.given().threads or usable_cores(), most) if most > 1 else 1


def plan_by_rows(storage: Storage, rules: core.Rules) -> Plan:
    return storage.batches(), thread_count(rules, storage.size // ROWS_PER_THREAD)


def plan_by_bytes(storage: Storage, rules: core.Rules, beside: object) -> Plan:
    """Batches get smaller towards the end, so that the threads finish together.

    `beside` is None, or one long value that is read again with each row.
    """
    grains = core.Grains(LEAST_BYTES, beside)
    storage.measure(grains)
    chunks = grains.by_chunk()
    left = sum([size for chunk in chunks for _, size in chunk])
    threads = thread_count(rules, left // core.BYTES_PER_THREAD)
    batches = []
    start = taken = 0
    for chunk in chunks:
        for stop, size in chunk:
            taken += size
            enough = MOST_BYTES if threads == 1 else min(left // (2 * threads), MOST_BYTES)
            if taken >= enough or stop == chunk[-1][0]:
                batches.append(range(start, stop))
                start, left, taken = stop, left - taken, 0
    return batches, min(threads, len(batches) or 1)
