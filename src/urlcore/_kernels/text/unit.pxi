# This folder's part of the compiled core. A file comes after those that it uses.

include "marks.pxi"
include "extent.py"
include "search.py"
