"""The command line."""

import argparse
import re
from collections.abc import Callable, Sequence
from typing import Any

from urlcore import COMPILED, __version__
from urlcore._options import MERGES
from urlcore.cli.formats.names import FORMATS
from urlcore.cli.new_columns import FIELDS
from urlcore.files.text import known_encoding

_SUMMARY = "canonicalise the URLs in lines, CSV, TSV, JSON Lines or Parquet"
_DESCRIPTION = """\
Write the canonical form of each URL. The input has one URL on each line, or is a
table (CSV, TSV, JSON Lines, Parquet) in which --column names the URLs. It may be
compressed with gzip, zstd, bzip2 or xz, or be a folder of Parquet files."""
_EPILOG = """\
examples:
  urlcore canonicalize urls.txt --unique --drop-fragment -o clean.txt
  urlcore canonicalize visits.csv.gz --column url --drop-tracking-params -o clean.csv
  urlcore canonicalize events.jsonl --column meta.url --replace --drop-userinfo
  urlcore canonicalize visits/ --column url --add domain --param utm_source -o out.parquet

exit status:
  0  done
  1  done, but some rows were bad and have an empty result (0 with --errors null)
  2  failed; the file named by -o is unchanged"""


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="urlcore", description="Canonicalise URLs in bulk.")
    version = f"urlcore {__version__}{'' if COMPILED else ' (slow pure-Python fallback)'}"
    parser.add_argument("--version", action="version", version=version)
    command = parser.add_subparsers(metavar="COMMAND", required=True).add_parser(
        "canonicalize",
        usage="urlcore canonicalize [OPTION...] [FILE...]",
        help=_SUMMARY,
        description=_DESCRIPTION,
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    _add_file_options(command)
    _add_table_options(command)
    _add_url_options(command)
    # Through its parent, a command would not take options between its files.
    if list(argv[:1]) == ["canonicalize"] and "--" not in argv:
        return command.parse_intermixed_args(argv[1:])
    return parser.parse_args(argv)


def _add_file_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="the inputs; - or none means standard input")
    add(
        "-o",
        "--output",
        default="-",
        metavar="FILE",
        help="write to this file, compressed if it ends in .gz, .zst, .bz2 or .xz",
    )
    add("--format", choices=FORMATS, help="the input's format (default: from its name or content)")
    add(
        "--encoding",
        type=known_encoding,
        metavar="NAME",
        help="the encoding of text that has no byte order mark (default: utf-8)",
    )
    add("--unique", action="store_true", help="drop a row whose result was already written")
    add("--keep-blank-lines", action="store_true", help="keep blank lines, so that rows line up")
    add(
        "--errors",
        choices=("raise", "null"),
        default="raise",
        help="null: exit with 0 even if rows are bad, and go on past text that does not decode"
        " (default: raise)",
    )
    add("--threads", type=_threads, metavar="N", help="use N threads (default: every core)")


def _add_table_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("tables").add_argument
    lists: dict[str, Any] = {"action": "extend", "default": []}
    names: dict[str, Any] = {"action": "append", "default": [], "type": _name, "metavar": "NAME"}
    add("--column", **names, help="a column of URLs, or a JSON key such as meta.url; may repeat")
    add("--output-column", **names, help="the new column's name (default: canonical)")
    add("--replace", action="store_true", help="replace the URL, instead of adding a column")
    add(
        "--add",
        **lists,
        type=_names_among(FIELDS),
        metavar="A,B",
        help=f"add columns for any of: {', '.join(FIELDS)}",
    )
    add("--param", **lists, type=_names, metavar="NAME", help="add a column for this query field")
    add(
        "--prefix",
        default="",
        type=_name,
        metavar="TEXT",
        help="start each new column's name with this",
    )
    add(
        "--base-column",
        type=_name,
        metavar="NAME",
        help="resolve relative URLs against this column",
    )
    add(
        "--quoting",
        choices=("none", "standard"),
        help='none: a " in CSV or TSV is ordinary text; standard: it quotes a value'
        " (default: standard, but stop where that may join rows)",
    )
    add(
        "--delimiter",
        type=_delimiter,
        metavar="CHAR",
        help="the delimiter to read and write (default: detect it, and write commas or tabs)",
    )


def _add_url_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("URLs").add_argument
    add("--base", metavar="URL", help="resolve relative URLs against this URL")
    add("--default-scheme", metavar="SCHEME", help="the scheme for input such as example.com/a")
    add(
        "--schemes",
        type=_names,
        action="extend",
        metavar="A,B",
        help="count a URL with any other scheme as bad",
    )
    add(
        "--normalize-escapes",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="give %%-escapes their standard spelling (default); turn it off for signed URLs",
    )
    add("--drop-fragment", action="store_true", help="remove #fragment")
    add("--drop-userinfo", action="store_true", help="remove user:password@")
    add(
        "--drop-params",
        type=_names,
        action="extend",
        default=[],
        metavar="A,B*",
        help="remove these query fields; a final * matches any ending",
    )
    add(
        "--keep-params",
        type=_names,
        action="extend",
        metavar="A,B*",
        help="remove every other query field; '' removes them all",
    )
    add("--drop-tracking-params", action="store_true", help="remove utm_*, gclid, fbclid and such")
    add(
        "--merge",
        type=_names_among(MERGES),
        action="extend",
        default=[],
        metavar="A,B",
        help=f"give one form to URLs that differ only in: {', '.join(MERGES)}",
    )
    add("--sort-query", action="store_true", help="sort query fields by name")
    add("--strict", action="store_true", help="count a path that climbs above the root as bad")


def _name(text: str) -> str:
    if re.search("[\0-\x1f\ud800-\udfff]", text):
        raise argparse.ArgumentTypeError(f"takes a printable name, not {text!r}")
    return text


def _names(text: str) -> list[str]:
    return [_name(name.strip()) for name in text.split(",") if name.strip()]


def _names_among(known: Sequence[str]) -> Callable[[str], list[str]]:
    def names(text: str) -> list[str]:
        found = _names(text)
        if unknown := [name for name in found if name not in known]:
            raise argparse.ArgumentTypeError(f"takes any of {', '.join(known)}, not {unknown[0]!r}")
        return found

    return names


def _threads(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"takes a whole number from 1 up, not {text!r}")
    return int(text)


def _delimiter(text: str) -> str:
    if text in (r"\t", "tab"):
        return "\t"
    if len(text) != 1 or text == '"' or not (text.isprintable() or text in "\t\x01\x1f"):
        raise argparse.ArgumentTypeError(f"takes one character such as ';', or 'tab', not {text!r}")
    return text
