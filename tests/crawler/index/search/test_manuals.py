"""Ordinary queries on Debian's manuals of PostgreSQL and Python. The answers are model-labelled."""

import json
from pathlib import Path

import pytest

from crawler import Index
from tests.crawler.commands import crawler


@pytest.mark.slow
def test_the_page_wanted_is_nearly_always_first_and_always_in_the_top_three(
    shared, require, tmp_path
):
    cases = list(map(json.loads, (shared / "cases" / "search.jsonl").read_text().splitlines()))
    command, web_page = {}, {}
    for site in {case["site"] for case in cases}:
        folder, store = Path("/usr/share/doc", site, "html"), tmp_path / site
        require(folder.is_dir(), f"Debian's {site}")
        wanted = {c["query"]: (folder / c["page"]).as_uri() for c in cases if c["site"] == site}
        flags = "--max-pages", 0, "--store", store, "--limit", 3, "--format", "jsonl"
        done = crawler("search", folder, *flags, input="\n".join(wanted))
        rows = list(map(json.loads, done.stdout.splitlines()))
        with Index(store) as index:
            for query, url in wanted.items():
                command[query] = [row["url"] == url for row in rows if row["query"] == query]
                hits = index.search(query, partial=True, rank="bm25", limit=3)
                web_page[query] = [hit.location == url for hit in hits]
    for results in command, web_page:
        assert [query for query, top in results.items() if not any(top)] == []
        assert sum(top[0] for top in results.values()) >= 0.9 * len(cases) > 0
