/* One thread's use of malloc, from 8 bytes to 64 MiB a block. */
#include "harness.h"

static long random_small(void) {
    return replace_blocks(seed_of(0), 2000, 8000000, 3, 9, new_block);
}

static long random_wide(void) {
    return replace_blocks(seed_of(0), 20000, 2000000, 3, 15, new_touched_block);
}

static long random_big_heap(void) {
    return replace_blocks(seed_of(0), 500000, 1500000, 3, 8, new_block);
}

static long medium(void) {
    return replace_blocks(seed_of(0), 500, 300000, 14, 18, new_touched_block);
}

static long large(void) {
    return replace_blocks(seed_of(0), 64, 10000, 18, 22, new_touched_block);
}

static long very_large(void) {
    enum { LIVE = 10, STEPS = 150 };
    uint64_t random = seed_of(0);
    void *blocks[LIVE] = {0};
    for (int step = 0; step < STEPS; step++) {
        size_t index = random_below(&random, LIVE);
        free(blocks[index]);
        blocks[index] = new_touched_block(5 * MIB + random_below(&random, 20 * MIB));
    }
    return STEPS;
}

static long frame_buffer(void) {
    enum { FRAMES = 100 };
    for (int frame = 0; frame < FRAMES; frame++)
        free(new_touched_block(3840 * 2160 * 4));
    return FRAMES;
}

static long huge_sparse(void) {
    enum { STEPS = 1000 };
    for (int step = 0; step < STEPS; step++)
        free(use(memset(use(malloc(32 * MIB)), 1, 4 * KIB)));
    return STEPS;
}

static long huge_sparse_held(void) {
    enum { BLOCKS = 64 };
    for (int block = 0; block < BLOCKS; block++)
        use(memset(use(malloc(32 * MIB)), 1, 64 * KIB));
    return BLOCKS;
}

static long calloc_sparse(void) {
    enum { STEPS = 3000 };
    for (int step = 0; step < STEPS; step++) {
        char *block = use(calloc(1, 4 * MIB));
        block[step] = 1;
        free(use(block));
    }
    return STEPS;
}

/* A batch job that builds 150 MB and frees it, again and again. */
static long phases(void) {
    enum { BLOCKS = 600000, ROUNDS = 6 };
    void **blocks = malloc(BLOCKS * sizeof *blocks);
    for (int round = 0; round < ROUNDS; round++) {
        for (int index = 0; index < BLOCKS; index++)
            blocks[index] = new_block(256);
        for (int index = 0; index < BLOCKS; index++)
            free(blocks[index]);
    }
    free(blocks);
    return BLOCKS * ROUNDS;
}

/* Keeps one block in 16 of each size, and goes on to a larger one. */
static long fragment(void) {
    uint64_t random = seed_of(0);
    long total = 0;
    for (size_t size = 24; size < 9000; size = 2 * size + 8) {
        size_t count = 24 * MIB / size;
        void **blocks = malloc(count * sizeof *blocks);
        for (size_t index = 0; index < count; index++, total++)
            blocks[index] = new_touched_block(size);
        for (size_t index = 0; index < count; index++)
            if (random_below(&random, 16))
                free(blocks[index]);
        free(blocks);
    }
    return total;
}

static long tiny(void) {
    enum { BLOCKS = 8000000 };
    for (int block = 0; block < BLOCKS; block++)
        new_block(8);
    return BLOCKS;
}

static long realloc_lines(void) {
    enum { LINES = 1000, STEPS = 4000000 };
    static char *lines[LINES];
    static size_t lengths[LINES];
    uint64_t random = seed_of(0);
    for (int step = 0; step < STEPS; step++) {
        size_t index = random_below(&random, LINES);
        lengths[index] += 1 + random_below(&random, 64);
        lines[index] = realloc(lines[index], lengths[index]);
        lines[index][lengths[index] - 1] = 1;
        if (lengths[index] > 4000) {
            free(lines[index]);
            lines[index] = NULL;
            lengths[index] = 0;
        }
    }
    return STEPS;
}

static long realloc_double(void) {
    enum { ROUNDS = 12 };
    for (int round = 0; round < ROUNDS; round++) {
        char *block = NULL;
        for (size_t size = 16; size <= 64 * MIB; size *= 2) {
            block = realloc(block, size);
            touch_pages(block + size / 2, size / 2);
        }
        free(block);
    }
    return ROUNDS;
}

static long aligned(void) {
    enum { LIVE = 2000, STEPS = 3000000 };
    static void *blocks[LIVE];
    uint64_t random = seed_of(0);
    for (int step = 0; step < STEPS; step++) {
        void **block = &blocks[random_below(&random, LIVE)];
        size_t size = 16 + random_below(&random, 500), align = 64 << random_below(&random, 7);
        free(*block);
        if (posix_memalign(block, align, size))
            abort();
        *(char *)*block = 1;
    }
    return STEPS;
}

int main(int argc, char **argv) {
    static const Workload table[] = {
        {"random-small", random_small},
        {"random-wide", random_wide},
        {"random-big-heap", random_big_heap},
        {"medium", medium},
        {"large", large},
        {"very-large", very_large},
        {"frame-buffer", frame_buffer},
        {"huge-sparse", huge_sparse},
        {"huge-sparse-held", huge_sparse_held},
        {"calloc-sparse", calloc_sparse},
        {"phases", phases},
        {"fragment", fragment},
        {"tiny", tiny},
        {"realloc-lines", realloc_lines},
        {"realloc-double", realloc_double},
        {"aligned", aligned},
        {0},
    };
    return run_workload(table, argv[argc > 0]);
}
