"""One URL at a time and lists, beside the peers."""

import functools
import itertools

import pytest

from benchmarks.ratios import Target
from benchmarks.urls import by_can_ada, links, workload
from tests import forms

can_ada = pytest.importorskip("can_ada")
WORKLOADS = ["clean", "web", "messy"]
LOOP_TARGETS = {"clean": 6, "web": 5, "messy": 3}
LIST_TARGETS = {"clean": 8, "web": 6, "messy": 3.5}


def in_a_loop(function, urls):
    return lambda: [function(url) for url in urls]


@pytest.mark.parametrize("who", ["urlcore", "can_ada", "fallback", "ada_url", "w3lib"])
@pytest.mark.parametrize("name", WORKLOADS)
def test_one_string(measure, name, who):
    urls = workload(name)
    targets = []
    if who == "can_ada":
        run = functools.partial(by_can_ada, urls)
    elif who == "ada_url":
        run = in_a_loop(pytest.importorskip("ada_url").normalize_url, urls)
    elif who == "w3lib":
        run = in_a_loop(pytest.importorskip("w3lib.url").canonicalize_url, urls)
    else:
        core = forms.load("compiled" if who == "urlcore" else "interpreted")
        assert [core.canonicalize(url, normalize_escapes=False) for url in urls] == by_can_ada(urls)
        run = in_a_loop(core.canonicalize, urls)
        targets = [Target("can_ada", LOOP_TARGETS[name])]
        if who == "fallback":
            targets = [Target("w3lib", 2 if name == "web" else None)]
    rounds = 15 if who in ("urlcore", "can_ada") else 2
    row = f"canonicalize(str), {name}"
    measure(row, who, run, items=len(urls), unit="ns/URL", targets=targets, rounds=rounds)


@pytest.mark.parametrize("who", ["urlcore", "can_ada"])
def test_links_against_a_base(measure, who):
    canonicalize = forms.load("compiled").canonicalize
    valid = [pair for pair in links() if canonicalize(pair[1], pair[0], errors="null")]
    pages = [
        (base, [href for _, href in pairs])
        for base, pairs in itertools.groupby(valid, lambda pair: pair[0])
    ]
    parsed = [(can_ada.parse(base), hrefs) for base, hrefs in pages]

    def ours():
        return [canonicalize(href, base) for base, hrefs in pages for href in hrefs]

    def theirs():
        return [(base + href).href for base, hrefs in parsed for href in hrefs]

    assert [canonicalize(href, base, normalize_escapes=False) for base, href in valid] == theirs()
    run, targets = (ours, [Target("can_ada", 3)]) if who == "urlcore" else (theirs, [])
    row = "canonicalize(href, base)"
    measure(row, who, run, items=len(valid), unit="ns/URL", targets=targets, rounds=15)


@pytest.mark.parametrize("who", ["urlcore", "can_ada"])
@pytest.mark.parametrize("name", WORKLOADS)
def test_list(measure, name, who):
    urls = workload(name)
    canonicalize = forms.load("compiled").canonicalize
    assert canonicalize(urls, normalize_escapes=False) == by_can_ada(urls)
    runs = {"urlcore": lambda: canonicalize(urls, threads=1), "can_ada": lambda: by_can_ada(urls)}
    targets = [Target("can_ada", LIST_TARGETS[name])] if who == "urlcore" else []
    row = f"canonicalize(list), {name}"
    measure(row, who, runs[who], items=len(urls), unit="ns/URL", targets=targets, rounds=15)
