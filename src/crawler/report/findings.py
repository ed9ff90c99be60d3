"""Works out from a store what became of each URL, and on which pages the links to it stand.

A URL is counted once, if a page or a list names it. A URL that only a redirect leads to is part of
the URL that redirects there. So is the file that answers for a local URL such as `docs/`.
"""

import itertools
import re
from collections import Counter, defaultdict
from operator import attrgetter, itemgetter

from crawler import reasons
from crawler.policy.exclusions import Exclusions
from crawler.policy.local_site import Folder
from crawler.records import BROKEN, OK, SKIPPED, UNVERIFIED, Finding, Referrer, Report
from crawler.report.verdict import Verdict
from crawler.store import Store
from crawler.store.saved import SavedCrawl, saved_crawl
from crawler.store.tables import ALIAS, Visit, unpack
from crawler.urls import after_origin, key_form, origin, without_password
from urlcore import canonicalize, fragment_matches

#: A fragment that starts so is a route for a script, not a place in the page.
_ROUTES = ("/", "!")
_NAMES_A_HOST = re.compile(r"(?i)[\0- ]*(?:https?:\s*)?[/\\]{2}")


def read_report(store: Store) -> Report:
    """The report on what the store holds now, be the crawl finished or not."""
    with saved_crawl(store) as saved:
        return Findings(saved).report() if saved else Report(0, [], [], [], False, 0, {}, {}, False)


class Findings:
    def __init__(self, saved: SavedCrawl, exclusions: Exclusions | None = None) -> None:
        """Give the crawl's own `exclusions`, so that a pattern for a fragment counts as used."""
        self._saved = saved
        top, options = saved.settings.folder, saved.settings.options
        self._folder = None if top is None else Folder(top, options["site_url"])
        self._exclusions = exclusions or Exclusions(options["exclude"], self._folder)
        self._verdict = Verdict(saved, self._folder)
        self._root = self._verdict.root
        self._aliases = saved.aliases()
        self._gaps: Counter[str] = Counter()
        #: By outcome. The ok ones are those that redirect.
        self._found: defaultdict[str, list[Finding]] = defaultdict(list)
        # The lists that collect the places of a finding: by key, and then by canonical link.
        self._places_of_key: dict[str, list[Referrer]] = {}
        self._places_of_link: dict[str, list[Referrer]] = {}
        #: For each finding, the page that led to it, in case no link does.
        self._sources: list[tuple[Visit, list[Referrer]]] = []

    def report(self) -> Report:
        saved, found = self._saved, self._found
        unnamed = self._unnamed_keys()
        ok = saved.count_ok(unnamed) - saved.settings.is_list  # A list is not one of its own URLs.
        leaving = []
        for visit in itertools.chain(saved.failures_and_redirects(), saved.skipped()):
            if visit.key in unnamed:
                continue
            if self._leaves_subpath(visit):
                leaving.append((visit, self._places_of_key.setdefault(visit.key, [])))
            else:
                self._judge(visit)
        self._judge_fragments()
        self._collect_places()
        for visit, places in leaving:
            self._judge_leaving(visit, places)
        self._judge_invalid()
        for task in saved.entries(after=saved.state.done):
            found[SKIPPED].append(Finding(task.url, self._verdict.why_waiting))
            self._gaps[self._verdict.why_waiting] += 1
        finished = bool(saved.state.finished) and not saved.count_waiting()
        broken, unverified, redirected = (
            sorted(map(_shown, found[outcome]), key=itemgetter(0))
            for outcome in (BROKEN, UNVERIFIED, OK)
        )
        return Report(
            pages=saved.count_pages(),
            broken=broken,
            unverified=unverified,
            skipped=list(map(_shown, found[SKIPPED])),
            complete=finished and not self._gaps,
            ok=ok + len(redirected),
            left_out=dict(Counter(finding.reason for finding in found[SKIPPED])),
            gaps=dict(self._gaps),
            finished=finished,
            redirected=redirected,
            outside_prefix=0 if saved.settings.is_list else saved.count_unread_pages(self._root),
            root=self._root,
        )

    def _unnamed_keys(self) -> set[str]:
        """The URLs that only redirects lead to."""
        keys = {self._aliases.get(key, key) for key in key_form(self._saved.redirect_targets())}
        for key in self._saved.named_keys() if keys else ():
            keys.discard(self._aliases.get(key, key))
        return keys

    def _judge(self, first: Visit) -> None:
        chain = self._verdict.chain(first)
        last = self._verdict.ending(chain)
        if self._verdict.is_gap(first, last):
            self._gaps[last.reason or ""] += 1
        if last.outcome == SKIPPED:
            finding = Finding(first.url, last.reason or "", (), _redirects(chain) or ())
            self._found[SKIPPED].append(finding)
            return
        places = self._places_of_key[first.key] = []
        self._sources.append((first, places))
        # A browser goes to the fragment of the last redirect that has one.
        target = next((url for url in reversed(_redirects(chain)) if "#" in url), None)
        if last.outcome == OK and target and _lacks_fragment(target, _targets(chain)):
            self._add_missing_fragment(chain, first.url, target, places)
        else:
            reason = last.reason or _kind_of_redirect(first)
            self._found[last.outcome].append(Finding(first.url, reason, places, _redirects(chain)))

    def _judge_fragments(self) -> None:
        """Judge each link's own fragment, unless a redirect has replaced it."""
        for key, group in itertools.groupby(self._saved.links_with_fragments(), itemgetter(0)):
            if (first := self._saved.visit(key)) is None:
                continue
            chain = self._verdict.chain(first)
            is_replaced = any("#" in url for url in _redirects(chain))
            if is_replaced or self._verdict.ending(chain).outcome != OK:
                continue
            targets = _targets(chain)
            for _, link in group:
                if _lacks_fragment(link, targets):
                    places = self._places_of_link.setdefault(canonicalize(link), [])
                    self._add_missing_fragment(chain, link, link, places)

    def _add_missing_fragment(
        self, chain: list[Visit], link: str, target: str, places: list[Referrer]
    ) -> None:
        if self._exclusions.match(target) or self._exclusions.match(canonicalize(target)):
            self._found[SKIPPED].append(Finding(link, reasons.EXCLUDED))
            return
        # A page that is not the user's may add its targets by script, and they cannot change it.
        last = chain[-1]._replace(outcome=UNVERIFIED if chain[-1].title is None else BROKEN)
        if self._verdict.is_gap(last, last):
            self._gaps[reasons.UNSEEN_FRAGMENT] += 1
        reason = f"no fragment #{target.partition('#')[2]} in the page"
        self._found[last.outcome].append(Finding(link, reason, places, _redirects(chain)))

    def _collect_places(self) -> None:
        for key, link in self._saved.links() if self._places_of_key else ():
            if (places := self._places_of_key.get(self._aliases.get(key, key))) is not None:
                self._places_of_link.setdefault(canonicalize(link), places)
        if self._places_of_link:
            for link, place in self._saved.places(set(self._places_of_link)):
                self._places_of_link[link].append(place)
        for visit, places in self._sources:
            if not places and visit.referrer is not None:  # The target of a slow refresh, say.
                places.append(Referrer(visit.referrer, visit.url, 0))

    def _leaves_subpath(self, visit: Visit) -> bool:
        """Whether a link leaves a deployed folder, but stays on its host."""
        if not (self._folder and visit.key.startswith(origin(self._root))):
            return False
        return visit.reason == reasons.OUTSIDE_PREFIX and not self._folder.holds(visit.key)

    def _judge_leaving(self, visit: Visit, places: list[Referrer]) -> None:
        """A link that names its host means another site there. A relative one is a mistake."""
        if relative := [place for place in places if not _NAMES_A_HOST.match(place.href)]:
            reason = f"outside the site; the link may lack the subpath {after_origin(self._root)}"
            self._found[BROKEN].append(Finding(visit.url, reason, relative, []))
        else:
            self._found[SKIPPED].append(Finding(visit.url, reasons.OUTSIDE_PREFIX))

    def _judge_invalid(self) -> None:
        for href, places in itertools.groupby(self._saved.invalid_links(), attrgetter("href")):
            if self._exclusions.match(href):
                self._found[SKIPPED].append(Finding(href, reasons.EXCLUDED))
            else:
                self._found[BROKEN].append(Finding(href, reasons.INVALID_URL, list(places), []))


