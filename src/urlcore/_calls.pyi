# Columns of optional libraries are matched by shape, so these types hold whichever are installed.
# A string is also an iterable, so the overloads overlap, and the first that fits is meant.
# mypy: disable-error-code="overload-overlap"

from collections.abc import Iterable
from typing import Any, Generic, Literal, Never, Protocol, TypeAlias, TypedDict, Unpack, overload

import numpy
import pandas
import pyarrow
from numpy.typing import NDArray
from typing_extensions import TypeVar

from urlcore._parts import Parts
from urlcore._url import URL

_One: TypeAlias = str | bytes | bytearray | URL
_OneBase: TypeAlias = _One | None
_Base: TypeAlias = _One | Iterable[Any] | None
_Array: TypeAlias = NDArray[Any]
_Words: TypeAlias = NDArray[numpy.uint64 | numpy.int64]
_OneParts: TypeAlias = Parts[str | None, int | None]
_TupleParts: TypeAlias = Parts[tuple[str | None, ...], tuple[int | None, ...]]
_ListParts: TypeAlias = Parts[list[str | None], list[int | None]]
_Table = TypeVar("_Table", covariant=True)

class _Series(Protocol[_Table]):
    def to_frame(self) -> _Table: ...

class _PandasSeries(_Series[Any], Protocol):
    @property
    def iloc(self) -> Any: ...

class _PolarsSeries(_Series[Any], Protocol):
    def to_arrow(self) -> Any: ...

class _ArrowArray(Protocol):
    def to_pylist(self) -> Any: ...

_Library: TypeAlias = _Series[Any] | _ArrowArray
_Column = TypeVar("_Column", bound=_Library)
_Polars = TypeVar("_Polars", bound=_PolarsSeries)

class _Common(TypedDict, total=False):
    schemes: Iterable[str] | None
    default_scheme: str | None
    normalize_escapes: bool
    drop_fragment: bool
    drop_userinfo: bool
    drop_params: Iterable[str]
    sort_query: bool
    strict: bool
    threads: int | None

class _Raising(_Common, total=False):
    errors: Literal["raise"]

class _Options(_Common, total=False):
    errors: str

class _Signed(TypedDict, total=False):
    signed: bool

class _SignedRaising(_Signed, _Raising): ...
class _SignedOptions(_Signed, _Options): ...

@overload
def canonicalize(urls: _One, base: _OneBase = None, **options: Unpack[_Raising]) -> str: ...
@overload
def canonicalize(urls: _One, base: _OneBase = None, **options: Unpack[_Options]) -> str | None: ...
@overload
def canonicalize(urls: _Column, base: _Base = None, **options: Unpack[_Options]) -> _Column: ...
@overload
def canonicalize(urls: _Array, base: _Base = None, **options: Unpack[_Options]) -> _Array: ...
@overload
def canonicalize(
    urls: tuple[_One, ...], base: _Base = None, **options: Unpack[_Raising]
) -> tuple[str, ...]: ...
@overload
def canonicalize(
    urls: tuple[Any, ...], base: _Base = None, **options: Unpack[_Options]
) -> tuple[str | None, ...]: ...
@overload
def canonicalize(
    urls: Iterable[_One], base: _Base = None, **options: Unpack[_Raising]
) -> list[str]: ...
@overload
def canonicalize(
    urls: Iterable[Any], base: _Base = None, **options: Unpack[_Options]
) -> list[str | None]: ...
@overload
def fingerprint(urls: _One, base: _OneBase = None, **options: Unpack[_SignedRaising]) -> int: ...
@overload
def fingerprint(
    urls: _One, base: _OneBase = None, **options: Unpack[_SignedOptions]
) -> int | None: ...
@overload
def fingerprint(
    urls: _PandasSeries, base: _Base = None, **options: Unpack[_SignedOptions]
) -> pandas.Series[int]: ...
@overload
def fingerprint(
    urls: _Polars, base: _Base = None, **options: Unpack[_SignedOptions]
) -> _Polars: ...
@overload
def fingerprint(urls: _Library, base: _Base = None, **options: Unpack[_SignedOptions]) -> Any: ...
@overload
def fingerprint(urls: _Array, base: _Base = None, **options: Unpack[_SignedOptions]) -> _Words: ...
@overload
def fingerprint(
    urls: tuple[_One, ...], base: _Base = None, **options: Unpack[_SignedRaising]
) -> tuple[int, ...]: ...
@overload
def fingerprint(
    urls: tuple[Any, ...], base: _Base = None, **options: Unpack[_SignedOptions]
) -> tuple[int | None, ...]: ...
@overload
def fingerprint(
    urls: Iterable[_One], base: _Base = None, **options: Unpack[_SignedRaising]
) -> list[int]: ...
@overload
def fingerprint(
    urls: Iterable[Any], base: _Base = None, **options: Unpack[_SignedOptions]
) -> list[int | None]: ...
@overload
def parts(urls: _One, base: _OneBase = None, **options: Unpack[_Options]) -> _OneParts: ...
@overload
def parts(urls: _Series[_Table], base: _Base = None, **options: Unpack[_Options]) -> _Table: ...
@overload
def parts(urls: _ArrowArray, base: _Base = None, **options: Unpack[_Options]) -> pyarrow.Table: ...
@overload
def parts(
    urls: _Array, base: _Base = None, **options: Unpack[_Options]
) -> Parts[_Array, _Array]: ...
@overload
def parts(
    urls: tuple[Any, ...], base: _Base = None, **options: Unpack[_Options]
) -> _TupleParts: ...
@overload
def parts(urls: Iterable[Any], base: _Base = None, **options: Unpack[_Options]) -> _ListParts: ...

