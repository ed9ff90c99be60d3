"""The core, in Cython's pure-Python syntax: `_native.pyx` compiles these same files."""
