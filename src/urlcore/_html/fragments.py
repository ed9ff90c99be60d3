"""Which part of a page a fragment names.

https://html.spec.whatwg.org/multipage/browsing-the-web.html#the-indicated-part-of-the-document
"""

from __future__ import annotations

import re
from collections.abc import Container


def fragment_matches(fragment: str, targets: Container[str]) -> bool:
    """Whether a browser finds `fragment`, given without its `#`, among a page's `targets`."""
    fragment = fragment.partition(":~:")[0]
    if not fragment or fragment in targets:
        return True
    written = fragment.encode("utf-8", "replace")
    unescaped = re.sub(rb"%([0-9A-Fa-f]{2})", lambda escape: bytes([int(escape[1], 16)]), written)
    decoded = unescaped.decode("utf-8", "replace")
    return decoded in targets or decoded.lower() == "top"
