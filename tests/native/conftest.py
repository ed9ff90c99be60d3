import shutil
import subprocess
from pathlib import Path

import pytest

from tests.native.toolchains import HERE, compile_c, compiler_for, emulator_for

# What the driver must call itself, the architecture, and the compiler's flags.
FORMS = {
    "neon": ("neon", "aarch64", []),
    "x86": ("ssse3", "x86_64", []),
    "x86 without SSSE3": ("portable", "x86_64", []),
    "portable": ("portable", HERE, ["-DURLCORE_PORTABLE", "-U__SIZEOF_INT128__"]),
    "clang": ({"aarch64": "neon", "x86_64": "ssse3"}.get(HERE, "portable"), HERE, []),
}


class Driver:
    def __init__(self, command, name):
        self.command = command
        self.name = name

    def __call__(self, primitive, cases):
        """For each `(data, starts, arguments)`, the primitive's result from each start."""
        lines = []
        for data, starts, arguments in cases:
            fields = " ".join(f"x{field.hex()}" for field in [data, *arguments, b"", b"", b""][:4])
            lines.append(f"{primitive} {starts.start} {starts.stop - 1} {fields}\n")
        run = subprocess.run(self.command, input="".join(lines), capture_output=True, text=True)
        assert run.returncode == 0, "1 is a result that depends on alignment; -11 is an overrun"
        name, *results = run.stdout.splitlines()
        assert name == self.name
        assert len(results) == len(cases) > 0
        return [list(map(int, line.split())) for line in results]


@pytest.fixture(scope="session", params=FORMS)
def driver(request, require, tmp_path_factory):
    """driver.c, built in one form."""
    name, architecture, flags = FORMS[request.param]
    program = tmp_path_factory.mktemp("native") / "driver"
    compiler = compiler_for(architecture, require)
    command = [program]
    if request.param == "clang":
        compiler = require(shutil.which("clang"), "clang")
    elif request.param == "x86 without SSSE3":
        command = [emulator_for(architecture, require), "-cpu", "Opteron_G1", program]
    elif architecture != HERE:
        command = [emulator_for(architecture, require), program]
    if architecture != HERE:
        flags = [*flags, "-static"]
    compile_c(compiler, "-O3", *flags, Path(__file__).with_name("driver.c"), "-o", program)
    return Driver(command, name)
