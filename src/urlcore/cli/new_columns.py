"""The columns that a run adds to a table, and their names."""

from argparse import Namespace
from collections import Counter
from typing import NamedTuple

from urlcore._parts import PART_NAMES
from urlcore.cli.messages import Failure

FIELDS = (*PART_NAMES, "params", "fingerprint", "why_invalid")
_TYPES = {"port": "int32", "fingerprint": "uint64", "params": "list"}


class NewColumn(NamedTuple):
    name: str
    source: int  # Which of the `--column`s it is made from.
    field: str  # One of `FIELDS`, "canonical", or `?` and the name of a query field.

    @property
    def type(self) -> str:
        """Arrow's name for the type of its values."""
        return _TYPES.get(self.field, "string")


def new_columns(columns: list[str], arguments: Namespace) -> list[NewColumn]:
    """With several `--column`s, each name starts with that of its source: `referrer_domain`."""
    named = arguments.output_column
    if named and len(named) != len(columns):
        raise Failure("give one --output-column for each --column, or none")
    added = []
    for source, column in enumerate(columns):
        prefix = arguments.prefix + (f"{column}_" if len(columns) > 1 else "")
        if not arguments.replace:
            name = named[source] if named else prefix + "canonical"
            added.append(NewColumn(name, source, "canonical"))
        added += [NewColumn(prefix + field, source, field) for field in arguments.add]
        added += [NewColumn(prefix + param, source, f"?{param}") for param in arguments.param]
    for name, times in Counter(column.name for column in added).items():
        if times > 1:
            raise Failure(f"the options add {times} columns named {name!r}; ask for it once")
    return added
