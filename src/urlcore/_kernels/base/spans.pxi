# The byte primitives, compiled. spans.py says what each does.

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.mem cimport PyMem_RawFree, PyMem_RawMalloc, PyMem_RawRealloc
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memcpy

ctypedef const unsigned char* Bytes
ctypedef unsigned char* Buffer
ctypedef const char* Message
ctypedef uint64_t* Words
ctypedef unsigned char Byte
ctypedef Py_ssize_t Index
ctypedef uint64_t Word
ctypedef bint Flag

# Compilers take `inline` as a hint, and stop heeding it in a unit as large as this one. A build
# for the sanitizers goes without, since it would take minutes longer.
cdef extern from *:
    """
    #if defined(__GNUC__) && defined(__OPTIMIZE__) && !defined(URLCORE_EXACT_SIZES)
    #undef CYTHON_INLINE
    #define CYTHON_INLINE inline __attribute__((always_inline, unused))
    #endif
    """

cdef extern from "Python.h":
    object PyUnicode_New(Py_ssize_t size, Py_UCS4 largest)
    void* PyUnicode_DATA(object text)

cdef extern from "simd.h" nogil:
    ctypedef struct span_set:
        pass
    ctypedef const span_set* ByteSet "const span_set *"

    const char* VEC_NAME
    void vec_detect()
    Flag span_set_fill(span_set*, Bytes, Index)
    Flag span_set_for_urls(span_set*, ByteSet, Bytes)
    Flag has "span_has" (ByteSet, Byte)
    Index skip "span_skip" (Bytes, Index, Index, ByteSet)
    Index skip_some "span_skip_some" (Bytes, Index, Index, ByteSet)
    Index skip_many "span_skip_many" (Bytes, Index, Index, ByteSet)
    Index skip_unpaired "span_skip_unpaired" (Bytes, Index, Index, ByteSet)
    Index skip_escaped "span_skip_escaped" (Bytes, Index, Index, ByteSet)
    Index skip_far "span_skip_far" (Bytes, Index, Index, ByteSet)
    Index find_last "span_find_last" (Bytes, Index, Index, Byte)
    Index message_size "strlen" (Message)
    Index find "span_find" (Bytes, Index, Index, Byte)
    Index find_pair "span_find_pair" (Bytes, Index, Index, Byte, Byte)
    Index copy "span_copy" (Buffer, Index, Bytes, Index, Index)
    Flag starts_with "span_starts_with" (Bytes, Index, Index, const char*)
    Flag equal "span_equal" (Bytes, Index, Index, const char*)
    int compare "span_compare" (Bytes, Index, Index, Bytes, Index, Index)
    Word load_word "span_load_word" (Bytes, Index, int)
    void store_word "span_store_word" (Buffer, Index, Index, Word)
    Index lowest_bit "span_lowest_bit" (Word)
    Index highest_bit "span_highest_bit" (Word)
    Word wrap "span_wrap" (Word)
    Word high_product "span_high_product" (Word, Word)
    void prefetch_text "span_prefetch_text" (Bytes)
    void prefetch "span_prefetch" (Words, Index)

vec_detect()
SIMD = VEC_NAME.decode("ascii")


cdef inline Bytes view(bytes data) noexcept:
    return <Bytes>PyBytes_AS_STRING(data)


cdef ByteSet byte_set(bytes members) except NULL:
    # Sets are module constants, so they are never freed.
    cdef span_set* allowed = <span_set*>PyMem_RawMalloc(sizeof(span_set))
    if allowed == NULL:
        raise MemoryError
    if not span_set_fill(allowed, view(members), len(members)):
        raise ValueError(f"the set {members!r} has more than eight kinds of row")
    return allowed


cdef ByteSet url_byte_set(bytes members, ByteSet bare, bytes pair) except NULL:
    cdef span_set* allowed = <span_set*>byte_set(members)
    if not span_set_for_urls(allowed, bare, view(pair)):
        raise ValueError(f"the set {members!r} has more than seven kinds of row")
    return allowed


cdef inline Bytes message_bytes(Message message) noexcept nogil:
    return <Bytes>message


cdef inline bytes to_bytes(Bytes data, Index i, Index end):
    return PyBytes_FromStringAndSize(<const char*>data + i, end - i)


cdef inline str ascii_text(Bytes data, Index i, Index end):
    text = PyUnicode_New(end - i, 127)
    memcpy(PyUnicode_DATA(text), data + i, end - i)
    return <str>text
