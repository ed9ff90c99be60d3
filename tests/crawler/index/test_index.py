import io
import math
import random
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import numpy as np
import pytest

from crawler.index import Index
from crawler.index.entry import make_entry


def fill(index, **documents):
    for location, text in documents.items():
        index.add(location, text)


def found(index, query, **options):
    return [(hit.location, hit.count, hit.position) for hit in index.search(query, **options)]


def exported(index):
    file = io.BytesIO()
    index.export(file)
    return file.getvalue().decode()


def marked(hit):
    return "".join(f"[{text}]" if lit else text for text, lit in hit.snippet_parts())


def test_all_words_must_match_whole_by_default(index):
    fill(index, a="red fox, red hen", b="red foxes", c="a fox")
    assert found(index, "FOX red") == [("a", 3, 1)]
    assert found(index, "fox red", partial=True) == [("a", 3, 1), ("b", 2, 1)]
    assert found(index, "fox red", match="any") == [("a", 3, 1), ("b", 1, 1), ("c", 1, 2)]


def test_ties_go_to_position_then_location_ignoring_case(index):
    fill(index, late="x x w", C="w", b="w", A="w", most="x x x w w")
    assert [hit.location for hit in index.search("w")] == ["most", "A", "b", "C", "late"]


def test_a_repeated_query_word_counts_once(index):
    fill(index, a="ant ant")
    assert found(index, "ant ANT") == [("a", 2, 1)]


@pytest.mark.parametrize("query", ['"near', "near*", "-near", "NEAR(", "near:", "^near", "near\0"])
def test_nothing_in_a_query_is_syntax(index, query):
    fill(index, a="near", b="nearly")
    assert found(index, query) == [("a", 1, 1)]


@pytest.mark.parametrize("query", ["", " ", "*", '""', "\ud800"])
def test_a_query_without_words_matches_nothing(index, query):
    fill(index, a="word")
    assert index.search(query, partial=True) == []


def test_other_scripts_are_found_whatever_the_case_or_accents(index):
    fill(index, hi="यह हिन्दी है", fr="Un CAFÉ", other="हिन्द")
    assert found(index, "हिन्दी") == [("hi", 1, 2)]
    assert found(index, "cafe") == found(index, "Cafe\u0301") == [("fr", 1, 2)]
    assert found(index, "हिन्द", partial=True) == [("other", 1, 1), ("hi", 1, 2)]


@pytest.mark.parametrize("partial", [False, True])
def test_han_and_kana_match_as_a_phrase(index, partial):
    fill(index, a="私は東京都に住む。東京が好き", b="京の東")
    assert found(index, "東京", partial=partial) == [("a", 2, 3)]
    assert found(index, "東 京", partial=partial) == [("a", 4, 3), ("b", 2, 1)]
    assert marked(index.search("東京")[0]) == "私は[東京]都に住む。[東京]が好き"


def test_a_phrase_is_found_across_passages(index):
    fill(index, a="東京都" * 5000)
    assert found(index, "京都東") == [("a", 4999, 2)]


def test_counting_takes_words_exactly_as_written(index):
    index.add("a", "cœur tables 東。京", "title", links=[("b", "label")], canonical="b")
    index.add("b", "tables", canonical="b")
    assert [found(index, query) for query in ("coeur", "table", "title", "label")] == [[]] * 4
    assert found(index, "東京") == [("a", 1, 3)]
    assert found(index, "tables") == [("b", 1, 1), ("a", 1, 2)]


def test_ignored_words_count_for_nothing(index):
    fill(index, a="The theory of the thing", b="the end")
    assert found(index, "the theory", ignore=["THE"]) == [("a", 1, 2)]
    assert found(index, "the", ignore=["the"]) == []
    (hit,) = index.search("th", partial=True, ignore=["the"])
    assert (hit.count, hit.position, marked(hit)) == (2, 2, "The [theory] of the [thing]")


def test_bm25_follows_the_formula(index):
    fill(index, short="fox hen", long="fox fox" + " pad" * 28, other="hen")
    hits = index.search("fox", rank="bm25")
    assert [(hit.location, hit.count) for hit in hits] == [("short", 1), ("long", 2)]
    assert hits[0].rating == pytest.approx(math.log(1.6) * 2.2 / (1 + 1.2 * (0.25 + 0.75 * 2 / 11)))


def test_bm25_does_not_count_ignored_words_in_a_length(index):
    fill(index, a="fox hen", b="fox hen" + " the" * 50)
    for _ in range(2):
        ratings = {hit.rating for hit in index.search("fox", rank="bm25", ignore=["the"])}
        assert len(ratings) == 1
        fill(index, c="fox the the hen")


def test_a_limit_keeps_the_best_and_the_total(index):
    fill(index, a="w", b="w w", c="w w w")
    hits = index.search("w", limit=2)
    assert ([hit.location for hit in hits], hits.total) == (["c", "b"], 3)
    assert found(index, "w", offset=1, limit=1) == [("b", 2, 1)]


@pytest.mark.parametrize(
    "option", [{"match": "some"}, {"rank": "best"}, {"limit": -1}, {"offset": -1}]
)
def test_a_wrong_option_is_named(index, option):
    with pytest.raises(ValueError, match=next(iter(option))):
        index.search("w", **option)


def test_a_snippet_is_the_original_text(index):
    index.add("a", "Le  <b>CAFÉ</b>,\nc’est ﬁni!", title="Menu")
    (hit,) = index.search("cafe fini")
    index.close()
    assert (hit.title, hit.snippet) == ("Menu", "Le <b>CAFÉ</b>, c’est ﬁni!")
    assert [hit.snippet[start:end] for start, end in hit.highlights] == ["CAFÉ", "ﬁni"]


