/* The primitives for UTF-8. _kernels/encoding/utf8_runs.py has them in Python, and says what each
 * does. Like those of simd.h, they may read any of data[0:end], and nothing else.
 */
#ifndef URLCORE_SIMD_UTF8_H
#define URLCORE_SIMD_UTF8_H

#include "simd.h"

#ifndef VEC_ABSENT
/* The lanes that break a rule of UTF-8, start a character of four bytes, or are `&`, NUL or CR. */
SIMD_INLINE vec utf8_stops(const uint8_t *p) {
    static const uint8_t special[VEC_SIZE] = {0, 0, 0, 0, 0, 0, '&', 0, 0, 0, 0, 0, 0, '\r'};
    vec bytes = vec_load(p), before = vec_load(p - 1), is_high = vec_above(bytes, 0x9F);
    vec must_continue = vec_or(vec_above(before, 0xBF), vec_above(vec_load(p - 2), 0xDF));
    vec stops = vec_xor(must_continue, vec_eq(vec_and(bytes, vec_splat(0xC0)), vec_splat(0x80)));
    stops = vec_or(stops, vec_eq(vec_or(bytes, vec_splat(1)), vec_splat(0xC1)));
    stops = vec_or(stops, vec_and_not(vec_eq(before, vec_splat(0xE0)), is_high));
    stops = vec_or(stops, vec_and(vec_eq(before, vec_splat(0xED)), is_high));
    stops = vec_or(stops, vec_above(bytes, 0xEF));
    vec special_byte = vec_lookup(vec_load(special), vec_and(bytes, vec_splat(15)));
    return vec_or(stops, vec_eq(bytes, special_byte));
}
#endif

static inline ptrdiff_t utf8_skip(const uint8_t *data, ptrdiff_t i, ptrdiff_t end) {
    ptrdiff_t stop = i;
#ifndef VEC_ABSENT
    while (VEC_READY && end - stop >= VEC_SIZE) {
        uint64_t mask = vec_mask(utf8_stops(data + stop));
        if (mask || !vec_mask(vec_above(vec_load(data + stop), 0x7F))) {
            stop += mask ? vec_first(mask) : VEC_SIZE;
            break;
        }
        stop += VEC_SIZE;
    }
    /* The last character may be unfinished. */
    while (stop > i && (data[stop - 1] & 0xC0) == 0x80) stop--;
    if (stop > i && data[stop - 1] >= 0xC0) stop--;
#endif
    return stop;
}

static inline ptrdiff_t utf8_count_leads(const uint8_t *data, ptrdiff_t i, ptrdiff_t end) {
    ptrdiff_t total = 0;
    for (; i < end; i++) total += data[i] >= 0xC0;
    return total;
}

#endif
