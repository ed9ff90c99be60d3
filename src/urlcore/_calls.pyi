# The type of each call's result follows that of its input.
#
# Columns of optional libraries are matched by shape, so these types hold whichever are installed.
# A string is also an iterable, so the overloads overlap, and the first that fits is meant.
# mypy: disable-error-code="overload-overlap"

from collections.abc import Callable, Iterable
from typing import (
    Any,
    Concatenate,
    Generic,
    Literal,
    Never,
    ParamSpec,
    Protocol,
    TypeAlias,
    TypedDict,
    Unpack,
    overload,
)

import numpy
import pandas
import pyarrow
from numpy.typing import NDArray
from typing_extensions import TypeVar

from urlcore._parts import Fields, Parts
from urlcore._url import URL

_One: TypeAlias = str | bytes | bytearray | URL
_OneBase: TypeAlias = _One | None
_Base: TypeAlias = _One | Iterable[Any] | _Expression | None
_Array: TypeAlias = NDArray[Any]
_Words: TypeAlias = NDArray[numpy.uint64 | numpy.int64]
_Table = TypeVar("_Table", covariant=True)

class _Series(Protocol[_Table]):
    def to_frame(self) -> _Table: ...

class _PandasSeries(_Series[Any], Protocol):
    @property
    def iloc(self) -> Any: ...

class _PolarsSeries(_Series[Any], Protocol):
    def to_arrow(self) -> Any: ...

class _Expression(Protocol):
    @property
    def over(self) -> Any: ...
    @property
    def map_batches(self) -> Any: ...

class _ArrowArray(Protocol):
    def to_pylist(self) -> Any: ...

class _Fields(Fields):
    def __getattr__(self, name: str) -> Any: ...

_Library: TypeAlias = _Series[Any] | _ArrowArray | _Expression
_Column = TypeVar("_Column", bound=_Library)
_Polars = TypeVar("_Polars", bound=_PolarsSeries | _Expression)
_Expr = TypeVar("_Expr", bound=_Expression)

class _Common(TypedDict, total=False):
    schemes: Iterable[str] | None
    default_scheme: str | None
    normalize_escapes: bool
    drop_fragment: bool
    drop_userinfo: bool
    drop_params: Iterable[str]
    keep_params: Iterable[str] | None
    merge: Iterable[str]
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

# `errors="null"` changes the results of these three, so they have overloads of their own.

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
def from_request(
    hosts: _One, targets: _One, *, scheme: str = "https", **options: Unpack[_Options]
) -> str | None: ...
@overload
def from_request(
    hosts: _Base, targets: _Column, *, scheme: _Base = "https", **options: Unpack[_Options]
) -> _Column: ...
@overload
def from_request(
    hosts: _Column, targets: _One, *, scheme: _Base = "https", **options: Unpack[_Options]
) -> _Column: ...
@overload
def from_request(
    hosts: _Base, targets: list[Any], *, scheme: _Base = "https", **options: Unpack[_Options]
) -> list[str | None]: ...
@overload
def from_request(
    hosts: _Base, targets: _Base, *, scheme: _Base = "https", **options: Unpack[_Options]
) -> Any: ...

# The other calls are declared for one URL, and a decorator gives each the overloads for columns.
# `_P` stands for the call's further parameters, and `_Value` for its result for one URL.

_P = ParamSpec("_P")
_Value = TypeVar("_Value")
_Pandas = TypeVar("_Pandas")
_NumPy = TypeVar("_NumPy")

# A column of text.
class _Texts(Protocol[_P, _Value]):
    @overload
    def __call__(self, urls: _One, *args: _P.args, **kw: _P.kwargs) -> _Value: ...
    @overload
    def __call__(self, urls: _Column, *args: _P.args, **kw: _P.kwargs) -> _Column: ...
    @overload
    def __call__(self, urls: _Array, *args: _P.args, **kw: _P.kwargs) -> _Array: ...
    @overload
    def __call__(
        self, urls: tuple[_One, ...], *args: _P.args, **kw: _P.kwargs
    ) -> tuple[_Value, ...]: ...
    @overload
    def __call__(
        self, urls: tuple[Any, ...], *args: _P.args, **kw: _P.kwargs
    ) -> tuple[_Value | None, ...]: ...
    @overload
    def __call__(self, urls: Iterable[_One], *args: _P.args, **kw: _P.kwargs) -> list[_Value]: ...
    @overload
    def __call__(
        self, urls: Iterable[Any], *args: _P.args, **kw: _P.kwargs
    ) -> list[_Value | None]: ...

