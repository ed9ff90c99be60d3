"""The public calls. One URL is handled here, with no Python in between; a column is handed on.

Their types, which follow the input's, are in `urlcore/_calls.pyi`.
"""

from typing import Any

from urlcore._cells import is_one_value
from urlcore._kernels import _cython as cython
from urlcore._options import Options, check_options, describe, restore_canonicalizer
from urlcore._parts import Parts, registrable_domain

if not cython.compiled:
    from urlcore._kernels.batch import Batch
    from urlcore._kernels.components import PART_COUNT, part_span
    from urlcore._kernels.lines import canonical_lines
    from urlcore._kernels.objects import borrow_parser, is_ascii_text, release_parser
    from urlcore._kernels.parser import Parser
    from urlcore._kernels.rows import object_rows
    from urlcore._kernels.rules import BROWSER_RULES, DEFAULT_RULES, Rules
    from urlcore._kernels.spans import Flag, ascii_text
    from urlcore._kernels.values import parse_value, refusal, result_text, set_base
    from urlcore._kernels.xxh64 import xxh64

BATCH_ROWS = 8192
COLUMN_CALLS = cython.declare(list, cython.cast(list, []))  # The module, once it is needed.
WORD_VALUES = 0x1_0000_0000_0000_0000
OPTION_PLACES = cython.declare(dict, {name: place for place, name in enumerate(Options._fields)})
DEFAULT_OPTIONS = cython.declare(list, list(Options()))
KNOWN_RULES = cython.declare(dict, {tuple(Options()): DEFAULT_RULES})
# What `canonicalize` was last given, and the rules for it. A loop gives the very same objects.
recent_options = cython.declare(tuple, cython.cast(tuple, (*Options(), DEFAULT_RULES)))


@cython.cfunc
def make_rules(given: tuple[Any, ...]) -> Rules:
    options = check_options(Options(*given))
    # Names are matched against the canonical query, so they are encoded as it is.
    encoder = DEFAULT_RULES if options.normalize_escapes else BROWSER_RULES
    names = {
        canonical_one(encoder, f"/?{name}=", None)[2:].rstrip("=") for name in options.drop_params
    }
    return Rules(options._replace(drop_params=tuple(sorted(names))))


@cython.cfunc
def frozen(names: Any) -> object:
    if names is None or isinstance(names, (tuple, str, frozenset)):
        return names
    return tuple(names) if hasattr(names, "__iter__") else names


@cython.cfunc
def rules_for(given: tuple[Any, ...]) -> Rules:
    """`given` is in the order of `Options`. Checking is slow, so loops reuse the outcome."""
    try:
        rules: Rules | None = KNOWN_RULES.get(given)
    except TypeError:
        return make_rules(given)
    if rules is None:
        if len(KNOWN_RULES) >= 64:
            KNOWN_RULES.clear()
        rules = KNOWN_RULES[given] = make_rules(given)
    return rules


@cython.ccall
def rules_named(options: dict[str, Any]) -> Rules:
    if not options:
        return DEFAULT_RULES
    given: list[Any] = DEFAULT_OPTIONS.copy()
    for name, value in options.items():
        if name not in OPTION_PLACES:
            raise TypeError(f"unknown option {name!r}; the options are {', '.join(OPTION_PLACES)}")
        given[OPTION_PLACES[name]] = frozen(value) if name in ("schemes", "drop_params") else value
    return rules_for(tuple(given))


@cython.cfunc
@cython.inline
def is_single(urls: object) -> Flag:
    if isinstance(urls, (str, bytes)):
        return True
    return type(urls) is not list and is_one_value(urls)


@cython.cfunc
def column_calls() -> Any:
    if not COLUMN_CALLS:
        from urlcore import _columns

        COLUMN_CALLS.append(_columns)
    return COLUMN_CALLS[0]


@cython.cfunc
@cython.inline
def parse_one(parser: Parser, url: object, base: object) -> Flag:
    """False for a bad URL with `errors="null"`."""
    if base is None:
        parser.has_base = False
    else:
        set_base(parser, base)
    if parse_value(parser, url):
        return True
    if parser.rules.raises or parser.fatal:
        raise refusal(parser, url, None, "")
    return False


@cython.cfunc
@cython.inline
def canonical_one(rules: Rules, url: object, base: object) -> Any:
    parser = borrow_parser(rules)
    if not parse_one(parser, url, base):
        url = None
    elif parser.changed or not is_ascii_text(url):
        url = result_text(parser)
    release_parser(parser)
    return url


@cython.cfunc
@cython.inline
def canonical_any(rules: Rules, urls: object, base: object) -> Any:
    if is_single(urls):
        return canonical_one(rules, urls, base)
    if type(urls) is list and len(urls) <= BATCH_ROWS and (base is None or type(base) is str):
        return Batch(rules, object_rows(urls.copy()), 0, base).canonical_texts().to_list()
    return column_calls().canonicalize(rules, urls, base)


@cython.ccall
def fingerprint_one(rules: Rules, url: object, base: object) -> Any:
    parser = borrow_parser(rules)
    number: Any = None
    if parse_one(parser, url, base):
        number = xxh64(parser.text, parser.start, parser.end)
    release_parser(parser)
    return number


