"""The canonicaliser's options, in the form that kernels read without the GIL."""

from urlcore._kernels import _cython as cython
from urlcore._options import Options

if not cython.compiled:
    from urlcore._kernels.spans import Bytes, Flag, Index, compare, view
    from urlcore._kernels.vectors import IndexVector


@cython.final
@cython.cclass
class Names:
    """A short list of names to match. A final `*` makes a name a prefix."""

    joined: bytes
    text: Bytes
    size: Index
    ends: IndexVector

    def __init__(self, names: list[bytes]) -> None:
        self.joined = b"".join(names)
        self.text = view(self.joined)
        self.size = len(self.joined)
        self.ends = IndexVector()
        end: Index = 0
        for name in names:
            end += len(name)
            if not self.ends.push(end):
                raise MemoryError


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_listed(names: Names, data: Bytes, i: Index, end: Index) -> Flag:
    text = names.text
    stop: Index = 0
    for number in range(names.ends.size):
        start = stop
        stop = names.ends.data[number]
        length = stop - start
        if text[stop - 1] == ord("*"):
            length -= 1
        elif length != end - i:
            continue
        if length == 0:
            return True
        if length > end - i or text[start] != data[i]:
            continue
        if compare(text, start, start + length, data, i, i + length) == 0:
            return True
    return False


@cython.final
@cython.cclass
class Rules:
    """Immutable, so threads share it."""

    options: Options
    schemes: Names
    default_scheme: Names
    drop_params: Names
    normalize_escapes: Flag
    drop_fragment: Flag
    drop_userinfo: Flag
    sort_query: Flag
    strict: Flag
    raises: Flag
    edits: Flag

    def __init__(self, options: Options) -> None:
        self.options = options
        self.schemes = Names([name.encode() for name in options.schemes or ()])
        guess = options.default_scheme
        self.default_scheme = Names([guess.encode()] if guess else [])
        self.drop_params = Names([name.encode() for name in options.drop_params])
        self.normalize_escapes = options.normalize_escapes
        self.drop_fragment = options.drop_fragment
        self.drop_userinfo = options.drop_userinfo
        self.sort_query = options.sort_query
        self.strict = options.strict
        self.raises = options.errors == "raise"
        self.edits = bool(options.schemes or options.drop_params) or (
            self.drop_fragment or self.drop_userinfo or self.sort_query
        )

    def given(self) -> Options:
        return self.options


DEFAULT_RULES = cython.declare(Rules, Rules(Options()))
BROWSER_RULES = cython.declare(Rules, Rules(Options(normalize_escapes=False)))
