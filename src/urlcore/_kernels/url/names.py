"""Lists of names that options give: schemes, and the names of query fields."""

from urlcore._kernels import _cython as cython
from urlcore._options import ESCAPED_STAR

if not cython.compiled:
    from urlcore._kernels.base.name_table import NOT_FOUND, NameTable, look_up_name
    from urlcore._kernels.base.spans import Bytes, Flag, Index
    from urlcore._kernels.base.vectors import IndexVector
    from urlcore._kernels.url.name_guide import NameGuide


@cython.final
@cython.cclass
class Names:
    """Names to match. A final `*` makes a name a prefix."""

    count: Index
    whole: NameTable
    prefixes: NameTable
    prefix_sizes: IndexVector  # In rising order.
    guide: NameGuide

    def __init__(self, names: list[bytes]) -> None:
        self.count = len(names)
        prefixes = [name[: len(name) - 1] for name in names if name.endswith(b"*")]
        self.whole = NameTable(dict.fromkeys(names, 0))
        self.prefixes = NameTable(dict.fromkeys(prefixes, 0))
        self.prefix_sizes = IndexVector()
        for size in sorted(set(map(len, prefixes))):
            if not self.prefix_sizes.push(size):
                raise MemoryError
        starts = [name + b"=" for name in names if not name.endswith(b"*")]
        self.guide = NameGuide(dict.fromkeys(starts + prefixes, 0))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_listed(names: Names, data: Bytes, i: Index, end: Index) -> Flag:
    for place in range(names.prefix_sizes.size):
        stop = i + names.prefix_sizes.data[place]
        if stop > end:
            break
        if look_up_name(names.prefixes, data, i, stop) != NOT_FOUND:
            return True
    return look_up_name(names.whole, data, i, end) != NOT_FOUND


NO_NAMES = cython.declare(Names, Names([]))


@cython.cfunc
def names_of(names: tuple[str, ...] | None) -> Names:
    return Names([name.encode() for name in names]) if names else NO_NAMES


@cython.cfunc
def query_names_of(names: tuple[str, ...] | None) -> Names:
    """An escaped star also matches a bare one. At the end it is left alone, to make no prefix."""
    given = names or ()
    starred = [
        name[: len(name) - 1].replace(ESCAPED_STAR, "*") + name[len(name) - 1] for name in given
    ]
    return names_of(tuple({*starred, *given}))
