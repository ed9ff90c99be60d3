# This folder's part of the compiled core. A file comes after those that it uses.

include "reader.pxi"
include "sizes.py"
include "cells.py"
include "writer.py"
include "lists.py"
include "batch.py"
include "emitter.py"
include "plain_rows.py"
include "lines.py"
