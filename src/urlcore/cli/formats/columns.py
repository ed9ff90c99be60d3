"""Finds the columns that the user named in a table's header."""

from collections.abc import Sequence
from typing import NamedTuple

from urlcore.cli.job import Job
from urlcore.cli.messages import BadInput, listing


class Positions(NamedTuple):
    url: int
    base: int | None


def loosely(name: str) -> str:
    return name.strip().casefold()


def find_columns(names: Sequence[str], job: Job) -> Positions:
    url = _position(job.arguments.column, names, "--column")
    if loosely(job.output_column) in map(loosely, names):
        raise name_taken(job.output_column)
    base = job.arguments.base_column
    return Positions(url, None if base is None else _position(base, names, "--base-column"))


def name_taken(name: str) -> BadInput:
    return BadInput(f"already has a column {name!r}; name the new one with --output-column")


def no_such_column(wanted: str, names: Sequence[str], flag: str) -> BadInput:
    return BadInput(f"has no column {wanted!r}; {flag} takes one of: {listing(names)}")


def other_columns(names: Sequence[str], earlier: Sequence[str]) -> BadInput:
    return BadInput(
        f"has the columns {listing(names)}, and the inputs before it have {listing(earlier)};"
        " give it a run of its own"
    )


def _position(wanted: str, names: Sequence[str], flag: str) -> int:
    """The column of exactly that name, or else the one that differs in case or outer spaces."""
    found = [at for at, name in enumerate(names) if name == wanted]
    found = found or [at for at, name in enumerate(names) if loosely(name) == loosely(wanted)]
    if not found:
        raise no_such_column(wanted, names, flag)
    if len(found) > 1:
        raise BadInput(f"has {len(found)} columns named {wanted!r}; rename the one for {flag}")
    return found[0]
