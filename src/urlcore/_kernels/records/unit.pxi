# This folder's part of the compiled core. A file comes after those that it uses.

include "values.py"
include "block.py"
include "dialect.py"
include "delimited.py"
include "json_strings.py"
include "json_lines.py"
