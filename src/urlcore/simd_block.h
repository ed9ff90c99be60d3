/* Sixty-four bytes at a time: four vectors whose comparisons pack into one bit a byte. */
#ifndef URLCORE_SIMD_BLOCK_H
#define URLCORE_SIMD_BLOCK_H

#include "simd_vector.h"

#ifndef VEC_ABSENT

#define BLOCK_SIZE 64

typedef struct {
    vec a, b, c, d;
} block;

#if VEC_LANE_BITS == 4

/* NEON has no instruction that gathers a bit from each lane. Dealing the bytes out to the four
 * vectors in turn lets three selects and a narrowing shift do it. */
SIMD_INLINE block block_load(const uint8_t *p) {
    uint8x16x4_t dealt = vld4q_u8(p);
    block bytes = {dealt.val[0], dealt.val[1], dealt.val[2], dealt.val[3]};
    return bytes;
}
/* The block one byte on from `x`, which is the block at `p`. */
SIMD_INLINE block block_next(block x, const uint8_t *p) {
    block bytes = {x.b, x.c, x.d, vextq_u8(x.a, vld1q_dup_u8(p + BLOCK_SIZE), 1)};
    return bytes;
}
SIMD_INLINE uint64_t block_mask(block x) {
    vec even = vec_splat(0x55);
    return vec_mask(vbslq_u8(vec_splat(0x33), vbslq_u8(even, x.a, x.b), vbslq_u8(even, x.c, x.d)));
}
SIMD_INLINE vec vec_at_most(vec a, vec b) { return vcleq_u8(a, b); }

#else

SIMD_INLINE block block_load(const uint8_t *p) {
    block bytes = {vec_load(p), vec_load(p + 16), vec_load(p + 32), vec_load(p + 48)};
    return bytes;
}
SIMD_INLINE block block_next(block x, const uint8_t *p) {
    (void)x;
    return block_load(p + 1);
}
SIMD_INLINE uint64_t block_mask(block x) {
    return vec_mask(x.a) | vec_mask(x.b) << 16 | vec_mask(x.c) << 32 | vec_mask(x.d) << 48;
}
SIMD_INLINE vec vec_at_most(vec a, vec b) { return vec_eq(_mm_min_epu8(a, b), a); }

#endif

#define BLOCK_EACH(operation, x, y)                                                \
    block other = y;                                                               \
    block result = {operation(x.a, other.a), operation(x.b, other.b),              \
                    operation(x.c, other.c), operation(x.d, other.d)};             \
    return result

SIMD_INLINE block block_splat(uint8_t byte) {
    block same = {vec_splat(byte), vec_splat(byte), vec_splat(byte), vec_splat(byte)};
    return same;
}
SIMD_INLINE block block_or(block x, block y) { BLOCK_EACH(vec_or, x, y); }
SIMD_INLINE block block_and(block x, block y) { BLOCK_EACH(vec_and, x, y); }
SIMD_INLINE block block_equal(block x, uint8_t byte) { BLOCK_EACH(vec_eq, x, block_splat(byte)); }
SIMD_INLINE block block_at_most(block x, uint8_t byte) {
    BLOCK_EACH(vec_at_most, x, block_splat(byte));
}

SIMD_INLINE block block_letter(block x, uint8_t lower) {
    return block_equal(block_or(x, block_splat(0x20)), lower);
}
/* Each byte's entry in a table of sixteen, by its low nibble. */
SIMD_INLINE block block_lookup(const uint8_t *entries, block x) {
    block table = {vec_load(entries), vec_load(entries), vec_load(entries), vec_load(entries)};
    BLOCK_EACH(vec_lookup, table, block_and(x, block_splat(15)));
}

/* The number of bits that are set. Plain x86-64 has no instruction for it. */
SIMD_INLINE int block_count(uint64_t mask) {
    mask -= mask >> 1 & 0x5555555555555555;
    mask = (mask & 0x3333333333333333) + (mask >> 2 & 0x3333333333333333);
    return (int)(((mask + (mask >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56);
}

/* The first and the last bit that is set in a mask other than 0. */
#if defined(_MSC_VER)
SIMD_INLINE int block_first(uint64_t mask) {
    unsigned long bit;
    _BitScanForward64(&bit, mask);
    return (int)bit;
}
SIMD_INLINE int block_last(uint64_t mask) {
    unsigned long bit;
    _BitScanReverse64(&bit, mask);
    return (int)bit;
}
#else
SIMD_INLINE int block_first(uint64_t mask) { return __builtin_ctzll(mask); }
SIMD_INLINE int block_last(uint64_t mask) { return 63 - __builtin_clzll(mask); }
#endif

#endif
#endif
