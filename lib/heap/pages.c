#include "pages.h"

#define BASIC_ALLOWANCE (12 * MIB / HEAP_PAGE_SIZE)
#define MOST_EARNED_ALLOWANCE (64 * MIB / HEAP_PAGE_SIZE)
#define DISCARD_AT_LEAST (4 * MIB / HEAP_PAGE_SIZE)

enum { HINTS = 32 };

/* A set of pages. No run of n + 1 members starts below hint[n], nor any member lies from `end` on,
 * which keeps a search from crossing the same ground again. */
typedef struct {
    uint64_t *const *bits;
    size_t count, end;
    size_t hint[HINTS];
} PageSet;

static pthread_mutex_t pages_lock = PTHREAD_MUTEX_INITIALIZER;
static PageSet free_pages = {.bits = &tn_range.free_bits};
static PageSet dirty_pages = {.bits = &tn_range.dirty_bits};

/* Pages given back and not needed since, and the allowance earned by those that were needed. */
static size_t given_back, earned;
/* Those given back before the program last shrank, which no longer count as idle. */
static size_t written_off;
/* Pages needed again since any were last given back, and the most that this has been. */
static size_t regained, swing;

/* The first page in [from, end) whose membership is `member`, or `end`. */
static size_t next_page(const PageSet *set, size_t from, size_t end, bool member) {
    for (; from < end; from = (from | 63) + 1) {
        uint64_t word = (*set->bits)[from / 64];
        word = (member ? word : ~word) >> from % 64;
        if (word)
            return smaller(from + __builtin_ctzll(word), end);
    }
    return end;
}

/* Where the pages just before `end` whose membership is `member` start, looking back to `floor`. */
static size_t run_start(const PageSet *set, size_t floor, size_t end, bool member) {
    for (; end > floor; end = (end - 1) & ~(size_t)63) {
        uint64_t word = (*set->bits)[(end - 1) / 64];
        word = (member ? ~word : word) << (63 - (end - 1) % 64);
        if (word)
            return larger(end - __builtin_clzll(word), floor);
    }
    return floor;
}

static void assign(PageSet *set, size_t first, size_t count, bool member) {
    while (count) {
        size_t width = smaller(count, 64 - first % 64);
        uint64_t mask = UINT64_MAX >> (64 - width) << first % 64;
        uint64_t *word = &(*set->bits)[first / 64];
        if (member)
            set->count += width;
        else
            set->count -= __builtin_popcountll(*word & mask);
        *word = member ? *word | mask : *word & ~mask;
        first += width;
        count -= width;
    }
}

static void add(PageSet *set, size_t first, size_t count) {
    assign(set, first, count, true);
    set->end = larger(set->end, first + count);
    /* A run that already had HINTS members before these is above no hint. */
    size_t start = run_start(set, first - smaller(first, HINTS), first, true);
    for (size_t n = 0; n < HINTS; n++)
        set->hint[n] = smaller(set->hint[n], start);
}

/* The first page from `page` on whose address is a multiple of `align` pages. */
static size_t next_aligned(size_t page, size_t align) {
    size_t origin = tn_range.base / HEAP_PAGE_SIZE;
    return round_up(origin + page, align) - origin;
}

/* Where the lowest such run from `first` on starts. If there is none, one there would pass `end`.
 */
static size_t search(const PageSet *set, size_t first, size_t count, size_t align) {
    while ((first = next_aligned(next_page(set, first, set->end, true), align)) + count <=
           set->end) {
        size_t gap = next_page(set, first, first + count, false);
        if (gap == first + count)
            break;
        first = gap;
    }
    return first;
}

static size_t find_run(PageSet *set, size_t count, size_t align) {
    if (set->count < count)
        return NO_PAGE;
    size_t *hint = &set->hint[smaller(count, HINTS) - 1];
    size_t first = search(set, *hint, count, 1);
    if (count <= HINTS)
        *hint = first;
    if (align > 1)
        first = search(set, first, count, align);
    return first + count <= set->end ? first : NO_PAGE;
}

static bool grow_to(size_t end) {
    size_t mapped = tn_range.mapped_pages;
    if (end <= mapped)
        return true;
    size_t ample = round_up(larger(end, mapped + mapped / 16), HUGE_PAGE_PAGES);
    if (!tn_range_grow(ample - mapped) && !tn_range_grow(end - mapped))
        return false;
    add(&free_pages, mapped, tn_range.mapped_pages - mapped);
    return true;
}

static size_t free_tail(void) {
    return run_start(&free_pages, 0, tn_range.mapped_pages, true);
}

