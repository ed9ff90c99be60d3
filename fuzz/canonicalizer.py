"""One URL at a time. An input is a byte of options, a byte that picks the call, then fields."""

from fuzz.forms import COMPILED, FALLBACK, expect_same, outcome
from fuzz.memory import drop_spare_parser, fenced
from tests import forms

SEPARATOR = b"\x01"
OPTIONS = [
    ("normalize_escapes", False),
    ("drop_fragment", True),
    ("drop_userinfo", True),
    ("drop_params", ("a", "utm_*", "é", "a_name_longer_than_one_vector")),
    ("sort_query", True),
    ("strict", True),
    ("schemes", ("http", "https", "file", "git+ssh")),
    ("default_scheme", "https"),
]
URLS = [
    b"https://example.com/a/plain/path.html?b=2&a=1&utm_source=x#top",
    b" HTTP://user:p%40ss@EXAMPLE.com:80/a/./b/../%2e%2E/%7e%c3%a9 \\x?q='\"#`\t\n",
    b"http://0x7f.1:8080/",
    b"ws://[::ffff:1.2.3.4]:443/",
    "https://Bücher。example/größe?é=ü#ß".encode(),
    b"https://xn--bcher-kva.example/",
    b"file:///C|/../dir/",
    b"git+ssh://host/.//x",
    b"mailto:a b@example.com ?subject=%zz",
    b"//Host:80/a/../b",
    b"../../x;y?z",
    b"example.com:8080/a",
]
BASES = [b"https://u:p@example.com/a/b/c?d#e", b"file://host/C:/a/b", b"x:/.//a/b", b"data:a"]
WORDS = [
    *b"http: https: file: ftp: ws: wss: blob: // /// /. /.. /./ /../ %2e %2E %25 %41 %2F".split(),
    *b"xn-- localhost 0x 0377 255. 4294967295 [:: ::1] :80 :443 :65535 C: C| utm_ &a= && @".split(),
    *(char.encode() for char in "ß。\u00ad\u200d\u05d0\ufdfa\uff0f\U0001f600"),
    SEPARATOR,
]


def options_from(bits, has_base):
    options = {name: value for bit, (name, value) in enumerate(OPTIONS) if bits >> bit & 1}
    if has_base:
        options.pop("default_scheme", None)
    return options


def as_text(data):
    return None if data is None else data.decode("utf-8", "surrogateescape")


def from_bytes(package, url, base, options):
    return package.canonicalize(url, base, **options)


def from_text(package, url, base, options):
    return package.canonicalize(as_text(url), as_text(base), **options)


def second_pass(package, url, base, options):
    once = package.canonicalize(url, base, **options)
    options = options | {"default_scheme": None}
    expect_same(outcome(package.canonicalize, once, **options), once)
    return once


def fingerprint(package, url, base, options):
    return package.fingerprint(url, base, **options)


def parts(package, url, base, options):
    return package.parts(url, base, **options)


def lines(package, url, base, options):
    return package.Canonicalizer(base, **options).lines(url)


def as_written(package, url, base, options):
    url = package.URL(as_text(url))
    # `resolve` looks the class `URL` up by name, and must find the one of its own form.
    with forms.activate("compiled" if package.COMPILED else "interpreted"):
        resolved = url.canonical() if base is None else url.resolve(as_text(base))
    members = url.scheme, url.host, url.port, url.path, url.query, url.fragment, url.directory
    return members, url.is_absolute, url.is_directory, url.is_canonical, str(resolved)


CALLS = [from_bytes, from_text, second_pass, fingerprint, parts, lines, as_written]
SEEDS = [
    *(
        bytes([bits, call]) + url
        for url in URLS
        for call, bits in enumerate([0, 1, 158, 0, 8, 0, 0])
    ),
    *(b"\0\0" + url + SEPARATOR + base for url in [*URLS[-3:], b"", b"#x"] for base in BASES),
]


def check(data):
    """The fields are a URL and perhaps a base. Further pairs reuse the parser."""
    if len(data) < 2:
        return
    call = CALLS[data[1] % len(CALLS)]
    fields = data[2:].split(SEPARATOR, 3)
    drop_spare_parser()
    for url, base in zip(fields[::2], [*fields[1::2], None], strict=False):
        options = options_from(data[0], base is not None)
        found = outcome(call, COMPILED, fenced(url), base and fenced(base), options)
        expect_same(found, outcome(call, FALLBACK, url, base, options))
