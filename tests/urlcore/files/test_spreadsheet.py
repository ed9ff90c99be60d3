import pytest

from urlcore.files.spreadsheet import without_formulas


@pytest.mark.parametrize(
    "guarded",
    [
        "'=1+1",
        "'＝1+1",
        "'-1+1",
        "'\0 \"@A1",
        "'\tx",
        "a;'=1+1",
        "a;' \"＋1",
        "-1;'-1+1",
        "a,'=SUM(A1)",
        "a,'＝SUM(A1)",
        "a\n'@cmd|x",
    ],
)
def test_a_quote_goes_wherever_a_formula_could_start(guarded):
    assert without_formulas(guarded.replace("'", "")) == guarded


@pytest.mark.parametrize("text", ["", "a=b", "-3.5", "1;-2;(3)", "51.5,-0.1", "hi, @bob", "a;b=c"])
def test_other_text_is_unchanged(text):
    assert without_formulas(text) == text
