"""A command's flags, which it lists once for both the command line and `crawler.toml`."""

import argparse
from collections.abc import Mapping
from functools import partial
from typing import Any

from crawler.errors import CrawlError
from crawler.options import FLAGS, Flag, Options, checked

#: The options of every command that crawls, under the headings of `--help`.
_GROUPS = {
    "reach": "prefix max_pages max_depth exclude assets sitemaps site_url",
    "requests": "headers cookies user_agent workers per_host delay retries ignore_robots",
    "limits": "timeout max_bytes max_redirects max_url_length max_repeats max_variants",
    "resuming": "store fresh",
}
_HEADINGS = {name: heading for heading, names in _GROUPS.items() for name in names.split()}


def flags_for(*options: str) -> dict[str, Flag]:
    return {name: FLAGS[name] for name in options}


CRAWL_FLAGS = flags_for(*_HEADINGS)
START = Flag("a URL, a local folder or page, or a text file of URLs", "START", names=["start"])


def is_positional(flag: Flag) -> bool:
    return bool(flag.names) and not flag.names[0].startswith("-")


def read_value(flag: Flag, text: str) -> Any:
    """Raises `ArgumentTypeError` for a bad one."""
    if flag.choices and text not in flag.choices:
        choices = ", ".join(flag.choices)
        raise argparse.ArgumentTypeError(f"invalid choice: {text!r} (choose from {choices})")
    try:
        return flag.read(text)
    except CrawlError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    except ValueError:
        kind = "a whole number" if flag.read is int else "a number"
        raise argparse.ArgumentTypeError(f"{text!r} is not {kind}") from None


def add_arguments(parser: argparse.ArgumentParser, flags: Mapping[str, Flag]) -> None:
    """The parser sets only what the command line gives, so that a settings file can fill in."""
    groups = {heading: parser.add_argument_group(heading) for heading in _GROUPS}
    for name, flag in flags.items():
        group = groups[_HEADINGS[name]] if name in _HEADINGS else parser
        add = partial(group.add_argument, *flag.spellings(name), default=argparse.SUPPRESS)
        if is_positional(flag):
            add(metavar=flag.value, help=flag.help, nargs=None if flag.bare is None else "?")
        elif flag.is_switch:  # Its `--no-` twin overrules a `true` in the settings file.
            add(dest=name, help=flag.help, action=argparse.BooleanOptionalAction)
        else:
            note = "" if flag.default is None else f" (default: {flag.default})"
            add(
                dest=name,
                help=flag.help + ("; repeatable" if flag.repeats else note),
                metavar=flag.value,
                type=partial(read_value, flag),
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
