"""Runs the `crawler` command as a user would."""

import subprocess
import sys

COMMAND = [sys.executable, "-m", "crawler"]


def crawler(*args, **options):
    options = {"capture_output": True, "encoding": "utf-8", "timeout": 120, **options}
    return subprocess.run([*COMMAND, *map(str, args)], **options)
