/* Box: the one owner of a value on the heap. It is a plain `T *`, and may be NULL.
 *
 *     tn_box(Rect) r = tn_new(Rect, .w = 3, .h = 2);
 *     if (too_small(r)) return NULL;    // dropped here
 *     return tn_move(r);
 */
#ifndef TENURE_BOX_H
#define TENURE_BOX_H

#include "heap.h"
#include "scope.h"

/* Declares a Box that is dropped when its scope ends. */
#define tn_box(T) tn_local(tn_box_t(T))

/* Boxes `(T){...}`, or a whole value. These abort when memory has run out. */
#define tn_new(T, ...) tn_box_from(T, ((T){__VA_ARGS__}))
#define tn_box_from(T, value) TN_BOX_(TN_FRESH_, T, tn_alloc, value)

/* Boxes a struct with `count` zeroed elements in its tail, and sets its length field. */
#define tn_new_tail(T, count, ...)                                                                 \
    TN_BOX_TAIL_(TN_FRESH_, TN_FRESH_, T, tn_alloc, count, ((T){__VA_ARGS__}))

/* NULL when memory has run out. The initialisers are then not evaluated, so nothing is lost. */
#define tn_try_new(T, ...) tn_try_box_from(T, ((T){__VA_ARGS__}))
#define tn_try_box_from(T, value) TN_BOX_(TN_FRESH_, T, tn_try_alloc, value)
#define tn_try_new_tail(T, count, ...)                                                             \
    TN_BOX_TAIL_(TN_FRESH_, TN_FRESH_, T, tn_try_alloc, count, ((T){__VA_ARGS__}))

/* Drops and frees a Box that no scope holds, such as a parameter. NULL is ignored. */
#define tn_delete(T, box)                                                                          \
    __extension__({                                                                                \
        TN_REQUIRE_BOX_(T, box);                                                                   \
        TN_JOIN_(tn_delete_, T)(box);                                                              \
    })

/* Frees a Box and gives its value. */
#define tn_unbox(T, box) TN_UNBOX_(TN_FRESH_, TN_FRESH_, T, box)

#define TN_REQUIRE_BOX_(T, box) _Static_assert(TN_HAS_TYPE_(box, T *), #box " must be a Box of " #T)

#define TN_BOX_(p, T, allocate, value)                                                             \
    __extension__({                                                                                \
        TN_REQUIRE_SIZED_(T);                                                                      \
        TN_REQUIRE_UNTRACED_(T);                                                                   \
        TN_EMPLACE_(p, T, allocate(sizeof(T), _Alignof(T)), value, )                               \
        p;                                                                                         \
    })

#define TN_BOX_TAIL_(p, n, T, allocate, count, value)                                              \
    __extension__({                                                                                \
        TN_REQUIRE_TAIL_(T);                                                                       \
        TN_REQUIRE_UNTRACED_(T);                                                                   \
        size_t n = count;                                                                          \
        TN_EMPLACE_(p, T, allocate(tn_type_size_with_tail(tn_type_of(T), n), _Alignof(T)), value,  \
                    tn_type_clear_tail_(tn_type_of(T), p, n))                                      \
        p;                                                                                         \
    })

#define TN_UNBOX_(p, value, T, box)                                                                \
    __extension__({                                                                                \
        TN_REQUIRE_SIZED_(T);                                                                      \
        TN_REQUIRE_BOX_(T, box);                                                                   \
        T *p = box;                                                                                \
        T value = *p;                                                                              \
        tn_free_sized(p, sizeof(T), _Alignof(T));                                                  \
        value;                                                                                     \
    })

#define TN_DEFINE_BOX_(T)                                                                          \
    TN_INLINE_ void tn_delete_deep_##T(void *tn_box_) TN_BODY_({                                   \
        if (!tn_drop_enter_(tn_delete_deep_##T, tn_box_, tn_type_##T()))                           \
            return;                                                                                \
        tn_drop_itself_##T(tn_box_);                                                               \
        tn_drop_fields_##T(tn_box_);                                                               \
        if (tn_drop_leave_(tn_free, tn_box_))                                                      \
            tn_free_sized(tn_box_, sizeof(T), _Alignof(T));                                        \
    }) TN_INLINE_ void tn_delete_##T(void *tn_box_) {                                              \
        if (!(TN_TRAITS_(T) & TN_DROPS))                                                           \
            tn_free_sized(tn_box_, sizeof(T), _Alignof(T));                                        \
        else if (tn_box_)                                                                          \
            tn_delete_deep_##T(tn_box_);                                                           \
    }                                                                                              \
    TN_OWNER_(tn_box_##T, TN_KIND_BOX, tn_type_##T, if (tn_old_) tn_delete_##T(tn_old_))

#endif
