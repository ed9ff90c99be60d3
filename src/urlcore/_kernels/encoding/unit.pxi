# This folder's part of the compiled core. A file comes after those that it uses.

include "utf8_runs.pxi"
include "charsets.py"
include "content_type.py"
include "decode.py"
include "guess.py"
