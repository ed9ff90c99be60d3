# The type of each call's result follows that of its input, as in ../_calls.pyi.
# mypy: disable-error-code="overload-overlap"

from collections.abc import Iterable
from typing import Any, Literal, TypeAlias, TypedDict, Unpack, overload

import pyarrow

from urlcore._calls import (
    _Array,
    _ArrowArray,
    _Base,
    _Column,
    _Expr,
    _Fields,
    _OneBase,
    _Series,
    _Table,
)

_Page: TypeAlias = str | bytes | bytearray | memoryview

class _Reading(TypedDict, total=False):
    xml: bool | None
    threads: int | None

class _OneText(_Reading, total=False):
    encoding: str | bytes | None

class _Texts(_Reading, total=False):
    encoding: _Base

class _OneLinks(_OneText, total=False):
    assets: bool

class _Links(_Texts, total=False):
    assets: bool
    errors: str

class _Parts(_Links, total=False):
    fields: Iterable[str] | None
    meta: Iterable[str]

def decode_text(data: bytes | bytearray, encoding: str | None = None) -> str: ...
@overload
def extract_text(html: _Page, **options: Unpack[_OneText]) -> str: ...
@overload
def extract_text(html: _Column, **options: Unpack[_Texts]) -> _Column: ...
@overload
def extract_text(html: _Array, **options: Unpack[_Texts]) -> _Array: ...
@overload
def extract_text(html: tuple[Any, ...], **options: Unpack[_Texts]) -> tuple[str | None, ...]: ...
@overload
def extract_text(html: Iterable[_Page], **options: Unpack[_Texts]) -> list[str]: ...
@overload
def extract_text(html: Iterable[Any], **options: Unpack[_Texts]) -> list[str | None]: ...
@overload
def extract_links(
    html: _Page,
    url: _OneBase = None,
    *,
    errors: Literal["raise"] = "raise",
    **options: Unpack[_OneLinks],
) -> list[str]: ...
@overload
def extract_links(
    html: _Page, url: _OneBase = None, *, errors: str, **options: Unpack[_OneLinks]
) -> list[str] | None: ...
@overload
def extract_links(html: _Column, url: _Base = None, **options: Unpack[_Links]) -> _Column: ...
@overload
def extract_links(html: _Array, url: _Base = None, **options: Unpack[_Links]) -> _Array: ...
@overload
def extract_links(
    html: tuple[Any, ...], url: _Base = None, **options: Unpack[_Links]
) -> tuple[list[str] | None, ...]: ...
@overload
def extract_links(
    html: Iterable[Any], url: _Base = None, **options: Unpack[_Links]
) -> list[list[str] | None]: ...
@overload
def page_parts(html: _Series[_Table], url: _Base = None, **options: Unpack[_Parts]) -> _Table: ...
@overload
def page_parts(html: _Expr, url: _Base = None, **options: Unpack[_Parts]) -> _Expr: ...
@overload
def page_parts(
    html: _ArrowArray, url: _Base = None, **options: Unpack[_Parts]
) -> pyarrow.Table: ...
@overload
def page_parts(
    html: _Page | Iterable[Any], url: _Base = None, **options: Unpack[_Parts]
) -> _Fields: ...
