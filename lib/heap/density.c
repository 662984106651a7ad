#include "density.h"

/* Small slabs are mostly empty at first, so a small heap says little. */
#define FIRST_SAMPLE (2 * MIB)
#define SAMPLE_SIZE HUGE_PAGE_SIZE
/* A good sample is trusted until the heap has tripled, or grown by this much. */
#define LONGEST_TRUST (256 * MIB)

static size_t sample_start = FIRST_SAMPLE;
static bool was_dense;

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
