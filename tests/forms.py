"""Loads the compiled and the interpreted `urlcore` side by side in one process."""

import contextlib
import functools
import importlib
import os
import sys
from unittest import mock

FORMS = ("compiled", "interpreted")


def take_modules():
    names = [name for name in sys.modules if name.partition(".")[0] == "urlcore"]
    return {name: sys.modules.pop(name) for name in names}


@functools.cache
def interpreted_modules():
    return {}


@contextlib.contextmanager
def activate(form):
    """Give the package in one form, and let its late imports and pickles find that form."""
    package = importlib.import_module("urlcore")
    if form == "compiled" or not package.COMPILED:
        yield package
        return
    compiled = take_modules()
    sys.modules.update(interpreted_modules())
    try:
        with mock.patch.dict(os.environ, URLCORE_PURE="1"):
            yield importlib.import_module("urlcore")
    finally:
        interpreted_modules().update(take_modules())
        sys.modules.update(compiled)


def load(form):
    """The package in one form, for calls that import nothing further of it."""
    with activate(form) as package:
        return package
