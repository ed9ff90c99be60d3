"""Reads `crawler.toml`, whose keys are the names of the commands' flags."""

import os
import re
import tomllib
from argparse import ArgumentTypeError
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from crawler.cli.arguments import Argument
from crawler.errors import CrawlError

#: The Python keywords that differ from their flags.
_ALIASES = {"headers": "header", "sitemaps": "sitemap"}
_BACKSLASH_HINT = "put a value with a backslash in single quotes, as in '\\.pdf$'"

ArgumentsOf = Callable[[str], Sequence[Argument]]


def read_settings(
    path: str, command: str, commands: Collection[str], arguments_of: ArgumentsOf
) -> dict[str, Any]:
    """The file's values for `command`: those at its top, and then those in the command's table."""

    def check_keys(table: Mapping[str, Any], owners: Collection[str], where: str) -> None:
        for key in table:
            if not any(key in _by_key(arguments_of(name)) for name in owners):
                known = [
                    *commands,
                    *(key for name in owners for key in _by_key(arguments_of(name))),
                ]
                raise CrawlError(f"{path}: unknown key {key!r}{where}", _suggestion(key, known))

    top = _spelled_as_flags(_load(path), path)
    tables = {
        name: _spelled_as_flags(top.pop(name), path)
        for name in commands
        if isinstance(top.get(name), dict)
    }
    check_keys(top, [command, *commands], "")
    for name, table in tables.items():
        check_keys(table, [name], f" under [{name}]")
    arguments, own = _by_key(arguments_of(command)), tables.get(command, {})
    settings = {}
    for key, value in {**top, **own}.items():
        try:
            if argument := arguments.get(key):
                settings[argument.name] = _value(argument, key, value)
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
        name = _ALIASES.get(key, key.replace("_", "-"))
        if name in renamed:
            raise CrawlError(f"{path}: {name} is set twice", "keep one")
        renamed[name] = value
    return renamed


def _by_key(arguments: Sequence[Argument]) -> dict[str, Argument]:
    return {
        start + spelling.lstrip("-"): argument
        for argument in arguments
        if not argument.is_positional
        for spelling in argument.spellings
        for start in (("", "no-") if argument.is_switch else ("",))
    }


def _value(argument: Argument, key: str, value: object) -> Any:
    flag = argument.flag
    if argument.is_switch:
        if not isinstance(value, bool):
            raise ArgumentTypeError("it must be true or false, with no quotes")
        return value != key.startswith("no-")
    if isinstance(value, bool):
        if flag.bare is None:
            raise ArgumentTypeError("it takes a value, not true or false")
        value = [flag.bare] if value else []
    elif argument.name == "headers" and isinstance(value, dict):
        value = [f"{name}: {_text(text)}" for name, text in value.items()]
    texts = list(map(_text, value if isinstance(value, list) else [value]))
    if flag.value == "FILE":  # A shell would have done this.
        texts = list(map(os.path.expanduser, texts))
    values = list(map(argument.read, texts))
    if flag.repeats:
        return values
    if len(values) > 1:
        raise ArgumentTypeError("it takes one value, not a list")
    return values[0] if values else argument.default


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
