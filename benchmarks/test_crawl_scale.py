"""Generated sites of 100,000 pages and 2 million links: peak memory, and how the pace holds."""

import json
import os
import sys

import pytest

from benchmarks.ratios import Target
from benchmarks.sites import nginx, output_of

PAGES, LINKS = 100_000, 20
#: How many pages of the even site wait in the queue at any time.
WIDTH = 100
SCRIPT = """
import json, re, sys, time
from crawler import crawl
from crawler.store import Store

with Store(sys.argv[2]) as store:
    job = crawl(sys.argv[1], checking=True, store=store)
    times = []
    for number, _ in enumerate(job):
        if number % 10_000 == 0:
            job._loop.journal.commit()  # So that each stretch pays for writing its own rows.
            times.append(time.perf_counter())
    with job.reporting() as report:
        peak = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
print(json.dumps([times, int(peak) / 1000, report.pages, len(report.broken)]))
"""

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc"),
    pytest.mark.parametrize("way", ["files", "HTTP"]),
]


def wide_links(page):
    """Each page leads to 10 new ones, so the queue grows to 90,000 URLs. That takes most memory."""
    new = [(10 * page + step) % PAGES for step in range(1, 11)]
    return new + scattered(page, LINKS - len(new), among=PAGES)


def even_links(page):
    """Each page leads to one new one, so the first pages have as much to do as the last."""
    new = list(range(1, WIDTH + 1)) if page == 0 else [(page + WIDTH) % PAGES]
    return new + scattered(page, LINKS - 1, among=page + 1)


def scattered(page, count, among):
    return [
        (page * 7919 + step * 104_729) * (step + 1) % 1_000_003 % among for step in range(count)
    ]


def generated_site(root, links_of):
    """One link in all is broken."""
    for page in range(PAGES):
        links = "".join(f'<a href="page-{target}.html">page</a>\n' for target in links_of(page))
        (root / f"page-{page}.html").write_text(links + "<a href=gone.html>" * (page == PAGES - 1))
    os.sync()  # Or the first pages would be timed while the disk is still busy writing.
    yield root
    for file in root.iterdir():
        file.unlink()


@pytest.fixture(scope="module")
def wide_site(tmp_path_factory):
    yield from generated_site(tmp_path_factory.mktemp("wide"), wide_links)


@pytest.fixture(scope="module")
def even_site(tmp_path_factory):
    yield from generated_site(tmp_path_factory.mktemp("even"), even_links)


def check_site(site, way, folder):
    """The time at every 10,000th record, and the peak memory in MB."""
    with nginx(site, folder) as url:
        start = url + "page-0.html" if way == "HTTP" else site
        printed = output_of([sys.executable, "-c", SCRIPT, start, folder / "crawl.db"])
    (folder / "crawl.db").unlink()
    times, megabytes, pages, broken = json.loads(printed)
    assert (pages, broken) == (PAGES, 1)
    return times, megabytes


def test_memory(record, wide_site, tmp_path, way):
    _, megabytes = check_site(wide_site, way, tmp_path)
    row = f"100,000 pages by {way}, memory"
    record(row, "the limit", 200, "MB")
    record(row, "urlcore", megabytes, "MB", [Target("the limit", within=1)])


def test_pace(record, even_site, tmp_path, way):
    times, _ = check_site(even_site, way, tmp_path)
    first, whole = (times[1] - times[0]) / 10_000, (times[-1] - times[0]) / PAGES
    row = f"100,000 pages by {way}, pace"
    record(row, "the first 10,000", first * 1e6, "µs/page")
    record(row, "all", whole * 1e6, "µs/page", [Target("the first 10,000", within=1.1)])
