/* The counts behind Rc and Arc: the part that is compiled into callers. Use the macros of rc.h.
 *
 * A header lies just before the value, and every pointer, weak or strong, is to the value. The
 * strong pointers together hold one weak count, so the block is freed when the weak count ends.
 */
#ifndef TENURE_COUNTS_H
#define TENURE_COUNTS_H

#include "heap.h"
#include "type.h"

typedef struct {
    uint32_t strong, weak;
    uint32_t slot; /* in the cycle collector's table; 0 when it is not tracked */
    uint16_t type_number;
    uint8_t size_class, flags;
} tn_rc_header_;

__attribute__((noreturn, cold)) void tn_count_overflow_(const void *value);

/* A header's size and an alignment are both powers of two, so the larger keeps the value aligned.
 */
TN_ALWAYS_INLINE_ size_t tn_prefix_(size_t header, const tn_type *type) {
    return type->align > header ? type->align : header;
}

/* Gives the value's address. `size_class` is the heap's if the block starts at the header, else 0.
 */
TN_ALWAYS_INLINE_ void *tn_allocate_prefixed_(size_t header, const tn_type *type, size_t size,
                                              bool must_succeed, uint8_t *size_class) {
    size_t prefix = tn_prefix_(header, type),
           total = size < SIZE_MAX - prefix ? prefix + size : SIZE_MAX;
    bool has_class = prefix == header && total <= TN_HEAP_LARGEST_CLASS_SIZE;
    *size_class = has_class ? (uint8_t)tn_heap_class_of(total, type->align) : 0;
    char *block =
        (char *)(must_succeed ? tn_alloc(total, type->align) : tn_try_alloc(total, type->align));
    return block ? block + prefix : NULL;
}

TN_ALWAYS_INLINE_ void tn_free_prefixed_(size_t header, const tn_type *type, void *value,
                                         uint8_t size_class) {
    if (TN_UNLIKELY_(!size_class || !tn_heap_cache_put(size_class, (char *)value - header)))
        tn_free((char *)value - tn_prefix_(header, type));
}

void tn_rc_track_(void *value);
void tn_rc_destroy_(void *value);
bool tn_rc_is_unique_(const void *value);
bool tn_rc_unwrap_(void *value, void *out);
size_t tn_rc_count_(const void *value);
void *tn_rc_upgrade_(const void *value);
void *tn_rc_add_weak_(const void *value);
void tn_rc_release_weak_(void *value);

TN_ALWAYS_INLINE_ void *tn_rc_allocate_(const tn_type *type, size_t size, bool must_succeed) {
    uint16_t number = (uint16_t)(tn_type_key_(type) >> TN_KEY_NUMBER_SHIFT_);
    uint8_t size_class;
    void *value =
        tn_allocate_prefixed_(sizeof(tn_rc_header_), type, size, must_succeed, &size_class);
    if (value)
        ((tn_rc_header_ *)value)[-1] = (tn_rc_header_){1, 1, 0, number, size_class, 0};
    return value;
}

TN_ALWAYS_INLINE_ tn_rc_header_ *tn_rc_header_of_(const void *value) {
    return (tn_rc_header_ *)value - 1;
}

TN_ALWAYS_INLINE_ void *tn_rc_add_(const void *value) {
    if (TN_LIKELY_(value) && TN_UNLIKELY_((int32_t)++tn_rc_header_of_(value)->strong < 0))
        tn_count_overflow_(value);
    return (void *)value;
}

TN_ALWAYS_INLINE_ void tn_rc_release_(void *value) {
    if (TN_LIKELY_(value) && TN_UNLIKELY_(--tn_rc_header_of_(value)->strong == 0))
        tn_rc_destroy_(value);
}

/* An Arc starts with one atomic word. A thread that clones it very often becomes its owner, and
 * then counts in `local` with plain stores; lib/own/arc.c tells how that is taken back. */
typedef struct {
    uint64_t shared;
    const void *owner;
    uint32_t local; /* twice the owner's count, plus 1 while the owner is changing it */
    uint16_t heat;
    uint8_t size_class;
    const tn_type *type;
} tn_arc_header_;

#define TN_ARC_STRONG_ UINT64_C(1)
#define TN_ARC_WEAK_ (UINT64_C(1) << 32)

enum { TN_ARC_CLONES_TO_EARN_BIAS_ = 4096 };

/* The `owner` of a value whose count has been taken back, and stays atomic. */
#define TN_ARC_ATOMIC_ ((const void *)1)

