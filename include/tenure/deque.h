/* Deques: a ring of elements that grows and shrinks at both ends in constant time.
 *
 *     TN_DEQUE(int);
 *     tn_deque(int) waiting = {0};
 *     tn_deque_push_back(int, &waiting, 1);
 *     while (waiting.length)
 *         visit(tn_deque_pop_front(int, &waiting));
 */
#ifndef TENURE_DEQUE_H
#define TENURE_DEQUE_H

#include "vec.h"

#define tn_deque_t(T) TN_JOIN_(tn_deque_, T)
#define tn_deque(T) tn_local(tn_deque_t(T))

/* Defines and describes the deque of a described type. */
#define TN_DEQUE(T) TN_DEQUE_(T, tn_deque_t(T))

#define tn_deque_push_back(T, deque, ...) TN_JOIN_(tn_deque_push_, T)(deque, (__VA_ARGS__), false)
#define tn_deque_push_front(T, deque, ...) TN_JOIN_(tn_deque_push_, T)(deque, (__VA_ARGS__), true)

/* These move an element out, and abort when there is none. */
#define tn_deque_pop_back(T, deque) TN_JOIN_(tn_deque_pop_, T)(deque, false, __FILE__, __LINE__)
#define tn_deque_pop_front(T, deque) TN_JOIN_(tn_deque_pop_, T)(deque, true, __FILE__, __LINE__)

/* A pointer to the element that far from the front, or NULL when there is none. */
#define tn_deque_get(T, deque, index) TN_JOIN_(tn_deque_get_, T)(deque, index)
#define tn_deque_get_mut(T, deque, index) TN_JOIN_(tn_deque_get_mut_, T)(deque, index)

typedef struct {
    size_t first, capacity; /* a power of two, or 0 */
} tn_ring_;

/* Doubles a ring that is full. */
void *tn_ring_grow_(void *data, tn_ring_ *ring, size_t size, size_t align);
void tn_ring_delete_(const tn_type *element, void *data, tn_ring_ ring, size_t length);
void tn_ring_parts_(const tn_type *element, void *data, tn_ring_ ring, size_t length,
                    tn_part_visitor *visit, void *context);

TN_ALWAYS_INLINE_ size_t tn_ring_place_(const tn_ring_ *ring, size_t index) {
    return (ring->first + index) & (ring->capacity - 1);
}

#define TN_DEQUE_(T, Deque) TN_DEQUE_NAMED_(T, Deque)
#define TN_DEQUE_NAMED_(T, Deque)                                                                  \
    typedef struct Deque {                                                                         \
        TN_SEALED_ size_t length;                                                                  \
        TN_HIDDEN_ T *tn_own tn_items_;                                                            \
        TN_HIDDEN_ tn_ring_ tn_ring_;                                                              \
    } Deque;                                                                                       \
    TN_INLINE_ void tn_deque_push_##T(Deque *tn_mut tn_from(2) tn_d_, T tn_item_,                  \
                                      bool tn_in_front_) TN_BODY_({                                \
        if (TN_UNLIKELY_(tn_d_->length == tn_d_->tn_ring_.capacity))                               \
            tn_d_->tn_items_ =                                                                     \
                (T *)tn_ring_grow_(tn_d_->tn_items_, &tn_d_->tn_ring_, sizeof(T), _Alignof(T));    \
        size_t tn_place_ =                                                                         \
            tn_ring_place_(&tn_d_->tn_ring_, tn_in_front_ ? SIZE_MAX : tn_d_->length);             \
        if (tn_in_front_)                                                                          \
            tn_d_->tn_ring_.first = tn_place_;                                                     \
        tn_d_->length++;                                                                           \
        TN_STORE_(T, &tn_d_->tn_items_[tn_place_], tn_item_);                                      \
    }) TN_INLINE_ T tn_from(*1) tn_deque_pop_##T(Deque *tn_mut tn_d_, bool tn_in_front_,           \
                                                 const char *tn_file_, int tn_line_) TN_BODY_({    \
        tn_check_index_(0, tn_d_->length, tn_file_, tn_line_);                                     \
        tn_d_->length--;                                                                           \
        size_t tn_place_ = tn_ring_place_(&tn_d_->tn_ring_, tn_in_front_ ? 0 : tn_d_->length);     \
        tn_d_->tn_ring_.first = tn_ring_place_(&tn_d_->tn_ring_, tn_in_front_);                    \
        return tn_d_->tn_items_[tn_place_];                                                        \
    }) TN_INLINE_ const T *tn_ref tn_deque_get_##T(const Deque *tn_ref tn_d_,                      \
                                                   size_t tn_index_) TN_BODY_({                    \
        return tn_index_ < tn_d_->length                                                           \
                   ? &tn_d_->tn_items_[tn_ring_place_(&tn_d_->tn_ring_, tn_index_)]                \
                   : NULL;                                                                         \
    }) TN_INLINE_ T *tn_mut tn_deque_get_mut_##T(Deque *tn_mut tn_d_, size_t tn_index_) TN_BODY_({ \
        return (T *)tn_deque_get_##T(tn_d_, tn_index_);                                            \
    }) TN_INLINE_ void tn_release_##Deque(Deque *tn_d_) TN_BODY_({                                 \
        Deque tn_old_ = tn_take(tn_d_);                                                            \
        tn_ring_delete_(tn_type_##T(), tn_old_.tn_items_, tn_old_.tn_ring_, tn_old_.length);       \
    }) TN_INLINE_ void tn_parts_##Deque(void *tn_all_, tn_part_visitor *tn_visit_,                 \
                                        void *tn_context_) TN_BODY_({                              \
        Deque *tn_d_ = (Deque *)tn_all_;                                                           \
        tn_ring_parts_(tn_type_##T(), tn_d_->tn_items_, tn_d_->tn_ring_, tn_d_->length, tn_visit_, \
                       tn_context_);                                                               \
    }) TN_CONTAINER_(Deque, TN_EACH_TYPE_, (T))

#endif
