"""`Canonicalizer`: the functions, with their options checked once."""

from typing import Any

from urlcore._kernels import _cython as cython
from urlcore._options import describe, restore_canonicalizer

if not cython.compiled:
    from urlcore._kernels.api.canonicalize import canonical_any
    from urlcore._kernels.api.dispatch import apply_to_any, is_single
    from urlcore._kernels.api.fingerprint import fingerprint_any
    from urlcore._kernels.api.from_request import request_any
    from urlcore._kernels.api.parts import parts_any, parts_emitter
    from urlcore._kernels.api.query_params import query_emitter
    from urlcore._kernels.api.rules_cache import rules_named
    from urlcore._kernels.api.why_invalid import why_invalid_any
    from urlcore._kernels.base.spans import Flag
    from urlcore._kernels.bridge.inputs import set_base
    from urlcore._kernels.bridge.parser_pool import borrow_parser, release_parser
    from urlcore._kernels.column.lines import canonical_lines
    from urlcore._kernels.url.rules import Rules
    from urlcore._kernels.url.state import Parser


@cython.cclass
class Canonicalizer:
    """`canonicalize` with its options checked once. Callable, picklable and thread-safe.

    The options, in the order they apply:

    default_scheme: the scheme for input such as `example.com/a`. It cannot go with `base`.
    strict: refuse a `..` that climbs above the root.
    schemes: refuse every other scheme, and input with none.
    normalize_escapes: upper-case escapes, and decode those of `A-Z a-z 0-9 - . _ ~`.
    merge: differences to treat as none: scheme, www, index, trailing_slash, case, session.
    drop_params: query names to remove; a final `*` makes a prefix. See `TRACKING_PARAMS`.
    keep_params: the only query names to keep, matched likewise. `drop_params` wins.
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

    def parts(
        self,
        urls: object,
        base: object = None,
        *,
        fields: object = None,
        private_suffixes: object = True,
    ) -> Any:
        base = self.default_base if base is None else base
        return parts_any(parts_emitter(fields, True, private_suffixes), self.rules, urls, base)

    def domain(self, urls: object, base: object = None, *, private_suffixes: object = True) -> Any:
        base = self.default_base if base is None else base
        return parts_any(parts_emitter("domain", False, private_suffixes), self.rules, urls, base)

    def query_params(self, urls: object, names: object, base: object = None) -> Any:
        base = self.default_base if base is None else base
        return apply_to_any(query_emitter(names), self.rules, urls, base)

    def why_invalid(self, urls: object, base: object = None) -> Any:
        return why_invalid_any(self.rules, urls, self.default_base if base is None else base)

    def from_request(self, hosts: object, targets: object, *, scheme: object = "https") -> Any:
        return request_any(self.rules, hosts, targets, scheme)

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
