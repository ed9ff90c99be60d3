/* The primitives for padded text. _kernels/base/padded.py says what each does.
 *
 * They work on a fixed `width` of 16, 32 or 64 bytes at a step, so that most spans take one step,
 * and no branch depends on their length.
 */
#ifndef URLCORE_SIMD_PADDED_H
#define URLCORE_SIMD_PADDED_H

#include "simd.h"

#ifdef VEC_ABSENT
#define VEC_BITS(stops)
#define VEC_STEPS(stops, stored)
#else
/* Sets `bits` from the vector `stops`, which is computed from the bytes at `p`. */
#define VEC_PACK(bits, stops)                                                   \
    {                                                                           \
        vec found[4];                                                           \
        for (int k = 0; k < width / VEC_SIZE; k++) {                            \
            const uint8_t *p = data + i + k * VEC_SIZE;                         \
            found[k] = stops;                                                   \
        }                                                                       \
        bits = width == 32 ? vec_bits_32(found[0], found[1])                    \
                           : vec_bits_64(found[0], found[1], found[2], found[3]); \
    }

#define VEC_BITS(stops)                                                         \
    if (VEC_READY) {                                                            \
        VEC_PACK(bits, stops)                                                   \
        return bits & span_low_bits(span_min(end - i, width));                  \
    }

/* Returns the first index from `i` whose lane is set in `stops`, else `end`. The statement `stored`
 * runs at each step. */
#define VEC_STEPS(stops, stored)                                                \
    for (; VEC_READY; i += width) {                                             \
        uint64_t bits;                                                          \
        ptrdiff_t run;                                                          \
        if (width == VEC_SIZE) {                                                \
            const uint8_t *p = data + i;                                        \
            bits = vec_mask(stops);                                             \
            run = bits ? vec_first(bits) : VEC_SIZE;                            \
        } else {                                                                \
            VEC_PACK(bits, stops)                                               \
            run = width == 32 ? span_lowest_bit(bits | (uint64_t)1 << 32)       \
                              : span_lowest_bit(bits | (uint64_t)1 << 63) + (bits == 0); \
        }                                                                       \
        stored;                                                                 \
        run = span_min(run, end - i);                                           \
        if (run < width) return i + run;                                        \
    }

SIMD_INLINE void vec_store_lower(uint8_t *out, const uint8_t *data, int width) {
    for (int k = 0; k < width; k += VEC_SIZE) {
        vec bytes = vec_load(data + k);
        vec is_other = vec_above(vec_subtract(bytes, vec_splat('A')), 'Z' - 'A');
        vec_store(out + k, vec_or(bytes, vec_and_not(vec_splat(0x20), is_other)));
    }
}
#endif

SIMD_INLINE uint64_t span_low_bits(ptrdiff_t count) { /* `count` is 0 to 64. */
    return (((uint64_t)1 << (count & 63)) - 1) | (0 - (uint64_t)(count >> 6));
}

SIMD_INLINE uint64_t span_stop_bits(const uint8_t *data, ptrdiff_t i, ptrdiff_t end,
                                    const span_set *set, int width) {
    uint64_t bits = 0;
    VEC_BITS(vec_outside(vec_load(p), set))
    for (int k = 0; k < span_min(end - i, width); k++)
        bits |= (uint64_t)!set->member[data[i + k]] << k;
    return bits;
}

SIMD_INLINE uint64_t span_byte_bits(const uint8_t *data, ptrdiff_t i, ptrdiff_t end, uint8_t byte,
                                    int width) {
    uint64_t bits = 0;
    VEC_BITS(vec_eq(vec_load(p), vec_splat(byte)))
    for (int k = 0; k < span_min(end - i, width); k++) bits |= (uint64_t)(data[i + k] == byte) << k;
    return bits;
}

