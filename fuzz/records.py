"""Compiled CSV and JSON Lines blocks against the fallback. The first byte picks the options."""

from fuzz.forms import COMPILED, FALLBACK, expect_same
from fuzz.memory import fenced

DIALECTS = [
    (",", ",", "auto"),
    ("\t", "\t", "auto"),
    (";", ",", "standard", True),
    ("§", "¦", "auto"),
    ("\t", "\t", "none"),
    ("\n", ",", "none"),
]
SEEDS = [
    b'\x001,"http://a/""b",c\r\n\n2,/b\n3,/c,d,e\n"x\ny",/d,\xff\n',
    b"\xa0http://b.com/?a=%22&b,#x,1\n,http://www.a.co.uk/?b=%0A&a=1,2\n",
    b'\x09"Cut\t/a\t1\nTV"\t/b\t2\n',
    '\x1b1§"/a¦"§©\n'.encode(),
    b'\x0e{"u":"\\/\\ud83d\\ude00","m": {"u":[1e-3,NaN,{}]}}\n{"u":7}\n{"u\n',
]
WORDS = [b'""', b"\r\n", "§".encode(), b'"u":', b'"m":{', b"\\ud800", b"\\udc00", b"-Infinity"]


def converted(package, options, text):
    core, kind = package._backend.core, options & 7
    if kind < len(DIALECTS):
        longest = 0 if options & 64 else 40
        block = core.DelimitedBlock(text, core.Dialect(*DIALECTS[kind]), 3, [1, 0], longest)
    else:
        block = core.JsonBlock(text, ["u", "m.u"], ["c"], b"\0")
    stop = block.split(options & 16 != 0)
    urls, bases = block.values(0), block.values(1)
    emitter = core.TableEmitter(["domain", "params", "fingerprint"], ["a"])
    rules = core.rules_named({"errors": "null", "drop_params": ["a"] if options & 32 else []})
    results = list(emitter.values(rules, urls, bases if options & 128 else None).values())
    written = block.write([bases, results[0]] if options & 8 else [], results[::-1], None)
    values = [[one.get(row) for row in range(len(one))] for one in (urls, bases, *results)]
    return stop, block.counts(), block.faults(), values, written


def check(data):
    if data:
        found = converted(COMPILED, data[0], fenced(data[1:]))
        expect_same(found, converted(FALLBACK, data[0], data[1:]))
