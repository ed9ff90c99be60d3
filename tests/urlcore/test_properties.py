"""Seeded properties: agreement with ada and between the forms, and that a second pass is idle."""

import re

import ada_url
import xxhash
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests import forms

seeded = settings(
    max_examples=600,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)


def strings_of(pieces, most):
    return st.lists(st.sampled_from(pieces.split("¦")), max_size=most).map("".join)


STARTS = "http://¦https://¦HTTP://¦file://¦file:¦ws:¦ftp:/¦x://¦x:¦x:/¦//¦/¦¦\\\\¦http:"
HOSTS = "example.com¦a¦B¦.¦0¦0x¦1.2.3¦255¦09¦[¦]¦::¦:¦1:2:3¦f¦@¦u:p@¦:80¦:443¦é¦ß¦%41¦%2e¦-¦C|¦\t"
RESTS = (
    "/¦/¦/¦.¦..¦/./¦/../¦%2e¦%2E¦\\¦?¦#¦&¦=¦a¦Z¦a-longer-segment_0123456789¦%¦%4¦%41¦%7e¦%2F¦%2f¦"
    "%C3%A9¦%32¦%65¦%43¦C:¦|¦:¦@¦ ¦\t¦\n¦'¦\"¦<¦^¦`¦{¦é¦😀¦\x00¦\x7f"
)
any_urls = st.tuples(
    st.sampled_from(STARTS.split("¦")), strings_of(HOSTS, 4), strings_of(RESTS, 10)
).map("".join)
# These start on the fast path, and cross its border at every kind of byte.
web_urls = strings_of(RESTS, 12).map("https://example.com/".__add__)
urls = st.one_of(any_urls, web_urls, strings_of(RESTS, 6))
bases = st.sampled_from(
    [
        None,
        None,
        "http://u@h:81/a/%7e/c?q#f",
        "file:///C:/a/b",
        "file://h/a",
        "x://h",
        "x:/.//a",
        "x:a",
    ]
)
options = st.fixed_dictionaries(
    {},
    optional={
        "normalize_escapes": st.booleans(),
        "drop_fragment": st.booleans(),
        "drop_userinfo": st.booleans(),
        "sort_query": st.booleans(),
        "strict": st.booleans(),
        "drop_params": st.sampled_from([("a",), ("A*", "~")]),
        "keep_params": st.sampled_from([None, (), ("a*", "Z")]),
    },
)


def by_ada(url, base):
    try:
        return ada_url.URL(url, base).href
    except ValueError:
        return None


@seeded
@given(url=urls, base=bases)
def test_agrees_with_ada(core, url, base):
    ours = core.canonicalize(url, base, normalize_escapes=False, errors="null")
    if ours is not None and ours.startswith("/"):
        url, base, ours = url, "http://base/", by_ada(ours, "http://base/")
    assert ours == by_ada(url, base)


@seeded
@given(url=urls, base=bases, chosen=options)
def test_the_two_forms_agree(require, url, base, chosen):
    require(forms.load("compiled").COMPILED, "the compiled core")

    def outcome(form):
        core = forms.load(form)
        try:
            return core.canonicalize(url, base, **chosen), core.parts(url, base, **chosen)
        except core.InvalidURL as error:
            return str(error)

    assert outcome("compiled") == outcome("interpreted")


@seeded
@given(url=urls, base=bases, chosen=options)
def test_a_second_pass_changes_nothing(core, url, base, chosen):
    once = core.canonicalize(url, base, errors="null", **chosen)
    if once is not None:
        assert core.canonicalize(once, **chosen) is once
        assert core.fingerprint(url, base, **chosen) == xxhash.xxh64_intdigest(once.encode())


def by_the_escape_rule(piece):
    def normal(escape):
        character = chr(int(escape[1], 16))
        return character if re.fullmatch(r"[A-Za-z0-9._~-]", character) else escape[0].upper()

    stray = re.search("%(?![0-9A-Fa-f]{2})", piece)
    return piece if stray else re.sub("%(..)", normal, piece)


@seeded
@given(url=web_urls)
def test_the_default_is_the_plain_form_with_the_escape_rule(core, url):
    plain = core.parts(url, normalize_escapes=False)
    path = "/".join(map(by_the_escape_rule, plain.path.split("/")))
    query = plain.query and "&".join(map(by_the_escape_rule, plain.query.split("&")))
    assert core.parts(url) == plain._replace(path=path, query=query)


@seeded
@given(text=urls)
def test_a_url_object_names_the_machine_that_its_canonical_form_does(core, text):
    try:
        url = core.URL(text)
        canonical = url.canonical()
    except core.InvalidURL:
        return
    assert str(url) == text
    assert canonical.is_canonical
    assert canonical.canonical() == canonical
    start = f"{url.scheme}://" if url.scheme else "//"
    assert canonical.host == ((url.host and core.parts(f"{start}{url.host}/", "/").host) or "")
