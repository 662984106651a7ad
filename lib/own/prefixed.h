/* Blocks in which a header comes just before a value of any alignment. */
#ifndef TENURE_OWN_PREFIXED_H
#define TENURE_OWN_PREFIXED_H

#include <tenure/heap.h>
#include <tenure/type.h>

/* Both are powers of two, so the larger keeps the value aligned. */
static inline size_t prefix_size(size_t header, const tn_type *type) {
    return type->align > header ? type->align : header;
}

/* Gives the value's address. */
static inline void *prefixed_allocate(size_t header, const tn_type *type, size_t size,
                                      bool must_succeed) {
    size_t prefix = prefix_size(header, type), total;
    if (__builtin_add_overflow(prefix, size, &total))
        total = SIZE_MAX;
    void *block;
    if (total > TN_HEAP_LARGEST_CLASS_SIZE || type->align > TN_HEAP_GRANULE ||
        !tn_heap_cache_take(tn_heap_class_of(total, 1), &block))
        block = tn_try_alloc(total, type->align);
    if (!block && must_succeed)
        tn_out_of_memory(size);
    return block ? (char *)block + prefix : NULL;
}

static inline void prefixed_free(size_t header, const tn_type *type, void *value) {
    tn_free((char *)value - prefix_size(header, type));
}

#endif
