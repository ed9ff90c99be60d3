"""The `crawler` command. Only the module of the chosen subcommand is imported."""

import argparse
import io
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from crawler.errors import CrawlError
from crawler.printable import printable

# Each module has `add_arguments(parser)` and `run(args) -> int`.
COMMANDS = {
    "links": ("crawler.cli.links", "print the absolute links of one page"),
    "crawl": ("crawler.cli.crawl", "print every link on every reachable page"),
    "check": ("crawler.cli.check", "find broken links, with the pages they are on"),
    "index": ("crawler.cli.index", "build an inverted index, and run a file of queries"),
    "search": ("crawler.cli.search", "crawl, then answer queries at a prompt"),
    "serve": ("crawler.cli.serve", "crawl, check and search from a browser"),
}

BAD_USAGE = 2
INTERRUPTED = 130
BROKEN_PIPE = 141


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    _stand_in_for_closed_streams()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        args = _parse(words)
        status: int = args.run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        _drop_output()
        return BROKEN_PIPE
    except (CrawlError, OSError) as error:
        warn(f"crawler: {error}")
        _flush_or_drop_output()
        return BAD_USAGE
    except KeyboardInterrupt:
        warn("crawler: interrupted")
        return INTERRUPTED
    return status


def warn(message: str) -> None:
    """Write one line to standard error, with any control codes spelled out."""
    print(printable(message), file=sys.stderr)


def _stand_in_for_closed_streams() -> None:
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115


def _parse(words: list[str]) -> argparse.Namespace:
    parser = _parser(words[0] if words else "")
    args, extra = parser.parse_known_args(words)
    if extra:
        parser.error(_unrecognized(extra, has_header=bool(getattr(args, "header", None))))
    return args


def _unrecognized(words: list[str], has_header: bool) -> str:
    """What follows an unknown flag or an unquoted header may be a secret, so it is not shown."""
    if flags := [flag[0] for word in words if (flag := re.match("--[^=]*|-.", word))]:
        return f"unrecognized arguments: {' '.join(flags)}"
    if has_header:
        return "too many arguments; put each header in quotes, as in -H 'Name: value'"
    return f"unrecognized arguments: {' '.join(words)}"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """argparse quotes the arguments, and a URL among them may hold a password."""
        from urlcore import hide_password

        words = (hide_password(word) if "@" in word else word for word in message.split(" "))
        super().error(printable(" ".join(words)))


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = _Parser(
        prog="crawler", description="Crawl a site or a folder, check its links, search its text."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, (module_name, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary)
        if name == chosen:
            module = import_module(module_name)
            command.description = module.__doc__
            command.set_defaults(run=module.run)
            module.add_arguments(command)
    return parser


def _flush_or_drop_output() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        _drop_output()


def _drop_output() -> None:
    """Keep Python from failing again when it flushes standard output at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
