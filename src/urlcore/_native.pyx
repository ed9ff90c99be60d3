# cython: language_level=3, infer_types=True, boundscheck=False, wraparound=False
# cython: cdivision=True, initializedcheck=False, auto_pickle=False, binding=False
# cython: embedsignature=True, embedsignature.format=clinic
"""The compiled core: the kernels and the glue that needs pointers, as one C unit."""

cimport cython

include "_glue/spans.pxi"
include "_glue/vectors.pxi"

include "_kernels/charsets.py"
include "_kernels/utf8.py"
include "_kernels/xxh64.py"

include "_kernels/rules.py"
include "_kernels/parser.py"
include "_kernels/scheme.py"
include "_kernels/escapes.py"
include "_kernels/path.py"
include "_kernels/ipv4.py"
include "_kernels/ipv6.py"
include "_kernels/host.py"
include "_kernels/split.py"
include "_kernels/authority.py"
include "_kernels/guess.py"
include "_kernels/reference.py"
include "_kernels/plain.py"
include "_kernels/parse.py"
include "_kernels/query.py"
include "_kernels/canonical.py"
include "_kernels/components.py"

include "_glue/objects.pxi"
include "_kernels/values.py"
include "_glue/rows.pxi"
include "_kernels/texts.py"
include "_kernels/batch.py"
include "_kernels/lines.py"
include "_kernels/table.py"
include "_kernels/written.py"
include "_kernels/calls.py"
