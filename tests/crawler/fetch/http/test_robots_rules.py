import json
import random
import re
import tracemalloc

import pytest

from crawler.fetch.http import robots_rules
from crawler.fetch.http.robots_rules import RobotsRules, TooManyRules
from crawler.urls import request_form


def allows(text, path):
    return RobotsRules(text, "Our-Bot").allows("http://site.test" + path)


def test_the_rfc_cases_of_googles_parser(shared):
    lines = (shared / "conformance/robots/cases.jsonl").read_text().splitlines()
    cases = [case for case in map(json.loads, lines) if "GoogleOnly" not in case["test"]]
    assert len(cases) > 50
    for case in cases:
        rules = RobotsRules(case["robots"].removeprefix("\ufeff"), case["agent"])
        assert rules.allows(request_form(case["url"])) is case["allowed"], case


@pytest.mark.parametrize(
    ("text", "is_ours"),
    [
        ("User-agent: our-bot/1.0\nDisallow: /", True),
        ("User-agent: our\nDisallow: /", False),
        ("User-agent: our-bot\nNoise: x\nSitemap: /s\nUser-agent: other\nDisallow: /", True),
        ("User-agent: our-bot\nDisallow:\nUser-agent: *\nDisallow: /", False),
        ("User-agent: our-bot\nDisallow: /x\n\nUser-agent: OUR-BOT\rDisallow: / # all", True),
        ("Disallow: /", False),
    ],
)
def test_the_group_is_chosen_by_the_whole_product_name(text, is_ours):
    assert allows(text, "/page") is not is_ours


@pytest.mark.parametrize(
    ("rules", "path", "expected"),
    [
        ("Disallow: /*?\nAllow: /api", "/api?v=1", True),
        ("Disallow: /a\nAllow: /a", "/a", True),
        ("Disallow: /café", "/caf%C3%A9/menu", False),
        ("Disallow: /%7Eann", "/~ann", False),
        ("Disallow: /a%2Fb", "/a/b", True),
        ("Disallow: *", "/", False),
        ("Disallow: /*?", "/wiki/Why%3F", True),
        ("Disallow: /*%3f", "/wiki/Why%3F", False),
        ("Disallow: /%D1%E5", "/%CD%EE", True),
        ("Disallow: /%D1%E5", "/%d1%e5", False),
        ("Disallow: /\udcd1\udce5", "/%D1%E5", False),
        ("Disallow: /*2F", "/a%2F", True),
        ("Disallow: /a%2A", "/a*", False),
        ("Disallow: /a%2A", "/ab", True),
        ("Disallow: /a$b", "/a$b", False),
        ("Disallow: /a$", "/a$", True),
        ("Disallow: /a%0Ab", "/a%0ab", False),
        ("Disallow: /", "/robots.txt", True),
        ("Disallow: /" + "*a" * 500 + "b", "/" + "a" * 5000, True),
    ],
)
def test_the_longest_rule_wins_however_the_url_is_spelled(rules, path, expected):
    assert allows("User-agent: *\n" + rules, path) is expected


def test_the_index_agrees_with_trying_every_rule():
    chance = random.Random(2)

    def word(letters):
        return "/" + "".join(chance.choices(letters, k=chance.choice([0, 1, 3, 5, 9, 20])))

    def matches(pattern, path):
        return re.match(pattern.replace("*", ".*"), path)

    for _ in range(150):
        rules = [
            (word("aaab*") + chance.choice(["", "$"]), chance.random() < 0.5) for _ in range(8)
        ]
        lines = [f"{'Allow' if is_open else 'Disallow'}: {pattern}" for pattern, is_open in rules]
        indexed = RobotsRules("\n".join(["User-agent: *", *lines]), "bot")
        for path in (word("aaab") for _ in range(10)):
            found = [(len(rule), is_open) for rule, is_open in rules if matches(rule, path)]
            assert indexed.allows("http://site.test" + path) is max(found, default=(0, True))[1]


def test_a_huge_file_takes_little_memory_and_few_rules_are_tried(monkeypatch):
    text = "User-agent: *\n" + "".join(f"Disallow: /*/item-{n}/*.pdf$\n" for n in range(10_000))
    tracemalloc.start()
    rules = RobotsRules(text, "bot")
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert kept < 2 * len(text)
    monkeypatch.setattr(robots_rules, "MAX_TRIED", 20)
    assert not rules.allows("http://site.test/shop/item-7654/a.pdf")
    assert rules.allows("http://site.test/shop/item-7654/a.html")


def test_rules_that_cannot_be_told_apart_are_refused():
    lines = [f"Disallow: /*{'*'.join(f'{n:b}')}" for n in range(5000)]
    with pytest.raises(TooManyRules):
        allows("\n".join(["User-agent: *", *lines]), "/01")