def _redirects(chain: list[Visit]) -> list[str]:
    return [step.location for step in chain if step.location and step.outcome != ALIAS]


def _targets(chain: list[Visit]) -> set[str] | None:
    """The names that a fragment may point to. None unless the redirects end at an HTML page."""
    if chain[-1].targets is None or chain[-1].location is not None:
        return None
    return {name for step in chain if step.targets for name in unpack(step.targets)}


def _lacks_fragment(url: str, targets: set[str] | None) -> bool:
    fragment = url.partition("#")[2]
    if targets is None or fragment in targets or fragment.startswith(_ROUTES):
        return False
    return not fragment_matches(fragment, targets)


def _kind_of_redirect(visit: Visit) -> str:
    from http import HTTPStatus  # It is slow to import, and a folder seldom needs it.

    is_refresh = visit.targets is not None or visit.status is None
    return "refresh" if is_refresh else f"{visit.status} {HTTPStatus(visit.status or 0).phrase}"


def _shown(finding: Finding) -> Finding:
    """The finding with every password hidden, even one in a URL inside a query."""
    if not (finding.referrers or finding.redirects or "@" in finding.url):
        return finding
    url, reason, *redirects = map(without_password, (*finding[:2], *finding.redirects))
    places = [
        Referrer(without_password(page), without_password(href), line)
        for page, href, line in finding.referrers
    ]
    return Finding(url, reason, places, redirects)
