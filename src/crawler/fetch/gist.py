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

# The scanner reports neither what is inside `noscript` nor what kind of field an `input` is. So
# these words are swapped for ones that it does treat so, and it still decides what is a tag.
_SWAPS = (
    (rb"(?i)(</?)noscript(?=[\s/>])", rb"\1noembed"),
    (rb"(?i)(</?)title(?=[\s/>])", rb"\1noframes"),
    (rb"(?i)type(\s*=\s*[\"']?)password\b", rb"src\1password"),
)
_UNSEEN_TAGS = ("link", "meta", "base", "script")
#: What may differ in a link between two copies of a page: the way up, and the query.
_VARYING = r"(?s)^(?:\.\.?(?:/|$))+|\?.*"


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
    for word, other in _SWAPS:
        html = re.sub(word, other, html)
    scanner.feed(html)
    page = scanner.close()
    links = [link for link in page.references if link.tag not in _UNSEEN_TAGS]
    shown = "\n".join([page.text or "", *(re.sub(_VARYING, "", link.href) for link in links)])
    title = fetched.page.title if fetched.page else ""
    gist = Gist(
        f"{title}\n{shown.strip()}",
        is_blank=not (links or any(map(str.isprintable, "".join(shown.split())))),
        asks_password=any((link.tag, link.href) == ("input", "password") for link in links),
    )
    return fetched._replace(gist=gist)
