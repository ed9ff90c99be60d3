"""`extract_text`, `extract_links` and `page_parts`."""

from typing import Any

from urlcore._coerce import is_one_page
from urlcore._kernels import _cython as cython
from urlcore._options import distinct_names

if not cython.compiled:
    from urlcore._kernels.api.dispatch import apply_to_inputs, is_single, one_result
    from urlcore._kernels.api.page_columns import (
        META_FIELD,
        PAGE_FIELDS,
        PAGE_INPUTS,
        TEXT_FIELD,
        URLS_FIELD,
        PageEmitter,
    )
    from urlcore._kernels.api.rules_cache import in_order, remembered, rules_named
    from urlcore._kernels.base.spans import Flag, Index
    from urlcore._kernels.bridge.inputs import url_source
    from urlcore._kernels.column.emitter import Emitter
    from urlcore._kernels.encoding.content_type import encoding_source, take_transport
    from urlcore._kernels.html.state import KEEP_TEXT
    from urlcore._kernels.page.document import as_chunk, begin_document, end_document
    from urlcore._kernels.page.reader import (
        PageReader,
        borrow_reader,
        last_text,
        last_urls,
        link_options,
        reader_for,
        xml_choice,
        xml_option,
    )
    from urlcore._kernels.page.resolve import enter_page
    from urlcore._kernels.page.values import append_page_text
    from urlcore._kernels.url.rules import DEFAULT_RULES, Rules

KNOWN_PAGE_EMITTERS = cython.declare(dict, cython.cast(dict, {}))
KNOWN_PAGE_TABLES = cython.declare(dict, cython.cast(dict, {}))


def page_table_emitter(fields: Any, meta: Any, assets: Flag, xml: Index) -> PageEmitter:
    chosen = PAGE_FIELDS if fields is None else distinct_names("fields", fields) if fields else ()
    named = distinct_names("meta", meta) if meta else ()
    for name in chosen:
        if name not in PAGE_FIELDS:
            raise ValueError(
                f"unknown field {name!r}; the fields are {', '.join(PAGE_FIELDS)}, "
                "and the names of meta elements go in meta="
            )
    for name in named:
        if name in chosen:
            raise ValueError(
                f"{name!r} is both a field and a name in meta; leave the field out, or spell "
                f"the name {name.capitalize()!r}, since its letter case does not matter"
            )
    if not chosen + named:
        raise ValueError("fields and meta are both empty, so there is nothing to give")
    numbers = [PAGE_FIELDS.index(name) for name in chosen] + [META_FIELD] * len(named)
    return PageEmitter(chosen + named, tuple(numbers), assets, xml)


@cython.cfunc
def page_field_emitter(field: Index, assets: Flag, xml: object) -> Emitter:
    given = None, (field,), assets, xml_choice(xml)
    return cython.cast(Emitter, remembered(KNOWN_PAGE_EMITTERS, PageEmitter, given))


@cython.cfunc
def page_rules(errors: object, threads: object) -> Rules:
    if threads is None and errors == "raise":
        return DEFAULT_RULES
    return rules_named({"errors": errors, "threads": threads})


@cython.cfunc
@cython.inline
def is_single_page(html: object, url: object, encoding: object) -> Flag:
    return (
        (isinstance(html, (bytes, str)) or (type(html) is not list and is_one_page(html)))
        and (url is None or is_single(url))
        and (encoding is None or is_single(encoding))
    )


@cython.cfunc
def apply_to_pages(emitter: Emitter, rules: Rules, html: Any, url: Any, encoding: Any) -> Any:
    """A single value of the wrong type is a mistake in the call, and not a bad row."""
    if url is not None and is_single(url):
        url_source(url, "a page's URL")
    if encoding is not None and is_single(encoding):
        encoding_source(encoding)
    inputs = [as_chunk(html) if is_single_page(html, None, None) else html, url, encoding]
    if is_single_page(html, url, encoding):
        return one_result(emitter, rules, inputs)
    return apply_to_inputs(emitter, rules, PAGE_INPUTS, inputs)


@cython.cfunc
def read_one_page(reader: PageReader, options: Index, html: Any, encoding: Any, xml: Any) -> Flag:
    page: Any = as_chunk(html)
    take_transport(reader.transport, encoding)
    options |= xml_option(xml_choice(xml), reader.transport)
    reader.largest_page = max(reader.largest_page, len(page))
    begin_document(reader.doc, options, reader.transport.charset, page)
    return end_document(reader.doc)


def extract_text(
    html: object, *, encoding: object = None, xml: object = None, threads: object = None
) -> Any:
    """The text of a page, or of each in a column, with a newline between blocks.

    `encoding` is a label or a whole `Content-Type`, and is ignored if unknown. `xml` is for XHTML
    and SVG files, and by default follows the `Content-Type`.
    """
    rules = page_rules("raise", threads)
    if not is_single_page(html, None, encoding):
        return apply_to_pages(
            page_field_emitter(TEXT_FIELD, False, xml), rules, html, None, encoding
        )
    reader = borrow_reader()
    read_one_page(reader, KEEP_TEXT, html, encoding, xml)
    reader.value.size = 0
    return last_text(
        reader, append_page_text(reader.value, reader.doc.tok, 0, reader.doc.tok.text.size)
    )


def extract_links(
    html: object,
    url: object = None,
    *,
    encoding: object = None,
    assets: Flag = False,
    xml: object = None,
    errors: object = "raise",
    threads: object = None,
) -> Any:
    """The `href` of every `a` and `area`, in source order with repeats, as a browser resolves it.

    For a column of pages, a list for each. A value that does not parse is left out. With no `url`,
    the values are decoded but not resolved. `assets` adds what the page loads, such as images,
    scripts and frames. With `errors="null"`, an invalid `url` or too many links gives None.
    """
    rules = page_rules(errors, threads)
    if not (rules.raises and is_single_page(html, url, encoding)):
        return apply_to_pages(
            page_field_emitter(URLS_FIELD, assets, xml), rules, html, url, encoding
        )
    reader = reader_for(url, None)
    read_one_page(reader, link_options(assets), html, encoding, xml)
    enter_page(reader.resolver, reader.doc)
    return last_urls(reader, reader.doc)


def page_parts(
    html: object,
    url: object = None,
    *,
    fields: object = None,
    meta: object = (),
    encoding: object = None,
    assets: Flag = False,
    xml: object = None,
    errors: object = "raise",
    threads: object = None,
) -> Any:
    """A page's title, lang, canonical, robots, text and links from one scan, or a table of them.

    `fields` picks among those six. Each name in `meta` adds the `content` of the first `meta`
    element with that `name` or `property`. The other arguments are those of `extract_links`.
    """
    given = in_order("fields", fields), in_order("meta", meta), assets, xml_choice(xml)
    emitter = cython.cast(Emitter, remembered(KNOWN_PAGE_TABLES, page_table_emitter, given))
    return apply_to_pages(emitter, page_rules(errors, threads), html, url, encoding)
