"""Indexes the text files below a folder."""

import os
from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import chain, islice

from crawler.index.inverted import Index
from crawler.index.tally import Tally
from urlcore.files.read_ahead import in_order
from urlcore.files.text import UndecodableText, text_chunks

_MOST_THREADS = 16  # each holds the start of two files in memory


def index_folder(
    index: Index,
    folder: str,
    *,
    encoding: str | None,
    threads: int,
    warn: Callable[[str], None],
    outputs: Collection[str] = (),
) -> Tally:
    """Index each `.txt` file under its absolute path, and drop those that have been deleted.

    `outputs` are the real paths of files that the caller is about to overwrite; they stay out.
    """
    tally = Tally("file")

    def leave_out(path: str, error: OSError | UndecodableText) -> None:
        warn(f"{path}: {getattr(error, 'strerror', None) or error}")
        tally.left_out["unreadable"] += 1

    folder = os.path.abspath(folder)
    real_folder = os.path.join(os.path.realpath(folder), "")

    def stays_inside(path: str) -> bool:
        if not os.path.islink(path) or os.path.realpath(path).startswith(real_folder):
            return True
        tally.left_out["symbolic link out of the folder"] += 1
        tally.dropped += index.remove(path)
        return False

    paths = filter(stays_inside, _text_files(folder, lambda e: leave_out(e.filename, e)))
    texts = in_order(partial(_start_reading, encoding), paths, min(threads, _MOST_THREADS))
    with index.batch():
        for path, text in texts:
            if outputs and os.path.realpath(path) in outputs:
                tally.left_out["this command's output"] += 1
                continue
            try:
                if isinstance(text, Exception):
                    raise text
                index.add(path, text)
            except (OSError, UndecodableText) as error:
                leave_out(path, error)
            else:
                tally.indexed += 1
        for location in index.locations():
            if location.startswith(os.path.join(folder, "")) and is_deleted(location):
                tally.dropped += index.remove(location)
    return tally


def is_deleted(path: str) -> bool:
    """False for a file that merely cannot be reached, such as one in a forbidden folder."""
    try:
        os.stat(path)
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def _text_files(folder: str, on_error: Callable[[OSError], None]) -> Iterator[str]:
    for parent, folders, names in os.walk(folder, onerror=on_error):
        folders.sort()
        yield from (os.path.join(parent, n) for n in sorted(names) if n.lower().endswith(".txt"))


def _start_reading(encoding: str | None, path: str) -> tuple[str, Iterator[str] | Exception]:
    """The path, with its text or the reason why that cannot be read."""
    pieces = _pieces(path, encoding)
    try:
        return path, chain(list(islice(pieces, 2)), pieces)
    except (OSError, UndecodableText) as error:
        return path, error


def _pieces(path: str, encoding: str | None) -> Iterator[str]:
    if os.path.exists(path) and not os.path.isfile(path):
        raise OSError("not a regular file")  # reading a pipe or a device might never end
    with open(path, "rb") as file:
        pieces = filter(None, text_chunks(file, encoding))
        first = next(pieces, "")
        if "\0" in first[:2]:  # binary data, or UTF-16 with no byte order mark
            raise UndecodableText(encoding or "utf-8", "a NUL at its start")
        yield from chain([first], pieces)
