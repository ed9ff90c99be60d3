"""The one place that admits a URL to the crawl, or refuses it with a named reason.

robots.txt and private addresses need the network, so the fetcher applies those two.
"""

from crawler import reasons
from crawler.options import Options
from crawler.policy.exclusions import Exclusions
from crawler.policy.scope import Scope
from crawler.policy.sign_on import is_logout
from crawler.policy.traps import Nesting, QueryVariants, repeated_segments
from crawler.tasks import LEAF, MANIFEST, SITEMAP, Task
from crawler.urls import LONGEST_FETCHED, WEB, origin

#: A script of Cloudflare's turns this link back into a `mailto:`.
_HIDDEN_MAIL = "/cdn-cgi/l/email-protection"


class Admission:
    def __init__(self, scope: Scope, options: Options, exclusions: Exclusions) -> None:
        self._scope = scope
        self._options = options
        self.exclusions = exclusions
        self._longest = min(options.max_url_length, LONGEST_FETCHED)
        self.variants = QueryVariants(options.max_variants)
        self.nesting = Nesting(options.max_variants)

    def refusal(self, task: Task) -> str | None:
        """Why the URL is not to be fetched, or None if it is."""
        key, scope, options = task.key, self._scope, self._options
        if options.exclude and self.is_excluded(key, task.url):
            return reasons.EXCLUDED
        if key.startswith("file:"):
            source = task.redirects[-1] if task.redirects else task.referrer
            if source is not None and source.startswith(WEB):
                return reasons.FILE_FROM_WEB
            is_given_sitemap = task.kind == SITEMAP and source is None
            if not (is_given_sitemap or scope.may_read(key)):
                return reasons.OUTSIDE_FOLDER
        elif not key.startswith(WEB):
            return reasons.OTHER_SCHEME
        if key.endswith(_HIDDEN_MAIL):
            return reasons.HIDDEN_MAIL
        if task.kind in (LEAF, MANIFEST) and not (scope.crawls(key) or self._checks_leaf(key)):
            return reasons.OUTSIDE_PREFIX
        if task.kind == SITEMAP and not self._is_our_sitemap(task):
            return reasons.OUTSIDE_PREFIX
        if scope.start.credentials and is_logout(key):
            return reasons.LOGOUT
        if options.max_depth is not None and task.depth > options.max_depth:
            return reasons.TOO_DEEP
        if len(key) > self._longest:
            return reasons.URL_TOO_LONG
        path, has_query, _ = key.partition("?")
        if task.kind != LEAF:
            if repeated_segments(path.removeprefix(scope.prefix)) > options.max_repeats:
                return reasons.REPEATING_PATH
            if task.referrer == self.nesting.dead_end:
                return reasons.NESTING_PAGE
        if has_query and self.variants.are_too_many(path):
            return reasons.QUERY_VARIANTS
        return None

    def is_excluded(self, key: str, url: str) -> bool:
        return self.exclusions.match(key) or self.exclusions.match(url)

    def _checks_leaf(self, key: str) -> bool:
        """Whether to fetch a URL whose links will not be followed."""
        if self._options.external:
            return True
        if self._scope.is_list:
            return self._scope.covers(key)
        return self._scope.checking and self._scope.is_on_origin(key)

    def _is_our_sitemap(self, task: Task) -> bool:
        if task.referrer is None or origin(task.key) in self._scope.own_origins():
            return True
        return origin(task.key) == origin(task.referrer)
