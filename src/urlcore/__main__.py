"""`python -m urlcore` is the `urlcore` command."""

import sys

from urlcore.cli import main

if __name__ == "__main__":
    sys.exit(main())
