"""Which part of a page a fragment names.

https://html.spec.whatwg.org/multipage/browsing-the-web.html#the-indicated-part-of-the-document
"""

from __future__ import annotations

from collections.abc import Container

from urlcore._backend import core


def fragment_matches(fragment: str, targets: Container[str]) -> bool:
    """Whether a browser finds `fragment`, given without its `#`, among a page's `targets`."""
    fragment = fragment.partition(":~:")[0]
    if not fragment or fragment in targets:
        return True
    decoded = core.unquote(fragment)
    return decoded in targets or decoded.lower() == "top"
