"""Ways to feed a scanner, and what lexbor and ada say that a page's links are."""

import random

import ada_url
from selectolax.lexbor import LexborHTMLParser

URL = "https://example.com/dir/page.html"
# The short cuts in the compiled scanner start only with this much of a page to look at.
PADDING = " " * 150


def scan(core, html, url=URL, sizes=None, **options):
    """The page, fed whole or in chunks of the sizes that `sizes()` gives."""
    scanner = core.LinkScanner(url, **options)
    start = 0
    while start < len(html):
        size = sizes() if sizes else len(html)
        scanner.feed(html[start : start + size])
        start += size
    return scanner.close()


def random_sizes(seed, largest=12):
    generator = random.Random(seed)
    return lambda: generator.randint(1, largest)


def attribute_values(tree, selector, name):
    """Selectors also match `xlink:href`, which is not a link."""
    return [node.attributes[name] or "" for node in tree.css(selector) if name in node.attributes]


def browser_hrefs(html):
    return attribute_values(LexborHTMLParser(html), "a, area", "href")


def browser_sources(html):
    values = attribute_values(LexborHTMLParser(html), "[src]", "src")
    return [value for value in values if value.strip()]


def browser_targets(html):
    tree = LexborHTMLParser(html)
    return {*attribute_values(tree, "[id]", "id"), *attribute_values(tree, "a", "name")} - {""}


def joined(base, href):
    try:
        return ada_url.join_url(base, href)
    except ValueError:
        return None


def browser_links(html, url):
    tree = LexborHTMLParser(html)
    bases = attribute_values(tree, "base", "href")
    base = (bases and joined(url, bases[0])) or url
    return {joined(base, href) for href in attribute_values(tree, "a, area", "href")} - {None}