# A column of numbers or booleans.
class _Numbers(Protocol[_P, _Value, _Pandas, _NumPy]):
    @overload
    def __call__(self, urls: _One, *args: _P.args, **kw: _P.kwargs) -> _Value: ...
    @overload
    def __call__(self, urls: _PandasSeries, *args: _P.args, **kw: _P.kwargs) -> _Pandas: ...
    @overload
    def __call__(self, urls: _Polars, *args: _P.args, **kw: _P.kwargs) -> _Polars: ...
    @overload
    def __call__(self, urls: _Library, *args: _P.args, **kw: _P.kwargs) -> Any: ...
    @overload
    def __call__(self, urls: _Array, *args: _P.args, **kw: _P.kwargs) -> _NumPy: ...
    @overload
    def __call__(
        self, urls: tuple[_One, ...], *args: _P.args, **kw: _P.kwargs
    ) -> tuple[_Value, ...]: ...
    @overload
    def __call__(
        self, urls: tuple[Any, ...], *args: _P.args, **kw: _P.kwargs
    ) -> tuple[_Value | None, ...]: ...
    @overload
    def __call__(self, urls: Iterable[_One], *args: _P.args, **kw: _P.kwargs) -> list[_Value]: ...
    @overload
    def __call__(
        self, urls: Iterable[Any], *args: _P.args, **kw: _P.kwargs
    ) -> list[_Value | None]: ...

# A library's table, or else a tuple of columns.
class _PartTables(Protocol[_P]):
    @overload
    def __call__(
        self, urls: _One, base: _Base = None, fields: None = None, *args: _P.args, **kw: _P.kwargs
    ) -> Parts[str | None, int | None]: ...
    @overload
    def __call__(
        self,
        urls: _One,
        base: _Base = None,
        fields: Iterable[str] | None = None,
        *args: _P.args,
        **kw: _P.kwargs,
    ) -> _Fields: ...
    @overload
    def __call__(
        self,
        urls: _Series[_Table],
        base: _Base = None,
        fields: Iterable[str] | None = None,
        *args: _P.args,
        **kw: _P.kwargs,
    ) -> _Table: ...
    @overload
    def __call__(
        self,
        urls: _Expr,
        base: _Base = None,
        fields: Iterable[str] | None = None,
        *args: _P.args,
        **kw: _P.kwargs,
    ) -> _Expr: ...
    @overload
    def __call__(
        self,
        urls: _ArrowArray,
        base: _Base = None,
        fields: Iterable[str] | None = None,
        *args: _P.args,
        **kw: _P.kwargs,
    ) -> pyarrow.Table: ...
    @overload
    def __call__(
        self, urls: _Array, base: _Base = None, fields: None = None, *args: _P.args, **kw: _P.kwargs
    ) -> Parts[_Array, _Array]: ...
    @overload
    def __call__(
        self,
        urls: tuple[Any, ...],
        base: _Base = None,
        fields: None = None,
        *args: _P.args,
        **kw: _P.kwargs,
    ) -> Parts[tuple[str | None, ...], tuple[int | None, ...]]: ...
    @overload
    def __call__(
        self,
        urls: Iterable[Any],
        base: _Base = None,
        fields: None = None,
        *args: _P.args,
        **kw: _P.kwargs,
    ) -> Parts[list[str | None], list[int | None]]: ...
    @overload
    def __call__(
        self,
        urls: Iterable[Any],
        base: _Base = None,
        fields: Iterable[str] | None = None,
        *args: _P.args,
        **kw: _P.kwargs,
    ) -> _Fields: ...

# A column of text for one name, and a table for several.
class _QueryValues(Protocol[_P]):
    @overload
    def __call__(self, urls: _One, names: str, *args: _P.args, **kw: _P.kwargs) -> str | None: ...
    @overload
    def __call__(self, urls: _Column, names: str, *args: _P.args, **kw: _P.kwargs) -> _Column: ...
    @overload
    def __call__(self, urls: _Array, names: str, *args: _P.args, **kw: _P.kwargs) -> _Array: ...
    @overload
    def __call__(
        self, urls: tuple[Any, ...], names: str, *args: _P.args, **kw: _P.kwargs
    ) -> tuple[str | None, ...]: ...
    @overload
    def __call__(
        self, urls: Iterable[Any], names: str, *args: _P.args, **kw: _P.kwargs
    ) -> list[str | None]: ...
    @overload
    def __call__(
        self, urls: _Series[_Table], names: Iterable[str], *args: _P.args, **kw: _P.kwargs
    ) -> _Table: ...
    @overload
    def __call__(
        self, urls: _Expr, names: Iterable[str], *args: _P.args, **kw: _P.kwargs
    ) -> _Expr: ...
    @overload
    def __call__(
        self, urls: _ArrowArray, names: Iterable[str], *args: _P.args, **kw: _P.kwargs
    ) -> pyarrow.Table: ...
    @overload
    def __call__(
        self, urls: _One | Iterable[Any], names: Iterable[str], *args: _P.args, **kw: _P.kwargs
    ) -> _Fields: ...

