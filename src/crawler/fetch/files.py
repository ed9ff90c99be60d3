"""Reads a file of a local site as its server would answer."""

import os
from functools import partial

from crawler import reasons
from crawler.fetch.body import read_body
from crawler.fetch.chunks import CHUNK_SIZE
from crawler.fetch.documents import CSS, HTML, PLAIN_TEXT, SVG, XHTML, Hints
from crawler.options import Options
from crawler.policy.local_site import PAGE_ENDINGS, Folder
from crawler.records import BROKEN, UNVERIFIED
from crawler.tasks import Fetched, Task

_MEDIA_TYPES = {
    **dict.fromkeys(PAGE_ENDINGS, HTML),
    ".xhtml": XHTML,
    ".svg": SVG,
    ".css": CSS,
    ".txt": PLAIN_TEXT,
}
#: The files whose links a check reads.
_HOLD_LINKS = (*PAGE_ENDINGS, ".css", ".svg", ".webmanifest", "manifest.json")


def fetch_file(folder: Folder, task: Task, options: Options) -> Fetched:
    try:
        path = folder.locate(task.key)
        if path is None:
            return Fetched(404, BROKEN, "404 Not Found")
        if (file := folder.open(path)) is None:
            hides_links = options.checking and path.lower().endswith(_HOLD_LINKS)
            return Fetched(200, UNVERIFIED, reasons.SYMBOLIC_LINK) if hides_links else Fetched(200)
        try:
            chunks = iter(partial(os.read, file, CHUNK_SIZE), b"")
            head = Fetched(200, media_type=_media_type(path))
            return read_body(task, head, chunks, options, Hints(is_own=True, root=folder.url))
        finally:
            os.close(file)
    except OSError as error:
        return Fetched(None, UNVERIFIED, f"cannot be read: {error.strerror}")


def _media_type(path: str) -> str:
    """Empty for a name with no ending, whose content then decides."""
    _, dot, ending = path.rpartition(os.sep)[2].lower().rpartition(".")
    return _MEDIA_TYPES.get(dot + ending, "application/octet-stream") if dot else ""
