"""The web-platform-tests URL data, and faults that users reported against other libraries."""

import json

import pytest


def read_cases(path):
    return [case for case in json.loads(path.read_text("utf-8")) if isinstance(case, dict)]


def mismatches(core, cases):
    """Cases are (input, base, the standard's result or None)."""
    wrong = []
    for text, base, expected in cases:
        result = core.canonicalize(text, base, normalize_escapes=False, errors="null")
        stays_schemeless = base is None and result is not None and result.startswith("/")
        if result != expected and not (expected is None and stays_schemeless):
            wrong.append((text, base, expected, result))
    return wrong


def test_the_standards_url_cases(core, shared):
    cases = read_cases(shared / "conformance/url/urltestdata.json")
    assert len(cases) > 800
    assert mismatches(core, [(c["input"], c["base"], c.get("href")) for c in cases]) == []


def test_parts_are_the_standards(core, shared):
    for case in read_cases(shared / "conformance/url/urltestdata.json"):
        if not case.get("failure"):
            found = core.parts(case["input"], case["base"], normalize_escapes=False)
            assert found.scheme + ":" == case["protocol"]
            assert (found.host or "") == case["hostname"]
            assert found.port == (int(case["port"]) if case["port"] else None)
            assert found.path == case["pathname"]
            assert (found.query or "") == case["search"][1:]
            assert (found.fragment or "") == case["hash"][1:]


@pytest.mark.parametrize("name", ["toascii.json", "IdnaTestV2.json"])
def test_international_hosts(core, shared, name):
    cases = [
        (f"https://{case['input']}/x", None, case["output"] and f"https://{case['output']}/x")
        for case in read_cases(shared / "conformance/url" / name)
        if case["input"]
    ]
    assert len(cases) > 50
    assert mismatches(core, cases) == []


def test_faults_reported_against_peers(core, shared):
    lines = (shared / "cases/urls.jsonl").read_text("utf-8").splitlines()
    cases = [(c["input"], c["base"], c["whatwg_href"]) for c in map(json.loads, lines)]
    assert len(cases) > 40
    assert mismatches(core, cases) == []
