/* The primitives for markup. _kernels/html_spans.py has them in Python, and says what each does.
 *
 * They read 64 bytes at a time, as one bit mask for each byte of interest. None reads outside
 * data[i:end].
 */
#ifndef URLCORE_SIMD_MARKUP_H
#define URLCORE_SIMD_MARKUP_H

#include <stddef.h>
#include <string.h>

#include "simd_block.h"

#define MARKUP_PREFIX 3

/* Each name has a bit, which is set in prefix[n] for the bytes that may stand n after its `<`. */
typedef struct {
    uint32_t prefix[MARKUP_PREFIX][256];
    int ids;
} markup_stops;

static inline void markup_stops_add(markup_stops *stops, int bit, const char *name) {
    size_t length = strlen(name);
    for (size_t n = 0; n < MARKUP_PREFIX; n++)
        for (int byte = 0; byte < 256; byte++) {
            int lower = byte >= 'A' && byte <= 'Z' ? byte | 0x20 : byte;
            int ends_name = byte <= ' ' || byte == '/' || byte == '>';
            if (n < length ? lower == name[n] : n > length || ends_name)
                stops->prefix[n][byte] |= (uint32_t)1 << bit;
        }
}

#ifdef VEC_ABSENT

#define markup_skip(data, i, end, stops) (i)
#define markup_skip_attributes(data, i, end) (i)

#else

/* The bits of a mask, moved on by `n` bytes, with those of the block before it coming in. */
SIMD_INLINE uint64_t markup_after(uint64_t mask, uint64_t previous, int n) {
    return mask << n | previous >> (BLOCK_SIZE - n);
}

/* One block's masks. A value's opening quote comes right after a `lead`: `=` or white space. */
typedef struct {
    uint64_t closes, leads, doubles, singles;
    uint64_t doubtful, in_double, in_single;
} markup_masks;

/* The `>` that are reached from an opening quote before the next such quote is. The addition
 * carries a bit from each opening quote along to whichever comes first. */
SIMD_INLINE uint64_t markup_enclosed(uint64_t quotes, uint64_t led, uint64_t closes,
                                     uint64_t *carry) {
    uint64_t opening = quotes & led, between = ~(quotes | closes);
    uint64_t sum = between + (opening << 1 | *carry);
    *carry = (sum < between) | opening >> (BLOCK_SIZE - 1);
    return sum & closes;
}

/* A `>` lies in a quoted value only if the last such quote before it could open one. Any other
 * `>` is followed by text, whether it ends a tag or is text itself. */
SIMD_INLINE markup_masks markup_read(block bytes, markup_masks before) {
    markup_masks now = before;
    now.closes = block_mask(block_equal(bytes, '>'));
    now.leads = block_mask(block_or(block_equal(bytes, '='), block_at_most(bytes, ' ')));
    now.doubles = block_mask(block_equal(bytes, '"'));
    now.singles = block_mask(block_equal(bytes, '\''));
    uint64_t led = markup_after(now.leads, before.leads, 1);
    now.doubtful = markup_enclosed(now.doubles, led, now.closes, &now.in_double) |
                   markup_enclosed(now.singles, led, now.closes, &now.in_single);
    return now;
}

SIMD_INLINE ptrdiff_t markup_skip_attributes(const uint8_t *data, ptrdiff_t i, ptrdiff_t end) {
    markup_masks masks = {0};
    for (ptrdiff_t at = i; end - at >= BLOCK_SIZE; at += BLOCK_SIZE) {
        masks = markup_read(block_load(data + at), masks);
        if (masks.closes) {
            int first = block_first(masks.closes);
            return masks.doubtful >> first & 1 ? i : at + first;
        }
    }
    return i;
}

/* The first `<` of `opens` that may begin one of the names, as a mask. */
SIMD_INLINE uint64_t markup_first_stop(const uint8_t *p, uint64_t opens,
                                       const markup_stops *stops) {
    for (; opens; opens &= opens - 1) {
        const uint8_t *name = p + block_first(opens) + 1;
        if (stops->prefix[0][name[0]] & stops->prefix[1][name[1]] & stops->prefix[2][name[2]])
            return opens & (0 - opens);
    }
    return 0;
}

SIMD_INLINE ptrdiff_t markup_skip_blocks(const uint8_t *data, ptrdiff_t i, ptrdiff_t end,
                                         const markup_stops *stops, int ids) {
    markup_masks masks = {0};
    uint64_t last_edges = 0, last_is = 0, last_ds = 0;
    for (ptrdiff_t at = i; end - at >= BLOCK_SIZE + MARKUP_PREFIX; at += BLOCK_SIZE) {
        block bytes = block_load(data + at);
        masks = markup_read(bytes, masks);
        uint64_t slashes = block_mask(block_equal(bytes, '/'));
        uint64_t opens = block_mask(block_equal(bytes, '<')) & ~(slashes >> 1);
        uint64_t found = masks.doubtful | markup_first_stop(data + at, opens, stops);
        if (ids) {
            block lower = block_or(bytes, block_splat(0x20));
            uint64_t edges = masks.leads | masks.doubles | masks.singles | slashes;
            uint64_t is = block_mask(block_equal(lower, 'i'));
            uint64_t ds = block_mask(block_equal(lower, 'd'));
            found |= markup_after(edges, last_edges, 3) & markup_after(is, last_is, 2) &
                     markup_after(ds, last_ds, 1) & masks.leads;
            last_edges = edges, last_is = is, last_ds = ds;
        }
        uint64_t passed = masks.closes & (found - 1) & ~found;
        ptrdiff_t after = at + block_last(passed | 1) + 1;
        i = passed ? after : i;
        if (found) break;
    }
    return i;
}

static ptrdiff_t markup_skip(const uint8_t *data, ptrdiff_t i, ptrdiff_t end,
                             const markup_stops *stops) {
    return stops->ids ? markup_skip_blocks(data, i, end, stops, 1)
                      : markup_skip_blocks(data, i, end, stops, 0);
}

#endif

/* Byte-wide counters let the compiler vectorise this one by itself. */
static inline ptrdiff_t markup_count_lines(const uint8_t *data, ptrdiff_t i, ptrdiff_t end) {
    if (i >= end) return 0;
    ptrdiff_t total = data[i] == '\n' || data[i] == '\r';
    for (i++; i < end;) {
        ptrdiff_t stop = end - i > 240 ? i + 240 : end;
        uint8_t found = 0;
        for (; i < stop; i++)
            found += (data[i] == '\r') | ((data[i] == '\n') & (data[i - 1] != '\r'));
        total += found;
    }
    return total;
}

#endif
