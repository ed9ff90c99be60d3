"""What one thread needs to read pages. It is kept from call to call, so a short page is cheap."""

from collections import deque
from typing import Any

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.spans import Flag, Index
    from urlcore._kernels.base.strings import utf8_text
    from urlcore._kernels.base.vectors import ByteVector, IndexVector
    from urlcore._kernels.column.batch import NO_COLUMN
    from urlcore._kernels.column.lists import Strings, clear_strings
    from urlcore._kernels.encoding.content_type import Transport
    from urlcore._kernels.html.state import AS_XML, KEEP_ASSETS, KEEP_FRAMES, KEEP_LINKS, KEEP_PAGE
    from urlcore._kernels.page.document import Document
    from urlcore._kernels.page.links import LINK_URLS, LinkList, list_links
    from urlcore._kernels.page.resolve import Resolver, set_page_url, too_many_links

SPARE_READERS: deque[object] = deque(maxlen=4)
# A reader that has seen a larger page holds too much memory to keep.
LARGEST_SPARE_PAGE = cython.declare(cython.const[Index], 2 * 1024 * 1024)


@cython.final
@cython.cclass
class PageReader:
    doc: Document
    transport: Transport
    resolver: Resolver
    links: LinkList
    largest_page: Index
    # These hold something only during one step.
    value: ByteVector
    strings: Strings
    numbers: IndexVector

    def __init__(self) -> None:
        self.doc, self.transport, self.resolver = Document(), Transport(), Resolver()
        self.links = LinkList(self.resolver)
        self.value, self.strings, self.numbers = ByteVector(), Strings(), IndexVector()
        self.largest_page = 0


@cython.cfunc
def borrow_reader() -> PageReader:
    """A reader that nobody else uses until `release_reader`."""
    try:
        return cython.cast(PageReader, SPARE_READERS.pop())
    except IndexError:
        return PageReader()


@cython.cfunc
def release_reader(reader: PageReader) -> Flag:
    size = max(reader.largest_page, reader.resolver.growth, reader.resolver.href.size)
    if size <= LARGEST_SPARE_PAGE:
        links, strings = reader.links, reader.strings
        links.urls = links.texts = links.rels = links.hrefs = links.tags = strings
        links.lines = reader.numbers
        reader.resolver.relocate, reader.resolver.relocates = None, False
        SPARE_READERS.append(reader)
    return True


@cython.cfunc
def xml_choice(xml: object) -> Index:
    """AS_XML, 0, or -1 to go by the media type."""
    return -1 if xml is None else AS_XML if xml else 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def xml_option(xml: Index, transport: Transport) -> Index:
    return xml if xml >= 0 else AS_XML if transport.is_xml else 0


@cython.cfunc
@cython.inline
def link_options(assets: Flag) -> Index:
    return KEEP_LINKS | KEEP_PAGE | KEEP_FRAMES | KEEP_ASSETS if assets else KEEP_LINKS


@cython.cfunc
def reader_for(url: object, relocate: Any) -> PageReader:
    reader = borrow_reader()
    set_page_url(reader.resolver, url)
    reader.resolver.count = reader.resolver.growth = 0
    reader.resolver.relocate, reader.resolver.relocates = relocate, relocate is not None
    return reader


@cython.cfunc
def take_text(text: ByteVector) -> str:
    found = utf8_text(text.data, 0, text.size)
    text.size = 0
    return found


@cython.cfunc
def last_text(reader: PageReader, is_found: Flag) -> str | None:
    """What is in `reader.value`, or None. This releases the reader."""
    text = take_text(reader.value) if is_found else None
    release_reader(reader)
    return text


@cython.cfunc
def last_urls(reader: PageReader, doc: Document) -> list[str]:
    """The URLs of the links on the page that the reader has entered. This releases the reader."""
    clear_strings(reader.strings)
    reader.links.level, reader.links.urls = LINK_URLS, reader.strings
    if not list_links(reader.links, doc, False):
        raise too_many_links(reader.resolver, NO_COLUMN)
    urls = reader.strings.to_list()
    release_reader(reader)
    return urls
