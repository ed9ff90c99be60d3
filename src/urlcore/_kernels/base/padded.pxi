# The primitives for padded text, compiled. padded.py says what each does.

cdef extern from "simd_padded.h" nogil:
    Word stop_bits "span_stop_bits" (Bytes, Index, Index, ByteSet, int)
    Word byte_bits "span_byte_bits" (Bytes, Index, Index, Byte, int)
    Index find_padded "span_find_padded" (Bytes, Index, Index, Byte, int)
    Index skip_padded "span_skip_padded" (Bytes, Index, Index, ByteSet, int)
    Index skip_unpaired_padded "span_skip_unpaired_padded" (Bytes, Index, Index, ByteSet, int)
    Index skip_escaped_padded "span_skip_escaped_padded" (Bytes, Index, Index, ByteSet, int)
    Index copy_padded "span_copy_padded" (Buffer, Index, Bytes, Index, Index, int)
    Index copy_run "span_copy_run" (Buffer, Index, Bytes, Index, Index, ByteSet, int)
    Index copy_unpaired "span_copy_unpaired" (Buffer, Index, Bytes, Index, Index, ByteSet, int)
    Index copy_lower "span_copy_lower" (Buffer, Index, Bytes, Index, Index, ByteSet, int)

cdef const Index PADDING = 64
cdef const Index SHORT = 16
cdef const Index NARROW = 32
cdef const Index WIDE = 64
cdef const Index DOUBLE = 128
