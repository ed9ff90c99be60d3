"""The canonicaliser's options: their names, defaults and checks."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Callable, Iterable
from operator import index
from typing import Any, NamedTuple

from urlcore._coerce import exact_text, is_one_value, shown
from urlcore._errors import hide_in_url

# Names that one vendor adds to links to count visits, and that never pick the page.
TRACKING_PARAMS = (
    "utm_*",  # Google Analytics
    "_ga",
    "_gl",
    "gclid",  # Google's ads
    "gclsrc",
    "dclid",
    "gbraid",
    "wbraid",
    "gad_source",
    "gad_campaignid",
    "srsltid",
    "fbclid",  # Meta
    "igshid",
    "igsh",
    "msclkid",  # Microsoft
    "ttclid",  # TikTok
    "twclid",  # X
    "li_fat_id",  # LinkedIn
    "yclid",  # Yandex
    "ymclid",
    "mc_cid",  # Mailchimp
    "mc_eid",
    "mkt_tok",  # Marketo
    "_hsenc",  # HubSpot
    "_hsmi",
)
MERGES = ("scheme", "www", "index", "trailing_slash", "case", "session")
GUESSABLE_SCHEMES = ("http", "https", "ws", "wss", "ftp")
# In a query name, this stands for a `*` that is no wildcard.
ESCAPED_STAR = "%2A"


class OptionError(ValueError):
    """An option's value is refused. `cause` goes on from the option's name.

    If the value conflicts with another option, `{}` in `cause` stands for that one, `other`.
    """

    def __init__(self, option: str, cause: str = "", advice: str = "", other: str = "") -> None:
        super().__init__(option, cause, advice, other)
        self.option, self.cause, self.advice, self.other = option, cause, advice, other

    def worded(self, name: Callable[[str], str]) -> str:
        """The message, with each option spelled as `name` spells it."""
        cause = self.cause.format(name(self.other)) if self.other else self.cause
        return f"{name(self.option)} {cause}" + (self.advice and f"; {self.advice}")

    def __str__(self) -> str:
        return self.worded(lambda option: option if option == self.option else f"{option}=")


class Options(NamedTuple):
    schemes: tuple[str, ...] | None = None
    default_scheme: str | None = None
    normalize_escapes: bool = True
    drop_fragment: bool = False
    drop_userinfo: bool = False
    drop_params: tuple[str, ...] = ()
    sort_query: bool = False
    strict: bool = False
    errors: str = "raise"
    threads: int | None = None
    merge: tuple[str, ...] = ()
    keep_params: tuple[str, ...] | None = None


def check_options(given: Options) -> Options:
    """The options as a caller gave them, checked and in one spelling."""
    if given.errors not in ("raise", "null"):
        raise OptionError("errors", f"must be 'raise' or 'null', not {given.errors!r}")
    options = Options(
        schemes=None if given.schemes is None else _schemes(given.schemes),
        default_scheme=_default_scheme(given.default_scheme),
        normalize_escapes=_switch("normalize_escapes", given.normalize_escapes),
        drop_fragment=_switch("drop_fragment", given.drop_fragment),
        drop_userinfo=_switch("drop_userinfo", given.drop_userinfo),
        drop_params=_params("drop_params", () if given.drop_params is None else given.drop_params),
        sort_query=_switch("sort_query", given.sort_query),
        strict=_switch("strict", given.strict),
        errors=given.errors,
        threads=None if given.threads is None else _threads(given.threads),
        merge=_merges(() if given.merge is None else given.merge),
        keep_params=(
            None if given.keep_params is None else _params("keep_params", given.keep_params)
        ),
    )
    if options.schemes is not None:
        _check_against_schemes(options, options.schemes)
    return options


def _check_against_schemes(options: Options, schemes: tuple[str, ...]) -> None:
    if "scheme" in options.merge and "http" in schemes and "https" not in schemes:
        raise OptionError(
            "merge", "turns http into https, so {} must allow https too", other="schemes"
        )
    if options.merge and not _allows_web(schemes):
        raise OptionError(
            "merge", "applies only to http and https, and {} allows neither", other="schemes"
        )
    if options.default_scheme not in (None, *schemes):
        cause = f"is {options.default_scheme!r}, which {{}} does not allow"
        raise OptionError("default_scheme", cause, other="schemes")


def _allows_web(schemes: Iterable[str]) -> bool:
    return not {"http", "https"}.isdisjoint(schemes)


def upgrade_options(stored: dict[str, Any]) -> dict[str, Any]:
    """Options from a file or a pickle, less what earlier releases accepted and this one refuses.

    The result gives the same canonical forms.
    """
    options = dict(stored)
    names = options.get("drop_params", ())
    options["drop_params"] = [name[:-1].replace("*", ESCAPED_STAR) + name[-1] for name in names]
    if schemes := options.get("schemes"):
        if not _allows_web(schemes):
            options["merge"] = ()
        if options.get("default_scheme") not in schemes:
            options["default_scheme"] = None
    return options


def _switch(option: str, value: object) -> bool:
    if value not in (True, False):
        raise TypeError(f"{option} must be True or False, not {value!r}")
    return bool(value)


def _threads(value: Any) -> int:
    if not hasattr(value, "__index__") or index(value) < 1:
        raise OptionError("threads", f"must be 1 or more, or None for every core, not {value!r}")
    return index(value)


def _names(option: str, value: object) -> set[str]:
    return set(_listed_names(option, value))


def _listed_names(option: str, value: object) -> list[str]:
    """One name or several, as plain strings in their order."""
    names = []
    for name in (
        value if isinstance(value, Iterable) and not isinstance(value, str | bytes) else [value]
    ):
        if not isinstance(name, str):
            raise TypeError(f"{option} takes names as str, not {name!r}")
        names.append(exact_text(name))
    return names


def distinct_names(option: str, value: object) -> tuple[str, ...]:
    """The names of a table's columns."""
    names = _listed_names(option, value)
    if not names:
        raise ValueError(f"{option} is empty, so the result would have no columns")
    if len(set(names)) < len(names):
        repeated = next(name for name, count in Counter(names).items() if count > 1)
        raise ValueError(f"{option} has {repeated!r} more than once")
    return tuple(names)


