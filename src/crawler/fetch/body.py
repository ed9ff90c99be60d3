"""Reads a body, from a file or the web, as far as the task needs it."""

import codecs
import sys
from collections.abc import Iterator
from contextlib import suppress

from crawler.fetch.chunks import UnreadableBody, capped, joined, peek
from crawler.fetch.documents import HTML, Hints, read_document
from crawler.fetch.gist import read_with_gist
from crawler.fetch.links import TOO_MANY_LINKS
from crawler.options import Options
from crawler.records import OK, UNVERIFIED
from crawler.tasks import ANY_TYPE, PAGE, ROBOTS, SITEMAP, Fetched, Task
from urlcore import TooManyLinks

ROBOTS_BYTES = 1 << 20
#: With no media type, this many bytes decide whether the body is HTML.
_SNIFFED_BYTES = 512
#: About what Python takes to hold one link, apart from its characters.
_LINK_BYTES = 200


def read_body(
    task: Task, head: Fetched, chunks: Iterator[bytes], options: Options, hints: Hints
) -> Fetched:
    """Add to `head` what the body holds. A body that is not wanted is left unread."""
    limited = capped(chunks, options.max_bytes)
    if head.outcome != OK:
        if options.body and task.kind != ROBOTS:
            with suppress(UnreadableBody):  # The status has settled the outcome.
                return head._replace(body=joined(limited))
        return head
    try:
        if task.kind == ROBOTS:
            return head._replace(body=_start_of_robots(chunks))
        if options.body:
            head = head._replace(body=(body := joined(limited)))
            limited = iter((body,))
        if task.kind == SITEMAP:
            from crawler.fetch.sitemaps import read_sitemap

            return head._replace(detail=read_sitemap(task.url, limited, options.max_bytes))
        if not head.media_type:
            start, limited = peek(limited, _SNIFFED_BYTES)
            if start[:_SNIFFED_BYTES].removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"<"):
                head = head._replace(media_type=HTML)
        read = read_with_gist if task.gist_of in (head.media_type, ANY_TYPE) else read_document
        return read(task, head, limited, options, hints)
    except UnreadableBody as error:
        return head.failed(error.outcome, str(error))
    except TooManyLinks:
        return head.failed(UNVERIFIED, TOO_MANY_LINKS)


def memory_held(task: Task, fetched: Fetched) -> int:
    """About how many bytes an answer takes while it waits for its turn."""
    page = fetched.page if task.kind == PAGE else None
    text = page.text if page else None
    size = sys.getsizeof(fetched.page) + len(fetched.body or b"") + len(text or "")
    size += len(fetched.gist.text) if fetched.gist else 0
    if found := fetched.document:
        size += sum(_LINK_BYTES + len(href) for href, _ in found.links.invalid)
        for urls in (found.links.urls, page.urls if page else ()):
            size += _LINK_BYTES * len(urls) + 2 * sum(map(len, urls))
    return size


def _start_of_robots(chunks: Iterator[bytes]) -> bytes:
    body, _ = peek(chunks, ROBOTS_BYTES + 1)
    if len(body) <= ROBOTS_BYTES:
        return body
    # Cut at the end of a line, since half a rule would mean something else.
    return body[: max(body.rfind(end, 0, ROBOTS_BYTES) for end in b"\r\n") + 1]