static void claim(size_t first, size_t count) {
    INVARIANT(next_page(&free_pages, first, first + count, false) == first + count);
    size_t dirty = dirty_pages.count;
    assign(&free_pages, first, count, false);
    assign(&dirty_pages, first, count, false);
    size_t needed_again = smaller(count - (dirty - dirty_pages.count), given_back + written_off);
    written_off -= needed_again - smaller(needed_again, given_back);
    given_back -= smaller(needed_again, given_back);
    regained += needed_again;
    swing = larger(swing, regained);
    earned = smaller(earned + needed_again, MOST_EARNED_ALLOWANCE);
}

size_t tn_pages_take(size_t count, size_t align, size_t zeroed) {
    lock(&pages_lock);
    size_t first = find_run(&dirty_pages, count, align);
    if (first == NO_PAGE)
        first = find_run(&free_pages, count, align);
    if (first == NO_PAGE) {
        /* The range has no address to align until it has first grown. */
        bool is_placed = align == 1 || grow_to(1);
        first = next_aligned(free_tail(), align);
        if (!is_placed || !grow_to(first + count)) {
            unlock(&pages_lock);
            return NO_PAGE;
        }
    }
    size_t dirty_first = first, dirty_end = first;
    if (zeroed) {
        dirty_first = next_page(&dirty_pages, first, first + count, true);
        dirty_end = run_start(&dirty_pages, dirty_first, first + count, false);
    }
    claim(first, count);
    unlock(&pages_lock);

    dirty_end = smaller(dirty_end, first + pages_for(zeroed));
    if (dirty_first < dirty_end)
        tn_system_zero(page_address(dirty_first), (dirty_end - dirty_first) * HEAP_PAGE_SIZE);
    return first;
}

bool tn_pages_take_at(size_t first, size_t count) {
    lock(&pages_lock);
    size_t end = first + count, mapped_end = smaller(end, tn_range.mapped_pages);
    bool available = next_page(&free_pages, first, mapped_end, false) == mapped_end && grow_to(end);
    if (available)
        claim(first, count);
    unlock(&pages_lock);
    return available;
}

/* Discards from the top, where reuse is least likely, in aligned multiples of `unit` pages. */
static void discard_down_to(size_t target, size_t unit) {
    size_t floor = dirty_pages.hint[0];
    size_t end = dirty_pages.end = run_start(&dirty_pages, 0, dirty_pages.end, false);
    while (dirty_pages.count > target &&
           (end = run_start(&dirty_pages, floor, end, false)) > floor) {
        size_t excess = round_up(dirty_pages.count - target, unit);
        size_t reach = (end - smaller(end, excess)) & ~(unit - 1);
        /* Clean neighbours go too: a huge page may have made them resident. */
        size_t start = run_start(&free_pages, reach, end, true);
        size_t limit = smaller(round_up(end, HUGE_PAGE_PAGES), tn_range.mapped_pages);
        size_t last = next_page(&free_pages, end, limit, false) & ~(unit - 1);
        size_t first = round_up(start, unit);
        if (first < last) {
            tn_range_discard(first, last - first);
            assign(&dirty_pages, first, last - first, false);
        }
        end = start;
    }
}

static void give_back_excess(void) {
    size_t dirty = dirty_pages.count;
    if (dirty <= BASIC_ALLOWANCE + earned)
        return;
    /* More is lying idle than the program has ever come back for: it is shrinking, not churning. */
    if (dirty + given_back >
        BASIC_ALLOWANCE + larger(swing, MOST_EARNED_ALLOWANCE) + 2 * DISCARD_AT_LEAST) {
        written_off += given_back;
        given_back = earned = swing = 0;
    }
    regained = 0;
    size_t target = BASIC_ALLOWANCE + earned - DISCARD_AT_LEAST;
    /* Whole huge pages first: splitting one makes its next use many times dearer. */
    discard_down_to(target, HUGE_PAGE_PAGES);
    discard_down_to(target, 1);
    given_back += dirty - dirty_pages.count;
}

void tn_pages_release(size_t first, size_t count) {
    lock(&pages_lock);
    INVARIANT(first + count <= tn_range.mapped_pages);
    INVARIANT(next_page(&free_pages, first, first + count, true) == first + count);
    INVARIANT(!tn_range.pages[first].size_class && !tn_range.pages[first].large_pages);
    add(&free_pages, first, count);
    add(&dirty_pages, first, count);
    give_back_excess();
    INVARIANT(dirty_pages.count <= smaller(free_pages.count, BASIC_ALLOWANCE + earned));
    unlock(&pages_lock);
}

bool tn_pages_trim(void) {
    lock(&pages_lock);
    bool had_memory = dirty_pages.count;
    discard_down_to(0, 1);
    given_back = written_off = earned = regained = swing = 0;
    size_t tail = free_tail(), spare = tn_range.mapped_pages - tail;
    claim(tail, spare);
    tn_range_shrink(spare);
    unlock(&pages_lock);
    return had_memory;
}

void tn_pages_each_lock(LockAction *action) {
    action(&pages_lock);
}
