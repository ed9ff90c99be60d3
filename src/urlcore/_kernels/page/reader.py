"""What one thread needs to read pages. It is kept from call to call, so a short page is cheap."""

from collections import deque

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.spans import Flag, Index
    from urlcore._kernels.base.vectors import ByteVector, IndexVector
    from urlcore._kernels.column.lists import Strings
    from urlcore._kernels.encoding.content_type import Transport
    from urlcore._kernels.html.state import AS_XML, KEEP_ASSETS, KEEP_FRAMES, KEEP_LINKS, KEEP_PAGE
    from urlcore._kernels.page.document import Document
    from urlcore._kernels.page.links import LinkList
    from urlcore._kernels.page.resolve import Resolver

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
