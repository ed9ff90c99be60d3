/* The search for where a URL may start. _kernels/text/marks.py has the same in Python.
 *
 * A search of data[i:end] may read any of data[0:end], and nothing else.
 */
#ifndef URLCORE_SIMD_TEXT_H
#define URLCORE_SIMD_TEXT_H

#include "simd_vector.h"

#ifndef VEC_ABSENT
/* The lanes at which a mark starts. It reads one byte more than a vector. */
SIMD_INLINE vec text_marks(const uint8_t *p) {
    vec first = vec_load(p), second = vec_load(p + 1);
    vec w = vec_eq(vec_or(first, vec_splat(0x20)), vec_splat('w'));
    return vec_or(vec_and(vec_eq(first, vec_splat(':')), vec_eq(second, vec_splat('/'))),
                  vec_and(w, vec_eq(second, vec_splat('.'))));
}

SIMD_INLINE uint64_t text_mark_bits(const uint8_t *p) {
    return vec_bits_64(text_marks(p), text_marks(p + VEC_SIZE), text_marks(p + 2 * VEC_SIZE),
                       text_marks(p + 3 * VEC_SIZE));
}
#endif

/* The last step of each vector loop ends at `end`, and drops the bits of the bytes before `i`. */
static inline ptrdiff_t text_find_url_mark(const uint8_t *data, ptrdiff_t i, ptrdiff_t end) {
#ifndef VEC_ABSENT
    if (VEC_READY && end > 4 * VEC_SIZE) {
        for (ptrdiff_t last = end - 1 - 4 * VEC_SIZE; i + 1 < end; i += 4 * VEC_SIZE) {
            ptrdiff_t at = i < last ? i : last;
            uint64_t bits = text_mark_bits(data + at) >> (i - at);
            if (bits) return i + span_lowest_bit(bits);
        }
        return end;
    }
    if (VEC_READY && end > VEC_SIZE) {
        for (ptrdiff_t last = end - 1 - VEC_SIZE; i + 1 < end; i += VEC_SIZE) {
            ptrdiff_t at = i < last ? i : last;
            uint64_t mask = vec_mask(text_marks(data + at)) >> (i - at) * VEC_LANE_BITS;
            if (mask) return i + vec_first(mask);
        }
        return end;
    }
#endif
    for (; i + 1 < end; i++) {
        if (data[i] == ':' ? data[i + 1] == '/' : (data[i] | 0x20) == 'w' && data[i + 1] == '.')
            return i;
    }
    return end;
}

#endif
