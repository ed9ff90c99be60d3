import pytest

PADDING = " Some other words fill the rest of this page."


def ranked(index, query, **options):
    hits = index.search(query, rank="bm25", **options)
    assert [hit.rating for hit in hits] == sorted((hit.rating for hit in hits), reverse=True)
    return [hit.location for hit in hits]


def test_a_title_outweighs_repeats_and_the_closest_title_wins(index):
    index.add("repeats", "brew tea " * 9, "Notes | Shop")
    index.add("longer", "brew tea" + PADDING, "Brew tea in a glass pot | Shop")
    index.add("exact", "brew tea" + PADDING, "4.2. Brew tea | Shop")
    assert ranked(index, "brew tea") == ["exact", "longer", "repeats"]


def test_a_title_is_searched_even_if_the_text_lacks_it(index):
    index.add("a", "Some text.", "Café 東京")
    for query, partial in ("cafe", False), ("東京", False), ("caf", True):
        (hit,) = index.search(query, rank="bm25", partial=partial)
        assert (hit.count, hit.position, hit.snippet, hit.highlights) == (0, 0, "Some text.", ())


@pytest.mark.parametrize("spelling", ["/b/", "/b", "/b/index.html#top", "/b.html"])
def test_the_text_of_links_speaks_for_their_target(index, spelling):
    index.add("http://h/a/", "refund refund" + PADDING)
    index.add("http://h/b/", "refund" + PADDING)
    index.add("http://h/c/", "home", links=[(f"http://h{spelling}", "Refunds and returns")])
    assert ranked(index, "refund") == ["http://h/b/", "http://h/a/"]
    assert ranked(index, "returns") == ["http://h/b/"]


def test_a_page_cannot_vote_for_itself_or_twice(index):
    index.add("a", "word", links=[("a", "word"), ("b", "word")])
    index.add("b", "word", links=[("a", "word")] * 50)
    assert len({hit.rating for hit in index.search("word", rank="bm25")}) == 1


def test_links_go_when_their_page_changes_or_goes(index):
    index.add("target", "text")
    index.add("source", "text", links=[("target", "old")])
    index.add("source", "text", links=[("target", "new")])
    assert (ranked(index, "old"), ranked(index, "new")) == ([], ["target"])
    index.remove("source")
    assert ranked(index, "new") == []
    index.add("source", "text", links=[("target", "new")])
    index.clear()
    index.add("target", "text")
    assert ranked(index, "new") == []


def test_a_whole_word_comes_before_any_prefix_outside_a_title(index):
    index.add("prefix", "catalog " * 20, "Shop")
    index.add("whole", "cat" + PADDING * 20)
    assert ranked(index, "cat", partial=True) == ["whole", "prefix"]
    assert ranked(index, "cat") == ["whole"]


@pytest.mark.parametrize("query", ["create t", "create tab", "create tabl", "crea tab", "tab"])
def test_a_half_typed_title_comes_before_a_stray_whole_word(index, query):
    index.add("stray", "To create an indent, press t, the tab key, tabl or crea.", "Editor")
    index.add("titled", "Create table makes a table.", "Create table")
    assert ranked(index, query, partial=True) == ["titled", "stray"]


def test_the_whole_word_in_a_title_comes_before_a_longer_one(index):
    index.add("longer", "ossaudiodev " * 9, "ossaudiodev — Audio")
    index.add("os", "os" + PADDING, "os — Operating system")
    assert ranked(index, "os", partial=True) == ["os", "longer"]


@pytest.mark.parametrize("typed", ["thé", "THÉ", "the\u0301"])
@pytest.mark.parametrize("written", ["Thé", "the\u0301"])
def test_a_word_with_an_accent_is_needed_and_its_own_spelling_comes_first(index, typed, written):
    index.add("without", "Ail noir")
    index.add("english", "the noir, the théâtre " * 9, "The noir")
    index.add("accented", f"Le {written} noir." + PADDING * 5)
    assert ranked(index, f"{typed} noir") == ["accented", "english"]
    assert len(ranked(index, "the noir")) == 3


