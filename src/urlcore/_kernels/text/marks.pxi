# The search for where a URL may start, compiled. marks.py says what it does.

cdef extern from "simd_text.h" nogil:
    Index find_url_mark "text_find_url_mark" (Bytes, Index, Index)
