#include "range.h"

#include <string.h>

#include "density.h"

_Static_assert(sizeof(void *) == 8, "the heap needs a 64-bit address space");

#define FARTHEST_DISTANCE ((size_t)1 << 45)
#define NEAREST_DISTANCE (1024 * MIB)
#define LARGEST_RANGE ((size_t)1 << 42)

enum { STATES, CLASSES, PAGES, SLOT_BITS, FREE_BITS, DIRTY_BITS, TABLES };

static const size_t table_bits_per_page[TABLES] = {
    [STATES] = PAGE_GRANULES * 8, [CLASSES] = 8,   [PAGES] = sizeof(Page) * 8,
    [SLOT_BITS] = PAGE_GRANULES,  [FREE_BITS] = 1, [DIRTY_BITS] = 1,
};

static struct {
    uintptr_t start;
    size_t mapped;
} tables[TABLES];

static size_t most_pages;

Range tn_range;

static size_t table_size(int table, size_t pages) {
    return round_up(round_up(pages, 64) * table_bits_per_page[table] / 8 + CLASSES_STAGGER,
                    HEAP_PAGE_SIZE);
}

static void lay_out(uintptr_t start, size_t size) {
    most_pages = size / HEAP_PAGE_SIZE;
    for (int table = 0; table < TABLES; table++) {
        tables[table].start = start;
        start += round_up(table_size(table, most_pages), HUGE_PAGE_SIZE);
    }
    tn_range.base = start;
    tn_range.states = (uint8_t *)tables[STATES].start;
    tn_range.classes = (uint8_t *)tables[CLASSES].start + CLASSES_STAGGER;
    tn_range.pages = (Page *)tables[PAGES].start;
    tn_range.slot_bits = (uint64_t *)tables[SLOT_BITS].start;
    tn_range.free_bits = (uint64_t *)tables[FREE_BITS].start;
    tn_range.dirty_bits = (uint64_t *)tables[DIRTY_BITS].start;
}

static bool is_vacant(uintptr_t address) {
    if (!tn_system_map_at(address, HEAP_PAGE_SIZE))
        return false;
    tn_system_unmap((void *)address, HEAP_PAGE_SIZE);
    return true;
}

/* Settles as far below the kernel's next mapping as the address space allows. The spot depends on
 * where this copy of the library was loaded, so it is as random as that is, and two copies in one
 * process keep apart. */
static bool choose_place(void) {
    void *probe = tn_system_map(HEAP_PAGE_SIZE);
    if (!probe)
        return false;
    tn_system_unmap(probe, HEAP_PAGE_SIZE);
    uint64_t scatter = (uintptr_t)&tn_range * 0x9e3779b97f4a7c15 >> 16;
    for (size_t distance = FARTHEST_DISTANCE; distance >= NEAREST_DISTANCE; distance /= 2) {
        if (distance + NEAREST_DISTANCE > (uintptr_t)probe)
            continue;
        uintptr_t start = (uintptr_t)probe - distance + scatter % (distance / 2);
        lay_out(round_up(start, HUGE_PAGE_SIZE), smaller(distance / 4, LARGEST_RANGE));
        if (is_vacant(tables[0].start) && is_vacant(tn_range.base))
            return true;
    }
    most_pages = 0;
    return false;
}

static bool extend_table(int table, size_t pages) {
    size_t size = table_size(table, pages), mapped = tables[table].mapped;
    if (!tn_system_map_at(tables[table].start + mapped, size - mapped))
        return false;
    tables[table].mapped = size;
    return true;
}

/* Each runs ahead of the range where there is room, which costs only addresses and saves calls. */
static bool extend_tables(size_t pages) {
    for (int table = 0; table < TABLES; table++)
        if (table_size(table, pages) > tables[table].mapped &&
            !extend_table(table, smaller(pages + pages / 4, most_pages)) &&
            !extend_table(table, pages))
            return false;
    return true;
}

bool tn_range_grow(size_t pages) {
    if (!most_pages && !choose_place())
        return false;
    size_t total = tn_range.mapped_pages + pages;
    char *start = page_address(tn_range.mapped_pages), *end = page_address(total);
    if (total > most_pages || !tn_system_map_at((uintptr_t)start, end - start))
        return false;
    if (!extend_tables(total)) {
        tn_system_unmap(start, end - start);
        return false;
    }
    tn_density_advise(page_address(0), start - page_address(0), end - page_address(0));
    tn_range.mapped_pages = total;
    if (total > tn_range.known_pages)
        __atomic_store_n(&tn_range.known_pages, total, __ATOMIC_RELEASE);
    return true;
}

void tn_range_shrink(size_t pages) {
    tn_range.mapped_pages -= pages;
    tn_system_unmap(page_address(tn_range.mapped_pages), pages * HEAP_PAGE_SIZE);
}

void tn_range_discard(size_t first, size_t count) {
    /* The system refuses to discard locked memory, and calloc relies on the zeroes. */
    if (!tn_system_discard(page_address(first), count * HEAP_PAGE_SIZE))
        memset(page_address(first), 0, count * HEAP_PAGE_SIZE);
    tn_system_discard(tn_range.states + first * PAGE_GRANULES, count * PAGE_GRANULES);
    tn_system_discard(tn_range.slot_bits + first * PAGE_SLOT_WORDS, count * PAGE_GRANULES / 8);
}