@cython.cfunc
def fingerprint_any(rules: Rules, urls: object, base: object, is_signed: Flag) -> Any:
    if not is_single(urls):
        return column_calls().fingerprint(rules, urls, base, is_signed)
    number = fingerprint_one(rules, urls, base)
    return number - WORD_VALUES if is_signed and number and number >> 63 else number


@cython.cfunc
def parts_any(rules: Rules, urls: object, base: object) -> Any:
    if not is_single(urls):
        return column_calls().parts(rules, urls, base)
    parser = borrow_parser(rules)
    found: list[Any] = [None] * PART_COUNT
    if parse_one(parser, urls, base):
        for part in range(PART_COUNT):
            i, end = part_span(parser, part)
            if i <= end:
                found[part] = ascii_text(parser.text, i, end)
    release_parser(parser)
    scheme, host, port, path, query, fragment = found
    domain = host and registrable_domain(host)
    return tuple.__new__(Parts, (scheme, host, port and int(port), path, query, fragment, domain))


def canonicalize(
    urls: object,
    base: object = None,
    *,
    schemes: object = None,
    default_scheme: object = None,
    normalize_escapes: object = True,
    drop_fragment: object = False,
    drop_userinfo: object = False,
    drop_params: object = (),
    sort_query: object = False,
    strict: object = False,
    errors: object = "raise",
    threads: object = None,
) -> Any:
    """The canonical form of one URL, or of each row of a column, as the same kind of column.

    That is the WHATWG parse against `base`, then RFC 3986's rule for escapes in the path and
    query. A bad URL raises `InvalidURL`, or gives None with `errors="null"`. `Canonicalizer`
    describes the options.
    """
    global recent_options
    last = recent_options
    if (
        schemes is last[0]
        and default_scheme is last[1]
        and normalize_escapes is last[2]
        and drop_fragment is last[3]
        and drop_userinfo is last[4]
        and drop_params is last[5]
        and sort_query is last[6]
        and strict is last[7]
        and errors is last[8]
        and threads is last[9]
    ):
        return canonical_any(last[10], urls, base)
    given = (
        frozen(schemes),
        default_scheme,
        normalize_escapes,
        drop_fragment,
        drop_userinfo,
        frozen(drop_params),
        sort_query,
        strict,
        errors,
        threads,
    )
    rules = rules_for(given)
    recent_options = (*given, rules)
    return canonical_any(rules, urls, base)


def fingerprint(urls: object, base: object = None, *, signed: Flag = False, **options: Any) -> Any:
    """XXH64, with seed 0, of the canonical form. `signed` gives the same bits as an int64."""
    return fingerprint_any(rules_named(options), urls, base, signed)


def parts(urls: object, base: object = None, **options: Any) -> Any:
    """The canonical form's scheme, host, port, path, query, fragment and registrable domain.

    One URL gives `Parts`; a column gives its library's table, or else `Parts` of columns.
    """
    return parts_any(rules_named(options), urls, base)


@cython.cclass
class Canonicalizer:
    """`canonicalize` with its options checked once. Callable, picklable and thread-safe.

    The options, in the order they apply:

    default_scheme: the scheme for input such as `example.com/a`. It cannot go with `base`.
    strict: refuse a `..` that climbs above the root.
    schemes: refuse every other scheme, and input with none.
    normalize_escapes: upper-case escapes, and decode those of `A-Z a-z 0-9 - . _ ~`.
    drop_params: query names to remove; a final `*` makes a prefix. See `TRACKING_PARAMS`.
    sort_query: sort the query's fields by name, keeping equal names in order.
    drop_fragment, drop_userinfo: remove `#...` and `user:password@`.
    errors: "raise", or "null" to give None for a bad URL.
    threads: how many threads share a column. None is every core that the process may use.
    """

    rules: Rules
    default_base: object

    def __init__(self, base: object = None, **options: Any) -> None:
        self.rules = rules_named(options)
        self.default_base = base
        if base is not None and is_single(base):
            set_base(Parser(self.rules), base)

    @property
    def options(self) -> dict[str, Any]:
        return self.rules.options._asdict()

    def __call__(self, urls: object, base: object = None) -> Any:
        return canonical_any(self.rules, urls, self.default_base if base is None else base)

    def fingerprint(self, urls: object, base: object = None, *, signed: Flag = False) -> Any:
        base = self.default_base if base is None else base
        return fingerprint_any(self.rules, urls, base, signed)

    def parts(self, urls: object, base: object = None) -> Any:
        return parts_any(self.rules, urls, self.default_base if base is None else base)

    def lines(self, block: bytes) -> tuple[bytes, int, list[tuple[int, bytes]]]:
        """Canonicalise UTF-8 text that has one URL a line.

        Gives the lines, each ended by LF and empty in place of a bad or blank one; how many
        there are; and the position, counted from 0, and the text of each bad or blank one.
        """
        parser = borrow_parser(self.rules)
        set_base(parser, self.default_base)
        result = canonical_lines(parser, block)
        release_parser(parser)
        return result

    def __reduce__(self) -> tuple[Any, ...]:
        return restore_canonicalizer, (self.default_base, self.options)

    def __repr__(self) -> str:
        return describe("Canonicalizer", self.default_base, self.options)
