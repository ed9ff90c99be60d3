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

#ifdef VEC_ABSENT

#define markup_skip(data, i, end, stops) (~(end))
#define markup_skip_attributes(data, i, end) (i)
#define markup_count_lines markup_count_any_breaks

#else

#if VEC_LANE_BITS == 4
SIMD_INLINE vec vec_at_most(vec a, vec b) { return vcleq_u8(a, b); }
SIMD_INLINE int vec_any(vec a) { return vec_low_half(vpmaxq_u8(a, a)) != 0; }
SIMD_INLINE int vec_sum(vec a) { return vaddlvq_u8(a); }
#else
SIMD_INLINE vec vec_at_most(vec a, vec b) { return vec_eq(_mm_min_epu8(a, b), a); }
SIMD_INLINE int vec_any(vec a) { return vec_mask(vec_eq(a, vec_splat(0))) != 0xFFFF; }
SIMD_INLINE int vec_sum(vec a) {
    vec halves = _mm_sad_epu8(a, vec_splat(0));
    return _mm_cvtsi128_si32(halves) + _mm_extract_epi16(halves, 4);
}
#endif

/* `members` has, for each low nibble, the one byte of the class with that nibble. */
SIMD_INLINE vec markup_class(const uint8_t *p, const uint8_t *members) {
    return vec_eq(vec_load(p), vec_lookup(vec_load(members), vec_and(vec_load(p), vec_splat(15))));
}

SIMD_INLINE vec markup_marks(const uint8_t *p) {
    static const uint8_t marks[VEC_SIZE] = {1, 0, 0, 0, 0, 0, '&', '\'', 0, 0, 0, 0, '<', 0, '>'};
    return markup_class(p, marks);
}

/* The lanes that are not white space. */
SIMD_INLINE uint64_t markup_words(const uint8_t *p) {
    static const uint8_t spaces[VEC_SIZE] = {' ', 0, 0, 0, 0, 0, 0, 0, 0, 9, 10, 0, 12, 13};
    return vec_mask(markup_class(p, spaces)) ^ ~(uint64_t)0 >> (64 - VEC_SIZE * VEC_LANE_BITS);
}

/* Whether the byte at `end` might lie in a value with this kind of quote. `i` lies in no value.
 * It can only if the last such quote before it follows `=` or white space, and so may open one. */
SIMD_INLINE int markup_may_be_quoted(const uint8_t *data, ptrdiff_t i, ptrdiff_t end,
                                     uint8_t quote) {
    int is_last = end > i && data[end - 1] == quote;
    ptrdiff_t last = is_last ? end - 1 : span_find_last(data, i, end, quote);
    return last > i && (data[last - 1] == '=' || data[last - 1] <= ' ');
}

SIMD_INLINE ptrdiff_t markup_skip_attributes(const uint8_t *data, ptrdiff_t i, ptrdiff_t end) {
    ptrdiff_t close = i;
    uint64_t mask = 0;
    while (VEC_READY && !mask && end - close >= VEC_SIZE) {
        vec bytes = vec_load(data + close);
        mask = vec_mask(vec_or(vec_eq(bytes, vec_splat('>')), vec_eq(bytes, vec_splat('\''))));
        close += mask ? vec_first(mask) : VEC_SIZE;
    }
    if (!mask || data[close] != '>') {
        close = span_find(data, close, end, '>');
        if (close == end || markup_may_be_quoted(data, i, close, '\'')) return i;
    }
    return markup_may_be_quoted(data, i, close, '"') ? i : close;
}

SIMD_INLINE vec markup_lookup(const markup_stops *stops, const uint8_t *p, int n) {
    return vec_lookup(vec_load(stops->prefix[n]), vec_and(vec_load(p + 1 + n), vec_splat(15)));
}

/* A lane is not 0 where a stop may begin. For tags alone, two of the letters rule out enough. */
SIMD_INLINE vec markup_filter(const markup_stops *stops, const uint8_t *p, int attributes) {
    vec first = vec_eq(vec_load(p), vec_splat('<'));
    if (attributes) {
        vec before_name = vec_at_most(vec_load(p), vec_splat('/'));
        first = vec_or(first, vec_and(before_name, vec_splat(MARKUP_ATTRIBUTE)));
        first = vec_and(first, markup_lookup(stops, p, 1));
    }
    return vec_and(first, vec_and(markup_lookup(stops, p, 0), markup_lookup(stops, p, 2)));
}

/* Whether `p`, which got through the filter, is plainly no stop, like ` it ` or `data-id=`. */
SIMD_INLINE int markup_false_alarm(const markup_stops *stops, const uint8_t *p) {
    const uint8_t(*prefix)[VEC_SIZE] = stops->prefix;
    if (p[0] == '<') return !(prefix[0][p[1] & 15] & prefix[1][p[2] & 15] & prefix[2][p[3] & 15]);
    return p[0] == '-' || !(stops->second_letters[p[1] & 31] >> (p[2] & 31) & 1);
}

/* The first bytes that look like a stop, or else a place near `end`. A lane of `apostrophes` is set
 * if there may be one before that. */