@pytest.mark.parametrize(
    ("query", "written"),
    [
        ("coworking", "Co-working"),
        ("coworking", "co\u2011working"),
        ("email", "e-mail"),
        ("portecles", "porte-clés"),
        ("co-working", "coworking"),
    ],
)
def test_a_word_is_found_with_or_without_its_hyphen(index, query, written):
    index.add("page", PADDING * 90 + f" Our {written} is ready.")
    index.add("apart", "co, x working e mail e -mail porte. Clés eco-x")
    hit = index.search(f"{query} ready", rank="bm25")[0]
    assert (hit.position, hit.snippet_parts()[1]) == (9 * 90 + 2, (written, True))
    assert "-" in query or ranked(index, query) == ["page"]


def test_a_hyphenated_word_counts_in_a_title_and_when_half_typed(index):
    index.add("joined", "coworking " + PADDING, "Prices")
    index.add("titled", "Co-working " + PADDING, "Co-working")
    assert ranked(index, "coworking") == ["titled", "joined"]
    assert ranked(index, "cowork", partial=True) == ["titled", "joined"]
    assert [hit.location for hit in index.search("coworking")] == ["joined"]


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("ラーメン作り方", ["ramen"]),
        ("パンの写真", ["bread"]),
        ("北京天气", ["weather"]),
        ("データベースサーバー", ["server"]),
        ("ラーメンの作り方", ["ramen"]),
        ("カラーメン", []),
        ("京北", []),
        ("ラーメン天气", []),
    ],
)
def test_a_run_that_matches_nothing_is_found_by_its_pieces(index, query, wanted):
    index.add("ramen", "ラーメンの作り方")
    index.add("writer", "ラーメン作家、カラーのコメント")
    index.add("bread", "パンを作り、写真も")
    index.add("weather", "北京的天气")
    index.add("gate", "北京天安门")
    index.add("server", "データベースのサーバー")
    assert ranked(index, query) == wanted
    assert all(hit.highlights for hit in index.search(query, rank="bm25"))


def test_a_run_is_not_cut_if_any_page_has_it_whole(index):
    index.add("whole", "ラーメン作り方")
    index.add("pieces", "ラーメンの作り方")
    assert ranked(index, "ラーメン作り方") == ["whole"]


@pytest.mark.parametrize(
    ("query", "written", "loose"),
    [
        ("dry-run", "--dry-run", "dry run"),
        ("c++?", "C++", "objc++ c"),
        ("C#", "c#", "C++"),
        (".NET", ".net", "net"),
        ("max_size", "MAX_SIZE", "max size max_sized"),
        ("open()", "open(file)", "open"),
        ("Été-là", "été-là", "été là"),
        ('"to be seen"', "to be\nseen", "be seen"),
    ],
)
def test_the_phrase_as_typed_comes_before_its_loose_words(index, query, written, loose):
    index.add("loose", f"{loose} " * 9, loose)
    index.add("typed", f"Use {written} here." + PADDING * 5)
    assert ranked(index, query) == ["typed", "loose"]


def test_words_that_stand_together_come_first(index):
    index.add("apart", "green one two three four tea")
    index.add("near", "one two three four tea green")
    index.add("phrase", "one two three four green tea")
    assert ranked(index, "green tea") == ["phrase", "near", "apart"]


@pytest.mark.parametrize(
    "forms",
    ["copy copies copying", "hope hoping hoped", "use using uses", "possible possibility"],
)
def test_any_english_form_finds_the_others_after_itself(index, forms):
    for word in [*forms.split(), "cop", "hop", "us", "user", "possum"]:
        index.add(word, word)
    for word in forms.split():
        hits = ranked(index, word)
        assert (hits[0], sorted(hits)) == (word, sorted(forms.split()))


@pytest.mark.parametrize("pair", [("cœur", "COEUR"), ("Æsop", "aesop"), ("œuvres", "oeuvre")])
def test_ligatures_match_their_letters_both_ways(index, pair):
    for word in pair:
        index.add(word, word)
    assert sorted(ranked(index, pair[0])) == sorted(ranked(index, pair[1])) == sorted(pair)
    assert len(ranked(index, pair[1][:4], partial=True)) == 2


