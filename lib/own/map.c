/* The blocks and seeds of hash tables. At most seven eighths of a table's slots are ever filled. */
#include <string.h>
#include <sys/auxv.h>
#include <sys/random.h>

#include <tenure/map.h>

#include "../heap/system.h"

enum { CACHE_LINE = 64, HUGE_TABLE = 8 << 20 };

/* Each table gets its own, or filling one in another's order would make long runs. */
static uint64_t new_seed(void) {
    static __thread uint64_t secret[2], count;
    /* Where a sandbox refuses the call, the bytes that the kernel gave the process serve. */
    if (!count && getrandom(secret, sizeof secret, GRND_NONBLOCK) != sizeof secret) {
        const char *given = (const char *)getauxval(AT_RANDOM);
        secret[0] = tn_hash_str((tn_str){given, 16}, (uintptr_t)&count);
        secret[1] = tn_hash_str((tn_str){given, 16}, secret[0]);
    }
    return tn_hash_number(++count, secret[0]) ^ secret[1];
}

void *tn_table_renew_(tn_slots_ *table, size_t length, size_t size, size_t align) {
    size_t slots = table->bytes ? (table->mask + 1) * TN_GROUP_ : TN_GROUP_, entries;
    /* A table that is mostly full of deleted slots stays as large as it is. */
    if (length >= slots / 16 * 7)
        slots *= 2;
    bool is_packed = size > TN_SMALL_ENTRY_;
    size_t room = slots / 8 * 7, numbers = is_packed ? slots * sizeof(uint32_t) : 0;
    if (is_packed && room >= UINT32_MAX)
        tn_panic("a map of entries over %d bytes holds at most %zu", TN_SMALL_ENTRY_, room / 2);
    if (__builtin_mul_overflow(is_packed ? room : slots, size, &entries) || entries > SIZE_MAX / 4)
        tn_out_of_memory(SIZE_MAX);
    size_t start = (entries + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE + numbers;
    char *block = tn_alloc(start + slots, align > CACHE_LINE ? align : CACHE_LINE);
    /* The heap cannot know that all of it will be touched, and at random. */
    if (start >= HUGE_TABLE) {
        size_t skipped = -(uintptr_t)block % HUGE_PAGE_SIZE;
        tn_system_prefer_huge_pages(block + skipped,
                                    (start + slots - skipped) / HUGE_PAGE_SIZE * HUGE_PAGE_SIZE);
    }
    *table = (tn_slots_){memset(block + start, TN_SLOT_EMPTY_, slots), slots / TN_GROUP_ - 1,
                         room - length, table->bytes ? table->seed : new_seed(), 0};
    return block;
}

void tn_table_settle_(const tn_slots_ *table) {
    signed char *bytes = table->bytes, *end = bytes + (table->mask + 1) * TN_GROUP_;
    for (signed char *last = bytes + TN_GROUP_ - 1; last < end; last += TN_GROUP_)
        *last = (signed char)(*last < 0 ? TN_SLOT_EMPTY_ : *last);
}
