"""urlcore's functions in DuckDB's SQL. DuckDB hands them Arrow columns, a batch at a time."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from inspect import signature
from typing import Any

from urlcore._calls import Canonicalizer, find_urls, unquote
from urlcore._coerce import is_one_value
from urlcore._columns.pieces import without_row_numbers
from urlcore._html.calls import extract_links, extract_text, page_parts
from urlcore._parts import PageLink, Parts

try:
    import duckdb
    import pyarrow
    import pyarrow.compute
except ModuleNotFoundError as error:
    raise ImportError(f"urlcore.duckdb needs {error.name}; pip install {error.name}") from error

__all__ = ["register"]

PART_TYPES = {name: "USMALLINT" if name == "port" else "VARCHAR" for name in Parts._fields}
PAGE_TYPES: dict[str, Any] = {
    **dict.fromkeys(["title", "lang", "canonical"], "VARCHAR"),
    "robots": "VARCHAR[]",
    "text": "VARCHAR",
    "links": duckdb.list_type(duckdb.struct_type(dict.fromkeys(PageLink._fields, "VARCHAR"))),
}


def register(
    connection: duckdb.DuckDBPyConnection,
    *,
    private_suffixes: bool = True,
    signed: bool = False,
    **options: Any,
) -> None:
    """Add these functions to a database. A second call on the same connection replaces them.

        url_canonicalize(url)   url_domain(url)   url_query_param(url, name)
        url_fingerprint(url)    url_parts(url)    url_resolve(href, base)
        url_why_invalid(url)    url_find(text)    url_unquote(text)
        html_text(html)         html_links(html, url)   html_parts(html, url)

    The options are those of `Canonicalizer`. `private_suffixes` is as for `domain`, and `signed`
    makes a fingerprint a BIGINT in place of a UBIGINT. The `html_` functions take a VARCHAR or a
    BLOB, and of the options only `errors` and `threads` concern them.
    """
    if not is_one_value(options.get("base")):
        raise TypeError("in SQL, base is one URL and not a column")
    checked = (("base", options.get("base")), *Canonicalizer(**options).options.items())
    # By default DuckDB would refuse a null result, which a bad URL or an absent part gives.
    settings: Any = {"type": "arrow", "null_handling": "special"}
    for name, (function, result) in _functions(checked, private_suffixes, signed).items():
        with suppress(duckdb.InvalidInputException):  # This connection had not added it.
            connection.remove_function(name)
        # With no types given, DuckDB passes any. A function cannot have two signatures.
        count = len(signature(function).parameters)
        arguments: Any = None if name.startswith("html_") else ["VARCHAR"] * count
        try:
            connection.create_function(name, function, arguments, result, **settings)
        except duckdb.CatalogException as error:
            raise ValueError(
                f"the database already has {name}, from another connection or cursor; "
                "call register once for a database, since all its connections share the functions"
            ) from error


@cache
def _functions(
    options: tuple[tuple[str, Any], ...], private_suffixes: bool, signed: bool
) -> dict[str, tuple[Callable[..., Any], Any]]:
    """Each function and the type of its result, by name.

    The cache keeps them alive. DuckDB lets go of a function when the connection that added it
    closes, though the database's other connections can still call it.
    """
    calls = Canonicalizer(**dict(options))
    calls.domain([], private_suffixes=private_suffixes)  # A wrong value is refused here.

    with_a_base: Any = calls.options | {"default_scheme": None}  # The base gives the scheme.
    resolving = Canonicalizer(**with_a_base)
    threads = calls.options["threads"]
    for_pages = {"errors": calls.options["errors"], "threads": threads}

    # DuckDB counts a function's parameters, so the optional ones are hidden behind lambdas.
    functions: dict[str, tuple[Callable[..., Any], Any]] = {
        "url_canonicalize": (lambda urls: calls(urls), "VARCHAR"),
        "url_resolve": (lambda hrefs, bases: resolving(hrefs, bases), "VARCHAR"),
        "url_why_invalid": (lambda urls: calls.why_invalid(urls), "VARCHAR"),
        "url_fingerprint": (
            lambda urls: calls.fingerprint(urls, signed=signed),
            "BIGINT" if signed else "UBIGINT",
        ),
        "url_domain": (
            lambda urls: calls.domain(urls, private_suffixes=private_suffixes),
            "VARCHAR",
        ),
        "url_parts": (
            lambda urls: _structs(calls.parts(urls, private_suffixes=private_suffixes), "path"),
            duckdb.struct_type(PART_TYPES),
        ),
        "url_query_param": (lambda urls, names: _query_values(calls, urls, names), "VARCHAR"),
        "url_unquote": (lambda texts: unquote(texts, threads=threads), "VARCHAR"),
        "url_find": (lambda texts: find_urls(texts, threads=threads), "VARCHAR[]"),
        "html_text": (lambda html: extract_text(html, threads=threads), "VARCHAR"),
        "html_links": (lambda html, url: extract_links(html, url, **for_pages), "VARCHAR[]"),
        "html_parts": (
            lambda html, url: _structs(page_parts(html, url, **for_pages), "text"),
            duckdb.struct_type(PAGE_TYPES),
        ),
    }
    return {name: (without_row_numbers(call), kind) for name, (call, kind) in functions.items()}


def _whole(column: pyarrow.ChunkedArray) -> Any:
    """`combine_chunks` would copy even a single chunk, which is what DuckDB sends."""
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def _structs(table: pyarrow.Table, required: str) -> Any:
    """A struct is null where the `required` column is, which every good row has."""
    column = _whole(table[required])
    mask = column.is_null() if column.null_count else None
    columns = list(map(_whole, table.columns))
    return pyarrow.StructArray.from_arrays(columns, table.column_names, mask=mask)


@lru_cache(maxsize=32)
def _repeated(name: str, kind: pyarrow.DataType, count: int) -> Any:
    return pyarrow.array([name] * count, kind)


def _query_values(
    calls: Canonicalizer, urls: pyarrow.ChunkedArray, names: pyarrow.ChunkedArray
) -> Any:
    """The name is usually a constant, but it may differ from row to row."""
    first = names[0].as_py() if len(names) else None
    if first is not None:
        # The length is rounded up, so that the batches after a filter share a few cached arrays.
        constant = _repeated(first, names.type, 1 << (len(names) - 1).bit_length())
        if _whole(names).equals(constant.slice(0, len(names))):
            return calls.query_params(urls, first)
    # Sorting the rows by name makes one call for each name enough.
    text = pyarrow.large_string()  # DuckDB may send string views, which pyarrow cannot sort.
    names = names.cast(text).combine_chunks()
    order = pyarrow.compute.sort_indices(names)  # The nulls come last.
    urls = urls.cast(text).combine_chunks().take(order)
    values, start = [], 0
    for run in names.take(order).value_counts().to_pylist():
        name, rows = run["values"], urls.slice(start, run["counts"])
        values.append(
            pyarrow.nulls(len(rows), text) if name is None else calls.query_params(rows, name)
        )
        start += len(rows)
    return pyarrow.chunked_array(values, text).take(pyarrow.compute.sort_indices(order))
