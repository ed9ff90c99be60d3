"""Takes the links out of what was fetched, and hands them to the link graph and the frontier."""

from crawler.engine.frontier import Frontier
from crawler.policy.admission import Admission
from crawler.policy.scope import Scope
from crawler.store.graph import Graph
from crawler.tasks import PAGE, SITEMAP, Document, Fetched, Sitemap, Task
from crawler.urls import key_form, storable
from urlcore import Page


class LinkQueuer:
    def __init__(
        self, scope: Scope, admission: Admission, frontier: Frontier, graph: Graph
    ) -> None:
        self._scope = scope
        self._admission = admission
        self._frontier = frontier
        self._graph = graph

    def queue_links(self, visit: int, task: Task, fetched: Fetched) -> list[str]:
        """Queue what a page, a stylesheet or a sitemap leads to, and give its new links."""
        found, page = fetched.detail, fetched.page
        if not isinstance(found, Document | Sitemap) or not self._follows_links(task, fetched):
            return []
        new = self._graph.add(visit, task.url, page, found)
        like = Task("", "", task.depth + 1, task.url, PAGE, fetched.is_public)
        if isinstance(found, Sitemap):
            like = like._replace(depth=task.depth, kind=SITEMAP) if found.is_index else like
        elif page:
            self._admission.nesting.add(task.url, page.title, lambda: page.hrefs)
            if found.refresh and found.refresh.url:
                self._frontier.offer([storable(found.refresh.url)], like)
        if self._scope.credentials:
            # All of its links, and not just the new: an earlier page may have marked one nofollow.
            followed, withheld = self._split_off_nofollow(page) if page else ([], [])
            self._frontier.offer(map(storable, followed + found.links.urls), like)
            self._frontier.withhold(map(storable, withheld), like)
        else:
            self._frontier.offer(new, like)
        return new

    def _follows_links(self, task: Task, fetched: Fetched) -> bool:
        """The site's CSS and SVG may lie outside the prefix, but its pages still load them."""
        if task.kind in (PAGE, SITEMAP) or isinstance(fetched.detail, Sitemap):
            return True
        return fetched.page is None and self._scope.is_on_origin(task.key)

    def _split_off_nofollow(self, page: Page) -> tuple[list[str], list[str]]:
        """For a user who is logged in, a nofollow link may act, as `/item/1/delete` does."""
        followed: list[str] = []
        withheld: list[str] = []
        for link in page.links:
            may_act = "nofollow" in link.rel and self._scope.credentials.go_to(
                key_form(storable(link.url))
            )
            (withheld if may_act else followed).append(link.url)
        return followed, withheld
