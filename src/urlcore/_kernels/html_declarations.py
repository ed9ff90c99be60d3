"""Finds the encoding that a page declares in a `meta` element."""

from urlcore._html.charsets import Charset, charset_of_meta
from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.html_findings import Findings
    from urlcore._kernels.html_scan import feed_tokenizer
    from urlcore._kernels.html_state import KEEP_META, PRESCAN, Tokenizer
    from urlcore._kernels.spans import Index

# Browsers search this far with no regard for raw text, and after that heed only real elements.
PRESCAN_SIZE = 1024
DECLARATION_REACH = 64 * 1024


@cython.cfunc
def first_declaration(head: bytes, reach: Index, options: Index) -> Charset | None:
    """Reads in growing steps, since most declarations come at the very start."""
    tok = Tokenizer(options)
    found = Findings(tok, None, None, None)
    size: Index = 0
    while size < min(reach, len(head)):
        stop = min(reach, 4 * size + 256)
        feed_tokenizer(tok, head[size:stop])
        size = stop
        for meta, _ in found.metadata("meta"):
            if (charset := charset_of_meta(meta)) is not None:
                return charset
    return None


@cython.cfunc
def declared_charset(head: bytes) -> Charset | None:
    if len(head) <= PRESCAN_SIZE and head.lower().find(b"charset") < 0:
        return None
    early = first_declaration(head, PRESCAN_SIZE, KEEP_META | PRESCAN)
    return early or first_declaration(head, DECLARATION_REACH, KEEP_META)