@pytest.mark.parametrize("opening", ["how do I", "How to", "what's a", "where can I"])
def test_the_opening_of_a_question_costs_nothing(index, opening):
    index.add("chatty", f"{opening} " * 9 + "brew tea" + PADDING, opening)
    index.add("plain", "brew tea")
    assert index.search(f"{opening} brew tea?", rank="bm25") == index.search(
        "brew tea", rank="bm25"
    )


def test_stop_words_are_not_needed_but_tell_titles_apart(index):
    index.add("plain", "save", "Save")
    index.add("as", "save as", "Save as")
    assert ranked(index, "save as") == ["as", "plain"]
    assert ranked(index, "save") == ["plain", "as"]
    assert ranked(index, "as") == ["as"]


@pytest.mark.parametrize("between", ["。", "、", "」「", ". ", "\n\n"])
def test_a_han_phrase_stops_at_punctuation_and_paragraphs(index, between):
    index.add("broken", f"風は東{between}京の春")
    index.add("both", f"東{between}京と東京")
    index.add("wrapped", "東\n  京")
    hits = {hit.location: hit for hit in index.search("東京", rank="bm25")}
    assert {name: (hit.count, hit.position) for name, hit in hits.items()} == {
        "both": (1, 4),
        "wrapped": (1, 1),
    }


def test_a_han_phrase_is_found_across_passages_and_widths(index):
    index.add("long", "東京都" * 5000)
    index.add("narrow", "ｶﾞｲﾄﾞ")
    assert [hit.count for hit in index.search("京都東", rank="bm25")] == [4999]
    assert ranked(index, "ガイド") == ["narrow"]


def test_pages_with_one_canonical_url_are_one_hit(index):
    index.add("http://h/tea?print", "tea tea only", canonical="http://h/tea")
    index.add("http://h/tea?ref=nav", "tea only" + PADDING, canonical="http://h/tea")
    index.add("http://h/tea", "tea" + PADDING)
    index.add("http://h/other", "tea" + PADDING * 2, canonical="http://h/other")
    assert ranked(index, "tea") == ["http://h/tea", "http://h/other"]
    assert ranked(index, "only") == ["http://h/tea?print"]
    hits = index.search("tea", rank="bm25", offset=1, limit=5)
    assert ([hit.location for hit in hits], hits.total) == (["http://h/other"], 2)


def test_two_spellings_of_a_page_are_one_hit_only_if_it_names_a_canonical_url(index):
    for path in "x/index.html", "x/":
        index.add(f"http://h/{path}", "tea" + PADDING * (path == "x/"), canonical="http://h/x/")
    for path in "y", "y.html":
        index.add(f"http://h/{path}", "tea" + PADDING * 2)
    assert ranked(index, "tea") == ["http://h/x/", "http://h/y", "http://h/y.html"]


def test_a_site_that_calls_its_home_page_canonical_everywhere_keeps_its_hits(index):
    for path, title in ("", "Home"), ("?ref=1", "Home"), ("a", "A"), ("b", "B"):
        index.add(f"http://h/{path}", "tea", title, canonical="http://h/")
    assert ranked(index, "tea") == ["http://h/", "http://h/a", "http://h/b"]


def test_any_word_may_match_and_ignored_forms_do_not(index):
    index.add("a", "red foxes")
    index.add("b", "hen")
    assert ranked(index, "fox hen owl") == []
    assert sorted(ranked(index, "fox hen owl", match="any")) == ["a", "b"]
    assert ranked(index, "fox", ignore=["foxes"], partial=True) == []


@pytest.mark.parametrize(
    "query",
    ['"near', "near*", "-near", "NEAR(", "near:", "^near", "near\0", "near\ud800", "¶ near"],
)
def test_nothing_in_a_query_reaches_the_database_as_syntax(index, query):
    index.add("a", "near")
    index.add("b", "far", "Far")
    assert ranked(index, query, partial=True) == ["a"]


@pytest.mark.parametrize("query", ["", "*", '""', "¶", "x" * 40_000, "あ" * 5000, "oe" * 99])
def test_a_query_that_matches_nothing_gives_no_hits(index, query):
    assert ranked(index, query, partial=True) == []
    index.add("a", "word あ", "Title")
    assert ranked(index, query, partial=True) == []
