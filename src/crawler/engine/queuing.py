"""Takes the links out of what was fetched, and hands them to the journal and the frontier."""

from collections.abc import Iterable
from itertools import filterfalse

from crawler.engine.frontier import Frontier
from crawler.store.journal import Journal
from crawler.tasks import MANIFEST, PAGE, SITEMAP, Fetched, Links, Task
from crawler.urls import key_form, storable
from urlcore import Link, Page, VisitedSet

#: A `link` with one of these `rel`s names a service for other programs. No browser asks for it.
_ENDPOINTS = frozenset(
    """pingback trackback webmention edituri wlwmanifest hub profile micropub microsub
    authorization_endpoint token_endpoint indieauth-metadata openid.server openid.delegate
    openid2.provider openid2.local_id https://api.w.org/ http://webmention.org/""".split()  # noqa: SIM905
)


class LinkQueuer:
    def __init__(self, frontier: Frontier, journal: Journal, assets: bool) -> None:
        self._scope = journal.scope
        self._frontier = frontier
        self._journal = journal
        self._assets = assets
        #: Every link so far, with its fragment.
        self.seen = VisitedSet()

    def queue_links(self, visit: int, task: Task, fetched: Fetched) -> list[str]:
        """Queue what a page, a stylesheet or a sitemap leads to, and give its new links."""
        found, page = fetched.document, fetched.page
        if found is None or not self._follows_links(task, fetched):
            return []
        template = Task("", "", task.depth + 1, task.url, PAGE, fetched.is_public)
        if found.is_index:
            template = template._replace(depth=task.depth, kind=SITEMAP)
        # Only assets include `link` elements.
        rels = set(" ".join(set(page.rels)).split()) if page and self._assets else set()
        links = self._links_of(page, rels, found.links) if page else found.links
        new = self._record_links(visit, task.url, links)
        frontier = self._frontier
        if page:
            if self._scope.is_list:
                return new
            frontier.admission.nesting.add(task.url, page.title, lambda: page.hrefs)
            if found.refresh and found.refresh.url:
                frontier.offer([storable(found.refresh.url)], template)
            if "manifest" in rels and new:
                frontier.offer(_manifests(page), template._replace(kind=MANIFEST))
        if self._scope.start.credentials or self._scope.is_list:
            # All of its links, and not just the new: an earlier page's may not have been followed.
            followed, withheld = self._split_off_nofollow(page.links if page else [])
            frontier.offer(map(storable, followed + found.links.urls), template)
            frontier.withhold(map(storable, withheld), template)
        else:
            frontier.offer(new, template)
        return new

    def _links_of(self, page: Page, rels: set[str], more: Links) -> Links:
        """The page's links and then `more`. A column that will not be kept is not built."""
        own = page if rels.isdisjoint(_ENDPOINTS) else _without_endpoints(page)
        if not self._journal.keeps_links:
            return Links(own.urls + more.urls, [], [], [])
        invalid = [(link.href, link.line) for link in page.invalid_links] + more.invalid
        return Links(own.urls + more.urls, own.hrefs + more.hrefs, own.lines + more.lines, invalid)

    def _record_links(self, visit: int, page: str, links: Links) -> list[str]:
        """Write down the links of one body, and give those that no earlier body had."""
        urls = list(map(storable, links.urls))
        new = list(filter(self.seen.add, urls))
        if self._journal.keeps_links:
            if urls != links.urls:  # What was taken out of a URL must not stay behind in its href.
                rows = zip(links.hrefs, links.urls, urls, strict=True)
                hrefs = [href if kept == whole else kept for href, whole, kept in rows]
                links = links._replace(urls=urls, hrefs=hrefs)
            self._journal.add_links(visit, page, links, new)
        return new

    def _follows_links(self, task: Task, fetched: Fetched) -> bool:
        """The site's CSS and the like may lie outside the prefix, but its pages still load them."""
        if task.kind in (PAGE, SITEMAP):
            return True
        return fetched.page is None and self._scope.is_on_origin(task.key)

    def _split_off_nofollow(self, links: Iterable[Link]) -> tuple[list[str], list[str]]:
        """For a user who is logged in, a nofollow link may act, as `/item/1/delete` does."""
        followed: list[str] = []
        withheld: list[str] = []
        gets_credentials = self._scope.start.credentials.go_to
        for link in filterfalse(_is_endpoint, links):
            may_act = "nofollow" in link.rel and gets_credentials(key_form(storable(link.url)))
            (withheld if may_act else followed).append(link.url)
        return followed, withheld


def _manifests(page: Page) -> list[str]:
    pairs = zip(page.urls, page.rels, strict=True)
    return [storable(url) for url, rel in pairs if "manifest" in rel]


def _is_endpoint(link: Link) -> bool:
    return link.tag == "link" and bool(link.rel) and _ENDPOINTS.issuperset(link.rel.split())


def _without_endpoints(page: Page) -> Links:
    kept = list(filterfalse(_is_endpoint, page.links))
    return Links([k.url for k in kept], [k.href for k in kept], [k.line for k in kept], [])