def test_a_snippet_has_context_wherever_the_match_is(index):
    words = [f"w{number}" for number in range(1200)]
    fill(index, a=" ".join(words))
    for number, word in enumerate(words):
        assert index.search(word)[0].snippet == " ".join(words[max(number - 8, 0) : number + 25])


def test_a_snippet_shows_the_rarest_word(index):
    fill(index, a="the " * 500 + "zebra", b="the")
    assert marked(index.search("the zebra")[0]).endswith("[the] [zebra]")


def test_a_snippet_stays_short_among_long_words(index):
    fill(index, a=f"{'x' * 40_000} needle {'-' * 1000} {'é' * 9000}")
    assert marked(index.search("needle")[0]) == "[needle] " + "-" * 293
    assert found(index, "x" * 40_000) == [("a", 1, 1)]


def test_adding_again_replaces_and_remove_drops(index):
    fill(index, a="old wörds", b="other")
    index.add("a", "new wörds")
    index.add("a", "new wörds", title="Retitled")
    assert index.search("words")[0].title == "Retitled"
    assert (index.remove("b"), index.remove("b")) == (True, False)
    assert exported(index) == 'new\n"a", 1\n\nwords\n"a", 2\n\n'
    index.clear()
    assert (len(index), exported(index)) == (0, "")


@pytest.mark.parametrize("size", [1, 300_000])
def test_a_text_that_fails_midway_leaves_the_old_document(index, size):
    def pieces():
        yield "newer " * size
        raise OSError("unplugged")

    with index.batch():
        fill(index, a="old")
        with pytest.raises(OSError, match="unplugged"):
            index.add("a", pieces())
        fill(index, b="next")
    assert exported(index) == 'next\n"b", 1\n\nold\n"a", 1\n\n'


def test_a_failed_batch_changes_nothing(index):
    fill(index, a="kept")
    with pytest.raises(KeyError), index.batch():
        fill(index, a="lost", b="lost")
        assert len(index.search("lost")) == 2
        raise KeyError
    assert exported(index) == 'kept\n"a", 1\n\n'


def test_positions_stay_in_order_in_a_long_document(index):
    fill(index, b="x y " * 100_000, a="y")
    odd, even = (", ".join(map(str, range(first, 200_001, 2))) for first in (1, 2))
    assert exported(index) == f'x\n"b", {odd}\n\ny\n"a", 1\n"b", {even}\n\n'


def test_each_change_is_on_disk_at_once(tmp_path):
    with Index(tmp_path / "i.db") as first, Index(tmp_path / "i.db") as second:
        first.add("a", "word")
        second.add("b", "word word")
        first.add("c", "word")
        assert [hit.location for hit in second.search("word")] == ["b", "a", "c"]


def test_threads_may_add_and_search_at_once(index):
    def work(number):
        index.add(f"doc{number}", f"shared own{number}")
        return found(index, f"shared own{number}")

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(200))) == [[(f"doc{n}", 2, 1)] for n in range(200)]
    assert len(index) == len(index.search("shared")) == 200


@pytest.mark.parametrize("seed", range(5))
def test_any_run_of_changes_agrees_with_a_plain_model(index, seed):
    chance = random.Random(seed)
    vocabulary = ["ab", "abc", "b", "ba", "жук", "жуки"]
    model = {}
    for _ in range(15):
        with index.batch():
            for location in chance.choices("pqrstu", k=8):
                if chance.random() < 0.3:
                    assert index.remove(location) == (model.pop(location, None) is not None)
                else:
                    model[location] = chance.choices(vocabulary, k=chance.choice([0, 3, 1500]))
                    index.add(location, " ".join(model[location]))
        prefix = chance.choice(vocabulary)
        places = {
            location: [n for n, word in enumerate(words, 1) if word.startswith(prefix)]
            for location, words in model.items()
        }
        expected = [(location, len(at), at[0]) for location, at in places.items() if at]
        assert sorted(found(index, prefix, partial=True)) == sorted(expected)
        assert index.locations() == sorted(model)


def test_of_many_entries_put_at_once_the_last_for_each_location_stays():
    def entry(number, word):
        return make_entry(f"page-{number}", word, "", (), None)

    with Index() as index:
        index.add("page-0", "old")
        with index.batch():
            index.add("page-1", "old")
            twice = entry(2, "old"), entry(2, "new")
            index.put(*twice, *(entry(number, "new") for number in range(300) if number != 2))
        assert not index.search("old")
        assert len(index.search("new")) == 300


@pytest.mark.parametrize("seed", range(20))
def test_every_start_of_a_phrase_is_found_overlapping_ones_too(index, seed):
    chance = random.Random(seed)
    text = "".join(chance.choices("あいう", [6, 3, 1], k=400))
    at = chance.randrange(380)
    phrase = text[at : at + chance.randint(2, 9)]
    starts = [n for n in range(len(text)) if text.startswith(phrase, n)]
    fill(index, a=text)
    assert found(index, phrase) == [("a", len(starts), starts[0] + 1)]


@pytest.mark.parametrize("phrase", ["あ" * 500, "あ" * 250 + "い" + "あ" * 250, "あい" * 250])
def test_the_work_barely_grows_with_the_length_of_a_repetitive_phrase(index, phrase, monkeypatch):
    fill(index, a=phrase * 10)
    intersect = Mock(wraps=np.intersect1d)
    monkeypatch.setattr(np, "intersect1d", intersect)
    assert index.search(phrase)[0].count >= 10
    assert 0 < intersect.call_count < 40
