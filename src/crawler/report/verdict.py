"""The one rule for whether a check is complete.

Each URL of the site ends as ok, broken, or left out by one of the user's choices. Anything else is
a gap, so a reason that is added later is a gap until it is listed here.
"""

from crawler import reasons
from crawler.options import DEFAULTS
from crawler.records import BROKEN, OK, SKIPPED
from crawler.store.saved import SavedCrawl
from crawler.store.tables import Visit
from crawler.urls import origin

#: `--accept` is a choice too, but what it lets through is ok. So is a `--max-depth` that is given.
_CHOICES = (
    reasons.EXCLUDED,
    reasons.OUTSIDE_PREFIX,
    reasons.OUTSIDE_FOLDER,  # A file of the folder that a prefix leaves out.
    reasons.LOGOUT,
    reasons.NOFOLLOW,
)
#: A browser makes no request for these links.
_NOT_REQUESTS = (reasons.OTHER_SCHEME, reasons.FILE_FROM_WEB, reasons.HIDDEN_MAIL)


class Verdict:
    def __init__(self, saved: SavedCrawl) -> None:
        self._prefix = saved.state.prefix
        chose_depth = saved.settings.options["max_depth"] != DEFAULTS.max_depth
        self._fine = {*_CHOICES, *_NOT_REQUESTS, *([reasons.TOO_DEEP] if chose_depth else [])}

    def is_gap(self, first: Visit, last: Visit) -> bool:
        """`first` is a URL's own visit, and `last` is how its redirects ended, if it has any."""
        if last.outcome in (OK, BROKEN) or (last.outcome == SKIPPED and last.reason in self._fine):
            return False
        # A URL that redirects to another site has left this one, unless it went there to sign on.
        stays = origin(first.key) == origin(last.key) or last.reason == reasons.SIGN_ON
        return self.is_of_site(last) or (stays and self.is_of_site(first))

    def is_of_site(self, visit: Visit) -> bool:
        """A sitemap, which has depth 0, counts wherever it lies, and so does any local file."""
        is_outside = visit.reason == reasons.OUTSIDE_FOLDER
        return visit.key.startswith(self._prefix) or visit.depth == 0 or is_outside
