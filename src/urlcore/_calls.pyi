# Columns of optional libraries are matched by shape, so these types hold whichever are installed.
# A string is also an iterable, so the overloads overlap, and the first that fits is meant.
# mypy: disable-error-code="overload-overlap"

from collections.abc import Iterable
from typing import Any, Generic, Literal, Protocol, TypeAlias, TypedDict, Unpack, overload

import numpy
from numpy.typing import NDArray
from typing_extensions import TypeVar

from urlcore._parts import Parts
from urlcore._url import URL

_One: TypeAlias = str | bytes | bytearray | URL
_Base: TypeAlias = _One | Iterable[Any] | None
_OneParts: TypeAlias = Parts[str | None, int | None]

class _Series(Protocol):
    def to_frame(self) -> Any: ...

class _ArrowArray(Protocol):
    def to_pylist(self) -> Any: ...

_Table = TypeVar("_Table", covariant=True)

class _SeriesOf(Protocol[_Table]):
    def to_frame(self) -> _Table: ...

_Column = TypeVar("_Column", bound=_Series | _ArrowArray)

class _Options(TypedDict, total=False):
    schemes: Iterable[str] | None
    default_scheme: str | None
    normalize_escapes: bool
    drop_fragment: bool
    drop_userinfo: bool
    drop_params: Iterable[str]
    sort_query: bool
    strict: bool
    threads: int | None

class _AnyOptions(_Options, total=False):
    errors: str

@overload
def canonicalize(
    urls: _One,
    base: _One | None = None,
    *,
    errors: Literal["raise"] = "raise",
    **options: Unpack[_Options],
) -> str: ...
@overload
def canonicalize(
    urls: _One, base: _One | None = None, **options: Unpack[_AnyOptions]
) -> str | None: ...
@overload
def canonicalize(urls: _Column, base: _Base = None, **options: Unpack[_AnyOptions]) -> _Column: ...
@overload
def canonicalize(
    urls: NDArray[Any], base: _Base = None, **options: Unpack[_AnyOptions]
) -> NDArray[Any]: ...
@overload
def canonicalize(
    urls: tuple[_One, ...],
    base: _Base = None,
    *,
    errors: Literal["raise"] = "raise",
    **options: Unpack[_Options],
) -> tuple[str, ...]: ...
@overload
def canonicalize(
    urls: tuple[Any, ...], base: _Base = None, **options: Unpack[_AnyOptions]
) -> tuple[str | None, ...]: ...
@overload
def canonicalize(
    urls: Iterable[_One],
    base: _Base = None,
    *,
    errors: Literal["raise"] = "raise",
    **options: Unpack[_Options],
) -> list[str]: ...
@overload
def canonicalize(
    urls: Iterable[Any], base: _Base = None, **options: Unpack[_AnyOptions]
) -> list[str | None]: ...
@overload
def fingerprint(
    urls: _One,
    base: _One | None = None,
    *,
    signed: bool = False,
    errors: Literal["raise"] = "raise",
    **options: Unpack[_Options],
) -> int: ...
@overload
def fingerprint(
    urls: _One, base: _One | None = None, *, signed: bool = False, **options: Unpack[_AnyOptions]
) -> int | None: ...
@overload
def fingerprint(
    urls: _Column, base: _Base = None, *, signed: bool = False, **options: Unpack[_AnyOptions]
) -> _Column: ...
@overload
def fingerprint(
    urls: NDArray[Any], base: _Base = None, *, signed: bool = False, **options: Unpack[_AnyOptions]
) -> NDArray[numpy.uint64 | numpy.int64]: ...
@overload
def fingerprint(
    urls: tuple[_One, ...],
    base: _Base = None,
    *,
    signed: bool = False,
    errors: Literal["raise"] = "raise",
    **options: Unpack[_Options],
) -> tuple[int, ...]: ...
@overload
def fingerprint(
    urls: tuple[Any, ...],
    base: _Base = None,
    *,
    signed: bool = False,
    **options: Unpack[_AnyOptions],
) -> tuple[int | None, ...]: ...
@overload
def fingerprint(
    urls: Iterable[_One],
    base: _Base = None,
    *,
    signed: bool = False,
    errors: Literal["raise"] = "raise",
    **options: Unpack[_Options],
) -> list[int]: ...
@overload
def fingerprint(
    urls: Iterable[Any], base: _Base = None, *, signed: bool = False, **options: Unpack[_AnyOptions]
) -> list[int | None]: ...
@overload
def parts(urls: _One, base: _One | None = None, **options: Unpack[_AnyOptions]) -> _OneParts: ...
@overload
def parts(
    urls: _SeriesOf[_Table], base: _Base = None, **options: Unpack[_AnyOptions]
) -> _Table: ...
@overload
def parts(urls: _ArrowArray, base: _Base = None, **options: Unpack[_AnyOptions]) -> Any: ...
@overload
def parts(
    urls: NDArray[Any], base: _Base = None, **options: Unpack[_AnyOptions]
) -> Parts[NDArray[Any], NDArray[Any]]: ...
@overload
def parts(
    urls: tuple[Any, ...], base: _Base = None, **options: Unpack[_AnyOptions]
) -> Parts[tuple[str | None, ...], tuple[int | None, ...]]: ...
@overload
def parts(
    urls: Iterable[Any], base: _Base = None, **options: Unpack[_AnyOptions]
) -> Parts[list[str | None], list[int | None]]: ...

