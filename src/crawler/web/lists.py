"""The four views' data: a page of each list for the screen, and the whole of it as a download."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from crawler import results
from crawler.index import Hit
from crawler.printable import csv_cell, printable
from crawler.readable import readable
from crawler.records import UNVERIFIED, Finding, Referrer
from crawler.report.formats import FORMATS
from crawler.results import LinkRow
from crawler.web.store_view import ReportSnapshot, StoreView
from crawler.web.titles import tidy_title, without_overrides
from crawler.web.tree import Level

LINKS_PER_PAGE = 100
FINDINGS_PER_PAGE = 50
HITS_PER_PAGE = 20
#: How many of a broken link's places are shown before the user asks for more.
FIRST_PLACES = 5

Json = dict[str, Any]


class Lists:
    def __init__(self, view: StoreView, is_running: bool) -> None:
        self._view = view
        self._is_running = is_running

    def links(self, text: str, page: int) -> Json:
        with self._view.open() as store:
            total = results.count_links(store, text.strip())
        paging = _paging(total, page, LINKS_PER_PAGE)
        rows = list(self._links(text, paging["offset"], LINKS_PER_PAGE))
        labels = _labels(url for row in rows for url in (row.url, row.page))
        return {**paging, "rows": [_with_cause(row._asdict()) for row in rows], "labels": labels}

    def findings(self, outcome: str, page: int) -> Json:
        snapshot = self._snapshot()
        report, findings = snapshot.report, snapshot.findings(outcome)
        paging = _paging(len(findings), page, FINDINGS_PER_PAGE)
        rows = findings[paging["offset"] :][:FINDINGS_PER_PAGE]
        return {
            **paging,
            "rows": list(map(_finding, rows)),
            "labels": _labels(url for row in rows for url in _urls_of(row)),
            "places": sum(len(each.referrers) or 1 for each in findings),
            "broken": len(report.broken),
            "unverified": len(report.unverified),
            "left_out": report.left_out,
            "complete": report.complete,
        }

    def places(self, outcome: str, url: str, count: int) -> Json:
        findings = self._snapshot().findings(outcome)
        places = next((each.referrers for each in findings if each.url == url), ())[:count]
        return {"rows": list(map(_place, places)), "labels": _labels(each.page for each in places)}

    def tree(self, root: str, chosen: Mapping[str, int]) -> Json:
        tree = self._snapshot().tree
        nodes = tree.visible(root, chosen)
        # One level more than is open, to show that the site goes on.
        levels = tree.levels[max(0, nodes[0]["depth"]) : nodes[-1]["depth"] + 2]
        # A repeated broken link may lie one level deeper than all the rest.
        levels += [Level(0, 0)] * (nodes[-1]["depth"] >= len(tree.levels) > 0)
        return {
            "nodes": list(map(_with_cause, nodes)),
            "levels": [each._asdict() for each in levels],
            "labels": _labels(node["url"] for node in nodes),
        }

    def hits(self, query: str, page: int) -> Json:
        hits = self._view.search(query, page * HITS_PER_PAGE, HITS_PER_PAGE)
        paging = _paging(hits.total, page, HITS_PER_PAGE)
        if paging["page"] != page:
            return self.hits(query, paging["page"])
        labels = _labels(hit.location for hit in hits)
        foreign = self._view.foreign((hit.location for hit in hits), self._is_running)
        rows = [{**_hit(hit), "is_foreign": hit.location in foreign} for hit in hits]
        return {**paging, "rows": rows, "labels": labels}

    def download(self, name: str, kind: str, text: str, outcome: str) -> str:
        """The whole list `name` as "csv" or "json", under its filter, query or chosen outcome."""
        out = io.StringIO()
        if kind == "csv":
            out.write("\ufeff")  # Without the mark, Excel takes UTF-8 for a legacy encoding.
        if name == "broken":
            report = self._snapshot().report
            if outcome == UNVERIFIED:
                FORMATS[kind](report._replace(broken=[]), out)
            else:
                FORMATS[kind](report._replace(unverified=[]), out)
        else:
            (_write_csv if kind == "csv" else _write_json)(*self._table(name, text), out)
        return out.getvalue()

    def _table(self, name: str, text: str) -> tuple[Sequence[str], Iterable[Sequence[object]]]:
        if name == "links":
            return LinkRow._fields, self._links(text, 0, -1)
        if name == "search":
            hits = self._view.search(text)
            foreign = self._view.foreign((hit.location for hit in hits), self._is_running)
            rows = ((h.location, h.title, h.count, h.snippet, h.location in foreign) for h in hits)
            names = "url", "title", "count", "snippet", "other_crawl"
            return (names, rows) if foreign else (names[:-1], (row[:-1] for row in rows))
        nodes = self._snapshot().tree.nodes()
        columns = "url", "title", "depth", "parent", "broken"
        return columns, ((n.url, n.title, n.depth, n.parent or None, n.reason) for n in nodes)

    def _links(self, text: str, offset: int, limit: int) -> Iterable[LinkRow]:
        with self._view.open() as store:
            rows = results.links(store, text.strip(), offset, limit)
        # While a crawl runs, this list does not wait for a new report.
        snapshot = (self._is_running and self._view.last_snapshot) or self._snapshot()
        return map(snapshot.judged, rows)

    def _snapshot(self) -> ReportSnapshot:
        return self._view.snapshot(may_lag=self._is_running)


def _paging(total: int, page: int, size: int) -> dict[str, int]:
    pages = max(1, -(-total // size))
    page = min(page, pages - 1)
    return {"total": total, "pages": pages, "page": page, "offset": page * size}


def _finding(finding: Finding) -> Json:
    first = list(map(_place, finding.referrers[:FIRST_PLACES]))
    return {**_with_cause(finding._asdict()), "referrers": first, "places": len(finding.referrers)}


def _with_cause(row: Json) -> Json:
    """The cause may quote a fragment, which must read as it does in the address beside it."""
    return {**row, "reason": row["reason"] and readable(row["reason"])}


def _urls_of(finding: Finding) -> list[str]:
    pages = (place.page for place in finding.referrers[:FIRST_PLACES])
    return [finding.url, *finding.redirects, *pages]


def _place(place: Referrer) -> Json:
    return place._replace(href=printable(place.href))._asdict()


def _hit(hit: Hit) -> Json:
    snippet = [(without_overrides(text), is_match) for text, is_match in hit.snippet_parts()]
    return {"url": hit.location, "title": tidy_title(hit.title), "snippet": snippet}


def _labels(urls: Iterable[str]) -> dict[str, str]:
    """The text to show for each URL that is not shown as it stands."""
    return {url: label for url in urls if (label := printable(readable(url))) != url}


def _write_csv(columns: Sequence[str], rows: Iterable[Sequence[object]], out: io.StringIO) -> None:
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([csv_cell(c) if isinstance(c, str) else c for c in row] for row in rows)


def _write_json(columns: Sequence[str], rows: Iterable[Sequence[object]], out: io.StringIO) -> None:
    print(json.dumps([dict(zip(columns, row, strict=True)) for row in rows]), file=out)
