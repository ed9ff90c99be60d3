# cython: language_level=3, infer_types=True, boundscheck=False, wraparound=False
# cython: cdivision=True, initializedcheck=False, auto_pickle=False, binding=False
# cython: embedsignature=True, embedsignature.format=clinic
"""The compiled core: the kernels and the glue that needs pointers, as one C unit."""

cimport cython  # no-cython-lint

include "_kernels/base/unit.pxi"
include "_kernels/idna/unit.pxi"
include "_kernels/url/unit.pxi"
include "_kernels/bridge/unit.pxi"
include "_kernels/column/unit.pxi"
include "_kernels/text/unit.pxi"
include "_kernels/records/unit.pxi"
include "_kernels/visited/unit.pxi"
include "_kernels/encoding/unit.pxi"
include "_kernels/html/unit.pxi"
include "_kernels/page/unit.pxi"
include "_kernels/api/unit.pxi"
