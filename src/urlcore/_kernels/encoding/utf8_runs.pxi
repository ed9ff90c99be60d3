# The primitives for UTF-8, compiled. utf8_runs.py says what each does.

cdef extern from "simd_utf8.h" nogil:
    Index skip_utf8 "utf8_skip" (Bytes, Index, Index)
    Index count_leads "utf8_count_leads" (Bytes, Index, Index)
