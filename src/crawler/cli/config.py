"""Reads `crawler.toml`, whose keys are the names of the commands' flags."""

import os
import re
import tomllib
from argparse import ArgumentTypeError
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from crawler.cli.arguments import is_positional, read_value
from crawler.errors import CrawlError
from crawler.options import FLAGS, Flag, flag_of

_BACKSLASH_HINT = "put a value with a backslash in single quotes, as in '\\.pdf$'"


def read_settings(
    path: str, command: str, commands: Collection[str], flags_of: Callable[[str], dict[str, Flag]]
) -> dict[str, Any]:
    """The file's values for `command`: those at its top, and then those in the command's table."""

    def check_keys(keys: Iterable[str], owners: Collection[str], where: str) -> None:
        for key in keys:
            if not any(key in _keys(flags_of(name)) for name in owners):
                known = [*commands, *(key for name in owners for key in _keys(flags_of(name)))]
                raise CrawlError(f"{path}: unknown key {key!r}{where}", _suggestion(key, known))

    top = _spelled_as_flags(_load(path), path)
    names = [name for name in commands if isinstance(top.get(name), dict)]
    tables = {name: _spelled_as_flags(top.pop(name), path) for name in names}
    check_keys(top, [command, *commands], "")
    for name, table in tables.items():
        check_keys(table, [name], f" under [{name}]")
    flags, own = flags_of(command), tables.get(command, {})
    keywords, settings = _keys(flags), {}
    for key, value in {**top, **own}.items():
        try:
            if keyword := keywords.get(key):
                settings[keyword] = _value(flags[keyword], key, value)
        except ArgumentTypeError as error:
            is_misplaced = key == "format" and key not in own
            advice = "put a format under its command's table, such as [check]" * is_misplaced
            raise CrawlError(f"{path}: {key}: {error}", advice) from None
    return settings


def _load(path: str) -> dict[str, Any]:
    try:
        with open(path, encoding="utf-8-sig") as file:
            return tomllib.loads(file.read())
    except OSError as error:
        raise CrawlError(f"cannot read the settings in {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise CrawlError(f"{path} is not UTF-8 text, as TOML must be", "save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        advice = _BACKSLASH_HINT if "\\" in str(error) or "hex value" in str(error) else ""
        raise CrawlError(f"{path} is not valid TOML: {error}", advice) from None


def _spelled_as_flags(table: Mapping[str, Any], path: str) -> dict[str, Any]:
    renamed: dict[str, Any] = {}
    for key, value in table.items():
        name = flag_of(key).lstrip("-") if key in FLAGS else key.replace("_", "-")
        if name in renamed:
            raise CrawlError(f"{path}: {name} is set twice", "keep one")
        renamed[name] = value
    return renamed


def _keys(flags: Mapping[str, Flag]) -> dict[str, str]:
    """The keyword that each key sets."""
    return {
        start + spelling.lstrip("-"): keyword
        for keyword, flag in flags.items()
        if not is_positional(flag)
        for spelling in flag.spellings(keyword)
        for start in (("", "no-") if flag.is_switch else ("",))
    }


def _value(flag: Flag, key: str, value: object) -> Any:
    if flag.is_switch:
        if not isinstance(value, bool):
            raise ArgumentTypeError("it must be true or false, with no quotes")
        return value != key.startswith("no-")
    if isinstance(value, bool):
        if flag.bare is None:
            raise ArgumentTypeError("it takes a value, not true or false")
        value = [flag.bare] if value else []
    elif flag is FLAGS["headers"] and isinstance(value, dict):
        value = [f"{name}: {_text(text)}" for name, text in value.items()]
    texts = list(map(_text, value if isinstance(value, list) else [value]))
    if flag.value == "FILE":  # A shell would have done this.
        texts = list(map(os.path.expanduser, texts))
    values = [read_value(flag, text) for text in texts]
    if flag.repeats:
        return values
    if len(values) > 1:
        raise ArgumentTypeError("it takes one value, not a list")
    return values[0] if values else flag.default


def _text(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise ArgumentTypeError("each value must be text or a number")
    if re.search("[\0-\x1f]", text := str(value)):
        # In double quotes, TOML makes a control code of a pattern's \b and a path's \t.
        raise ArgumentTypeError(f"it holds a control code; {_BACKSLASH_HINT}")
    return text


def _suggestion(key: str, known: list[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(key.lower(), known, 1, 0.7)
    return f"did you mean {close[0]!r}?" if close else "the keys are the flags that --help lists"
