"""Crawl, check and search from a page in your browser. Only the printed address opens it.

--store opens an earlier crawl, which only Save on the page replaces; a new FILE keeps the first
crawl you make. Until there is a crawl, --prefix, --max-pages and --external fill in the form.
"""

import argparse
from importlib.util import find_spec

from crawler.cli import warn
from crawler.cli.arguments import CRAWL_FLAGS, crawl_options, flags_for
from crawler.errors import CrawlError
from crawler.options import Flag

USUAL_PORT = 8642
PAGE_LIMIT = 5000

ARGUMENTS = {
    "port": Flag(f"0 is any free port (default: {USUAL_PORT}, if it is free)", "PORT", int),
    "browser": Flag("open the page; --no-browser only prints its address", default=True),
    **flags_for("external"),
    **CRAWL_FLAGS,
    "max_pages": CRAWL_FLAGS["max_pages"]._replace(default=PAGE_LIMIT),
    "fresh": Flag("begin with an empty form; the saved crawl stays", default=False),
}


def run(args: argparse.Namespace) -> int:
    if missing := [name for name in ("flask", "waitress") if find_spec(name) is None]:
        advice = "in the source folder, run: pip install '.[web]'"
        raise CrawlError(f"serve needs {' and '.join(missing)}", advice)
    if args.port is not None and not 0 <= args.port <= 65535:
        raise CrawlError(f"--port must be from 0 to 65535, not {args.port}")
    from crawler.web.server import listen, serve
    from crawler.web.state import ServerState

    ports = [USUAL_PORT, 0] if args.port is None else [args.port]
    with ServerState(crawl_options(args)) as state, listen(*ports) as listener:
        if state.saved and not state.saved.contents():
            warn(f"There is no crawl in {args.store} yet; the first one will be saved there.")
        serve(state, listener, args.browser)
    return 0
