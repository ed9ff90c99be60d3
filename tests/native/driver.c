/* Runs the C primitives on data that lies up against unreadable pages, and at every alignment.
 *
 * A primitive for padded text has a colon and its width after its name, and is given PADDING.
 * Standard input has one case a line: a name, the first and last start index, then in hex the
 * data and three arguments. The output is the form's name, then for each case a line with the
 * result for each start. It exits with 1 if a result depends on where the data lies.
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "simd.h"
#include "simd_markup.h"
#include "simd_utf8.h"
#include "simd_padded.h"
#include "simd_text.h"

#define LONGEST 1024
#define PADDING 64

typedef struct {
    uint8_t bytes[LONGEST + 1];
    ptrdiff_t size;
} field;

static field text, first, second, third;
static span_set set, bare;
static markup_stops stops;
static uint8_t *input, *output;
static size_t page;
static int width;

static uint8_t *page_between_guards(void) {
    uint8_t *pages = mmap(NULL, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + page, page, PROT_READ | PROT_WRITE)) exit(2);
    return pages + page;
}

static int nibble(int digit) { return digit <= '9' ? digit - '0' : digit - 'a' + 10; }

/* A field is `x`, then hex. */
static void read_field(field *to) {
    char hex[2 * LONGEST + 2];
    if (scanf("%2049s", hex) != 1) exit(2);
    to->size = (ptrdiff_t)strlen(hex) / 2;
    for (ptrdiff_t i = 0; i < to->size; i++)
        to->bytes[i] = (uint8_t)(nibble(hex[2 * i + 1]) << 4 | nibble(hex[2 * i + 2]));
    to->bytes[to->size] = 0;
}

/* The arguments are those of `url_byte_set`, or of `stops_at`. */
static void prepare(const char *name) {
    if (strcmp(name, "skip_markup") == 0) {
        memset(&stops, 0, sizeof stops);
        markup_stop_at_name(&stops, "!--");
        for (char *tag = strtok((char *)first.bytes, " "); tag; tag = strtok(NULL, " "))
            markup_stop_at_name(&stops, tag);
        for (char *key = strtok((char *)second.bytes, " "); key; key = strtok(NULL, " "))
            markup_stop_at_attribute(&stops, key);
    } else {
        if (!span_set_fill(&set, first.bytes, first.size)) exit(2);
        if (!span_set_fill(&bare, second.bytes, second.size)) exit(2);
        if (second.size && !span_set_for_urls(&set, &bare, third.bytes)) exit(2);
    }
}

static uint64_t word_at(const uint8_t *data, ptrdiff_t i, ptrdiff_t end) {
    return span_load_word(data, i, end - i < 8 ? (int)(end - i) : 8);
}

/* Appends to one byte of output, and ends at the guard. The result is 0 if the copy differs. */
static uint64_t copied(const uint8_t *data, ptrdiff_t i, ptrdiff_t end) {
    uint8_t *out = output + page - (end - i) - 1;
    ptrdiff_t size = span_copy(out, 1, data, i, end);
    return memcmp(out + 1, data + i, (size_t)(end - i)) ? 0 : (uint64_t)size;
}

/* The output's padding ends at the guard. */
static uint8_t *padded_output(ptrdiff_t i, ptrdiff_t end) {
    return output + page - PADDING - (end - i) - 1;
}

/* Where a copy stopped, joined with a hash of what it wrote. */
static uint64_t written(ptrdiff_t stop, ptrdiff_t i, ptrdiff_t end) {
    uint64_t hash = (uint64_t)stop;
    for (ptrdiff_t k = 0; k < stop - i; k++) hash = hash * 257 + padded_output(i, end)[k + 1];
    return hash;
}

#define PADDED_COPY(call) written(call(padded_output(i, end), 1, data, i, end, &set, width), i, end)

static uint64_t copied_padded(const uint8_t *data, ptrdiff_t i, ptrdiff_t end) {
    return written(span_copy_padded(padded_output(i, end), 1, data, i, end, width) - 1 + i, i, end);
}

static uint64_t stored(uint64_t word, int size) {
    span_store_word(output, (ptrdiff_t)page - size, size, word);
    return span_load_word(output, (ptrdiff_t)page - size, size);
}

/* The tests of `skip_spaces` end their text with this many other bytes. */
#define SPACES_TAIL 16

