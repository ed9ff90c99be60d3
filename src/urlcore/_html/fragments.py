"""Which part of a page a fragment names.

https://html.spec.whatwg.org/multipage/browsing-the-web.html#the-indicated-part-of-the-document
"""

from __future__ import annotations

from collections.abc import Container

from urlcore._backend import core


def fragment_matches(fragment: str, targets: Container[str]) -> bool:
    """Whether a browser finds `fragment`, given without its `#`, among a page's `targets`."""
    if not isinstance(fragment, str):
        raise TypeError(f"a fragment is one str, not {type(fragment).__name__}")
    # For a column of pyarrow or pandas, `in` does not look at the values.
    if to_list := getattr(targets, "tolist", None) or getattr(targets, "to_pylist", None):
        targets = to_list()
    fragment = fragment.partition(":~:")[0]
    if not fragment or fragment in targets:
        return True
    decoded = core.unquote(fragment)
    return decoded in targets or decoded.lower() == "top"