void tn_arc_destroy_(void *value);
__attribute__((cold)) void tn_arc_give_bias_(const void *value);
void tn_arc_release_shared_(void *value);
bool tn_arc_is_unique_(const void *value);
bool tn_arc_unwrap_(void *value, void *out);
size_t tn_arc_count_(const void *value);
void *tn_arc_upgrade_(const void *value);
void *tn_arc_add_weak_(const void *value);
void tn_arc_release_weak_(void *value);

TN_ALWAYS_INLINE_ void *tn_arc_allocate_(const tn_type *type, size_t size, bool must_succeed) {
    uint8_t size_class;
    void *value =
        tn_allocate_prefixed_(sizeof(tn_arc_header_), type, size, must_succeed, &size_class);
    if (value)
        ((tn_arc_header_ *)value)[-1] =
            (tn_arc_header_){TN_ARC_STRONG_ + TN_ARC_WEAK_, NULL, 0, 0, size_class, type};
    return value;
}

TN_ALWAYS_INLINE_ tn_arc_header_ *tn_arc_header_of_(const void *value) {
    return (tn_arc_header_ *)value - 1;
}

/* Adds `change` to the owner's count. False when this thread is not the owner, or when the count
 * would leave 1 to 2^30. */
TN_ALWAYS_INLINE_ bool tn_arc_count_locally_(const void *value, const void *owner, int32_t change) {
    tn_arc_header_ *header = tn_arc_header_of_(value);
    const void *self = __builtin_thread_pointer();
    if (TN_UNLIKELY_(owner != self))
        return false;
    uint32_t before = __atomic_load_n(&header->local, __ATOMIC_RELAXED);
    uint32_t after = before + (uint32_t)(2 * change);
    if (TN_UNLIKELY_((int32_t)after <= 0))
        return false;
    __atomic_store_n(&header->local, before + 1, __ATOMIC_RELAXED);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (TN_UNLIKELY_(__atomic_load_n(&header->owner, __ATOMIC_RELAXED) != self)) {
        __atomic_store_n(&header->local, before, __ATOMIC_RELEASE);
        return false;
    }
    __atomic_store_n(&header->local, after, __ATOMIC_RELEASE);
    return true;
}

TN_ALWAYS_INLINE_ void *tn_arc_add_(const void *value) {
    if (TN_UNLIKELY_(!value))
        return NULL;
    tn_arc_header_ *header = tn_arc_header_of_(value);
    const void *owner = __atomic_load_n(&header->owner, __ATOMIC_ACQUIRE);
    if (tn_arc_count_locally_(value, owner, 1))
        return (void *)value;
    /* Only a value with no owner yet keeps count of its clones. Racing threads lose each other's
     * updates, which only makes a contended value slower to bias. */
    uint16_t heat = 1;
    if (!owner) {
        heat += __atomic_load_n(&header->heat, __ATOMIC_RELAXED);
        __atomic_store_n(&header->heat, heat, __ATOMIC_RELAXED);
    }
    if (TN_UNLIKELY_(
            (int32_t)__atomic_fetch_add(&header->shared, TN_ARC_STRONG_, __ATOMIC_RELAXED) < 0))
        tn_count_overflow_(value);
    if (TN_UNLIKELY_(heat % TN_ARC_CLONES_TO_EARN_BIAS_ == 0))
        tn_arc_give_bias_(value);
    return (void *)value;
}

TN_ALWAYS_INLINE_ void tn_arc_release_(void *value) {
    if (TN_UNLIKELY_(!value))
        return;
    tn_arc_header_ *header = tn_arc_header_of_(value);
    const void *owner = __atomic_load_n(&header->owner, __ATOMIC_ACQUIRE);
    if (owner == TN_ARC_ATOMIC_) {
        if (TN_UNLIKELY_((uint32_t)__atomic_fetch_sub(&header->shared, TN_ARC_STRONG_,
                                                      __ATOMIC_ACQ_REL) == 1))
            tn_arc_destroy_(value);
    } else if (!tn_arc_count_locally_(value, owner, -1)) {
        uint64_t word = __atomic_load_n(&header->shared, __ATOMIC_RELAXED);
        if ((uint32_t)word <= 1 ||
            !__atomic_compare_exchange_n(&header->shared, &word, word - TN_ARC_STRONG_, true,
                                         __ATOMIC_RELEASE, __ATOMIC_RELAXED))
            tn_arc_release_shared_(value);
    }
}

#endif
