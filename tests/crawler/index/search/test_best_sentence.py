import pytest

MENU = "Home\n\nPricing\n\nInstall\n\nBlog\n\n"
FILLING = "Nothing here is of any use to the reader.\n\n"


def marked(index, query, location="page", **options):
    (hit,) = (h for h in index.search(query, rank="bm25", **options) if h.location == location)
    return "".join(f"[{text}]" if lit else text for text, lit in hit.snippet_parts())


@pytest.mark.parametrize("filling", [0, 3, 300])
@pytest.mark.parametrize("gap", ["\n\n", "\n"])
def test_a_sentence_is_shown_and_not_the_menu(index, filling, gap):
    text = MENU + FILLING * filling + "Run this before installing.\n\n" + MENU
    index.add("page", text.replace("\n\n", gap))
    assert marked(index, "install") == "Run this before [installing]."


def test_a_sentence_is_found_behind_a_menu_of_several_passages(index):
    index.add("page", "Install part\n\n" * 600 + "You install it like this.\n\n" * 600)
    assert marked(index, "install") == "You [install] it like this."


def test_the_sentence_with_most_of_the_query_wins(index):
    index.add(
        "page", "The tea is very hot. " + FILLING * 200 + "Some like green tea best. It is mild."
    )
    assert marked(index, "green tea") == "Some like [green] [tea] best. It is mild."


def test_a_banner_that_other_pages_have_is_passed_over(index):
    banner = "We sell the best tea in town.\n\n"
    index.add("page", banner + "Keep your tea in a tin.")
    for other in "abc":
        index.add(other, banner + FILLING)
    assert marked(index, "tea") == marked(index, "tea", limit=1) == "Keep your [tea] in a tin."
    assert marked(index, "tea", "a") == "We sell the best [tea] in town."


def test_the_phrase_as_typed_is_shown(index):
    index.add("page", "Let the dog run dry first. Then pass the dry-run flag.")
    assert marked(index, "dry-run") == "Then pass the [dry]-[run] flag."


def test_a_heading_goes_on_into_its_paragraph(index):
    index.add("page", FILLING + "Refunds\n\nWrite to us.")
    assert marked(index, "ref", partial=True) == "[Refunds] Write to us."


def test_only_an_unbroken_han_phrase_is_marked(index):
    index.add("page", "風は東、京と東京の春。")
    assert marked(index, "東京") == "風は東、京と[東京]の春。"


def test_a_long_sentence_is_cut_around_its_best_stretch(index):
    index.add("page", "green " + "x " * 100 + "green tea " + "y " * 100)
    assert marked(index, "tea green") == "x " * 8 + "[green] [tea]" + " y" * 23
