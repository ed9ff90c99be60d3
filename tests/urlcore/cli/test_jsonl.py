import json

import pytest


def test_each_object_is_copied_as_it_was_written(run):
    members = f'"n":1.10,"big":{"9" * 5000},"e":1E400,"s":"\\u00e9\u2028\\ud800","n":-0,"o":{{}}'
    result = run("--column", "url", input=f'{{{members},"url":"/./a"}} \r\n{{"url": "x:\\"é"}}')
    assert result.out == (
        f'{{{members},"url":"/./a","canonical":"/a"}}\n'
        '{"url": "x:\\"é", "canonical": "x:\\"%C3%A9"}\n'
    )
    assert result.status == 0


def test_a_missing_or_null_url_is_null_and_not_bad(run):
    result = run("--column", "url", input='{}\n\n{"url":null}\n'.encode("utf-16"))
    assert result[:2] == (0, b'{"canonical":null}\n{"url":null,"canonical":null}\n')


def test_bad_rows_are_kept_and_told_in_order(run, write):
    lines = ['{"url":7}', '{"url":"/cut', "", "3", '{"url":"/\\ud800"}', "[" * 100_000]
    result = run(write("in.ndjson", "\n".join(lines)), "--column", "url", "--unique")
    assert result.out.splitlines() == [
        '{"url":7,"canonical":null}',
        '{"url":"/cut',
        "3",
        '{"url":"/\\ud800","canonical":null}',
        lines[-1],
    ]
    assert result.status == 1
    causes = ["1: the value of 'url' is not", "2: not valid JSON", "4: not a JSON", "5: ", "6: "]
    for message, cause in zip(result.err.splitlines()[-5:], causes, strict=True):
        assert f"in.ndjson, line {cause}" in message


def test_unique_and_a_base_column(run):
    lines = '{"p":"http://a.com/x/","u":"../y"}\n{"p":"http://a.com/","u":"y"}\n'
    result = run("--column=u", "--base-column=p", "--output-column=c", "--unique", input=lines)
    assert result.out == '{"p":"http://a.com/x/","u":"../y","c":"http://a.com/y"}\n'


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"link": "/a"}', "no column 'url'; --column takes one of: 'link'"),
        ('{"url": "/a"}\n{"url": "/a", "canonical": 1}', "--output-column"),
        ('[\n {"url": "/a"}\n]', "is a JSON array"),
        ('{\n "url": "/a"\n}', "no line is a JSON object"),
    ],
)
def test_a_file_of_the_wrong_shape_is_refused(refusal, content, message):
    assert message in refusal("--column", "url", input=content)


def test_nan_is_null(run):
    result = run("--column", "url", input='{"url":NaN}\n')
    assert result[:2] == (0, b'{"url":NaN,"canonical":null}\n')


def test_a_key_may_be_nested_or_have_a_dot_in_it(run, refusal):
    nested = '{"url":"/no","list":[{"meta":{"url":"/no"}}],"meta":{"n":1.10,"url":"\\/.\\/a"}}'
    lines = [nested, '{"meta.url":"/./b"}', '{"meta":3}']
    given = "\n".join(lines) + "\n"
    replaced = run("--column=meta.url", "--replace", input=given)
    assert replaced.out == given.replace("\\/.\\/a", "/a").replace("/./b", "/b")
    assert "'list', 'meta.n', 'meta.url'" in refusal("--column=meta.link", input=given)


def test_replace_leaves_an_object_that_has_the_key_twice(run):
    line = '{"url":"/./a","n":1,"url":"/./b"}\n'
    result = run("--column=url", "--replace", input=line)
    assert (result.status, result.out) == (1, line) and "occurs twice" in result.err


def test_a_url_or_a_base_that_is_not_a_string_has_its_code(run):
    lines = '{"u":7,"p":null}\n{"u":"/a","p":[]}\n'
    result = run("--column=u", "--base-column=p", "--add=why_invalid", input=lines)
    codes = [json.loads(line)["why_invalid"] for line in result.out.splitlines()]
    assert codes == ["not-text", "bad-base"] and "the value of 'p' is not a string" in result.err
