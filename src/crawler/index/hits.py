"""What a search returns."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from crawler.index.words import Span
from crawler.urls import without_password

#: A text, and the spans of it that match the query.
Snippet = tuple[str, tuple[Span, ...]]
#: Makes a snippet when one is asked for. It holds the text that it needs.
Excerpt = Callable[[], Snippet]


@dataclass(frozen=True)
class Hit:
    """One matching document. It stays valid after the index changes or closes."""

    location: str
    title: str
    count: int  # occurrences of the query's words in the text
    position: int  # of the earliest one, from 1; 0 if only the title or a link matched
    rating: float  # what it was ranked by: the count, or the relevance
    _excerpt: Excerpt | None = field(default=None, repr=False, compare=False)

    @property
    def shown_location(self) -> str:
        """`location` with any password hidden, as that of a URL in its query."""
        return without_password(self.location)

    @property
    def snippet(self) -> str:
        """Plain text from around a match, as written, but with white space collapsed."""
        return self._snippet[0]

    @property
    def highlights(self) -> tuple[Span, ...]:
        """The `(start, end)` slices of `snippet` that match the query, in order."""
        return self._snippet[1]

    def snippet_parts(self) -> list[tuple[str, bool]]:
        """`snippet` cut into pieces, each with whether it is highlighted."""
        edges = [0, *(edge for span in self.highlights for edge in span), len(self.snippet)]
        pieces = (self.snippet[start:end] for start, end in pairwise(edges))
        return [(text, number % 2 == 1) for number, text in enumerate(pieces) if text]

    @cached_property
    def _snippet(self) -> Snippet:
        return self._excerpt() if self._excerpt else ("", ())


class Hits(list[Hit]):
    """Hits, best first. `total` counts the matching documents before any limit."""

    def __init__(self, hits: Iterable[Hit] = (), total: int = 0) -> None:
        super().__init__(hits)
        self.total = total
