"""The search for where a URL may start, interpreted. `simd_text.h` has the same in C."""

import re

from urlcore._kernels.base.spans import Bytes, Index

MARK = re.compile(rb":/|[wW]\.")


def find_url_mark(data: Bytes, i: Index, end: Index) -> Index:
    """The index of the first `:/`, `w.` or `W.` in `data[i:end]`, or else `end`."""
    found = MARK.search(data, i, end)
    return found.start() if found else end
