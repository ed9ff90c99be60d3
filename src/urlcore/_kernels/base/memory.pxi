# Reaching the memory of Python objects. memory.py says what each function does.

from cpython.buffer cimport PyBUF_SIMPLE, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.object cimport PyObject, PyTypeObject
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_SET_ITEM

# These read fields that never change, so they need no GIL while someone holds the object.
cdef extern from "Python.h" nogil:
    bint is_exact_text "PyUnicode_CheckExact" (PyObject*)
    bint is_compact_ascii "PyUnicode_IS_COMPACT_ASCII" (PyObject*)
    void* text_data "PyUnicode_DATA" (PyObject*)
    Index text_length "PyUnicode_GET_LENGTH" (PyObject*)
    bint is_exact_bytes "PyBytes_CheckExact" (PyObject*)
    char* bytes_data "PyBytes_AS_STRING" (PyObject*)
    Index bytes_length "PyBytes_GET_SIZE" (PyObject*)
    PyObject* list_item "PyList_GET_ITEM" (PyObject*, Index)

cdef extern from "Python.h":
    object allocate_tuple "PyType_GenericAlloc" (PyTypeObject*, Index)
    void set_list_item "PyList_SET_ITEM" (PyObject*, Index, PyObject*)


cdef inline Flag is_ascii_text(object value) noexcept:
    return is_exact_text(<PyObject*>value) and is_compact_ascii(<PyObject*>value)


cdef inline Bytes ascii_view(object text) noexcept:
    return <Bytes>text_data(<PyObject*>text)


cdef Buffer memory_of(object owner, int flags) except? NULL:
    cdef Py_buffer memory
    PyObject_GetBuffer(owner, &memory, flags)
    cdef Buffer start = <Buffer>memory.buf
    PyBuffer_Release(&memory)
    return start


cdef Buffer buffer_view(object owner) except? NULL:
    return memory_of(owner, PyBUF_WRITABLE)


cdef Words words_view(object owner) except? NULL:
    return <Words>buffer_view(owner)


cdef inline PyObject* item_at(list items, Index place) noexcept nogil:
    return list_item(<PyObject*>items, place)


cdef inline object new_record(object record, list values):
    cdef Index place
    made = allocate_tuple(<PyTypeObject*>record, len(values))
    for place in range(len(values)):
        Py_INCREF(<object>item_at(values, place))
        PyTuple_SET_ITEM(made, place, <object>item_at(values, place))
    return made


cdef inline void swap_items(list a, Index i, list b, Index j) noexcept:
    cdef PyObject* item = item_at(a, i)
    set_list_item(<PyObject*>a, i, item_at(b, j))
    set_list_item(<PyObject*>b, j, item)
