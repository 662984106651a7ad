/* The blocks and seeds of hash tables. At most seven eighths of a table's slots are ever filled. */
#include <string.h>
#include <sys/auxv.h>
#include <sys/random.h>

#include <tenure/map.h>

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
    size_t slots = table->bytes ? (table->mask + 1) * TN_GROUP_ : TN_GROUP_, bytes;
    /* A table that is mostly full of deleted slots stays as large as it is. */
    if (length >= slots / 16 * 7)
        slots *= 2;
    if (__builtin_mul_overflow(slots, size + 1, &bytes))
        tn_out_of_memory(SIZE_MAX);
    char *block = tn_alloc(bytes, align > TN_GROUP_ ? align : TN_GROUP_);
    *table = (tn_slots_){memset(block + slots * size, TN_SLOT_EMPTY_, slots), slots / TN_GROUP_ - 1,
                         slots / 8 * 7, table->bytes ? table->seed : new_seed()};
    return block;
}
