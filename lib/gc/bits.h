/* Bitmaps: single bits, ranges and searches. */
#ifndef TENURE_GC_BITS_H
#define TENURE_GC_BITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline bool bits_test(const uint64_t *bits, size_t index) {
    return bits[index / 64] >> index % 64 & 1;
}

static inline void bits_set(uint64_t *bits, size_t index) {
    bits[index / 64] |= UINT64_C(1) << index % 64;
}

static inline void bits_clear(uint64_t *bits, size_t index) {
    bits[index / 64] &= ~(UINT64_C(1) << index % 64);
}

/* `count` is at least 1. */
static inline void bits_set_range(uint64_t *bits, size_t first, size_t count) {
    size_t last = first + count - 1, word = first / 64;
    uint64_t mask = UINT64_MAX << first % 64;
    for (; word < last / 64; mask = UINT64_MAX)
        bits[word++] |= mask;
    bits[word] |= mask & UINT64_MAX >> (63 - last % 64);
}

/* The first index from `from` on whose bit is `value`, or `end`. */
static inline size_t bits_find(const uint64_t *bits, size_t from, size_t end, bool value) {
    uint64_t flip = value ? 0 : UINT64_MAX;
    for (; from < end; from = (from | 63) + 1) {
        uint64_t word = (bits[from / 64] ^ flip) >> from % 64;
        if (word) {
            from += (size_t)__builtin_ctzll(word);
            return from < end ? from : end;
        }
    }
    return end;
}

/* Where the run of set bits that holds `index` starts, but not before `floor`, a multiple of 64. */
static inline size_t bits_run_start(const uint64_t *bits, size_t index, size_t floor) {
    uint64_t clear = ~bits[index / 64] & ~(UINT64_MAX << index % 64);
    size_t word = index / 64;
    while (!clear && word > floor / 64)
        clear = ~bits[--word];
    return clear ? word * 64 + 64 - (size_t)__builtin_clzll(clear) : floor;
}

#endif
