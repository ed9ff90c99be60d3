"""Polars Series: through Arrow memory if pyarrow is installed, and through lists if not."""

from __future__ import annotations

from importlib.util import find_spec
from typing import Any

import polars

from urlcore._columns.column import Column, ObjectStorage
from urlcore._parts import Parts

HAS_PYARROW = find_spec("pyarrow") is not None
CODED = (polars.Categorical, polars.Enum)


class PolarsColumn(Column):
    def __init__(self, source: Any) -> None:
        self.source = source
        if source.dtype not in (polars.String, polars.Binary):
            if source.dtype not in CODED and source.null_count() < len(source):
                raise TypeError(f"expected a column of strings or binaries, not of {source.dtype}")
            source = source.cast(polars.String)
        if HAS_PYARROW:
            import pyarrow

            from urlcore._columns.arrow_storage import ArrowStorage

            self.storage = ArrowStorage.of(pyarrow.chunked_array(source))
        else:
            self.storage = ObjectStorage(len(source), lambda i, end: source[i:end].to_list())

    def series(self, name: str, result: Any, dtype: Any = polars.String) -> Any:
        if not HAS_PYARROW:
            return polars.Series(name, result, dtype)
        import pyarrow

        return polars.Series(ArrowStream(pyarrow.chunked_array(result))).alias(name)

    def texts(self, result: Any) -> Any:
        series = self.series(self.source.name, result)
        return series.cast(polars.Categorical) if self.source.dtype in CODED else series

    def fingerprints(self, words: Any, missing: Any) -> Any:
        series = polars.Series(self.source.name, words)
        return series if missing is None else series.set(polars.Series(missing), None)

    def table(self, parts: Parts[Any, Any]) -> Any:
        return polars.DataFrame(
            [
                self.series(name, part, polars.Int32 if name == "port" else polars.String)
                for name, part in parts._asdict().items()
            ]
        )


class ArrowStream:
    """Offers Polars only the C stream, which it takes over with no copy."""

    def __init__(self, chunks: Any) -> None:
        self.chunks = chunks

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.chunks.__arrow_c_stream__(requested_schema)
