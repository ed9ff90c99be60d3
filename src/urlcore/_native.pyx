# cython: language_level=3, infer_types=True, boundscheck=False, wraparound=False
# cython: cdivision=True, initializedcheck=False, auto_pickle=False, binding=False
# cython: embedsignature=True, embedsignature.format=clinic
"""The compiled core: the kernels and the glue that needs pointers, as one C unit."""

cimport cython

include "_glue/spans.pxi"
include "_glue/vectors.pxi"

include "_kernels/charsets.py"