SIMD_INLINE ptrdiff_t markup_find_stop(const uint8_t *data, ptrdiff_t i, ptrdiff_t end,
                                       const markup_stops *stops, int attributes,
                                       vec *apostrophes) {
    for (; end - i >= VEC_BLOCK + MARKUP_PREFIX; i += VEC_BLOCK) {
        vec found[4];
        span_prefetch_ahead(data + i);
        for (int k = 0; k < 4; k++) {
            const uint8_t *p = data + i + k * VEC_SIZE;
            found[k] = markup_filter(stops, p, attributes);
            *apostrophes = vec_or(*apostrophes, vec_eq(vec_load(p), vec_splat('\'')));
        }
        if (!vec_any(vec_or(vec_or(found[0], found[1]), vec_or(found[2], found[3])))) continue;
        for (int k = 0; k < 4; k++) found[k] = vec_test(found[k], found[k]);
        uint64_t bits = vec_bits_64(found[0], found[1], found[2], found[3]);
        for (; bits; bits &= bits - 1)
            if (!markup_false_alarm(stops, data + i + span_lowest_bit(bits)))
                return i + span_lowest_bit(bits);
    }
    return i;
}

/* The last `<` or `>`, or `start - 1`. The two differ in one bit. */
SIMD_INLINE ptrdiff_t markup_last_bracket(const uint8_t *data, ptrdiff_t start, ptrdiff_t end) {
    for (; end >= VEC_SIZE && end > start; end -= VEC_SIZE) {
        vec bytes = vec_or(vec_load(data + end - VEC_SIZE), vec_splat(2));
        uint64_t mask = vec_mask(vec_eq(bytes, vec_splat('>')));
        if (mask) {
            end += vec_highest(mask) - VEC_SIZE;
            return end < start ? start - 1 : end;
        }
    }
    while (--end >= start)
        if ((data[end] | 2) == '>') return end;
    return start - 1;
}

/* Finds a stop, then goes back to the last `>` before it. No comment or raw text began on the way,
 * so that `>` ends a tag unless it lies in a quoted value. */
SIMD_INLINE ptrdiff_t markup_skip_to_stop(const uint8_t *data, ptrdiff_t i, ptrdiff_t end,
                                          const markup_stops *stops, int attributes) {
    vec apostrophes = vec_splat(0);
    ptrdiff_t stop = markup_find_stop(data, i, end, stops, attributes, &apostrophes);
    ptrdiff_t close = markup_last_bracket(data, i, stop);
    while (close >= i && data[close] == '<') close = markup_last_bracket(data, i, stop = close);
    if (close >= i) {
        if (markup_may_be_quoted(data, i, close, '"')) return ~close;
        if (vec_any(apostrophes) && markup_may_be_quoted(data, i, close, '\'')) return ~close;
    }
    return stop;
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

SIMD_INLINE int markup_is_space(uint8_t byte) { return byte && strchr(MARKUP_SPACE, byte); }

SIMD_INLINE uint64_t markup_mark_bits(const uint8_t *data, ptrdiff_t i) {
    const uint8_t *p = data + i;
    uint64_t bits = 0;
#ifndef VEC_ABSENT
    span_prefetch_ahead(p);
    if (VEC_READY)
        return vec_bits_64(markup_marks(p), markup_marks(p + VEC_SIZE),
                           markup_marks(p + 2 * VEC_SIZE), markup_marks(p + 3 * VEC_SIZE));
#endif
    for (int k = 0; k < VEC_BLOCK; k++)
        bits |= (uint64_t)(p[k] == '<' || p[k] == '>' || p[k] == '&' || p[k] == '\'') << k;
    return bits;
}

SIMD_INLINE ptrdiff_t markup_skip_spaces(const uint8_t *data, ptrdiff_t i) {
#ifndef VEC_ABSENT
    for (; VEC_READY; i += VEC_SIZE) {
        uint64_t mask = markup_words(data + i);
        if (mask) return i + vec_first(mask);
    }
#endif
    while (markup_is_space(data[i])) i++;
    return i;
}

SIMD_INLINE ptrdiff_t markup_skip_spaces_back(const uint8_t *data, ptrdiff_t i) {
#ifndef VEC_ABSENT
    for (; VEC_READY && i >= VEC_SIZE; i -= VEC_SIZE) {
        uint64_t mask = markup_words(data + i - VEC_SIZE);
        if (mask) return i - VEC_SIZE + vec_highest(mask) + 1;
    }
#endif
    while (markup_is_space(data[i - 1])) i--;
    return i;
}

static inline ptrdiff_t markup_find_far(const uint8_t *data, ptrdiff_t i, ptrdiff_t end,
                                        uint8_t byte) {
#ifndef VEC_ABSENT
    for (; VEC_READY && end - i >= VEC_BLOCK; i += VEC_BLOCK) {
        vec found[4];
        span_prefetch_ahead(data + i);
        for (int k = 0; k < 4; k++)
            found[k] = vec_eq(vec_load(data + i + k * VEC_SIZE), vec_splat(byte));
        if (vec_any(vec_or(vec_or(found[0], found[1]), vec_or(found[2], found[3]))))
            return i + span_lowest_bit(vec_bits_64(found[0], found[1], found[2], found[3]));
    }
#endif
    return span_find(data, i, end, byte);
}

#endif