_Errors = TypeVar("_Errors", bound=str, covariant=True, default=str)

class Canonicalizer(Generic[_Errors]):
    @overload
    def __init__(
        self: Canonicalizer[Literal["raise"]],
        base: _Base = None,
        *,
        errors: Literal["raise"] = "raise",
        **options: Unpack[_Options],
    ) -> None: ...
    @overload
    def __init__(
        self: Canonicalizer[str], base: _Base = None, **options: Unpack[_AnyOptions]
    ) -> None: ...
    @property
    def options(self) -> dict[str, Any]: ...
    def lines(self, block: bytes) -> tuple[bytes, int, list[tuple[int, bytes]]]: ...
    @overload
    def __call__(
        self: Canonicalizer[Literal["raise"]], urls: _One, base: _One | None = None
    ) -> str: ...
    @overload
    def __call__(self, urls: _One, base: _One | None = None) -> str | None: ...
    @overload
    def __call__(self, urls: _Column, base: _Base = None) -> _Column: ...
    @overload
    def __call__(self, urls: NDArray[Any], base: _Base = None) -> NDArray[Any]: ...
    @overload
    def __call__(
        self: Canonicalizer[Literal["raise"]], urls: tuple[_One, ...], base: _Base = None
    ) -> tuple[str, ...]: ...
    @overload
    def __call__(self, urls: tuple[Any, ...], base: _Base = None) -> tuple[str | None, ...]: ...
    @overload
    def __call__(
        self: Canonicalizer[Literal["raise"]], urls: Iterable[_One], base: _Base = None
    ) -> list[str]: ...
    @overload
    def __call__(self, urls: Iterable[Any], base: _Base = None) -> list[str | None]: ...
    @overload
    def fingerprint(
        self: Canonicalizer[Literal["raise"]],
        urls: _One,
        base: _One | None = None,
        *,
        signed: bool = False,
    ) -> int: ...
    @overload
    def fingerprint(
        self, urls: _One, base: _One | None = None, *, signed: bool = False
    ) -> int | None: ...
    @overload
    def fingerprint(
        self, urls: _Column, base: _Base = None, *, signed: bool = False
    ) -> _Column: ...
    @overload
    def fingerprint(
        self, urls: NDArray[Any], base: _Base = None, *, signed: bool = False
    ) -> NDArray[numpy.uint64 | numpy.int64]: ...
    @overload
    def fingerprint(
        self: Canonicalizer[Literal["raise"]],
        urls: tuple[_One, ...],
        base: _Base = None,
        *,
        signed: bool = False,
    ) -> tuple[int, ...]: ...
    @overload
    def fingerprint(
        self, urls: tuple[Any, ...], base: _Base = None, *, signed: bool = False
    ) -> tuple[int | None, ...]: ...
    @overload
    def fingerprint(
        self: Canonicalizer[Literal["raise"]],
        urls: Iterable[_One],
        base: _Base = None,
        *,
        signed: bool = False,
    ) -> list[int]: ...
    @overload
    def fingerprint(
        self, urls: Iterable[Any], base: _Base = None, *, signed: bool = False
    ) -> list[int | None]: ...
    @overload
    def parts(self, urls: _One, base: _One | None = None) -> _OneParts: ...
    @overload
    def parts(self, urls: _SeriesOf[_Table], base: _Base = None) -> _Table: ...
    @overload
    def parts(self, urls: _ArrowArray, base: _Base = None) -> Any: ...
    @overload
    def parts(
        self, urls: NDArray[Any], base: _Base = None
    ) -> Parts[NDArray[Any], NDArray[Any]]: ...
    @overload
    def parts(
        self, urls: tuple[Any, ...], base: _Base = None
    ) -> Parts[tuple[str | None, ...], tuple[int | None, ...]]: ...
    @overload
    def parts(
        self, urls: Iterable[Any], base: _Base = None
    ) -> Parts[list[str | None], list[int | None]]: ...
