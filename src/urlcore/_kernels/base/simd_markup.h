/* The primitives for markup. _kernels/html/markup.py has them in Python, and says what each does.
 *
 * Like those of simd.h, they may read any of data[0:end], and nothing else.
 */
#ifndef URLCORE_SIMD_MARKUP_H
#define URLCORE_SIMD_MARKUP_H

#include "simd.h"

#define MARKUP_PREFIX 3
#define MARKUP_SHORT_NAME 0x40
#define MARKUP_ATTRIBUTE 0x80
#define MARKUP_SPACE "\t\n\f\r "

/* A filter for `<name` and ` attribute`. Each has one of eight bits, which is set in prefix[n] at
 * the low nibble of every byte that may be its nth letter. Some other text gets through too. */
typedef struct {
    uint8_t prefix[MARKUP_PREFIX][VEC_SIZE];
    uint32_t second_letters[32]; /* For each first letter of an attribute, a bit for each second. */
    int names, attributes;
} markup_stops;

static inline void markup_allow(markup_stops *stops, size_t n, const char *bytes, size_t count,
                                int bit) {
    while (count--) stops->prefix[n][bytes[count] & 15] |= (uint8_t)bit;
}

/* `name` has one letter, or at least three. */
static inline void markup_stop_at_name(markup_stops *stops, const char *name) {
    if (name[1]) {
        int bit = 1 << stops->names++ % 6;
        for (size_t n = 0; n < MARKUP_PREFIX; n++) markup_allow(stops, n, name + n, 1, bit);
        return;
    }
    markup_allow(stops, 0, name, 1, MARKUP_SHORT_NAME);
    markup_allow(stops, 1, MARKUP_SPACE "/>", strlen(MARKUP_SPACE "/>"), MARKUP_SHORT_NAME);
    for (int nibble = 0; nibble < VEC_SIZE; nibble++) stops->prefix[2][nibble] |= MARKUP_SHORT_NAME;
}

/* `name` has two letters, or three that begin the names of the attributes to stop at. */
static inline void markup_stop_at_attribute(markup_stops *stops, const char *name) {
    const char *third = name[2] ? name + 2 : MARKUP_SPACE "=";
    markup_allow(stops, 0, name, 1, MARKUP_ATTRIBUTE);
    markup_allow(stops, 1, name + 1, 1, MARKUP_ATTRIBUTE);
    markup_allow(stops, 2, third, strlen(third), MARKUP_ATTRIBUTE);
    stops->second_letters[name[0] & 31] |= (uint32_t)1 << (name[1] & 31);
    stops->attributes = 1;
}

/* Names are so short that a plain loop is faster than vectors. */
SIMD_INLINE ptrdiff_t markup_skip_name(const uint8_t *data, ptrdiff_t i, ptrdiff_t end,
                                       const span_set *set) {
    while (i < end && span_has(set, data[i])) i++;
    return i;
}

static inline ptrdiff_t markup_count_any_breaks(const uint8_t *data, ptrdiff_t i, ptrdiff_t end) {
    ptrdiff_t total = i < end && (data[i] == '\n' || data[i] == '\r');
    for (i++; i < end;) {
        ptrdiff_t stop = end - i > 240 ? i + 240 : end;
        uint8_t found = 0; /* A byte-wide counter lets the compiler vectorise this by itself. */
        for (; i < stop; i++)
            found += (data[i] == '\r') | ((data[i] == '\n') & (data[i - 1] != '\r'));
        total += found;
    }
    return total;
}

/* In `spaces`, a byte that is not white space has a 1. The first 64 bits stand before `start`. */
SIMD_INLINE ptrdiff_t markup_skip_spaces(const uint8_t *data, ptrdiff_t i, const uint8_t *spaces,
                                         ptrdiff_t start) {
    for (;; i += 56) {
        uint64_t bits = span_load_word(spaces, 8 + ((i - start) >> 3), 8) >> ((i - start) & 7);
        if (bits) return i + span_lowest_bit(bits);
    }
}

SIMD_INLINE ptrdiff_t markup_skip_spaces_back(const uint8_t *data, ptrdiff_t i,
                                              const uint8_t *spaces, ptrdiff_t start) {
    for (;; i -= 56) {
        uint64_t bits = span_load_word(spaces, (i - start + 7) >> 3, 8) << ((start - i) & 7);
        if (bits) return i - (63 - span_highest_bit(bits));
    }
}

