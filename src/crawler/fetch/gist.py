"""What a body shows to a visitor, apart from scripts, styles and other markup that may vary."""

import re

from crawler.tasks import Gist
from urlcore import LinkScanner

#: How much of a body that is not HTML is compared.
BYTES_COMPARED = 1 << 16

_UNSEEN = re.compile(
    rb"(?is)<!--.*?(?:-->|\Z)|<(script|style|noscript|title)\b(?![^>]*/>).*?(?:</\1\s*>|\Z)"
)


def gist_of_page(html: bytes, title: str, content_type: str) -> Gist:
    scanner = LinkScanner(encoding=content_type, text=True, assets=True, frames=True)
    scanner.feed(_UNSEEN.sub(b"", html))
    page = scanner.close()
    links = [link.href for link in page.references if link.tag not in ("link", "meta", "base")]
    shown = "\n".join([page.text or "", *links]).strip()
    return Gist(f"{title}\n{shown}", is_blank=not (shown or links))


def gist_of_file(start: bytes) -> Gist:
    return Gist(start[:BYTES_COMPARED].decode(errors="surrogateescape"), is_blank=False)
