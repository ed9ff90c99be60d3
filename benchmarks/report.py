"""Prints the ratios of the last `pytest --benchmark`, and writes them to docs/speed.md."""

import argparse
import math
import re
import subprocess
import sys
from html import escape
from pathlib import Path

from benchmarks import ratios
from benchmarks.ratios import figure

ROOT = Path(__file__).parents[1]
# The table starts with the rows of these benchmarks. The others follow in the order they ran.
FIRST_FILES = ["canonicalize", "extraction", "visited", "columns", "command", "pages", "html"]
BAR_START, DECADE, BAR_PITCH = 460, 220, 20


def table_rows(comparisons):
    def is_shown(target):
        return (target.times or 0) > 1 if target.shown is None else target.shown

    def place(found):
        name = Path(found.ours.test.partition("::")[0]).stem.removeprefix("test_")
        return [*FIRST_FILES, name].index(name)

    return sorted((found for found in comparisons if is_shown(found.target)), key=place)


def table(comparisons):
    yield "| What | Unit | Ours | Against | Its cost | Ratio |"
    yield "| --- | --- | --: | --- | --: | --: |"
    for found in comparisons:
        cells = [found.label, found.ours.unit, figure(found.ours.cost), found.target.against]
        cells += [figure(found.theirs), f"{found.ratio:.2f}x"]
        yield f"| {' | '.join(cells)} |"


def losses(comparisons):
    """A row may also be set against a fixed limit, which is no peer."""
    for found in comparisons:
        if found.ratio < 1 and not found.target.within and "limit" not in found.target.against:
            yield f"- {found.label}: {found.ratio:.2f}x {found.target.against}"


def chart(comparisons):
    """Bars on a logarithmic scale."""

    def place(ratio):
        return round(BAR_START + DECADE * math.log10(max(ratio, 1)))

    height = BAR_PITCH * len(comparisons) + 50
    yield f'<svg xmlns="http://www.w3.org/2000/svg" width="900" height="{height}"'
    yield ' font-family="sans-serif" font-size="12" fill="#222">'
    yield '<rect width="100%" height="100%" fill="#fff"/>'
    yield f'<text x="{BAR_START}" y="20">Times as fast or small (log scale)</text>'
    for number, found in enumerate(comparisons):
        y, end = 36 + BAR_PITCH * number, place(found.ratio)
        name = escape(f"{found.label}, against {found.target.against}")
        yield f'<text x="{BAR_START - 8}" y="{y + 11}" text-anchor="end">{name}</text>'
        yield f'<rect x="{BAR_START}" y="{y}" width="{end - BAR_START}" height="14" fill="#6ad"/>'
        yield f'<text x="{end + 6}" y="{y + 11}">{found.ratio:.1f}x</text>'
    yield "</svg>"


def write_page(docs, comparisons):
    rows = table_rows(comparisons)
    text = (docs / "speed.md").read_text("utf-8")
    for name, lines in {"ratios": table(rows), "behind": losses(comparisons)}.items():
        block = "\n".join([f"<!-- {name} -->", *lines, "<!-- end -->"])
        text = re.sub(f"(?s)<!-- {name} -->.*?<!-- end -->", lambda _, block=block: block, text)
    (docs / "speed.md").write_text(text, "utf-8")
    (docs / "speed.svg").write_text("\n".join(chart(rows)) + "\n", "utf-8")


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.report", description=__doc__)
    parser.add_argument(
        "--run",
        nargs="*",
        metavar="FILE",
        help="first run every benchmark, or those in these files",
    )
    files = parser.parse_args().run
    if files is not None:
        command = [sys.executable, "-m", "pytest", "--benchmark", "--benchmark-quiet", *files]
        if subprocess.run(command, cwd=ROOT).returncode not in (0, 1):
            sys.exit("the run did not finish, so docs/speed.md is unchanged")
    comparisons, outcomes = ratios.load(ratios.RESULTS)
    if not comparisons:
        sys.exit("there are no results yet: run `make bench`, or pass --run")

    rows = table_rows(comparisons)
    short = [found for found in comparisons if not found.is_met and found not in rows]
    print("The table:", *rows, "", "Other targets that are not met:", *short or ["none"], sep="\n")
    write_page(ROOT / "docs", comparisons)
    ran = {test.partition("::")[0] for test in outcomes}
    missing = [f"{outcome}: {test}" for test, outcome in outcomes.items() if outcome != "passed"]
    for file in sorted(ROOT.glob("benchmarks/test_*.py")):
        if f"benchmarks/{file.name}" not in ran:
            missing.append(f"not run: benchmarks/{file.name}")
    if missing:
        sys.exit("\n".join(["\ndocs/speed.md lacks the figures of these benchmarks:", *missing]))


if __name__ == "__main__":
    main()
