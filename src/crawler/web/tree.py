"""The site as a tree: each page and each broken link hangs from the first page that links to it."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from crawler.records import Finding
from crawler.results import PageRow
from crawler.web.titles import shared_beginning, tidy_title

#: The key of the hidden root. Its children are the start and the pages that nothing links to.
TOP = ""
#: How many children a branch shows if it opens by itself.
_FEWEST_SHOWN, _MOST_SHOWN = 2, 7
#: Branches open by themselves until about this many nodes show, down to this depth.
_ROOM, _DEEPEST_OPENED = 20, 3
#: How many of the pages that lead to a broken link are drawn when the user jumps to it.
_LONGEST_WAY = 3


@dataclass(slots=True, eq=False)
class Node:
    key: str
    url: str
    title: str = ""
    #: Why the link is broken; None for a page.
    reason: str | None = None
    depth: int = -1
    parent: str = TOP
    #: How many broken links this page has, including those that hang from an earlier page.
    faults: int = 0
    pages_below: int = 0
    broken_below: int = 0
    children: list["Node"] = field(default_factory=list)
    #: The broken links of this page that hang from an earlier one. They show only on request.
    repeats: list["Node"] = field(default_factory=list)

    @property
    def broken_within(self) -> int:
        return self.broken_below + (self.reason is not None)


class Tree:
    def __init__(
        self, pages: Iterable[PageRow], broken: Iterable[Finding], loaded_by: Mapping[str, str]
    ) -> None:
        """A link in a file such as a stylesheet counts for the page that `loaded_by` gives."""
        self._top = Node(TOP, "")
        self._nodes = {TOP: self._top}
        for url, referrer, title in pages:
            self._hang(Node(url, url, tidy_title(title)), referrer)
        for finding in broken:
            sources = list(dict.fromkeys(loaded_by.get(r.page, r.page) for r in finding.referrers))
            # A page can also be a broken link, if it refreshes to one. No URL begins with "!".
            link = Node("!" + finding.url, finding.url, "", finding.reason)
            self._hang(link, sources[0] if sources else None)
            for page in filter(None, map(self._nodes.get, filter(None, sources))):
                page.faults += 1
                if page.key != link.parent:
                    page.repeats.append(link)
        self._site_name = shared_beginning([node.title for node in self.nodes() if node.title])
        self._counts = Counter((node.depth, node.reason is not None) for node in self.nodes())
        self._add_up()
        self._opened = self._open_by_default()

    def nodes(self) -> Iterator[Node]:
        return (node for node in self._nodes.values() if node is not self._top)

    def visible(self, root: str, chosen: Mapping[str, int]) -> list[dict[str, Any]]:
        """The nodes to draw from `root` down, parents first.

        `chosen` says how many children to show of each branch that the user has opened or closed.
        """
        rows, waiting = [], deque([self._nodes.get(root, self._top)])
        while waiting:
            node = waiting.popleft()
            count = chosen.get(node.key, self._opened.get(node.key, 0))
            repeats = node.repeats[: chosen.get(node.key, 0)]
            count -= len(repeats)
            shown, hidden = node.children[:count], node.children[count:]
            for link in repeats:
                key = f"{link.key} {node.key}"
                waiting.append(replace(link, key=key, parent=node.key, depth=node.depth + 1))
            waiting += shown
            rows.append(
                {name: getattr(node, name) for name in Node.__slots__}
                | {
                    "label": self._label(node),
                    "children": len(node.children) + len(node.repeats),
                    "repeats": len(node.repeats) - len(repeats),
                    "shown": len(shown) + len(repeats),
                    "broken_hidden": sum(child.broken_within for child in hidden),
                    "way": _way_to_broken(node, hidden),
                }
            )
        return rows

    def levels(self, first: int, last: int) -> list[dict[str, int]]:
        """The counts at these depths, and at the next if the site goes on."""
        if (last + 1, False) in self._counts or (last + 1, True) in self._counts:
            last += 1
        depths = range(max(first, 0), last + 1)
        return [{"pages": self._counts[d, False], "broken": self._counts[d, True]} for d in depths]

    def _label(self, node: Node) -> str:
        """The title without the site's name, which would fill every box. The start keeps it."""
        return node.title.removeprefix(self._site_name) if node.depth else node.title

    def _hang(self, node: Node, referrer: str | None) -> None:
        parent = self._nodes.get(referrer or TOP, self._top)
        if self._nodes.setdefault(node.key, node) is node:
            node.parent, node.depth = parent.key, parent.depth + 1
            parent.children.append(node)

    def _add_up(self) -> None:
        """Count what lies below each node, and put the branches with broken links first."""
        for node in reversed(list(self.nodes())):  # A child always comes after its parent.
            node.children.sort(key=_rank)
            parent = self._nodes[node.parent]
            parent.pages_below += node.pages_below + (node.reason is None)
            parent.broken_below += node.broken_within
        self._top.children[1:] = sorted(self._top.children[1:], key=_rank)

    def _open_by_default(self) -> dict[str, int]:
        """Open the branches that lead to broken links, then others while there is room."""
        opened, room = {TOP: _MOST_SHOWN}, _ROOM
        is_small = len(self._nodes) <= _ROOM
        waiting = deque(self._top.children[:_MOST_SHOWN])
        while waiting and room > 0:
            node = next((each for each in waiting if each.broken_below), waiting[0])
            waiting.remove(node)
            if node.depth < _DEEPEST_OPENED:
                shown = node.children if is_small else _first_shown(node)
                opened[node.key] = len(shown)
                waiting += shown
                room -= len(shown)
        return opened


def _first_shown(node: Node) -> list[Node]:
    first = node.children[:_MOST_SHOWN]
    troubled = sum(child.broken_within > 0 for child in first)
    count = max(troubled, _FEWEST_SHOWN if node.depth else _MOST_SHOWN)
    # If only one child is left over, show it: a "1 more" button would take the same room.
    return node.children[: count + (len(node.children) == count + 1)]


def _way_to_broken(parent: Node, children: list[Node]) -> list[str]:
    """The keys of the last few pages on the way through `children` to a broken link."""
    way: deque[str] = deque(maxlen=_LONGEST_WAY)
    while child := next((each for each in children if each.broken_within), None):
        way.append(parent.key)
        parent, children = child, child.children
    return list(way)


def _rank(node: Node) -> tuple[bool, int, int]:
    return node.reason is None, -node.broken_below, -node.pages_below
