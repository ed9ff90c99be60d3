"""The `crawler` command. Only the module of the chosen subcommand is imported."""

import argparse
import atexit
import gc
import io
import os
import re
import sys
from collections.abc import Iterable, Sequence
from importlib import import_module
from types import ModuleType
from typing import NoReturn

from crawler.cli.arguments import add_arguments
from crawler.errors import CrawlError
from crawler.options import Flag, flag_of
from crawler.printable import printable
from crawler.urls import without_password
from urlcore import __version__, hide_password
from urlcore.files.pipes import is_closed_pipe

# Each has a module of its name, with `ARGUMENTS`, `run(args) -> int` and perhaps `USAGE`.
COMMANDS = {
    "links": "print the absolute links of one page",
    "crawl": "print every link on every reachable page",
    "check": "find broken links, with the pages they are on",
    "index": "build an inverted index, and run a file of queries",
    "search": "crawl, then answer queries at a prompt",
    "serve": "crawl, check and search from a browser",
}

SETTINGS_FILE = "crawler.toml"

#: Bad usage, or any other failure to do the job. 1 is kept for broken links.
FAILED = 2
INTERRUPTED = 130
BROKEN_PIPE = 141


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    atexit.register(gc.freeze)  # Skip the last garbage collection, to exit sooner.
    gc.set_threshold(20_000)  # A crawl makes many objects and few cycles.
    _stand_in_for_closed_streams()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        args = _parse(words)
        status: int = _module_of(args.command).run(args)
        sys.stdout.flush()
    except (CrawlError, OSError) as error:
        if isinstance(error, OSError) and is_closed_pipe(error):
            _drop_output()
            return BROKEN_PIPE
        warn_of(error)
        _flush_or_drop_output()
        return FAILED
    except KeyboardInterrupt:
        warn("crawler: interrupted")
        return INTERRUPTED
    except Exception as error:
        _report_crash(error)
        _flush_or_drop_output()
        return FAILED
    return status


def warn(message: str) -> None:
    """Write one line to standard error, with passwords hidden and control codes spelled out."""
    print(printable(hide_password(message)), file=sys.stderr)


def print_urls(urls: Iterable[str]) -> None:
    """Write one on each line, with passwords hidden. A resolved URL has no control codes."""
    if lines := "\n".join(map(without_password, urls)):
        print(lines, flush=True)


def warn_of(error: Exception) -> None:
    """Write an error to standard error, with the flag for any option that it names."""
    if isinstance(error, CrawlError):  # `warn` would hide the name:password@ in its advice.
        print(printable(f"crawler: {error.worded(flag_of(error.option or ''))}"), file=sys.stderr)
    else:
        warn(f"crawler: {error}")


def _report_crash(error: Exception) -> None:
    """Say where it happened. The message is left out by default, since it may quote a secret."""
    import traceback

    if sys.flags.dev_mode:
        traceback.print_exception(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    if isinstance(error, MemoryError):
        warn("crawler: out of memory; lower --max-bytes or --workers")
    else:
        warn(
            f"crawler: internal error: {type(error).__name__} in {frame.filename}, line"
            f" {frame.lineno}; please report it. PYTHONDEVMODE=1 shows the details"
        )


def _stand_in_for_closed_streams() -> None:
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115


def _parse(words: list[str]) -> argparse.Namespace:
    parser = _parser(words[0] if words else "")
    args, extra = parser.parse_known_args(words)
    if extra:
        parser.error(_unrecognized(extra, has_header=bool(getattr(args, "headers", None))))
    path, given = args.config, vars(args)
    if path is None and os.path.lexists(SETTINGS_FILE):
        warn(f"Using the settings in {SETTINGS_FILE}.")
        path = SETTINGS_FILE
    settings = {}
    if path is not None:
        from crawler.cli.config import read_settings

        settings = read_settings(path, args.command, COMMANDS, _arguments_of)
        if (given.get("start") or given.get("url") or "").lower().startswith(("http:", "https:")):
            settings.pop("site_url", None)  # One file serves both the folder and the live site.
    defaults = {name: flag.default for name, flag in _arguments_of(args.command).items()}
    return argparse.Namespace(**defaults | settings | given)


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
        super().error(printable(hide_password(message)))


def _parser(chosen: str) -> argparse.ArgumentParser:
    """Only the chosen subcommand gets its flags."""
    parser = _Parser(
        prog="crawler", description="Crawl a site or a folder, check its links, search its text."
    )
    parser.add_argument("--version", action="version", version=f"crawler {__version__}")
    commands = parser.add_subparsers(
        title="commands", dest="command", metavar="COMMAND", required=True
    )
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary)
        if name == chosen:
            module = _module_of(name)
            command.description, command.usage = module.__doc__, getattr(module, "USAGE", None)
            add_arguments(command, module.ARGUMENTS)
            summary = f"take settings from FILE; flags win (default: {SETTINGS_FILE}, if it exists)"
            command.add_argument("--config", metavar="FILE", help=summary)
    return parser


def _arguments_of(command: str) -> dict[str, Flag]:
    return dict(_module_of(command).ARGUMENTS)


def _module_of(command: str) -> ModuleType:
    return import_module(f"crawler.cli.{command}")


def _flush_or_drop_output() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        _drop_output()


def _drop_output() -> None:
    """Keep Python from failing again when it flushes standard output at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
