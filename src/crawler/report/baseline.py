"""An earlier JSON report, whose broken links no longer fail the check."""

import os
from collections.abc import Iterator
from itertools import chain

from crawler.errors import CrawlError
from crawler.records import BROKEN, OK, Finding, Referrer, Report
from crawler.store.saved import SavedCrawl
from urlcore import Canonicalizer

_same_form = Canonicalizer(drop_userinfo=True, merge="session", errors="null")
_NO_PLACE = Referrer("", "", 0)


class Baseline:
    """A link is known by its page and its URL, both taken from the top of the site."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        import json

        name = f"the baseline {os.fspath(path)}"
        advice = "make it with: crawler check --format json"
        try:
            with open(path, "rb") as file:
                report = json.load(file)
            self._root: str | None = report.get("root")
            self._links = [
                (str(place["page"]), str(finding["url"]))
                for finding in report["broken"] + report.get("known", [])
                for place in finding["referrers"] or [_NO_PLACE._asdict()]
            ]
        except OSError as error:
            raise CrawlError(f"cannot read {name}: {error.strerror}", advice, "baseline") from None
        except json.JSONDecodeError as error:
            what = f"not the JSON of a report (see line {error.lineno})" if error.doc else "empty"
            raise CrawlError(f"{name} is {what}", advice, "baseline") from None
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise CrawlError(f"{name} is not the JSON of a report", advice, "baseline") from None

    def apply(self, report: Report, saved: SavedCrawl) -> Report:
        """The report with the known places of its broken links moved to `known`."""
        old_root = str(self._root or report.root)  # Reports of version 0.2 have no root.
        earlier = {(_name(page, old_root), _name(url, old_root)) for page, url in self._links}
        broken: list[Finding] = []
        known: list[Finding] = []
        for finding in report.broken:
            url = _name(finding.url, report.root)
            places: dict[bool, list[Referrer]] = {}
            for place in finding.referrers or [_NO_PLACE]:
                is_known = (_name(place.page, report.root), url) in earlier
                places.setdefault(is_known, []).append(place)
            for is_known, some in places.items():
                part = finding._replace(referrers=some if finding.referrers else [])
                (known if is_known else broken).append(part)
        not_ok = chain(report.broken, report.unverified, report.skipped)
        still_bad = (_name(finding.url, report.root) for finding in not_ok)
        mended = {url for _, url in earlier}.difference(still_bad) if report.complete else set()
        unread = set(_unread({page for page, url in earlier if url in mended}, report, saved))
        mended -= {url for page, url in earlier if page in unread}
        return report._replace(broken=broken, known=known, mended=len(mended))


def _unread(pages: set[str], report: Report, saved: SavedCrawl) -> Iterator[str]:
    """The pages that this check neither read nor found to be gone."""
    # A page that nothing led to is gone, unless the way to it may have been left out.
    saw_all = not report.outside_prefix and not any(
        each.url.startswith(report.root) for each in report.skipped
    )
    for page in pages:
        key = _same_form(page) or _same_form(report.root + page) or ""
        if (visit := saved.visit(key)) is None:
            is_settled = saw_all and key.startswith(saved.state.prefix)
        else:
            was_only_checked = visit.targets is not None and visit.title is None
            is_settled = visit.outcome == BROKEN or (visit.outcome == OK and not was_only_checked)
        if not is_settled:
            yield page


def _name(url: str, root: str) -> str:
    return (_same_form(url) or url).removeprefix(root)
