"""For engines that hand a function one piece of a column at a time."""

from collections.abc import Callable
from functools import wraps
from typing import Any


def without_row_numbers(function: Callable[..., Any]) -> Callable[..., Any]:
    """An error's row would be counted from the start of the piece, and so would mislead."""

    @wraps(function)
    def call(*pieces: Any) -> Any:
        try:
            return function(*pieces)
        except ValueError as error:
            if hasattr(error, "without_row"):
                raise error.without_row() from None
            raise

    return call
