import random
import sys
import unicodedata

import pytest

from crawler.index.passages import PASSAGE_CHARACTERS, passages
from crawler.index.words import count_words, fold, spaced_words, split_words, word_spans

CASES = [
    ("an+telope snake_case it's 3.14", "an telope snake case it s 3 14"),
    ("Café CAFE\u0301 naïve Ångström", "cafe cafe naive angstrom"),
    ("Straße STRASSE ẞ", "strasse strasse ss"),
    ("Łódź Søren Đặng", "lodz soren dang"),
    ("İstanbul ısparta ISPARTA", "istanbul isparta isparta"),
    ("ΟΔΌΣ οδός ᾠδή", "οδοσ οδοσ ωδη"),
    ("Ёлка МОСКВА", "елка москва"),
    ("हिन्दी भाषा", "हिन्दी भाषा"),
    ("שָׁלוֹם كِتَاب كتـــاب", "שלום كتاب كتاب"),
    ("東京都に住む", "東 京 都 に 住 む"),
    ("iPhone用ケース、人々", "iphone 用 ケ ー ス 人 々"),
    ("か\u3099 が か ｶﾞ", "が が か ガ"),
    (unicodedata.normalize("NFD", "한국어 사전"), "한국어 사전"),
    ("ﬁne ＡＢＣ１ m² ½", "fine abc1 m2 ½"),
    ("hy\xadphen می\u200cشود zero\u200bwidth", "hyphen میشود zero width"),
    ("love❤\ufe0fyou Acme™ \u0301 \u093f a\0b", "love you acme a b"),
    ("“quoted”—dash\xa0space", "quoted dash space"),
]


@pytest.mark.parametrize(("text", "words"), CASES)
def test_words_are_split_and_folded(text, words):
    assert split_words(text) == words.split()
    assert spaced_words(text.encode()).decode().split() == words.split()


def test_every_character_folds_to_one_stable_word():
    for char in map(chr, range(sys.maxunicode + 1)):
        if unicodedata.category(char)[0] in "LN" and word_spans(char):
            assert split_words(fold(char)) == [fold(char)], ascii(char)
        elif unicodedata.category(char)[0] == "M":
            assert len(split_words(fold(f"a{char}b"))) == 1, ascii(char)


def test_an_endless_run_of_marks_is_not_put_in_order():
    assert fold("क\u094d\u093c") == "क\u093c\u094d"
    endless = "क" + "\u094d\u093c" * 1000
    assert fold(endless) == endless


def mixed_text(seed, size):
    chance = random.Random(seed)
    alphabet = chance.sample(sorted({char for text, _ in CASES for char in text}), 25)
    return "".join(chance.choices(alphabet, k=size))


@pytest.mark.parametrize("seed", range(30))
def test_the_fast_route_agrees_with_the_general_one(seed):
    text = mixed_text(seed, 2000)
    spaced = spaced_words(text.encode())
    assert spaced.decode().split() == split_words(text)
    assert count_words(spaced) == len(split_words(text))


@pytest.mark.parametrize("seed", range(20))
def test_passages_never_cut_a_word_however_the_text_arrives(seed):
    text = mixed_text(seed, 9000)
    size = random.Random(seed).choice([1, 70, 2000, 2001, 9000])
    words = []
    for passage in passages(text[i : i + size] for i in range(0, len(text), size)):
        assert passage.position == len(words) + 1
        words += split_words(passage.text.decode())
    assert words == split_words(text)


@pytest.mark.parametrize("unit", ["word ", "line\n", "東京", "a,"])
@pytest.mark.parametrize("in_pieces", [False, True])
def test_passages_stay_short(unit, in_pieces):
    pieces = [unit] * 10_000 if in_pieces else [unit * 10_000]
    assert max(len(each.text.decode()) for each in passages(pieces)) <= 2 * PASSAGE_CHARACTERS