# What a bad URL gives: None, or nothing if it raises.
_Bad = TypeVar("_Bad", covariant=True, default=None)

class Canonicalizer(Generic[_Bad]):
    @overload
    def __init__(
        self: Canonicalizer[Never], base: _Base = None, **options: Unpack[_Raising]
    ) -> None: ...
    @overload
    def __init__(
        self: Canonicalizer[None], base: _Base = None, **options: Unpack[_Options]
    ) -> None: ...
    @property
    def options(self) -> dict[str, Any]: ...
    def lines(self, block: bytes) -> tuple[bytes, int, list[tuple[int, bytes]]]: ...
    @overload
    def __call__(self, urls: _One, base: _OneBase = None) -> str | _Bad: ...
    @overload
    def __call__(self, urls: _Column, base: _Base = None) -> _Column: ...
    @overload
    def __call__(self, urls: _Array, base: _Base = None) -> _Array: ...
    @overload
    def __call__(self, urls: tuple[_One, ...], base: _Base = None) -> tuple[str | _Bad, ...]: ...
    @overload
    def __call__(self, urls: tuple[Any, ...], base: _Base = None) -> tuple[str | None, ...]: ...
    @overload
    def __call__(self, urls: Iterable[_One], base: _Base = None) -> list[str | _Bad]: ...
    @overload
    def __call__(self, urls: Iterable[Any], base: _Base = None) -> list[str | None]: ...
    @overload
    def fingerprint(
        self, urls: _One, base: _OneBase = None, *, signed: bool = False
    ) -> int | _Bad: ...
    @overload
    def fingerprint(
        self, urls: _PandasSeries, base: _Base = None, *, signed: bool = False
    ) -> pandas.Series[int]: ...
    @overload
    def fingerprint(
        self, urls: _Polars, base: _Base = None, *, signed: bool = False
    ) -> _Polars: ...
    @overload
    def fingerprint(self, urls: _Library, base: _Base = None, *, signed: bool = False) -> Any: ...
    @overload
    def fingerprint(self, urls: _Array, base: _Base = None, *, signed: bool = False) -> _Words: ...
    @overload
    def fingerprint(
        self, urls: tuple[_One, ...], base: _Base = None, *, signed: bool = False
    ) -> tuple[int | _Bad, ...]: ...
    @overload
    def fingerprint(
        self, urls: tuple[Any, ...], base: _Base = None, *, signed: bool = False
    ) -> tuple[int | None, ...]: ...
    @overload
    def fingerprint(
        self, urls: Iterable[_One], base: _Base = None, *, signed: bool = False
    ) -> list[int | _Bad]: ...
    @overload
    def fingerprint(
        self, urls: Iterable[Any], base: _Base = None, *, signed: bool = False
    ) -> list[int | None]: ...
    @overload
    def parts(self, urls: _One, base: _OneBase = None) -> _OneParts: ...
    @overload
    def parts(self, urls: _Series[_Table], base: _Base = None) -> _Table: ...
    @overload
    def parts(self, urls: _ArrowArray, base: _Base = None) -> pyarrow.Table: ...
    @overload
    def parts(self, urls: _Array, base: _Base = None) -> Parts[_Array, _Array]: ...
    @overload
    def parts(self, urls: tuple[Any, ...], base: _Base = None) -> _TupleParts: ...
    @overload
    def parts(self, urls: Iterable[Any], base: _Base = None) -> _ListParts: ...
