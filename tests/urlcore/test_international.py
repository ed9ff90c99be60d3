"""International hosts, against the `idna` package's own checks and Python's punycode."""

import hashlib
import random
import subprocess
import sys
from unittest import mock

import idna
import pytest
import unicodedata2

from urlcore._idna import TOO_NEW, mapping, properties

# Letters, marks, digits and joiners of the kinds that the rules tell apart.
ALPHABETS = [
    "aeiuAZ09-_éÜßİǆ\u0301\u0308\u0323\u0316\u0338\u0345\u00ad=",
    "אבג\u05b0\u05bca1-١۱",
    "بلاأآ\u0653\u0654\u064e\u200c\u200d١۱1-ﻻ",
    "कनज\u093c\u094d\u093e\u200c\u200d\u0958கொ\u0bbe\u0bc6\u0bd7ේ\u0dd9\u0dca",
    "가각\u1100\u1161\u11a8ㄱㅏかがｶ\uff9e\u3099㌖中国",
    "ᠠᠢ\u180b\u200c\ua872\U00016d63\U00016d67\U00016d68\U000113c2\U000113c5\U0001e08fe\u0323",
]
LABELS = ["", "com", "1", "xn--p1ai", "xn--4db", "xn--a-ccb", "xn---bbk", "xn--a-", "xn--", "xn--é"]


def reference(host):
    """UTS #46 with `idna` doing each step on whole labels, and reading the same tables as we do."""
    try:
        labels = [decoded(label) for label in idna.uts46_remap(host, False).split(".")]
        directions = {unicodedata2.bidirectional(character) for character in "".join(labels)}
        for label in filter(None, labels):
            idna.check_initial_combiner(label)
            for i, character in enumerate(label):
                if character in "\u200c\u200d" and not idna.valid_contextj(label, i):
                    return None
            if directions & {"R", "AL", "AN"}:
                idna.check_bidi(label, check_ltr=True)
    except UnicodeError:
        return None
    result = ".".join(map(encoded, labels))
    return result if result and not set(result) & set(" #%/:<>?@[\\]^|") else None


def encoded(label):
    return label if label.isascii() else "xn--" + label.encode("punycode").decode()


def decoded(label):
    if not label.startswith("xn--"):
        return label
    text = label[4:].encode("ascii").decode("punycode")
    if text.startswith("xn--") or idna.uts46_remap(text, False) != text or encoded(text) != label:
        raise UnicodeError(label)
    return text


def check(core, hosts):
    hosts = [f"{host}.x" for host in hosts if not host.isascii()]
    with mock.patch("idna.core.unicodedata", unicodedata2):
        expected = [reference(host) for host in hosts]
    found = core.parts([f"http://{host}/" for host in hosts], errors="null").host
    assert [row for row in zip(hosts, found, expected, strict=True) if row[1] != row[2]] == []
    return sum(host is not None for host in found)


def random_hosts(seed, count):
    pick = random.Random(seed)
    for _ in range(count):
        label = "".join(pick.choices(pick.choice(ALPHABETS), k=pick.randint(1, 5)))
        yield label if pick.random() < 0.7 else f"{label}.{pick.choice(LABELS)}"


def test_characters_that_depend_on_their_neighbours(core):
    assert check(core, random_hosts(1, 6000)) > 2000


def test_punycode_beside_unicode(core):
    pick = random.Random(3)
    labels = [encoded(host.partition(".")[0]) for host in random_hosts(3, 2000)]
    for label in labels[:1000]:
        place = pick.randrange(len(label) + 1)
        labels.append(label[:place] + pick.choice(["", *"a9z-_é", "9" * 30]) + label[place + 1 :])
    labels += [encoded("xn--é"), encoded("é。a"), encoded("\ud800"), "xn--999999a", "xn--dn32g"]
    assert 500 < check(core, [f"é.{label}" for label in labels]) < 2500


def test_characters_from_all_over_unicode(core):
    codes = [*range(0x80, 0xD800, 23), *range(0xE000, 0x32000, 47), 0xE0100, 0x10FFFD]
    characters = [chr(code) for code in codes if code not in TOO_NEW]
    assert check(core, [before + character for character in characters for before in "aא"]) > 2500


