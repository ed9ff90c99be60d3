/* The primitives for markup. _kernels/html_spans.py has them in Python, and says what each does.
 *
 * They read 64 bytes at a time, as one bit mask for each byte of interest. They may read any of
 * data[0:end], and nothing else.
 */
#ifndef URLCORE_SIMD_MARKUP_H
#define URLCORE_SIMD_MARKUP_H

#include <stddef.h>
#include <string.h>

#include "simd_block.h"

#define MARKUP_PREFIX 3

/* Names share eight bits. A name's bit is set in prefix[n] at the low nibble of each byte that may
 * stand n after its `<`. That ignores case, and lets a few other names through as well. */
typedef struct {
    uint8_t prefix[MARKUP_PREFIX][VEC_SIZE];
    int names, ids;
} markup_stops;

static inline void markup_stops_add(markup_stops *stops, const char *name) {
    size_t length = strlen(name);
    int bit = length < MARKUP_PREFIX ? 7 : stops->names++ % 7; /* Short names match too much. */
    for (size_t n = 0; n < MARKUP_PREFIX; n++)
        for (int byte = 1; byte < 0x80; byte++)
            if (n < length ? byte == name[n] : n > length || strchr("\t\n\f\r />", byte))
                stops->prefix[n][byte & 15] |= (uint8_t)(1 << bit);
}

/* Line breaks in data[i:end], a byte at a time. */
static inline ptrdiff_t markup_count_lines_slowly(const uint8_t *data, ptrdiff_t i, ptrdiff_t end) {
    ptrdiff_t total = i < end && (data[i] == '\n' || data[i] == '\r');
    for (i++; i < end; i++) total += (data[i] == '\r') | ((data[i] == '\n') & (data[i - 1] != '\r'));
    return total;
}

#ifdef VEC_ABSENT

#define markup_skip(data, i, end, stops) (i)
#define markup_skip_attributes(data, i, end) (i)
#define markup_count_lines markup_count_lines_slowly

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

SIMD_INLINE ptrdiff_t markup_skip_blocks(const uint8_t *data, ptrdiff_t i, ptrdiff_t end,
                                         const markup_stops *stops, int ids) {
    markup_masks masks = {0};
    uint64_t last_ids = 0;
    for (ptrdiff_t at = i; end - at >= BLOCK_SIZE + MARKUP_PREFIX; at += BLOCK_SIZE) {
        block bytes = block_load(data + at), first = block_next(bytes, data + at);
        block second = block_next(first, data + at + 1), third = block_next(second, data + at + 2);
        block names = block_and(block_equal(bytes, '<'), block_lookup(stops->prefix[0], first));
        names = block_and(names, block_lookup(stops->prefix[1], second));
        names = block_and(names, block_lookup(stops->prefix[2], third));
        masks = markup_read(bytes, masks);
        uint64_t found = masks.doubtful | ~block_mask(block_equal(names, 0));
        if (ids) {
            block edges = block_or(block_at_most(bytes, '\''), block_equal(bytes, '/'));
            block letters = block_and(block_letter(first, 'i'), block_letter(second, 'd'));
            uint64_t now = block_mask(block_and(edges, letters));
            found |= markup_after(now, last_ids, 3) & masks.leads;
            last_ids = now;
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
    if (!VEC_READY) return i;
    return stops->ids ? markup_skip_blocks(data, i, end, stops, 1)
                      : markup_skip_blocks(data, i, end, stops, 0);
}

/* The number of line breaks in a block, leaving out its first `skipped` bytes. */
SIMD_INLINE int markup_breaks(const uint8_t *p, int skipped, uint64_t *last_returns) {
    block bytes = block_load(p);
    uint64_t feeds = block_mask(block_equal(bytes, '\n')) >> skipped;
    uint64_t returns = block_mask(block_equal(bytes, '\r')) >> skipped;
    uint64_t breaks = returns | (feeds & ~markup_after(returns, *last_returns, 1));
    *last_returns = returns;
    return block_count(breaks);
}

static ptrdiff_t markup_count_lines(const uint8_t *data, ptrdiff_t i, ptrdiff_t end) {
    if (!VEC_READY || end < BLOCK_SIZE || i >= end) return markup_count_lines_slowly(data, i, end);
    ptrdiff_t total = 0, last = end - BLOCK_SIZE;
    uint64_t returns = 0;
    for (; i < last; i += BLOCK_SIZE) total += markup_breaks(data + i, 0, &returns);
    return total + markup_breaks(data + last, (int)(i - last), &returns);
}

#endif
#endif
