/* The collector's allocation and write barrier: the part that is compiled into callers. Use the
 * macros of gc.h.
 *
 * A heap is one range of addresses, cut into blocks that are each young or old. An object is a
 * header word followed by the value, and pointers are to the value.
 */
#ifndef TENURE_GC_PATHS_H
#define TENURE_GC_PATHS_H

#include "type.h"

enum {
    TN_GC_BLOCK_SHIFT_ = 15,
    TN_GC_LARGEST_ORDINARY_ = 16 * 1024 - 16, /* a larger value gets blocks of its own */
    TN_GC_WORDS_SHIFT_ = 5, /* a header is the type's key, with the object's length in words */
    TN_GC_LANES_ = 8,
    TN_GC_PREFETCH_ = 1024, /* how many bytes ahead of allocation memory is fetched */
};

enum { TN_GC_ROOT_, TN_GC_PIN_, TN_GC_WEAK_, TN_GC_STRENGTHS_ };

typedef struct {
    uintptr_t cursor, limit;
} tn_gc_region_;

/* The front of a heap; the rest is private. */
typedef struct tn_gc_heap {
    tn_gc_region_ lanes[TN_GC_LANES_];
    uintptr_t base, size;
    uintptr_t settled_size; /* `size` while every object is old and no marking is under way, or 0 */
    uint8_t *young;         /* for each block */
    bool marking;
} tn_gc_heap;

/* A collected pointer of any type. */
typedef void *__attribute__((may_alias)) tn_gc_slot_;

void *tn_gc_allocate_slowly_(tn_gc_heap *heap, const tn_type *type, size_t size, bool must_succeed);

/* Takes note of a new object's drop, and of the young objects that an old one points to. */
void tn_gc_adopt_(tn_gc_heap *heap, void *object);

void tn_gc_store_slowly_(tn_gc_heap *heap, tn_gc_slot_ *slot, void *value);

void *tn_gc_handle_new_(tn_gc_heap *heap, void *object, int strength);
void *tn_gc_handle_get_(const void *opaque);
void tn_gc_handle_drop_(void *opaque);

TN_ALWAYS_INLINE_ bool tn_gc_is_ordinary_(size_t size, size_t align) {
    return size <= TN_GC_LARGEST_ORDINARY_ && align <= 8;
}

/* With its header. An empty value still takes a word, so that its address is inside the object. */
TN_ALWAYS_INLINE_ size_t tn_gc_words_(size_t size) {
    return (size - (size != 0)) / 8 + 2;
}

/* Each small size is allocated from a region of its own. So the nodes of an index lie together, not
 * scattered among the data that they index. */
TN_ALWAYS_INLINE_ size_t tn_gc_lane_(size_t words) {
    return words - 2 < TN_GC_LANES_ ? words - 2 : TN_GC_LANES_ - 1;
}

TN_ALWAYS_INLINE_ bool tn_gc_is_young_(const tn_gc_heap *heap, const void *address) {
    uintptr_t offset = (uintptr_t)address - heap->base;
    return offset < heap->size && heap->young[offset >> TN_GC_BLOCK_SHIFT_];
}

TN_ALWAYS_INLINE_ void *tn_gc_allocate_(tn_gc_heap *heap, const tn_type *type, size_t size,
                                        bool must_succeed) {
    uint64_t key = __atomic_load_n(type->key, __ATOMIC_ACQUIRE);
    tn_gc_region_ *region = &heap->lanes[tn_gc_lane_(tn_gc_words_(size))];
    uintptr_t start = region->cursor, end = start + 8 * tn_gc_words_(size);
    if (TN_UNLIKELY_(!tn_gc_is_ordinary_(size, type->align) || end > region->limit || !key))
        return tn_allocated_(tn_gc_allocate_slowly_(heap, type, size, must_succeed), must_succeed);
    region->cursor = end;
    __builtin_prefetch((void *)(start + TN_GC_PREFETCH_), 1);
    *(uint64_t *)start = key + (tn_gc_words_(size) << TN_GC_WORDS_SHIFT_);
    void *object = (void *)(start + 8);
    /* The compiler must keep this very pointer, not some other from which it could be derived. */
    __asm__("" : "+r"(object));
    return tn_allocated_(object, true);
}

TN_ALWAYS_INLINE_ void *tn_gc_allocate_zeroed_(tn_gc_heap *heap, const tn_type *type, size_t size,
                                               bool must_succeed) {
    void *object = tn_gc_allocate_(heap, type, size, must_succeed);
    if (object)
        __builtin_memset(object, 0, 8 * (tn_gc_words_(size) - 1));
    return object;
}

/* The write barrier. Only a store into an old object can matter: while marking, because the value
 * that it overwrites must be marked, and at any time if it stores a young pointer. In a settled
 * heap neither can be, and one comparison shows that both addresses are the heap's. */
TN_ALWAYS_INLINE_ void tn_gc_store(tn_gc_heap *heap, void *field, void *value) {
    uintptr_t at = (uintptr_t)field - heap->base, to = (uintptr_t)value - heap->base;
    if (TN_LIKELY_((at | to) < heap->settled_size))
        *(tn_gc_slot_ *)field = value;
    else if (TN_LIKELY_(at < heap->size && (to < heap->size || !value)) &&
             (heap->young[at >> TN_GC_BLOCK_SHIFT_] ||
              !(heap->marking || (value && heap->young[to >> TN_GC_BLOCK_SHIFT_]))))
        *(tn_gc_slot_ *)field = value;
    else
        tn_gc_store_slowly_(heap, (tn_gc_slot_ *)field, value);
}

#endif
