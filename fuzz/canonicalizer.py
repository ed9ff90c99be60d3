"""One URL at a time. An input is a byte each for the options, the call and `merge`, then fields."""

import functools
import urllib.parse

from fuzz.forms import COMPILED, FALLBACK, Refused, expect_same, outcome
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
MERGES = ["scheme", "www", "index", "trailing_slash", "case", "session"]
KEPT_NAMES = [(), ("b", "é"), ("a*", "b c", "utm_source")]
QUERY_NAMES = ["a", "b c", "é", "", "a_name_that_is_longer_than_three_words"]
BLOCKED = ["example.com", "bücher.example", "127.0.0.1"], ["a.co.uk/a", "example.org/a?b=2"]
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
    b"http://www.www.a.co.uk.:443/A/%C3%A9;jsessionid=1/Index.html/?PHPSESSID=1&b+c=%E2%82+%FF",
    "http://مثال.भारत.한글.www.ck/".encode(),
    b"//Host:80/a/../b",
    b"../../x;y?z",
    b"example.com:8080/a",
]
BASES = [b"https://u:p@example.com/a/b/c?d#e", b"file://host/C:/a/b", b"x:/.//a/b", b"data:a"]
WORDS = [
    *b"http: https: file: ftp: ws: wss: blob: // /// /. /.. /./ /../ %2e %2E %25 %41 %2F".split(),
    *b"xn-- localhost 0x 0377 255. 4294967295 [:: ::1] :80 :443 :65535 C: C| utm_ &a= && @".split(),
    *(char.encode() for char in "ß。\u00ad\u200d\u05d0\ufdfa\uff0f\U0001f600"),
    *(char.encode() for char in "\u200c\u0301\u0323\u094d\u0628\u0627\u064e\u0661\u0bc6\u0bbe"),
    *(char.encode() for char in "\u1100\u1161\u11a8\uac00\u4e2d\u3316\U00016d67\U0003d000"),
    *b"xn--p1ai www. .co.uk .ck .city.kobe.jp .github.io /index.htm /default.aspx %ED%A0".split(),
    *b";jsessionid= &cfid= ASPSESSIONID b+c= %C3%A9 %F0%9F%98%80".split(),
    SEPARATOR,
]


def options_from(bits, merges, has_base):
    options = {name: value for bit, (name, value) in enumerate(OPTIONS) if bits >> bit & 1}
    options["merge"] = tuple(name for bit, name in enumerate(MERGES) if merges >> bit & 1)
    if merges >> 6:
        options["keep_params"] = KEPT_NAMES[(merges >> 6) - 1]
    if has_base:
        options.pop("default_scheme", None)
    return options


def as_text(data):
    return None if data is None else data.decode("utf-8", "surrogateescape")


def active(package):
    """For a call that imports a module of the package, and must find that of its own form."""
    return forms.activate("compiled" if package.COMPILED else "interpreted")


def from_bytes(package, url, base, options):
    return package.canonicalize(url, base, **options)


def from_text(package, url, base, options):
    return package.canonicalize(as_text(url), as_text(base), **options)


def second_pass(package, url, base, options):
    once = package.canonicalize(url, base, **options)
    options = options | {"default_scheme": None}
    own_base = "/" if once.startswith("//") else None  # With none, `//` is refused as ambiguous.
    expect_same(outcome(package.canonicalize, once, own_base, **options), once)
    return once


def fingerprint(package, url, base, options):
    return package.fingerprint(url, base, **options)


def parts(package, url, base, options):
    return package.parts(url, base, **options)


def domain_parts(package, url, base, options):
    fields = ["subdomain", "domain", "suffix"]
    return [
        package.parts(url, base, fields=fields, private_suffixes=private, **options)
        for private in (True, False)
    ]


def query_params(package, url, base, options):
    """The first value for each name is also the first in the list of all fields."""
    values = package.query_params(url, QUERY_NAMES, base, **options)
    (params,) = package.parts(url, base, fields="params", **options)
    expect_same(list(values), list(map(dict(reversed(params)).get, QUERY_NAMES)))
    return values, params


def unquote(package, url, base, options):
    expect_same(package.unquote(as_text(url)), urllib.parse.unquote(as_text(url)))
    return package.unquote(url)


def from_request(package, url, base, options):
    return package.from_request(b"example.com" if base is None else base, url, **options)


@functools.cache
def fixed_blocklist(package):
    with active(package):
        return package.Blocklist(*BLOCKED)


def blocklist(package, url, base, options):
    """The second field, if there is one, is tried as an entry of each kind."""
    lists = [fixed_blocklist(package)]
    if base is not None:
        with active(package):
            lists.append(outcome(package.Blocklist, [base]))
            lists.append(outcome(package.Blocklist, prefixes=[base]))
    return [one if isinstance(one, Refused) else one.matches(url, **options) for one in lists]


def lines(package, url, base, options):
    return package.Canonicalizer(base, **options).lines(url)


def as_written(package, url, base, options):
    url = package.URL(as_text(url))
    with active(package):
        resolved = url.canonical() if base is None else url.resolve(as_text(base))
    members = url.scheme, url.host, url.port, url.path, url.query, url.fragment, url.directory
    return members, url.is_absolute, url.is_directory, url.is_canonical, str(resolved)


CALLS = [
    *(from_bytes, from_text, second_pass, fingerprint, parts, lines, as_written),
    *(domain_parts, query_params, unquote, from_request, blocklist),
]
SEEDS = [
    *(bytes([0, call, 0]) + url for url in URLS for call in range(len(CALLS))),
    *(
        bytes([bits, 2, merges]) + url
        for url in URLS
        for bits, merges in [(158, 63), (9, 42), (0, 192)]
    ),
    *(b"\0\0\0" + url + SEPARATOR + base for url in [*URLS[-3:], b"", b"#x"] for base in BASES),
    *(bytes([0, call, 0]) + URLS[0] + SEPARATOR + b"example.com" for call in (10, 11)),
]


def check(data):
    """The fields are a URL and perhaps a base. Further pairs reuse the parser."""
    if len(data) < 3:
        return
    call = CALLS[data[1] % len(CALLS)]
    fields = data[3:].split(SEPARATOR, 3)
    drop_spare_parser()
    for url, base in zip(fields[::2], [*fields[1::2], None], strict=False):
        options = options_from(data[0], data[2], base is not None)
        found = outcome(call, COMPILED, fenced(url), base and fenced(base), options)
        expect_same(found, outcome(call, FALLBACK, url, base, options))
