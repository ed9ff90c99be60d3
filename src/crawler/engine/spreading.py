"""Takes the links out of what was fetched, and hands them to the link graph and the frontier."""

from crawler.engine.frontier import Frontier
from crawler.fetch.documents import CSS, SVG
from crawler.policy.admission import Admission
from crawler.policy.scope import Scope
from crawler.store.graph import Graph
from crawler.tasks import PAGE, SITEMAP, Fetched, Task
from crawler.urls import key_form, storable
from urlcore import Page


class Spreader:
    def __init__(
        self, scope: Scope, admission: Admission, frontier: Frontier, graph: Graph
    ) -> None:
        self._scope = scope
        self._admission = admission
        self._frontier = frontier
        self._graph = graph

    def spread(self, visit: int, task: Task, fetched: Fetched) -> list[str]:
        """Queue what a page, a stylesheet or a sitemap leads to, and give its new links."""
        if not self._follows_links(task, fetched):
            return []
        self._graph.add_invalid(task.url, fetched)
        sources = [each for each in (fetched.page, fetched.links, fetched.sitemap) if each]
        if not sources:
            return []
        like = Task("", "", task.depth + 1, task.url, PAGE, fetched.public)
        if fetched.sitemap and fetched.sitemap.is_index:
            like = like._replace(depth=task.depth, kind=SITEMAP)
        if page := fetched.page:
            self._admission.see_page(task.url, page.title, lambda: page.hrefs)
        new = self._graph.add(visit, task.url, sources)
        if fetched.refresh and fetched.refresh.url:
            self._frontier.offer([storable(fetched.refresh.url)], like)
        if not self._scope.credentials:
            self._frontier.offer(new, like)
            return new
        # All of its links, and not just the new: an earlier page may have marked one nofollow.
        followed, withheld = self._split_off_nofollow(page) if page else ([], [])
        followed += (url for each in sources if each is not page for url in each.urls)
        self._frontier.offer(map(storable, followed), like)
        self._frontier.withhold(map(storable, withheld), like)
        return new

    def _follows_links(self, task: Task, fetched: Fetched) -> bool:
        """The site's CSS and SVG may lie outside the prefix, but its pages still load them."""
        if fetched.sitemap or task.kind == PAGE:
            return True
        return fetched.media_type in (CSS, SVG) and self._scope.is_on_origin(task.key)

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
