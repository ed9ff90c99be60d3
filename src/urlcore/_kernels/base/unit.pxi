# This folder's part of the compiled core. A file comes after those that it uses.

include "spans.pxi"
include "padded.pxi"
include "vectors.pxi"
include "byte_classes.py"
include "appending.py"
include "utf8.py"
include "xxh64.py"
include "memory.pxi"
include "strings.pxi"
include "utf8_states.py"
include "name_table.py"