SIMD_INLINE void markup_classify_bytes(const uint8_t *p, uint64_t *marks, uint64_t *words) {
    *marks = *words = 0;
    for (int k = 0; k < VEC_BLOCK; k++) {
        int opens_value = p[k] == '\'' && p[k - 1] <= '=';
        *marks |= (uint64_t)(p[k] == '<' || p[k] == '>' || p[k] == '&' || opens_value) << k;
        *words |= (uint64_t)(p[k] > ' ' || !p[k] || !strchr(MARKUP_SPACE, p[k])) << k;
    }
}

#ifdef VEC_ABSENT

#define markup_classify markup_classify_bytes
#define markup_skip(data, i, end, stops) (~(end))
#define markup_skip_attributes(data, i, end) (i)
#define markup_count_lines markup_count_any_breaks

#else

#if VEC_LANE_BITS == 4
SIMD_INLINE vec vec_at_most(vec a, vec b) { return vcleq_u8(a, b); }
SIMD_INLINE vec vec_overlap(vec a, vec b) { return vtstq_u8(a, b); }
SIMD_INLINE int vec_sum(vec a) { return vaddlvq_u8(a); }
#else
SIMD_INLINE vec vec_at_most(vec a, vec b) { return vec_eq(_mm_min_epu8(a, b), a); }
SIMD_INLINE vec vec_overlap(vec a, vec b) { return vec_at_most(vec_splat(1), vec_and(a, b)); }
SIMD_INLINE int vec_sum(vec a) {
    vec halves = _mm_sad_epu8(a, vec_splat(0));
    return _mm_cvtsi128_si32(halves) + _mm_extract_epi16(halves, 4);
}
#endif

/* A bit for each of 64 bytes that is a mark, and for each that is not white space. Each table has
 * the one byte of its class with that low nibble. */
SIMD_INLINE void markup_classify(const uint8_t *p, uint64_t *marks, uint64_t *words) {
    static const uint8_t mark_bytes[VEC_SIZE] = {1, 0, 0, 0, 0, 0, '&', 0, 0, 0, 0, 0, '<', 0, '>'};
    static const uint8_t space_bytes[VEC_SIZE] = {' ', 0, 0, 0, 0, 0, 0, 0, 0, 9, 10, 0, 12, 13};
    vec is_mark[4], is_space[4];
    if (!VEC_READY) {
        markup_classify_bytes(p, marks, words);
        return;
    }
    for (int k = 0; k < 4; k++, p += VEC_SIZE) {
        vec bytes = vec_load(p), low = vec_and(bytes, vec_splat(15));
        vec opens_value = vec_and(vec_eq(bytes, vec_splat('\'')),
                                  vec_at_most(vec_load(p - 1), vec_splat('=')));
        is_mark[k] = vec_or(vec_eq(bytes, vec_lookup(vec_load(mark_bytes), low)), opens_value);
        is_space[k] = vec_eq(bytes, vec_lookup(vec_load(space_bytes), low));
    }
    *marks = vec_bits_64(is_mark[0], is_mark[1], is_mark[2], is_mark[3]);
    *words = ~vec_bits_64(is_space[0], is_space[1], is_space[2], is_space[3]);
}

/* Whether the byte at `end` might lie in a value with this kind of quote. `i` lies in no value.
 * It can only if the last such quote before it follows `=` or white space, and so may open one. */
SIMD_INLINE int markup_may_be_quoted(const uint8_t *data, ptrdiff_t i, ptrdiff_t end,
                                     uint8_t quote) {
    ptrdiff_t last = span_find_last(data, i, end, quote);
    return last > i && (data[last - 1] == '=' || data[last - 1] <= ' ');
}

SIMD_INLINE ptrdiff_t markup_skip_attributes(const uint8_t *data, ptrdiff_t i, ptrdiff_t end) {
    ptrdiff_t close = span_find(data, i, end, '>');
    if (close == end || markup_may_be_quoted(data, i, close, '"')) return i;
    return markup_may_be_quoted(data, i, close, '\'') ? i : close;
}

SIMD_INLINE vec markup_lookup(const markup_stops *stops, const uint8_t *p, int n) {
    return vec_lookup(vec_load(stops->prefix[n]), vec_and(vec_load(p + 1 + n), vec_splat(15)));
}

/* The lanes at which a stop may begin. */
SIMD_INLINE uint64_t markup_filter(const markup_stops *stops, const uint8_t *p, int attributes) {
    vec first = vec_eq(vec_load(p), vec_splat('<'));
    if (attributes) {
        vec before_name = vec_at_most(vec_load(p), vec_splat('/'));
        first = vec_or(first, vec_and(before_name, vec_splat(MARKUP_ATTRIBUTE)));
    }
    return vec_mask(vec_overlap(vec_and(first, markup_lookup(stops, p, 0)),
                                vec_and(markup_lookup(stops, p, 1), markup_lookup(stops, p, 2))));
}