#define PRIMITIVES(X)                                                                    \
    X(has, span_has(&set, data[i]))                                                      \
    X(skip, span_skip(data, i, end, &set))                                               \
    X(skip_some, span_skip_some(data, i, end, &set))                                     \
    X(skip_many, span_skip_many(data, i, end, &set))                                     \
    X(skip_unpaired, span_skip_unpaired(data, i, end, &set))                             \
    X(skip_escaped, span_skip_escaped(data, i, end, &set))                               \
    X(find, span_find(data, i, end, first.bytes[0]))                                     \
    X(find_url_mark, text_find_url_mark(data, i, end))                                   \
    X(find_pair, span_find_pair(data, i, end, first.bytes[0], first.bytes[1]))           \
    X(copy, copied(data, i, end))                                                        \
    X(starts_with, span_starts_with(data, i, end, (const char *)first.bytes))            \
    X(equal, span_equal(data, i, end, (const char *)first.bytes))                        \
    X(compare, span_compare(data, i, end, first.bytes, 0, first.size))                   \
    X(load_word, word_at(data, i, end))                                                  \
    X(store_word, stored(word_at(data, i, end), first.bytes[0]))                         \
    X(high_product, span_high_product(word_at(data, i, end), word_at(data, 0, end)))     \
    X(skip_far, span_skip_far(data, i, end, &set))                                       \
    X(find_last, span_find_last(data, i, end, first.bytes[0]))                           \
    X(lowest_bit, span_lowest_bit(word_at(data, i, end) | (uint64_t)1 << 63))            \
    X(highest_bit, span_highest_bit(word_at(data, i, end) | 1))                          \
    X(stop_bits, span_stop_bits(data, i, end, &set, width))                              \
    X(byte_bits, span_byte_bits(data, i, end, first.bytes[0], width))                    \
    X(find_padded, span_find_padded(data, i, end, first.bytes[0], width))                \
    X(skip_padded, span_skip_padded(data, i, end, &set, width))                          \
    X(skip_unpaired_padded, span_skip_unpaired_padded(data, i, end, &set, width))        \
    X(skip_escaped_padded, span_skip_escaped_padded(data, i, end, &set, width))          \
    X(copy_padded, copied_padded(data, i, end))                                          \
    X(copy_run, PADDED_COPY(span_copy_run))                                              \
    X(copy_unpaired, PADDED_COPY(span_copy_unpaired))                                    \
    X(copy_lower, PADDED_COPY(span_copy_lower))                                          \
    X(skip_markup, markup_skip(data, i, end, &stops))                                    \
    X(find_far, markup_find_far(data, i, end, first.bytes[0]))                           \
    X(mark_bits, end - i < 64 ? 0 : markup_mark_bits(data, i))                           \
    X(skip_spaces, end - i <= SPACES_TAIL ? 0 : markup_skip_spaces(data, i))             \
    X(skip_spaces_back, i ? markup_skip_spaces_back(data, i) : 0)                        \
    X(skip_utf8, i < 2 ? i : utf8_skip(data, i, end))                                    \
    X(count_leads, utf8_count_leads(data, i, end))                                       \
    X(skip_attributes, markup_skip_attributes(data, i, end))                             \
    X(count_lines, markup_count_lines(data, i, end))

typedef uint64_t primitive(const uint8_t *data, ptrdiff_t i, ptrdiff_t end);

#define DEFINE(name, call) \
    static uint64_t run_##name(const uint8_t *data, ptrdiff_t i, ptrdiff_t end) { return call; }
PRIMITIVES(DEFINE)

static primitive *named(const char *wanted) {
#define MATCH(name, call) if (strcmp(wanted, #name) == 0) return run_##name;
    PRIMITIVES(MATCH)
    exit(2);
}

/* Places 0 to 15 are that far past the lower guard, and 16 ends at the upper one. Other bytes of
 * the page keep what earlier cases left there, which must make no difference either. */
static void run_case(primitive *run, ptrdiff_t lowest, ptrdiff_t highest) {
    static uint64_t results[LONGEST + 1];
    ptrdiff_t padding = width ? PADDING : 0;
    for (int place = 0; place <= VEC_SIZE; place++) {
        uint8_t *data = place < VEC_SIZE ? input + place : input + page - text.size - padding;
        memcpy(data, text.bytes, (size_t)text.size);
        for (ptrdiff_t i = lowest; i <= highest; i++) {
            uint64_t result = run(data, i, text.size);
            if (place && result != results[i]) exit(1);
            results[i] = result;
        }
    }
    for (ptrdiff_t i = lowest; i <= highest; i++) printf("%llu ", (unsigned long long)results[i]);
    putchar('\n');
}

int main(void) {
    char name[32];
    ptrdiff_t lowest, highest;
    page = (size_t)sysconf(_SC_PAGESIZE);
    input = page_between_guards();
    output = page_between_guards();
    vec_detect();
    puts(VEC_NAME);
    while (scanf("%31s %td %td", name, &lowest, &highest) == 3) {
        read_field(&text), read_field(&first), read_field(&second), read_field(&third);
        char *colon = strchr(name, ':');
        width = colon ? atoi(colon + 1) : 0;
        if (colon) *colon = 0;
        prepare(name);
        run_case(named(name), lowest, highest);
    }
    return 0;
}
