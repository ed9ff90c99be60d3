"""Makes an Arrow array safe for pyarrow itself to read."""

from typing import Any


def checked_binary(array: Any) -> Any:
    """Strings or binaries as binaries. Invalid UTF-8 is left for the parser to refuse.

    Arrow checks no offsets when it reads a file, and its casts follow them wherever they lead.
    """
    try:
        array = array.view(str(array.type).replace("string", "binary"))
        array.validate(full=True)
    except (ValueError, IndexError) as error:
        raise ValueError(f"the Arrow column is damaged: {error}") from None
    return array
