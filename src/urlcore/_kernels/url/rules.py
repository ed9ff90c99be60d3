"""The canonicaliser's options, in the form that kernels read without the GIL."""

from urlcore._kernels import _cython as cython
from urlcore._options import MERGES, Options

if not cython.compiled:
    from urlcore._kernels.base.spans import Bytes, Flag, Index, view
    from urlcore._kernels.url.names import Names, names_of, query_names_of
    from urlcore._kernels.url.scheme import HTTP, HTTPS, OTHER, scheme_kind

# In the order of MERGES.
MERGE_SCHEME = cython.declare(cython.const[Index], 1 << 0)
MERGE_WWW = cython.declare(cython.const[Index], 1 << 1)
MERGE_INDEX = cython.declare(cython.const[Index], 1 << 2)
MERGE_TRAILING_SLASH = cython.declare(cython.const[Index], 1 << 3)
MERGE_CASE = cython.declare(cython.const[Index], 1 << 4)
MERGE_SESSION = cython.declare(cython.const[Index], 1 << 5)


@cython.final
@cython.cclass
class Rules:
    """Immutable, so threads share it."""

    options: Options
    schemes: Names
    special_kinds: Index  # A bit for each special kind in `schemes`.
    default_scheme_bytes: bytes
    default_scheme: Bytes
    default_scheme_size: Index
    drop_params: Names
    keep_params: Names
    has_keep_params: Flag  # The list may be empty, and then keeps nothing.
    merge: Index  # The MERGE_ bits.
    normalize_escapes: Flag
    drop_fragment: Flag
    drop_userinfo: Flag
    sort_query: Flag
    strict: Flag
    raises: Flag

    edits: Flag  # Some option must look at the parsed URL.
    tidies_query: Flag  # Some option drops or sorts fields by name, so empty fields go.
    needs_query: Flag  # Some option must know where the query and the fragment lie.
    keeps_plain: Flag  # No option touches a canonical web URL that has no fragment.
    keeps_origin: Flag  # No option touches a canonical web origin, or refuses a path after it.

    def __init__(self, options: Options) -> None:
        self.options = options
        self.schemes = names_of(options.schemes)
        self.special_kinds = 0
        for scheme in options.schemes or ():
            encoded: bytes = scheme.encode()
            self.special_kinds |= (1 << scheme_kind(view(encoded), len(encoded))) & ~(1 << OTHER)
        self.default_scheme_bytes = (options.default_scheme or "").encode()
        self.default_scheme = view(self.default_scheme_bytes)
        self.default_scheme_size = len(self.default_scheme_bytes)
        self.drop_params = query_names_of(options.drop_params)
        self.keep_params = query_names_of(options.keep_params)
        self.has_keep_params = options.keep_params is not None
        self.merge = 0
        for name in options.merge:
            self.merge |= 1 << MERGES.index(name)
        self.normalize_escapes = options.normalize_escapes
        self.drop_fragment = options.drop_fragment
        self.drop_userinfo = options.drop_userinfo
        self.sort_query = options.sort_query
        self.strict = options.strict
        self.raises = options.errors == "raise"

        self.tidies_query = self.sort_query or self.drop_params.count > 0 or self.has_keep_params
        self.needs_query = self.tidies_query or self.drop_fragment or self.merge != 0
        self.edits = self.needs_query or self.drop_userinfo or self.schemes.count > 0
        web: Index = 1 << HTTP | 1 << HTTPS
        takes_web: Flag = not self.schemes.count or self.special_kinds & web == web
        self.keeps_plain = takes_web and not (self.merge or self.tidies_query)
        self.keeps_origin = takes_web and not (self.merge or self.strict)

    def given(self) -> Options:
        return self.options

    def respells_paths(self) -> bool:
        """Whether a path or a query may come out other than it does with no option."""
        return self.tidies_query or self.merge != 0 or not self.normalize_escapes

    def __reduce__(self) -> tuple[object, ...]:
        return Rules, (self.options,)


DEFAULT_RULES = cython.declare(Rules, Rules(Options()))
BROWSER_RULES = cython.declare(Rules, Rules(Options(normalize_escapes=False)))
