#include "density.h"

/* Small slabs are mostly empty at first, so a small heap says little. */
#define FIRST_SAMPLE (2 * MIB)
#define SAMPLE_SIZE HUGE_PAGE_SIZE
/* A good sample is trusted until the heap has tripled, or grown by this much. */
#define LONGEST_TRUST (256 * MIB)

static size_t sample_start = FIRST_SAMPLE;
static bool was_dense;

/* A larger block than these is often used sparsely, and would become resident as a whole. */
#define SMALLEST_JUDGED (20 * MIB)
#define LARGEST_JUDGED (256 * MIB)
#define BLOCK_SAMPLE_SIZE (256 * KIB)
#define MOST_UNJUDGED_USES 64

/* The middle of the last such block: headers and trailers are written even in one that is unused.
 * Threads may race for these two, which only guide advice. */
static char *block_sample;
static enum BlockUse { UNSEEN, SPARSE, DENSE } last_block_use;

void tn_density_advise(char *base, size_t old_size, size_t size) {
    if (old_size >= sample_start + SAMPLE_SIZE) {
        was_dense = tn_system_resident_size(base + sample_start, SAMPLE_SIZE) > SAMPLE_SIZE * 5 / 8;
        size_t trust = was_dense ? smaller(2 * old_size, LONGEST_TRUST) : 0;
        sample_start = round_up(old_size + trust, HUGE_PAGE_SIZE);
    }
    if (!was_dense)
        return;
    /* What one step adds beyond the next sample keeps the old verdict. */
    size_t before_end = smaller(size, sample_start);
    size_t after_start = larger(old_size, sample_start + SAMPLE_SIZE);
    if (old_size < before_end)
        tn_system_prefer_huge_pages(base + old_size, before_end - old_size);
    if (after_start < size)
        tn_system_prefer_huge_pages(base + after_start, size - after_start);
}

static void judge_block(char *next_sample) {
    char *sample = __atomic_exchange_n(&block_sample, next_sample, __ATOMIC_RELAXED);
    if (sample)
        __atomic_store_n(&last_block_use,
                         tn_system_resident_size(sample, BLOCK_SAMPLE_SIZE) < BLOCK_SAMPLE_SIZE / 2
                             ? SPARSE
                             : DENSE,
                         __ATOMIC_RELAXED);
}

/* The same pages keep their advice from one use to the next, so they are judged ever more rarely.
 */
static bool is_judged_again(char *block, size_t size, bool is_new_mapping) {
    static char *last_start, *last_end;
    static size_t repeats;
    char *start = __atomic_exchange_n(&last_start, block, __ATOMIC_RELAXED);
    char *end = __atomic_exchange_n(&last_end, block + size, __ATOMIC_RELAXED);
    bool is_repeat = !is_new_mapping && start == block && end == block + size;
    size_t count = is_repeat ? __atomic_load_n(&repeats, __ATOMIC_RELAXED) + 1 : 0;
    __atomic_store_n(&repeats, count, __ATOMIC_RELAXED);
    return is_power_of_two(count) || count % MOST_UNJUDGED_USES == 0;
}

void tn_density_block_begins(char *block, size_t size, bool is_new_mapping) {
    if (size < SMALLEST_JUDGED || size > LARGEST_JUDGED ||
        !is_judged_again(block, size, is_new_mapping))
        return;
    judge_block(block + round_up(size / 2, BLOCK_SAMPLE_SIZE));
    enum BlockUse use = __atomic_load_n(&last_block_use, __ATOMIC_RELAXED);
    /* With nothing to go by, a block of which only the start is used must cost no huge page. */
    size_t head = use == UNSEEN ? HUGE_PAGE_SIZE : 0;
    if (use == SPARSE)
        tn_system_avoid_huge_pages(block, size);
    else
        tn_system_prefer_huge_pages(block + head, size - head);
}

void tn_density_block_ends(const char *block, size_t size) {
    if ((uintptr_t)__atomic_load_n(&block_sample, __ATOMIC_RELAXED) - (uintptr_t)block < size)
        judge_block(NULL);
}
