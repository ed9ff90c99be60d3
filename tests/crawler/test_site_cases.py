"""The small sites in `../shared/cases`, run by the script that comes with them."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[3] / "shared/cases"
CASES = [
    (file, name)
    for file in ("sites.toml", "open-sites.toml")
    if FOLDER.exists()
    for name in tomllib.loads((FOLDER / file).read_text("utf-8"))
]


# Without the folder there is one case, which the `shared` fixture skips.
@pytest.mark.parametrize(("file", "name"), CASES or [("", "all")])
def test_case(shared, file, name):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        [sys.executable, FOLDER / "run-sites", FOLDER / file, name],
        env={**os.environ, "PATH": path, "no_proxy": "*"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
