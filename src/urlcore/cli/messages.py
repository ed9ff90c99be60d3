"""What the command says on standard error."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from urlcore import InvalidURL, hide_password

SHOWN_ROWS = 5
SHOWN_NAMES = 12


class Failure(Exception):
    """The run cannot go on. The message names the input, the cause and the way out."""


class BadInput(Exception):
    """A failure of the input being read, whose name `open_source` adds."""


class Report:
    """What a run has to tell once it is over."""

    def __init__(self) -> None:
        self.rows = 0
        self.bad_rows = 0
        self.blank_rows = 0
        self.missing_urls = 0
        self.notes: list[str] = []
        self._examples: list[str] = []

    def add_bad_rows(self, number: int, descriptions: Iterable[str]) -> None:
        """Count bad rows. Only the descriptions that will be shown are asked for."""
        self.bad_rows += number
        self._examples += islice(descriptions, SHOWN_ROWS - len(self._examples))

    def messages(self) -> Iterator[str]:
        yield from self.notes
        if self.blank_rows:
            yield f"skipped {count(self.blank_rows, 'blank line')}; --keep-blank-lines keeps them"
        if self.missing_urls:
            yield f"{count(self.missing_urls, 'row')} with no URL, and so an empty result"
        if self.bad_rows:
            cut = f"; the first {SHOWN_ROWS}" if self.bad_rows > SHOWN_ROWS else ""
            yield "\n  ".join([f"{count(self.bad_rows, 'bad row')}{cut}:", *self._examples])


def say(message: str) -> None:
    # With standard error closed, `print` would put the message among the results.
    if sys.stderr is not None:
        with suppress(OSError):
            print(f"urlcore: {message}", file=sys.stderr)


def crash_message(error: Exception) -> str:
    """One line. It leaves out the error's own text, which may quote a password."""
    if sys.flags.dev_mode:
        sys.excepthook(type(error), error, error.__traceback__)
    if isinstance(error, MemoryError):
        return "out of memory"
    place = error.__traceback__
    while place and place.tb_next:
        place = place.tb_next
    where = f" in {place.tb_frame.f_code.co_filename}, line {place.tb_lineno}" if place else ""
    return f"stopped by {type(error).__name__}{where}; PYTHONDEVMODE=1 shows the details"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(names: Iterable[str]) -> str:
    """Quote a few column names. In a file with no header they are values, perhaps secret ones."""
    shown = [repr(hide_password(name)[:60]) for name in islice(names, SHOWN_NAMES + 1)]
    return ", ".join(shown if len(shown) <= SHOWN_NAMES else [*shown[:SHOWN_NAMES], "..."])


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def why_bad(error: InvalidURL, *, has_default_scheme: bool) -> str:
    """The cause, in the command's own words wherever an option is concerned."""
    if error.code == "bad-scheme":
        return "its scheme is not one of those allowed by --schemes"
    if error.code != "no-scheme":
        return error.cause
    if has_default_scheme:
        return (
            "it has no scheme, and --default-scheme is only added before a dotted name,"
            " localhost or a full IP address, with no user name"
        )
    return (
        f"{error.cause}; pass --default-scheme if it starts with a host,"
        " or --base if it is relative to a page"
    )
