"""What a body shows to a visitor, apart from scripts, styles and other markup that may vary."""

import re
from collections.abc import Iterator

from crawler.fetch.chunks import joined, peek
from crawler.fetch.documents import HTML_TYPES, Hints, read_document
from crawler.options import Options
from crawler.tasks import Fetched, Gist, Task
from urlcore import LinkScanner

#: How much of a body that is not HTML is compared.
_BYTES_COMPARED = 1 << 16

_UNSEEN = re.compile(
    rb"(?is)<!--.*?(?:-->|\Z)|<(script|style|noscript|title)\b(?![^>]*/>).*?(?:</\1\s*>|\Z)"
)


def read_with_gist(
    task: Task, head: Fetched, chunks: Iterator[bytes], options: Options, hints: Hints
) -> Fetched:
    """`read_document`, with the body's gist added."""
    if head.media_type not in HTML_TYPES:
        start, chunks = peek(chunks, _BYTES_COMPARED)
        gist = Gist(start[:_BYTES_COMPARED].decode(errors="surrogateescape"), is_blank=False)
        return read_document(task, head._replace(gist=gist), chunks, options, hints)
    html = joined(chunks)
    fetched = read_document(task, head, iter((html,)), options, hints)
    content_type = hints.content_type(head.media_type)
    scanner = LinkScanner(encoding=content_type, text=True, assets=True, frames=True)
    scanner.feed(_UNSEEN.sub(b"", html))
    page = scanner.close()
    links = [link.href for link in page.references if link.tag not in ("link", "meta", "base")]
    shown = "\n".join([page.text or "", *links]).strip()
    title = fetched.page.title if fetched.page else ""
    return fetched._replace(gist=Gist(f"{title}\n{shown}", is_blank=not (shown or links)))
