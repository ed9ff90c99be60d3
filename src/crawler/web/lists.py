"""The four views' data: a page of each list for the screen, and the whole of it as a download."""

import csv
import io
import json
from collections.abc import Iterable, Sequence

from flask import Blueprint, Response, abort, request

from crawler import results
from crawler.printable import csv_cell, printable
from crawler.readable import readable
from crawler.records import UNVERIFIED, Finding, Referrer
from crawler.report.formats import FORMATS
from crawler.results import LinkRow
from crawler.web.state import current_state
from crawler.web.status import Json
from crawler.web.store_view import StoreView
from crawler.web.titles import tidy_title, without_overrides

LINKS_PER_PAGE = 100
FINDINGS_PER_PAGE = 50
HITS_PER_PAGE = 20
#: How many of a broken link's places are shown before the user asks for more.
FIRST_PLACES = 5

_MEDIA_TYPES = {"csv": "text/csv", "json": "application/json"}

api = Blueprint("lists", __name__)


@api.get("/links")
def links() -> Json:
    view = _shown()
    with view.open() as store:
        paging = _paging(results.count_links(store, _text("q").strip()), LINKS_PER_PAGE)
    rows = view.links(_text("q").strip(), paging["offset"], LINKS_PER_PAGE)
    labels = _labels(url for row in rows for url in (row.url, row.page))
    return {**paging, "rows": [_with_cause(row._asdict()) for row in rows], "labels": labels}


@api.get("/links.<any(csv, json):kind>")
def download_links(kind: str) -> Response:
    return _download(kind, _table(kind, LinkRow._fields, _shown().links(_text("q").strip())))


@api.get("/broken")
def broken() -> Json:
    snapshot = _shown().snapshot()
    report, findings = snapshot.report, snapshot.findings(_text("outcome"))
    paging = _paging(len(findings), FINDINGS_PER_PAGE)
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


@api.get("/places")
def places() -> Json:
    findings, url = _shown().snapshot().findings(_text("outcome")), _text("url")
    rows = next((each.referrers for each in findings if each.url == url), ())[: _number("count")]
    return {"rows": list(map(_place, rows)), "labels": _labels(each.page for each in rows)}


@api.get("/broken.<any(csv, json):kind>")
def download_broken(kind: str) -> Response:
    report, out = _shown().snapshot().report, io.StringIO()
    if _text("outcome") == UNVERIFIED:
        FORMATS[kind](report._replace(broken=[]), out)
    else:
        FORMATS[kind](report._replace(unverified=[]), out)
    return _download(kind, out.getvalue())


@api.post("/tree")
def tree() -> Json:
    root, chosen = str(request.get_json().get("root", "")), request.get_json().get("chosen", {})
    if not isinstance(chosen, dict) or not all(type(n) is int and n >= 0 for n in chosen.values()):
        abort(400, "Give each branch a count of children to show.")
    whole = _shown().snapshot().tree
    nodes = whole.visible(root, chosen)
    levels = whole.levels(nodes[0]["depth"], nodes[-1]["depth"])
    labels = _labels(node["url"] for node in nodes)
    return {"nodes": list(map(_with_cause, nodes)), "levels": levels, "labels": labels}


@api.get("/tree.<any(csv, json):kind>")
def download_tree(kind: str) -> Response:
    nodes = _shown().snapshot().tree.nodes()
    rows = ((n.url, n.title, n.depth, n.parent or None, n.reason) for n in nodes)
    return _download(kind, _table(kind, ("url", "title", "depth", "parent", "broken"), rows))


@api.get("/search")
def search() -> Json:
    view = _shown()
    hits = view.search(_text("q"), _number("page") * HITS_PER_PAGE, HITS_PER_PAGE)
    paging = _paging(hits.total, HITS_PER_PAGE)
    if hits.total and not hits:  # The page asked for is past the last.
        hits = view.search(_text("q"), paging["offset"], HITS_PER_PAGE)
    foreign = view.foreign(hit.location for hit in hits)
    rows = [
        {
            "url": hit.shown_location,
            "title": tidy_title(hit.title),
            "snippet": [(without_overrides(text), lit) for text, lit in hit.snippet_parts()],
            "is_foreign": hit.location in foreign,
        }
        for hit in hits
    ]
    return {**paging, "rows": rows, "labels": _labels(hit.shown_location for hit in hits)}


@api.get("/search.<any(csv, json):kind>")
def download_hits(kind: str) -> Response:
    view = _shown()
    hits = view.search(_text("q"))
    columns = ["url", "title", "count", "snippet"]
    rows = [[hit.shown_location, hit.title, hit.count, hit.snippet] for hit in hits]
    if foreign := view.foreign(hit.location for hit in hits):
        columns.append("other_crawl")
        rows = [[*row, hit.location in foreign] for row, hit in zip(rows, hits, strict=True)]
    return _download(kind, _table(kind, columns, rows))


def _shown() -> StoreView:
    return current_state().shown or abort(404, "There is no crawl yet.")


def _text(name: str) -> str:
    return request.args.get(name, "")


def _number(name: str) -> int:
    return max(0, request.args.get(name, 0, type=int))


def _paging(total: int, size: int) -> dict[str, int]:
    pages = max(1, -(-total // size))
    page = min(_number("page"), pages - 1)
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


def _labels(urls: Iterable[str]) -> dict[str, str]:
    """The text to show for each URL that is not shown as it stands."""
    return {url: label for url in urls if (label := printable(readable(url))) != url}


def _table(kind: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    if kind == "json":
        return json.dumps([dict(zip(columns, row, strict=True)) for row in rows]) + "\n"
    writer = csv.writer(out := io.StringIO(), lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([csv_cell(c) if isinstance(c, str) else c for c in row] for row in rows)
    return out.getvalue()


def _download(kind: str, text: str) -> Response:
    # Without a byte order mark, Excel takes UTF-8 for a legacy encoding.
    content = text.encode("utf-8-sig" if kind == "csv" else "utf-8", "backslashreplace")
    headers = {"Content-Disposition": f'attachment; filename="{request.path.split("/")[-1]}"'}
    return Response(content, headers=headers, mimetype=_MEDIA_TYPES[kind])
