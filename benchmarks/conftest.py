"""`pytest --benchmark`: each test times one contender in one row, and a table of ratios ends it."""

import pytest

from benchmarks.ratios import Ratios

RATIOS = Ratios()
SECONDS_IN = {"ns": 1e-9, "µs": 1e-6, "ms": 1e-3, "s": 1}


@pytest.fixture
def record():
    """`record(row, who, cost, unit, targets)` notes a figure that the test measured itself."""
    return RATIOS.record


@pytest.fixture
def measure(benchmark):
    """Time `run`, which handles `items` items, as contender `who` in `row`. Gives its result.

    The figure is the best round, in `unit` (such as "ns/URL", "ns/byte" or "s") an item.
    `targets` are `benchmarks.ratios.Target`s. `setup` runs untimed before each round.
    """

    def time(row, who, run, *, items=1, unit="s", targets=(), rounds=7, setup=None):
        benchmark.group = row
        result = benchmark.pedantic(run, setup=setup, rounds=rounds, warmup_rounds=int(rounds > 3))
        cost = benchmark.stats.stats.min / items / SECONDS_IN[unit.partition("/")[0]]
        RATIOS.record(row, who, cost, unit, targets)
        return result

    return time


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_terminal_summary(terminalreporter, config):
    outcome = yield
    if RATIOS.rows:
        terminalreporter.section("costs, then ratios")
        for line in RATIOS.lines():
            terminalreporter.write_line(line)
        RATIOS.save(config.rootpath / ".benchmarks" / "ratios.json")
    return outcome