def test_every_pair_that_composes(core):
    characters = filter(unicodedata2.decomposition, map(chr, range(sys.maxunicode + 1)))
    pieces = [unicodedata2.normalize("NFD", character) for character in characters]
    assert (
        check(
            core, [f"a{text}" for text in pieces if text[1:] and TOO_NEW.isdisjoint(map(ord, text))]
        )
        > 900
    )


@pytest.mark.parametrize("length", [2, 3, 7, 8, 9, 63, 1020])
def test_long_labels(core, length):
    pick = random.Random(length)
    han = [chr(pick.randrange(0x4E00, 0x9FA0)) for _ in range(min(length, 100))]
    label = "中" + "".join(pick.choices([*han, *"ab-é\U00030000"], k=length - 1))
    assert check(core, [label]) == 1
    assert check(core, [f"é.{encoded(label[:200])}"]) == 1


def test_the_limit_is_1024_characters(core):
    assert core.canonicalize(f"http://{'é' * 1024}/") == f"http://{encoded('é' * 1024)}/"
    assert core.canonicalize(f"http://{'é' * 1025}/", errors="null") is None


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        # U+1E08F came with Unicode 15. Python 3.11 does not know that it sorts after a dot below.
        ("e\U0001e08f\u0323.com", encoded("\u1eb9\U0001e08f") + ".com"),
        ("\U0001e08fa.com", None),
        # Garay, from Unicode 16, is written from right to left.
        ("\U00010d70.com", encoded("\U00010d70") + ".com"),
        ("a\U00010d70.com", None),
        # The virama of Kawi, from Unicode 15, allows a joiner.
        ("\U00011f12\U00011f42\u200d.com", encoded("\U00011f12\U00011f42\u200d") + ".com"),
        # Unicode 17 brought this Han character. Seal script came later, and so is refused.
        ("\U000323b0.com", encoded("\U000323b0") + ".com"),
        ("\U0003d000.com", None),
        # In Unicode 17 this sign has no direction of its own. In 18 it is left to right.
        ("\u05d0\u1b3a.com", "xn--4db870i.com"),
    ],
)
def test_characters_newer_than_the_interpreter(core, host, expected):
    assert core.parts(f"http://{host}/", errors="null").host == expected


def test_the_facts_about_every_character_are_those_of_this_release():
    """People store canonical hosts. If a new Python or `idna` fails this, their keys may change.

    The releases of `idna` and `unicodedata2` for Unicode 17 itself give the same digest.
    """
    digest = hashlib.sha256()
    for character in map(chr, range(sys.maxunicode + 1)):
        if (mapped := mapping(character)) is not None:
            facts = tuple(properties(character)) if mapped == character else mapped
            digest.update(ascii((character, facts)).encode())
    assert digest.hexdigest()[:16] == "b991fe412f3d7f4a"


def test_idna_may_read_much_older_tables(core):
    """Unicode 3.2 stands in for the tables of another Python."""
    urls = [f"http://{host}.x/" for host in random_hosts(2, 1000)]
    script = """if True:
        import sys, unicodedata, idna.core, urlcore
        idna.core.unicodedata = unicodedata.ucd_3_2_0
        print(urlcore.canonicalize(sys.stdin.buffer.read().split(), errors="null"))
    """
    given = " ".join(urls).encode()
    done = subprocess.run([sys.executable, "-c", script], input=given, capture_output=True)
    assert done.stdout.decode().strip() == str(core.canonicalize(urls, errors="null"))


def test_idna_is_asked_once_for_each_character(core):
    with mock.patch("idna.uts46_remap", wraps=idna.uts46_remap) as remap:
        core.canonicalize([f"http://ꀀꀁ{row}.example/" for row in range(200)])
    asked = [call.args[0] for call in remap.call_args_list]
    assert "ꀁ" in asked
    assert len(asked) == len(set(asked)) < 25


@pytest.mark.parametrize(
    ("broken", "host"), [("mapping", "ꀂ"), ("joining", "ꀃ\u200cꀃ"), ("compose", "e\u0301")]
)
def test_an_interruption_is_not_taken_for_a_bad_host(core, broken, host):
    before = core.canonicalize("http://é.example/")
    with (
        mock.patch(f"urlcore._idna.{broken}", side_effect=KeyboardInterrupt),
        pytest.raises(KeyboardInterrupt),
    ):
        core.canonicalize(f"http://{host}/", errors="null")
    assert core.canonicalize("http://é.example/") == before
    check(core, [host])
