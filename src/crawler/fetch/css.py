"""Finds what CSS makes a browser load: `url()`, `@import` and `image-set()`.

tinycss2 is slow, and keeps all its tokens. So the text is cut into statements, and it gets only
those that may hold a link.
"""

import re
from collections.abc import Iterator
from itertools import filterfalse
from typing import Any

from crawler.fetch.chunks import UnreadableBody
from crawler.fetch.links import loads_something

#: The longest statement with a link in it, not counting `data:` URLs.
MAX_STATEMENT = 1 << 18

# A declaration or a rule's prelude. It ends at `;`, `{` or `}`, outside comments, strings and URLs.
_STATEMENT = re.compile(
    rf"""(?aisx)(?:
        [^;{{}}"'/\\(]+
      | /\*.*?(?:\*/|\Z)
      | "[^"\\\n]*(?:\\.[^"\\\n]*){{0,{MAX_STATEMENT}}}"?
      | '[^'\\\n]*(?:\\.[^'\\\n]*){{0,{MAX_STATEMENT}}}'?
      | (?<=url)(?<![-\w]url)\((?!\s*["'])[^)\\]*(?:\\.[^)\\]*){{0,{MAX_STATEMENT}}}
      | \\.?
      | [/(]
    ){{1,{MAX_STATEMENT}}}"""
)
# An escape may spell any of these names.
_MAY_HOLD_LINK = re.compile(r"(?i)url\(|@import|image-set\(|\\")
_DATA_URL = re.compile(r"""(?i)url\((?:"data:[^"\\\n]*"|'data:[^'\\\n]*'|data:[^()"'\\\s]*)\)""")
_TAKES_STRINGS = ("url", "image-set", "-webkit-image-set")
_SAME_ANYWHERE = re.compile(r"(?i)/|[a-z][a-z0-9+.-]*:")


def decode_stylesheet(body: bytes, charset: str | None) -> str:
    """By its byte order mark, the header's charset, its `@charset`, or else as UTF-8."""
    from tinycss2.bytes import decode_stylesheet_bytes

    text: str = decode_stylesheet_bytes(body, charset)[0]
    return text


def css_links(
    css: str, *, first_line: int = 1, is_inline: bool = False
) -> Iterator[tuple[str, int]]:
    """Each link as written, and its line. `#id` and `data:` load nothing, and are left out."""
    if not _MAY_HOLD_LINK.search(css):
        return
    from tinycss2 import parse_component_value_list

    css = css.replace("\r\n", "\n").replace("\r", "\n")
    line, counted = first_line, 0
    for found in _STATEMENT.finditer(css):
        if not _MAY_HOLD_LINK.search(css, *found.span()):
            continue
        line += css.count("\n", counted, found.start())
        counted = found.start()
        statement = _DATA_URL.sub("url()", found[0])
        if len(statement) >= MAX_STATEMENT:
            raise UnreadableBody("a CSS declaration is over 256 KiB long")
        tokens = parse_component_value_list(statement, skip_comments=True)
        tokens = list(filterfalse(_is_ignored, tokens))
        # A custom property's URL is resolved by the stylesheet that uses it, which is unknown.
        lacks_base = is_inline and tokens and _is_custom_property(tokens[0])
        for token in _url_tokens(tokens):
            href = token.value.strip()
            if loads_something(href) and (not lacks_base or _SAME_ANYWHERE.match(href)):
                yield href, line + token.source_line - 1


def _is_ignored(token: Any) -> bool:
    """CSS passes over the marks of an HTML comment, and reads what is between them."""
    return token.type == "whitespace" or token in ("<!--", "-->")


def _is_custom_property(name: Any) -> bool:
    return bool(name.type == "ident" and name.value.startswith("--"))


def _url_tokens(tokens: list[Any]) -> Iterator[Any]:
    if tokens and tokens[0].type == "at-keyword":  # The URL of `@namespace`, say, is not loaded.
        tokens = tokens[1:2] if tokens[0].lower_value == "import" else []
        pending = [(token, True) for token in tokens]
    else:
        pending = [(token, False) for token in reversed(tokens)]
    while pending:
        token, may_be_string = pending.pop()
        if token.type == "url" or (token.type == "string" and may_be_string):
            yield token
        elif token.type == "function":
            takes_strings = token.lower_name in _TAKES_STRINGS
            pending += ((argument, takes_strings) for argument in reversed(token.arguments))
