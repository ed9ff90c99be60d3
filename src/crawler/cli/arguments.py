"""A command's arguments, which it lists once for both the command line and `crawler.toml`."""

import argparse
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

from crawler.errors import CrawlError
from crawler.options import DEFAULTS, FLAGS, Flag, Options, checked

#: The options of every command that crawls, under the headings of `--help`.
_SHARED = {
    "reach": "prefix max_pages max_depth exclude assets sitemaps site_url",
    "requests": "headers cookies user_agent workers per_host delay retries ignore_robots",
    "limits": "timeout max_bytes max_redirects max_url_length max_repeats max_variants",
    "resuming": "store fresh",
}
_HEADINGS = {name: heading for heading, names in _SHARED.items() for name in names.split()}


class Argument(NamedTuple):
    #: The attribute of the parsed arguments.
    name: str
    flag: Flag
    default: Any = None

    @property
    def spellings(self) -> Sequence[str]:
        return self.flag.names or ["--" + self.name.replace("_", "-")]

    @property
    def is_positional(self) -> bool:
        return not self.spellings[0].startswith("-")

    @property
    def is_switch(self) -> bool:
        return self.flag.value is None and self.flag.choices is None

    def read(self, text: str) -> Any:
        """One value. Raises `ArgumentTypeError` for a bad one."""
        if self.flag.choices and text not in self.flag.choices:
            choices = ", ".join(self.flag.choices)
            raise argparse.ArgumentTypeError(f"invalid choice: {text!r} (choose from {choices})")
        try:
            return self.flag.read(text)
        except CrawlError as error:
            raise argparse.ArgumentTypeError(str(error)) from None
        except ValueError:
            kind = "a whole number" if self.flag.read is int else "a number"
            raise argparse.ArgumentTypeError(f"{text!r} is not {kind}") from None


def positional(name: str, summary: str, *, optional: bool = False) -> Argument:
    return Argument(name, Flag(summary, name.upper(), bare="" if optional else None, names=[name]))


def option(name: str) -> Argument:
    """One option of a crawl."""
    return Argument(name, FLAGS[name], getattr(DEFAULTS, name))


def shared_options(**changed: Any) -> list[Argument]:
    """The options of every command that crawls. A keyword gives another default or `Argument`."""
    arguments = {name: option(name) for name in _HEADINGS}
    for name, value in changed.items():
        is_whole = isinstance(value, Argument)
        arguments[name] = value if is_whole else arguments[name]._replace(default=value)
    return list(arguments.values())


def add_arguments(parser: argparse.ArgumentParser, arguments: Iterable[Argument]) -> None:
    """The parser sets only what the command line gives, so that a settings file can fill in."""
    groups = {heading: parser.add_argument_group(heading) for heading in _SHARED}
    for argument in arguments:
        flag, default = argument.flag, argument.default
        group = groups[_HEADINGS[argument.name]] if argument.name in _HEADINGS else parser
        add = partial(group.add_argument, *argument.spellings, default=argparse.SUPPRESS)
        if argument.is_positional:
            add(metavar=flag.value, help=flag.help, nargs=None if flag.bare is None else "?")
        elif argument.is_switch:  # Its `--no-` twin overrules a `true` in the settings file.
            add(dest=argument.name, help=flag.help, action=argparse.BooleanOptionalAction)
        else:
            note = "" if default is None else f" (default: {default})"
            add(
                dest=argument.name,
                help=flag.help + ("; repeatable" if flag.repeats else note),
                metavar=flag.value,
                type=argument.read,
                choices=flag.choices,
                action="append" if flag.repeats else "store",
                nargs=None if flag.bare is None else "?",
                const=flag.bare,
            )


def crawl_options(args: argparse.Namespace) -> dict[str, Any]:
    """The keywords for `crawl`, checked."""
    options = {name: value for name, value in vars(args).items() if name in Options._fields}
    options["headers"] = dict(map(_split_header, args.headers or ()))
    options["accept"] = [status for span in options.get("accept", ()) for status in span]
    checked(Options(**options))
    return options


def _split_header(text: str) -> tuple[str, str]:
    name, colon, value = text.partition(":")
    if not colon:
        raise CrawlError("a {option} has no colon", "write it as 'Name: value'", "headers")
    return name.strip(), value.strip()
