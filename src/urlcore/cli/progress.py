"""The progress bar, shown only when standard error is a terminal."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress
from rich.console import Console, RenderableType
from rich.live import Live


@contextmanager
def showing_progress(total: int | None, position: Callable[[], tuple[int, int]]) -> Iterator[None]:
    """Draw the bytes and rows that `position` reports, out of `total` bytes if that is known."""
    console = Console(stderr=True, force_terminal=os.environ.get("TERM") != "dumb")
    bar = progress.Progress(
        progress.TextColumn("{task.fields[rows]:,} rows"),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.DownloadColumn() if total else progress.FileSizeColumn(),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
        console=console,
    )
    task = bar.add_task("", total=total, rows=0)
    finished = False

    def draw() -> RenderableType:
        size, rows = position()
        if finished:
            bar.update(task, total=total or size, completed=total or size, rows=rows)
        else:
            bar.update(task, completed=min(size, total or size), rows=rows)
        return bar.get_renderable()

    with Live(console=console, get_renderable=draw, redirect_stdout=False, redirect_stderr=False):
        yield
        finished = True
