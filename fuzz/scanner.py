"""A page in random chunks, or a column of the pages between its form feeds.

An input is four bytes (switches, options, encoding, chunks), then HTML.
"""

import random

import pyarrow

from fuzz.forms import COMPILED, FALLBACK, expect_same
from fuzz.memory import drop_spare_parser, drop_spare_readers, fenced

HAS_URL, AS_STR, ONE_CALL, NARROW, LOCAL, COLUMN, AS_ARROW = (1 << bit for bit in range(7))
OPTIONS = ["assets", "text", "styles", "frames", "forms", "xml"]  # One bit each.
# With a label, chunks reach the tokenizer as they are, fences and all.
LEGACY = ["latin1", "shift_jis", "gb18030", "utf-16le", "iso-2022-jp", "euc-jp", "big5", "euc-kr"]
FIRST_LINE = "the bytes up to the first newline"
ENCODINGS = ["utf-8"] * 8 + [None] * 3 + LEGACY + ['a/b+xml; x; charset="gb\\k"', FIRST_LINE]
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
    b"<svg><style>a&gt;<![CDATA[b]]></style><use xlink:href=u href=v /><image href=#i style=s>",
    b"<iframe srcdoc='<base href=b/><a href=a style=&quot;s&quot;>t'></iframe><frame src=f>",
    b"<?xml encoding='euc-jp'?><title/><script src=s /><title>\xad\xa1<![CDATA[<]]></title>",
    b"<a href=r><ruby>a<rp>(<rt>b<rtc>c</ruby><p>d<style type=text/css>e&\0</style><q cite=c>",
    b"<meta property=og:image content=o><form action=a method=get><td background=b longdesc=l>",
    b"<html lang=x><meta name=Robots content='none, b : 1;unavailable_after: 1 Jun, 2010 a'>\f<p>",
    b"<video>a<p>b</video><template shadowrootmode=open><a id=i href=s>c</a></template><li><meter>",
    b"<svg><switch><text systemLanguage=a>b</text><g>c</svg><math><semantics><mi>d</mi><mn>e</mn>",
    b"<p class=\"a\"> it's &am<b>p;</b>\n <br/>\xc3</i>\xa9 <td a='>'>" * 4 + "é東".encode() * 20,
    b"\x81\x30\x81\x30\x8f\xa2\xb7\x90\x30\x81\x30<meta property=\xc3\x89 content=\xff>\x81",
    b"\x1b$B-!El\x1b(I1\x1b(J<a href=?\x1b$BEl\x1b(B>",
]
SEEDS = [
    bytes([switches, options, encoding, options]) + page
    for page in PAGES
    for switches, options, encoding in [
        (HAS_URL, 0, 0),
        (HAS_URL, 0b011111, 8),
        (HAS_URL, 0b111111, 0),
        (HAS_URL, 0b001010, 15),
        (ONE_CALL, 0, 0),
        (AS_STR, 0, 0),
        (HAS_URL | COLUMN, 0b000001, 8),
        (HAS_URL | COLUMN | AS_ARROW, 0, 19),
    ]
]
ELEMENTS = b"""a area base script style title textarea xmp iframe noembed noframes noscript pre
    plaintext template svg math foreignObject desc mi annotation-xml font img source link meta p
    frame form input q ruby rt rp rb rtc use html video canvas datalist li switch text semantics"""
WORDS = [
    *(form % name for name in ELEMENTS.split() for form in (b"<%s>", b"<%s ", b"</%s>")),
    *b"""<!-- --> --!> <![CDATA[ ]]> href= id= name= rel= src= srcset= charset= content= =" =' />
    xlink:href= srcdoc= style= type= property=og:image imagesrcset= background= cite= action=
    lang= shadowrootmode=open name=robots unavailable_after:
    formaction= method=post <?xml \x1b$B \x1b(B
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
    if page.text is not None:
        expect_same("\n".join(page.blocks), page.text)
    return page.__getstate__(), page.resolve(page.hrefs)


def extract(package, page, url, options):
    reading = {"encoding": options["encoding"], "xml": options["xml"]}
    links = package.extract_links(page, url, assets=options["assets"], **reading)
    return links, package.extract_text(page, **reading)


def read_parts(package, pages, url, options):
    reading = {name: options[name] for name in ("encoding", "xml", "assets")}
    return package.page_parts(pages, url, meta=["Robots", "é"], **reading)


def check_column(pages, url, options, as_arrow):
    expected = [read_parts(FALLBACK, page, url, options) for page in pages]
    expected = [[*row[:5], list(map(tuple, row.links)), *row[6:]] for row in expected]
    if as_arrow:
        table = read_parts(COMPILED, pyarrow.array(pages), url, options)
        table.validate(full=True)
        found = [list(row.values()) for row in table.to_pylist()]
        for row in found:
            row[5] = [tuple(link.values()) for link in row[5]]
    else:
        found = list(map(list, zip(*read_parts(COMPILED, pages, url, options), strict=True)))
    expect_same(found, expected)


def check(data):
    if len(data) < 5:
        return
    switches, chosen, encoding, chunking = data[:4]
    page, fence = data[4:], fenced
    if switches & AS_STR:
        page, fence = (
            page.decode("latin-1" if switches & NARROW else "utf-8", "surrogateescape"),
            str,
        )
    url = "https://example.com/a/b?c" if switches & HAS_URL else None
    options = {name: bool(chosen >> bit & 1) for bit, name in enumerate(OPTIONS)}
    options["encoding"] = ENCODINGS[encoding % len(ENCODINGS)]
    if options["encoding"] is FIRST_LINE:
        options["encoding"], options["xml"] = fenced(data[4:].partition(b"\n")[0]), None
    drop_spare_parser()
    drop_spare_readers()
    if switches & COLUMN:
        pages = [fence(one) for one in page.split("\f" if switches & AS_STR else b"\f")]
        check_column(pages, url, options, switches & AS_ARROW and not switches & AS_STR)
        return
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
