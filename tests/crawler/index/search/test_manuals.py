"""Ordinary queries on Debian's manuals of PostgreSQL and Python. The answers are model-labelled."""

import json
import re
from pathlib import Path

import pytest

from crawler import Index
from tests.crawler.commands import crawler


def indexed(site, require, tmp_path):
    folder, store = Path("/usr/share/doc", site, "html"), tmp_path / site
    require(folder.is_dir(), f"Debian's {site}")
    assert crawler("search", folder, "--store", store, input="").returncode == 0
    return folder, store


@pytest.mark.slow
@pytest.mark.parametrize("site", ["postgresql-doc-15", "python3.11-doc"])
def test_the_page_wanted_is_first(shared, require, tmp_path, site):
    cases = list(map(json.loads, (shared / "cases" / "search.jsonl").read_text().splitlines()))
    folder, store = indexed(site, require, tmp_path)
    wanted = {c["query"]: (folder / c["page"]).as_uri() for c in cases if c["site"] == site}
    assert wanted
    with Index(store) as index:
        for partial in False, True:
            firsts = {q: index.search(q, partial=partial, rank="bm25")[0].location for q in wanted}
            assert firsts == wanted


@pytest.mark.slow
def test_a_two_word_title_is_in_the_top_five_after_four_letters_of_the_second(require, tmp_path):
    _, store = indexed("postgresql-doc-15", require, tmp_path)
    found = []
    with Index(store) as index:
        for page in index.search("the a up", match="any", snippets=False):
            if title := re.fullmatch(
                r"(?:[\dA-Z.]+\.\s)?([A-Za-z]+ [A-Za-z]{4})[A-Za-z]+", page.title
            ):
                hits = index.search(title[1], partial=True, rank="bm25", limit=5, snippets=False)
                found.append(page.location in [hit.location for hit in hits])
    assert sum(found) >= 0.9 * len(found) > 200