def _schemes(value: object) -> tuple[str, ...]:
    names = {name.lower() for name in _names("schemes", value)}
    if not names:
        raise OptionError(
            "schemes", "is empty, which would refuse every URL", "leave it out to allow all"
        )
    for name in names:
        plain = name.isascii() and all(char.isalnum() or char in "+-." for char in name)
        if not (plain and name[:1].isalpha()):
            raise OptionError("schemes", f"takes bare names such as 'https', not {name!r}")
    return tuple(sorted(names))


def _default_scheme(value: object) -> str | None:
    if value is None:
        return None
    if not isinstance(value, str) or value.lower() not in GUESSABLE_SCHEMES:
        choices = ", ".join(GUESSABLE_SCHEMES)
        raise OptionError("default_scheme", f"must be one of {choices}, not {value!r}")
    return value.lower()


def _params(option: str, value: object) -> tuple[str, ...]:
    names = _names(option, value)
    for name in names:
        blank = not name.strip("\t\n\r")  # The parser would drop all of it.
        if blank or any(char in "&=#" or "\ud800" <= char <= "\udfff" for char in name):
            raise OptionError(option, f"takes names such as 'ref' or 'utm_*', not {name!r}")
        if "*" in name[:-1]:
            raise OptionError(
                option,
                f"takes a '*' only at the end of a name, as in 'utm_*', not {name!r}",
                f"write {ESCAPED_STAR} for a star that is part of the name",
            )
    return tuple(sorted(names))


def _merges(value: object) -> tuple[str, ...]:
    names = _names("merge", value)
    if unknown := names.difference(MERGES):
        raise OptionError("merge", f"takes any of {', '.join(MERGES)}, not {min(unknown)!r}")
    return tuple(name for name in MERGES if name in names)


def describe(name: str, base: object, options: dict[str, Any]) -> str:
    """A `repr` that shows what differs from the defaults, and no password."""
    defaults = Options()._asdict()
    words = [f"{key}={value!r}" for key, value in options.items() if value != defaults[key]]
    if base is not None:
        words.insert(0, repr(hide_in_url(shown(base))) if is_one_value(base) else "<column>")
    return f"{name}({', '.join(words)})"


def restore_canonicalizer(base: Any, options: dict[str, Any]) -> object:
    """Pickles name this function, so that they open with either form of the core.

    The class is built on this module, so it is looked up in the package, which is loaded by now.
    """
    return sys.modules["urlcore"].Canonicalizer(base, **upgrade_options(options))
