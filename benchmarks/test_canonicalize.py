"""The canonical form and the fingerprint, beside can_ada, on one thread."""

import functools
import itertools
import re
from operator import itemgetter

import pytest

import urlcore
from benchmarks.ratios import Target
from benchmarks.urls import MILLION, arrow_rows, by_can_ada, links, rows
from tests import forms

can_ada = pytest.importorskip("can_ada")
xxhash = pytest.importorskip("xxhash")
USUAL_OPTIONS = {
    "drop_params": urlcore.TRACKING_PARAMS,
    "sort_query": True,
    "drop_fragment": True,
    "merge": ("scheme", "www"),
}
TRACKING = re.compile("|".join(urlcore.TRACKING_PARAMS).replace("*", ".*"))
# For each workload and each way to call, how many times as fast as can_ada it should be.
TARGETS = {
    "clean": {"canonicalize(Arrow)": 25, "canonicalize(list)": 8, "canonicalize(str)": 6},
    "web": {
        "canonicalize(Arrow)": 20,
        "canonicalize(list)": 10,
        "canonicalize(str)": 8,
        "fingerprint(str, drop_fragment=True)": 3.5,
        "VisitedSet.add(str)": 3.5,
    },
    "tagged": {"canonicalize(Arrow), usual options": 7},
    "messy": {"canonicalize(Arrow)": 7, "canonicalize(list)": 3.5, "canonicalize(str)": 3.5},
    "international": {"canonicalize(Arrow)": 2},
}


def on_arrow(name, **options):
    return urlcore.canonicalize(arrow_rows(name), threads=1, **options)


def on_a_list(name):
    return urlcore.canonicalize(rows(name), threads=1)


def in_a_loop(name):
    canonicalize = urlcore.canonicalize
    return [canonicalize(url) for url in rows(name)]


def fingerprints_in_a_loop(name):
    fingerprint = urlcore.fingerprint
    return [fingerprint(url, drop_fragment=True) for url in rows(name)]


def adding_in_a_loop(name):
    seen = urlcore.VisitedSet()
    return [seen.add(url) for url in rows(name)]


@functools.cache
def checked(name):
    """The canonical rows. can_ada leaves escapes alone, so its result gets our rule for them."""
    hrefs = by_can_ada(rows(name))
    assert urlcore.canonicalize(rows(name), normalize_escapes=False) == hrefs
    return urlcore.canonicalize(hrefs)


def fingerprints_of(urls):
    return [xxhash.xxh64_intdigest(url.partition("#")[0].encode()) for url in urls]


def first_occurrences(urls):
    seen = set()
    return [url not in seen and not seen.add(url) for url in urls]


def with_usual_options(url):
    """No peer has these options, so they are applied here to a canonical URL, in plain Python."""
    address, _, query = url.partition("#")[0].partition("?")
    address = re.sub(r"^https?://(?:www\.(?=[^/.]+\.))*", "https://", address)
    named = [(field.partition("=")[0], field) for field in query.split("&") if field]
    kept = [
        field for name, field in sorted(named, key=itemgetter(0)) if not TRACKING.fullmatch(name)
    ]
    return f"{address}?{'&'.join(kept)}" if kept else address


# Each way to call, and how the result to expect follows from the canonical rows.
CALLS = {
    "canonicalize(Arrow)": (on_arrow, list),
    "canonicalize(list)": (on_a_list, list),
    "canonicalize(str)": (in_a_loop, list),
    "canonicalize(Arrow), usual options": (
        functools.partial(on_arrow, **USUAL_OPTIONS),
        lambda urls: list(map(with_usual_options, urls)),
    ),
    "fingerprint(str, drop_fragment=True)": (fingerprints_in_a_loop, fingerprints_of),
    "VisitedSet.add(str)": (adding_in_a_loop, first_occurrences),
}


@pytest.mark.parametrize(
    ("name", "who"), [(name, who) for name in TARGETS for who in ["can_ada", *TARGETS[name]]]
)
def test_a_million_rows(measure, name, who):
    if who == "can_ada":
        run, targets = functools.partial(by_can_ada, rows(name)), []
    else:
        call, expected = CALLS[who]
        run, targets = functools.partial(call, name), [Target("can_ada", TARGETS[name][who])]
        found = run()
        assert (found if type(found) is list else found.to_pylist()) == expected(checked(name))
    row, rounds = f"{name} URLs", 3 if name == "international" else 5
    measure(row, who, run, items=MILLION, unit="ns/URL", targets=targets, rounds=rounds)


@pytest.mark.parametrize("who", ["fallback", "w3lib"])
def test_without_the_compiled_core(measure, who):
    urls = rows("web")[:20_000]
    if who == "fallback":
        call, targets = forms.load("interpreted").canonicalize, [Target("w3lib", 2)]
        assert list(map(call, urls)) == checked("web")[: len(urls)]
    else:
        call, targets = pytest.importorskip("w3lib.url").canonicalize_url, []
    row = "canonicalize(str), web"
    measure(
        row,
        who,
        lambda: [call(url) for url in urls],
        items=len(urls),
        unit="ns/URL",
        targets=targets,
        rounds=3,
    )


@pytest.mark.parametrize("who", ["urlcore", "can_ada"])
def test_links_against_a_base(measure, who):
    canonicalize = urlcore.canonicalize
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
