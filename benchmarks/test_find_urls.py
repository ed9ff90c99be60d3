"""`find_urls` on a column of messages, beside a regular expression in Polars."""

import functools
import random

import pytest

import urlcore
from benchmarks.pages import real_pages
from benchmarks.ratios import Target
from benchmarks.urls import workload

polars = pytest.importorskip("polars")
ROWS = 200_000
PATTERN = r'(?i)(?:https?://|www\.)[^\s<>"]*[^\s<>".,;:!?)]'
AROUND = ["{}", "{}", "({})", "<{}>", "{}.", "{},", "[link]({})", '"{}"', "{}!"]


@functools.cache
def messages():
    """Lines of the pages' text, and the URL that three in ten are given."""
    pick = random.Random("messages")
    texts = urlcore.extract_text(real_pages(), encoding="utf-8")
    lines = [line for text in texts for line in text.splitlines() if 60 <= len(line) <= 400]
    urls = [url for url in workload("web") if url.startswith("http")]
    rows, added = [], []
    for line in pick.choices(lines, k=ROWS):
        words = line.split(" ")
        added.append(pick.choice(urls) if pick.random() < 0.3 else None)
        if added[-1]:
            words.insert(pick.randint(0, len(words)), pick.choice(AROUND).format(added[-1]))
        rows.append(" ".join(words))
    return polars.Series(rows), added


@pytest.mark.parametrize("who", ["Polars regex", "urlcore"])
def test_messages(measure, who):
    column, added = messages()
    run, targets = functools.partial(column.str.extract_all, PATTERN), []
    if who == "urlcore":
        run = functools.partial(urlcore.find_urls, column, threads=1)
        targets = [Target("Polars regex", 2)]
    found = measure("find_urls, messages", who, run, items=ROWS, unit="ns/row", targets=targets)
    right = [url in urls for url, urls in zip(added, found.to_list(), strict=True) if url]
    assert sum(right) > 0.97 * len(right)