/* Whether `p`, which got through the filter, is plainly no stop, like ` it ` or `data-id=`. */
SIMD_INLINE int markup_false_alarm(const markup_stops *stops, const uint8_t *p) {
    return p[0] != '<' && (p[0] == '-' || !(stops->second_letters[p[1] & 31] >> (p[2] & 31) & 1));
}

/* Finds the first bytes that look like a stop, then goes back to the last `>` before them. No
 * comment or raw text began on the way, so that `>` ends a tag unless it lies in a quoted value. */
SIMD_INLINE ptrdiff_t markup_skip_to_stop(const uint8_t *data, ptrdiff_t i, ptrdiff_t end,
                                          const markup_stops *stops, int attributes) {
    vec apostrophes = vec_splat(0);
    ptrdiff_t stop = i;
    while (end - stop >= VEC_SIZE + MARKUP_PREFIX) {
        uint64_t mask = markup_filter(stops, data + stop, attributes);
        apostrophes = vec_or(apostrophes, vec_eq(vec_load(data + stop), vec_splat('\'')));
        if (!mask) {
            stop += VEC_SIZE;
            continue;
        }
        stop += vec_first(mask);
        if (!attributes || !markup_false_alarm(stops, data + stop)) break;
        stop++;
    }
    ptrdiff_t close = span_find_last(data, i, stop, '>');
    if (close < i) return i;
    if (markup_may_be_quoted(data, i, close, '"')) return ~close;
    if (vec_mask(apostrophes) && markup_may_be_quoted(data, i, close, '\'')) return ~close;
    return close + 1;
}

static ptrdiff_t markup_skip(const uint8_t *data, ptrdiff_t i, ptrdiff_t end,
                             const markup_stops *stops) {
    if (!VEC_READY) return ~end;
    return stops->attributes ? markup_skip_to_stop(data, i, end, stops, 1)
                             : markup_skip_to_stop(data, i, end, stops, 0);
}

/* Counts the line feeds, and starts again with more care if there was a carriage return. */
static ptrdiff_t markup_count_lines(const uint8_t *data, ptrdiff_t i, ptrdiff_t end) {
    static const uint8_t lanes[VEC_SIZE] = {15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0};
    if (end < VEC_SIZE || i >= end) return markup_count_any_breaks(data, i, end);
    ptrdiff_t at = i, last = end - VEC_SIZE, total = 0;
    vec returns = vec_eq(vec_load(data + last), vec_splat('\r'));
    while (at < last) {
        ptrdiff_t stop = last - at > 255 * VEC_SIZE ? at + 255 * VEC_SIZE : last;
        vec feeds = vec_splat(0);
        for (; at < stop; at += VEC_SIZE) {
            feeds = vec_subtract(feeds, vec_eq(vec_load(data + at), vec_splat('\n')));
            returns = vec_or(returns, vec_eq(vec_load(data + at), vec_splat('\r')));
        }
        total += vec_sum(feeds);
    }
    if (vec_mask(returns)) return markup_count_any_breaks(data, i, end);
    vec unread = vec_at_most(vec_load(lanes), vec_splat((uint8_t)(end - at - 1)));
    vec feeds = vec_and(unread, vec_eq(vec_load(data + last), vec_splat('\n')));
    return total + vec_sum(vec_and(feeds, vec_splat(1)));
}

#endif

SIMD_INLINE int markup_count_bits(uint64_t bits) {
#if defined(__GNUC__) && (defined(__aarch64__) || defined(__POPCNT__))
    return __builtin_popcountll(bits);
#else
    bits -= bits >> 1 & 0x5555555555555555u;
    bits = (bits & 0x3333333333333333u) + (bits >> 2 & 0x3333333333333333u);
    return (int)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u >> 56);
#endif
}

/* Marks are stored eight at a time, needed or not, so that few branches depend on their number. */
static ptrdiff_t markup_index(const uint8_t *data, ptrdiff_t i, ptrdiff_t end, ptrdiff_t *marks,
                              uint8_t *spaces) {
    ptrdiff_t count = 0;
    memset(spaces, 0xFF, 8);
    for (; i < end; i += VEC_BLOCK) {
        uint64_t bits, words;
        ptrdiff_t *next = marks + count;
        span_prefetch_ahead(data + i);
        markup_classify(data + i, &bits, &words);
        words = span_load_word((const uint8_t *)&words, 0, 8); /* Little-endian on any machine. */
        memcpy(spaces += 8, &words, 8);
        count += markup_count_bits(bits);
        do {
            for (int k = 0; k < 8; k++, bits &= bits - 1)
                *next++ = i + span_lowest_bit(bits | (uint64_t)1 << 63);
        } while (bits);
    }
    return count;
}

#endif
