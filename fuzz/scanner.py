"""A page in random chunks. An input is three bytes (switches, encoding, chunks), then HTML."""

import random

from fuzz.forms import COMPILED, FALLBACK, expect_same
from fuzz.memory import drop_spare_parser, fenced

ASSETS, TEXT, HAS_URL, AS_STR, ONE_CALL, NARROW, LOCAL = (1 << bit for bit in range(7))
# With a label, chunks reach the tokenizer as they are, fences and all.
ENCODINGS = (
    ["utf-8"] * 8 + [None] * 3 + ["latin1", "shift_jis", "gb18030", "utf-16le", "iso-2022-jp"]
)
PAGES = [
    b"<!doctype html><title>A &amp; b</title><base href=/d/><a href='x?a&copy=1#y' rel=me>z</a>",
    b"<div class=\"a>b\" id=top><p title='<a href=no>'>text</p></div>" * 3 + b"<A\r\nHREF = y>",
    b"<script><!-- <script> </script> <a href=no> --></script><style>a{}</style><a name=n href=y>",
    b"<!-- <a href=no> --!><?x ?><svg><![CDATA[<a>]]><a xlink:href=s /><desc><a href=d></svg>",
    b'<img src=a srcset="b 1x, c,d 2x"><link rel=canonical href=c><video poster=p><object data=o>',
    b'<meta charset=shift_jis><meta http-equiv=refresh content="1;url=r"><a href=\x83\x5c?\xb1>',
    b"<template><a href=t></template><noscript><a href=n></noscript><textarea>&lt;</textarea>",
    b"<p>&#x1F600;&#128;&notin;&not &NotEqualTilde;\0\xc3\xa9<br><a href='http://[x'><plaintext>",
    f"<a href='//é.example/{'x' * 40}€'>{'y' * 40}\U0001f600</a><a href=/../z>".encode(),
]
SEEDS = [
    bytes([switches, encoding, switches]) + page
    for page in PAGES
    for switches, encoding in [
        (HAS_URL, 0),
        (ASSETS | TEXT | HAS_URL, 8),
        (ONE_CALL, 0),
        (AS_STR, 0),
    ]
]
ELEMENTS = b"""a area base script style title textarea xmp iframe noembed noframes noscript pre
    plaintext template svg math foreignObject desc mi annotation-xml font img source link meta p"""
WORDS = [
    *(form % name for name in ELEMENTS.split() for form in (b"<%s>", b"<%s ", b"</%s>")),
    *b"""<!-- --> --!> <![CDATA[ ]]> href= id= name= rel= src= srcset= charset= content= =" =' />
    encoding=text/html http-equiv=refresh &amp; &# &#x &CounterClockwiseContourIntegral;""".split(),
    b"\r\n",
    b"\xef\xbb\xbf",
    b"x" * 61,
]


def chunks_of(page, seed):
    pick = random.Random(seed)
    longest = 2 << seed % 8
    start = 0
    while start < len(page):
        stop = start + pick.randint(1, longest)
        yield page[start:stop]
        start = stop


def scan(package, chunks, url, options, peek=False):
    scanner = package.LinkScanner(url, **options)
    for number, chunk in enumerate(chunks):
        scanner.feed(chunk)
        if peek and number == 2:
            scanner.page()
    page = scanner.close()
    return page.urls, page.__getstate__()  # Asked for first, the URLs take a way of their own.


def extract(package, page, url, options):
    links = package.extract_links(page, url, encoding=options["encoding"], assets=options["assets"])
    return links, package.extract_text(page, encoding=options["encoding"])


def check(data):
    if len(data) < 4:
        return
    switches, encoding, chunking = data[:3]
    page, fence = data[3:], fenced
    if switches & AS_STR:
        page, fence = (
            page.decode("latin-1" if switches & NARROW else "utf-8", "surrogateescape"),
            str,
        )
    url = "https://example.com/a/b?c" if switches & HAS_URL else None
    options = {
        "encoding": ENCODINGS[encoding % len(ENCODINGS)],
        "assets": bool(switches & ASSETS),
        "text": bool(switches & TEXT),
    }
    drop_spare_parser()
    if switches & ONE_CALL:
        found = extract(COMPILED, fence(page), url, options)
        expect_same(found, extract(FALLBACK, page, url, options))
        return
    if switches & LOCAL:
        url, options["root"] = "file:///site/a/b.html", "file:///site/"
    expected = scan(FALLBACK, [page], url, options)
    chunks = map(fence, chunks_of(page, chunking))
    expect_same(scan(COMPILED, chunks, url, options, peek=chunking > 200), expected)
    expect_same(scan(COMPILED, [fence(page)], url, options), expected)
