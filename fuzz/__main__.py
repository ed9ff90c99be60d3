"""`python -m fuzz TARGET [libFuzzer's flags] [input files to replay]`, as `make fuzz` runs it.

The corpus, and any input that fails, are kept in `.fuzz/TARGET/`.
"""

import importlib
import sys
from pathlib import Path

import atheris

from fuzz import TARGETS
from fuzz.memory import SANITIZED

FLAGS = [
    "-max_len=1024",
    "-len_control=10",
    "-timeout=20",
    "-detect_leaks=0",
    "-print_final_stats=1",
]


def dictionary_line(word):
    return '"' + "".join(f"\\x{byte:02x}" for byte in word) + '"\n'


def main(name="", *arguments):
    if name not in TARGETS:
        sys.exit(f"the targets are {', '.join(TARGETS)}, not {name!r}")
    if not SANITIZED:
        sys.exit("this needs the instrumented core: run `make fuzz`")
    target = importlib.import_module(f"fuzz.{name}")
    folder = Path(".fuzz", name)
    corpus = folder / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(target.SEEDS):
        (corpus / f"seed-{number}").write_bytes(seed)
    (folder / "words").write_text("".join(map(dictionary_line, target.WORDS)))
    flags = [f"-dict={folder}/words", f"-artifact_prefix={folder}/", *FLAGS]
    if all(argument.startswith("-") for argument in arguments):
        flags.append(str(corpus))
    atheris.Setup([sys.argv[0], *flags, *arguments], target.check)
    atheris.Fuzz()


main(*sys.argv[1:])