SIMD_INLINE ptrdiff_t span_find_padded(const uint8_t *data, ptrdiff_t i, ptrdiff_t end,
                                       uint8_t byte, int width) {
    if (width == 128) {
        ptrdiff_t j = span_min(i + 64, end);
        uint64_t first = span_byte_bits(data, i, i + 64, byte, 64);
        uint64_t second = span_byte_bits(data, j, j + 64, byte, 64);
        uint64_t is_far = 0 - (uint64_t)(first == 0), found = first | (second & is_far);
        i += (64 & (ptrdiff_t)is_far) + span_lowest_bit(found | (uint64_t)1 << 63);
        if ((found != 0) | (i >= end)) return span_min(i, end);
        width = 64;
    }
    VEC_STEPS(vec_eq(vec_load(p), vec_splat(byte)), (void)0)
    return span_find(data, i, end, byte);
}

SIMD_INLINE ptrdiff_t span_skip_padded(const uint8_t *data, ptrdiff_t i, ptrdiff_t end,
                                       const span_set *set, int width) {
    VEC_STEPS(vec_outside(vec_load(p), set), (void)0)
    return span_skip(data, i, end, set);
}

SIMD_INLINE ptrdiff_t span_skip_unpaired_padded(const uint8_t *data, ptrdiff_t i, ptrdiff_t end,
                                                const span_set *set, int width) {
    VEC_STEPS(vec_unpaired_stops(p, set), (void)0)
    return span_skip_unpaired(data, i, end, set);
}

SIMD_INLINE ptrdiff_t span_escaped_stop_padded(const uint8_t *data, ptrdiff_t i, ptrdiff_t end,
                                               const span_set *set, int width) {
    VEC_STEPS(vec_escaped_stops(p, set), (void)0)
    return span_escaped_stop(data, i, end, set);
}

SIMD_INLINE ptrdiff_t span_skip_escaped_padded(const uint8_t *data, ptrdiff_t i, ptrdiff_t end,
                                               const span_set *set, int width) {
    return span_escape_start(data, span_escaped_stop_padded(data, i, end, set, width));
}

SIMD_INLINE ptrdiff_t span_copy_padded(uint8_t *out, ptrdiff_t size, const uint8_t *data,
                                       ptrdiff_t i, ptrdiff_t end, int width) {
    ptrdiff_t k = 0;
    if (width == 128) {
        memcpy(out + size, data + i, 64);
        k = span_min(64, end - i);
        width = 64;
    }
    do memcpy(out + size + k, data + i + k, (size_t)width);
    while ((k += width) < end - i);
    return size + (end - i);
}

SIMD_INLINE ptrdiff_t span_copy_run(uint8_t *out, ptrdiff_t size, const uint8_t *data, ptrdiff_t i,
                                    ptrdiff_t end, const span_set *set, int width) {
    ptrdiff_t shift = size - i;
    VEC_STEPS(vec_outside(vec_load(p), set), memcpy(out + (i + shift), data + i, (size_t)width))
    for (; i < end && set->member[data[i]]; i++) out[i + shift] = data[i];
    return i;
}

SIMD_INLINE ptrdiff_t span_copy_unpaired(uint8_t *out, ptrdiff_t size, const uint8_t *data,
                                         ptrdiff_t i, ptrdiff_t end, const span_set *set,
                                         int width) {
    ptrdiff_t shift = size - i;
    VEC_STEPS(vec_unpaired_stops(p, set), memcpy(out + (i + shift), data + i, (size_t)width))
    for (; i < end && !span_unpaired_stop(data + i, set); i++) out[i + shift] = data[i];
    return i;
}

SIMD_INLINE ptrdiff_t span_copy_lower(uint8_t *out, ptrdiff_t size, const uint8_t *data,
                                      ptrdiff_t i, ptrdiff_t end, const span_set *set, int width) {
    ptrdiff_t shift = size - i;
    VEC_STEPS(vec_outside(vec_load(p), set), vec_store_lower(out + (i + shift), data + i, width))
    for (; i < end && set->member[data[i]]; i++)
        out[i + shift] = (uint8_t)(data[i] >= 'A' && data[i] <= 'Z' ? data[i] | 0x20 : data[i]);
    return i;
}

#endif