_After1: TypeAlias = Callable[Concatenate[Any, _P], _Value]
_After2: TypeAlias = Callable[Concatenate[Any, Any, _P], _Value]
_After3: TypeAlias = Callable[Concatenate[Any, Any, Any, _P], _Value]

def _texts(call: _After1[_P, _Value]) -> _Texts[_P, _Value]: ...
def _part_tables(call: _After2[_P, Any]) -> _PartTables[_P]: ...
def _query_values(call: _After2[_P, Any]) -> _QueryValues[_P]: ...

# The same for methods, whose `self` goes too.
def _own_texts(call: _After2[_P, _Value]) -> _Texts[_P, _Value]: ...
def _own_part_tables(call: _After3[_P, Any]) -> _PartTables[_P]: ...
def _own_query_values(call: _After3[_P, Any]) -> _QueryValues[_P]: ...
def _own_words(call: _After2[_P, _Value]) -> _Numbers[_P, _Value, pandas.Series[int], _Words]: ...
def _own_flags(
    call: _After2[_P, _Value],
) -> _Numbers[_P, _Value, pandas.Series[bool], NDArray[numpy.bool_]]: ...
@_texts
def domain(
    urls: _One, base: _Base = None, *, private_suffixes: bool = True, **options: Unpack[_Options]
) -> str | None: ...
@_part_tables
def parts(
    urls: _One, base: _Base = None, *, private_suffixes: bool = True, **options: Unpack[_Options]
) -> Any: ...
@_query_values
def query_params(
    urls: _One, names: str, base: _Base = None, **options: Unpack[_Options]
) -> Any: ...
@_texts
def unquote(texts: _One, *, threads: int | None = None) -> str: ...
@_texts
def hide_password(url: _One) -> str: ...
@_texts
def find_urls(texts: _One, *, threads: int | None = None) -> list[str]: ...
@_texts
def why_invalid(urls: _One, base: _Base = None, **options: Unpack[_Options]) -> str | None: ...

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
    @_own_texts
    def __call__(self, urls: _One, base: _Base = None) -> str | _Bad: ...
    @_own_words
    def fingerprint(
        self, urls: _One, base: _Base = None, *, signed: bool = False
    ) -> int | _Bad: ...
    @_own_texts
    def domain(
        self, urls: _One, base: _Base = None, *, private_suffixes: bool = True
    ) -> str | None: ...
    @_own_part_tables
    def parts(self, urls: _One, base: _Base = None, *, private_suffixes: bool = True) -> Any: ...
    @_own_query_values
    def query_params(self, urls: _One, names: str, base: _Base = None) -> Any: ...
    @_own_texts
    def why_invalid(self, urls: _One, base: _Base = None) -> str | None: ...
    @overload
    def from_request(self, hosts: _One, targets: _One, *, scheme: str = "https") -> str | None: ...
    @overload
    def from_request(
        self, hosts: _Base, targets: _Column, *, scheme: _Base = "https"
    ) -> _Column: ...
    @overload
    def from_request(
        self, hosts: _Column, targets: _One, *, scheme: _Base = "https"
    ) -> _Column: ...
    @overload
    def from_request(
        self, hosts: _Base, targets: list[Any], *, scheme: _Base = "https"
    ) -> list[str | None]: ...
    @overload
    def from_request(self, hosts: _Base, targets: _Base, *, scheme: _Base = "https") -> Any: ...

class Blocklist:
    def __init__(
        self,
        domains: _One | Iterable[Any] = (),
        prefixes: _One | Iterable[Any] = (),
        **options: Unpack[_Options],
    ) -> None: ...
    @_own_flags
    def matches(
        self, urls: _One, base: _Base = None, **options: Unpack[_Options]
    ) -> bool | None: ...
    def __len__(self) -> int: ...
