"""One URL a line. Whole blocks go through the core, with no Python object per row."""

import re
from itertools import compress
from typing import BinaryIO, NamedTuple

from urlcore.cli.conversion import Conversion
from urlcore.cli.formats.blocks import small_blocks
from urlcore.cli.sources import Source
from urlcore.files.read_ahead import in_order

_LONE_CR = re.compile(rb"\r(?!\n)")
_INNER_TAB = re.compile(rb"(?m)^[ \t]*+[^\t\n]++\t[ \t]*+\S")


class _Block(NamedTuple):
    text: bytes
    lines: int
    empty: list[tuple[int, bytes]]  # The position and the input of each bad or blank line.
    first_tab: int | None  # The position of the first line that has text on both sides of a tab.


class Lines:
    def __init__(self, job: Conversion, output: BinaryIO) -> None:
        self._job = job
        self._output = output
        self._told_of_tabs = False

    def add(self, source: Source) -> None:
        first_line = 1
        workers = source.workers(self._job.arguments.threads)
        texts = small_blocks(source.line_blocks(), len(self._job.arguments.base or ""))
        for block in in_order(self._canonicalize, texts, workers):
            self._report(source, block, first_line)
            self._output.write(self._wanted(block))
            self._output.flush()
            first_line += block.lines

    def close(self) -> None:
        pass

    def _canonicalize(self, text: bytes) -> _Block:
        # The URL parser would drop a CR, and so join the lines on either side of it.
        if b"\r" in text:
            text = _LONE_CR.sub(b"\n", text)
        tab = _INNER_TAB.search(text) if b"\t" in text else None
        first_tab = text.count(b"\n", 0, tab.start()) if tab else None
        results, lines, empty = self._job.canonicalize.lines(text)
        return _Block(results, lines, empty, first_tab)

    def _report(self, source: Source, block: _Block, first_line: int) -> None:
        job = self._job
        if block.first_tab is not None and not self._told_of_tabs:
            self._told_of_tabs = True
            job.report.notes.append(
                f"{source.name}, line {first_line + block.first_tab}: holds a tab, which the URL"
                " standard drops, joining the text around it; for a table, pass --column"
            )
        bad = [(first_line + at, text) for at, text in block.empty if text]
        undecodable = {at: source.undecodable(text, at, job.arguments.errors) for at, text in bad}
        skipped = 0 if job.arguments.keep_blank_lines else len(block.empty) - len(bad)
        job.report.rows += block.lines - skipped
        job.report.blank_rows += skipped
        job.report.add_bad_rows(
            len(bad),
            (
                f"{source.name}, line {at}: {undecodable[at] or job.explain(text)}"
                for at, text in bad
            ),
        )

    def _wanted(self, block: _Block) -> bytes:
        """The block without its blank lines and its repeats, as far as the options say."""
        arguments = self._job.arguments
        keep_empty = {at: bool(text) or arguments.keep_blank_lines for at, text in block.empty}
        if not arguments.unique and all(keep_empty.values()):
            return block.text
        lines = block.text.split(b"\n")[:-1]
        keep = (
            self._job.first_sightings(lines).tolist() if arguments.unique else [True] * len(lines)
        )
        for at, kept in keep_empty.items():
            keep[at] = kept
        return b"\n".join([*compress(lines, keep), b""])
