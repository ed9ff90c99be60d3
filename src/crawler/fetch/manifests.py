"""Finds the images that a web app manifest makes a browser load: https://www.w3.org/TR/appmanifest/"""

import json
from collections.abc import Iterator
from typing import Any

from crawler.fetch.links import loads_something

#: The line of a link is looked for in this many characters only.
_SEARCHED = 1 << 14


def manifest_links(body: bytes) -> Iterator[tuple[str, int]]:
    """Each link as written, and its line. A manifest that is not JSON has none."""
    text = body.decode("utf-8-sig", "replace")
    try:
        manifest = json.loads(text)
    except (ValueError, RecursionError):
        return
    images = [*_items(manifest, "icons"), *_items(manifest, "screenshots")]
    images += (icon for each in _items(manifest, "shortcuts") for icon in _items(each, "icons"))
    for image in images:
        if isinstance(href := image.get("src"), str) and loads_something(href):
            href = href.replace("\0", "\ufffd").encode(errors="replace").decode()
            at = text.find(f'"{href}"', 0, _SEARCHED)
            yield href, text.count("\n", 0, at) + 1 if at >= 0 else 0


def _items(parent: Any, name: str) -> list[dict[str, Any]]:
    items = parent.get(name) if isinstance(parent, dict) else None
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []
