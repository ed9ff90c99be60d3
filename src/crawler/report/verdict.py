"""How each URL ends, and the one rule for whether that leaves the check incomplete.

Each URL of the site ends as ok, broken, or left out by one of the user's choices. Anything else is
a gap, so a reason that is added later is a gap until it is listed here.
"""

from crawler import reasons
from crawler.options import DEFAULTS
from crawler.policy.local_site import Folder
from crawler.policy.sign_on import passes_sign_on
from crawler.records import BROKEN, OK, SKIPPED, UNVERIFIED
from crawler.store.saved import SavedCrawl
from crawler.store.tables import Visit
from crawler.urls import key_form, origin

#: The reasons for which the user chose to leave a URL out. A given `--max-depth` adds one.
_CHOICES = (
    reasons.EXCLUDED,
    reasons.OUTSIDE_PREFIX,
    reasons.OUTSIDE_FOLDER,  # A file of the folder that a prefix leaves out.
    reasons.LOGOUT,
    reasons.NOFOLLOW,
    reasons.PROBE_FORBIDDEN,  # A robots.txt that lists what it allows is no fault.
)
#: A browser makes no request for these links.
_NOT_REQUESTS = (reasons.OTHER_SCHEME, reasons.FILE_FROM_WEB, reasons.HIDDEN_MAIL)


class Verdict:
    def __init__(self, saved: SavedCrawl, folder: Folder | None) -> None:
        self._saved = saved
        self.root = folder.url if folder else origin(saved.state.home)
        self.why_waiting = reasons.PAGE_CAP if saved.state.finished else reasons.NOT_REACHED
        self._no_gaps = {*_CHOICES, *_NOT_REQUESTS}
        if saved.settings.options["max_depth"] != DEFAULTS.max_depth:
            self._no_gaps.add(reasons.TOO_DEEP)

    def is_gap(self, first: Visit, last: Visit) -> bool:
        """`first` is a URL's own visit, and `last` is how its redirects ended, if it has any."""
        is_chosen = last.outcome == SKIPPED and last.reason in self._no_gaps
        if is_chosen or last.outcome in (OK, BROKEN):
            return False
        # A URL that redirects to another site has left this one, unless it went there to sign on.
        stays = origin(first.key) == origin(last.key) or last.reason == reasons.SIGN_ON
        return self._is_of_site(last) or (stays and self._is_of_site(first))

    def _is_of_site(self, visit: Visit) -> bool:
        """Under the prefix, or else a sitemap (depth 0) or a link that climbs out of the folder."""
        is_outside = visit.reason == reasons.OUTSIDE_FOLDER
        return visit.key.startswith(self._saved.state.prefix) or visit.depth == 0 or is_outside

    def chain(self, first: Visit) -> list[Visit]:
        """The answers along a URL's redirects. A URL asked for twice counts by its last answer."""
        chain = [first]
        while (step := chain[-1]).location is not None:
            following = self._saved.visit_of(step.location) or Visit(
                step.location, key_form(step.location), step.depth, None, SKIPPED, self.why_waiting
            )
            if any(following.key == each.key for each in chain):
                # Pages that refresh to each other do load. Only a circle of redirects is a fault.
                if all(each.targets is None for each in chain):
                    chain.append(Visit(*following[:4], BROKEN, reasons.REDIRECT_LOOP))
                break
            chain.append(following)
        return chain

    def ending(self, chain: list[Visit]) -> Visit:
        """The chain's last visit, made unverified if it does not show that the URL works."""
        last = chain[-1]
        if last.outcome != BROKEN and self._ends_at_sign_on(chain):
            reason = reasons.SIGN_ON
        elif last.reason == reasons.OTHER_ROBOTS:
            reason = reasons.OTHER_ROBOTS
        elif last.reason == reasons.OUTSIDE_FOLDER and not last.key.startswith(self.root):
            reason = reasons.OUTSIDE_FOLDER
        else:
            return last
        return last._replace(outcome=UNVERIFIED, reason=reason)

    def _ends_at_sign_on(self, chain: list[Visit]) -> bool:
        first = chain[0]
        if len(chain) == 1 or first.key.startswith("file:") or not self._is_of_site(first):
            return False
        return passes_sign_on(
            first.url, [(step.location or "", step.status) for step in chain[:-1]]
        )
