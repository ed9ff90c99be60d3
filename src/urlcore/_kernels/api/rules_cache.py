"""From the options that a caller gave to checked `Rules`, quickly enough for a loop."""

from typing import Any

from urlcore._kernels import _cython as cython
from urlcore._options import Options, check_options

if not cython.compiled:
    from urlcore._kernels.base.spans import Flag
    from urlcore._kernels.bridge.inputs import parse_value, result_text, set_base
    from urlcore._kernels.url.rules import BROWSER_RULES, DEFAULT_RULES, Rules
    from urlcore._kernels.url.state import Parser


OPTION_PLACES = cython.declare(dict, {name: place for place, name in enumerate(Options._fields)})
DEFAULT_OPTIONS = cython.declare(list, list(Options()))
KNOWN_RULES = cython.declare(dict, {tuple(Options()): DEFAULT_RULES})


@cython.cfunc
def spelled_in_query(name: str, normalize_escapes: Flag) -> str:
    parser = Parser(DEFAULT_RULES if normalize_escapes else BROWSER_RULES)
    set_base(parser, None)
    return result_text(parser)[2:].rstrip("=") if parse_value(parser, f"/?{name}=") else name


def with_spellings(names: tuple[str, ...], normalize_escapes: Flag) -> tuple[str, ...]:
    """A name that is given with escapes is also looked for as a canonical query would spell it."""
    spelled = [spelled_in_query(name, normalize_escapes) for name in names if "%" in name]
    return tuple(sorted({*names, *spelled}))


def make_rules(*given: Any) -> Rules:
    options = check_options(Options(*given))
    kept, normalizes = options.keep_params, options.normalize_escapes
    return Rules(
        options._replace(
            drop_params=with_spellings(options.drop_params, normalizes),
            keep_params=None if kept is None else with_spellings(kept, normalizes),
        )
    )


@cython.cfunc
def frozen(names: Any) -> object:
    if names is None or isinstance(names, (tuple, str, bytes, frozenset)):
        return names
    return tuple(names) if hasattr(names, "__iter__") else names


@cython.cfunc
def in_order(option: str, names: object) -> object:
    if isinstance(names, (set, frozenset)):
        raise TypeError(f"{option} gives the order of the result's columns, so it cannot be a set")
    return frozen(names)


@cython.cfunc
def remembered(known: dict[Any, Any], make: Any, given: tuple[Any, ...]) -> Any:
    """`make(*given)`, which is slow, and so is kept for a loop that asks again."""
    try:
        found = known.get(given)
    except TypeError:
        return make(*given)
    if found is None:
        if len(known) >= 64:
            known.clear()
        found = known[given] = make(*given)
    return found


@cython.cfunc
def rules_for(given: tuple[Any, ...]) -> Rules:
    """`given` is in the order of `Options`."""
    return cython.cast(Rules, remembered(KNOWN_RULES, make_rules, given))


@cython.ccall
def rules_named(options: dict[str, Any]) -> Rules:
    if not options:
        return DEFAULT_RULES
    given: list[Any] = DEFAULT_OPTIONS.copy()
    for name, value in options.items():
        if name not in OPTION_PLACES:
            raise TypeError(f"unknown option {name!r}; the options are {', '.join(OPTION_PLACES)}")
        takes_names: Flag = name in ("schemes", "drop_params", "keep_params", "merge")
        given[OPTION_PLACES[name]] = frozen(value) if takes_names else value
    return rules_for(tuple(given))
