"""html5lib's tokenizer and encoding cases, seen through text and `id` values."""

import json
import re

import pytest

from tests.urlcore.html.scanning import PADDING, random_sizes, scan

# How to reach each initial state, and the element whose end tag leaves it.
OPENINGS = {
    "Data state": ("", None),
    "PLAINTEXT state": ("<plaintext>", None),
    "RCDATA state": ("<textarea>", "textarea"),
    "RAWTEXT state": ("<xmp>", "xmp"),
    "Script data state": ("<script>", "script"),
    "CDATA section state": ("<svg><text><![CDATA[", None),
}


def unescaped(text):
    return re.sub(r"\\u([0-9A-Fa-f]{4})", lambda match: chr(int(match[1], 16)), text)


@pytest.fixture(scope="module")
def cases(shared):
    """(state, last start tag, input, tokens). xmlViolation.test is not about HTML, and has none."""
    found = []
    for path in sorted((shared / "conformance/html/tokenizer").glob("*.test")):
        for case in json.loads(path.read_bytes()).get("tests", []):
            html, tokens = case["input"], case["output"]
            if case.get("doubleEscaped"):
                html = unescaped(html)
                tokens = json.loads(json.dumps(tokens).replace("\\\\u", "\\u"))
            for state in case.get("initialStates", ["Data state"]):
                found.append((state, case.get("lastStartTag"), html, tokens))
    assert len(found) > 7000
    return found


def as_shown(text):
    """The text of a page has no soft hyphens and no lone surrogates."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text).replace("\xad", "")


def renamed(text, old, new):
    return re.sub(f"(?i)(?<=</){old}(?![a-z])", new, text) if old and new and old != new else text


def test_text(core, cases):
    sizes = random_sizes(1, 5)
    for state, last_tag, html, tokens in cases:
        opening, element = OPENINGS[state]
        if element and last_tag is None:  # No end tag would be the right one.
            html, last_tag = renamed(html, element, "other"), element
        if element == "script":
            ends = [token[0] == "EndTag" for token in tokens]
            tokens = tokens[ends.index(True) :] if any(ends) else []
        text = "".join(token[1] for token in tokens if token[0] == "Character")
        text = renamed(text, last_tag, element).replace("\0", "\ufffd" if "svg" in opening else "")
        html = opening + "." * (element != "script") + renamed(html, last_tag, element)
        expected = as_shown("." * (element != "script") + text)
        found = core.extract_text(html)
        assert scan(core, html, sizes=sizes, text=True).text == found, html
        tags = {token[1] for token in tokens if token[0].endswith("Tag")}
        if tags & {last_tag, "p", "br", "plaintext"}:  # These add a newline.
            found, expected = ("".join(each.split()) for each in (found, expected))
        assert found == expected, html


def test_attribute_values(core, cases):
    """Each attribute in turn is renamed to `id`, which is kept on any tag."""
    sizes = random_sizes(2, 5)
    checked = 0
    for state, _, html, tokens in cases:
        tags = [token[2] for token in tokens if token[0] == "StartTag"]
        names = {name for tag in tags for name in tag if name.isascii() and name.isalpha()}
        for name in (names or {"a"}) if state == "Data state" else ():
            word = re.compile(rf"(?i)(?<![\w&#]){name}(?!\w)")
            page = word.sub("id", html)
            values = {as_shown(word.sub("id", tag[name])) for tag in tags if tag.get(name)}
            assert scan(core, page).targets == values, html
            assert scan(core, page, sizes=sizes).targets == values, html
            assert scan(core, page + PADDING).targets == values, html
            checked += bool(values)
    assert checked > 150


def test_declared_encodings(core, shared):
    """The cases expect windows-1252 by default, so each gets a byte that is not UTF-8."""
    paths = (shared / "conformance/html/encoding").glob("*.dat")
    text = b"".join(path.read_bytes() for path in paths)
    found = re.findall(rb"(?s)#data\n(.*?)\n#encoding\n(\S+)", text)
    assert len(found) > 75
    for html, label in found:
        for sizes in (None, random_sizes(3)):
            assert scan(core, html + b"\xff", sizes=sizes).encoding == label.decode().lower(), html
