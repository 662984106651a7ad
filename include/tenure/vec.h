/* Vectors and boxed slices: arrays on the heap that own and drop their elements.
 *
 *     TN_VEC(Rect);
 *     tn_vec(Rect) rects = {0};
 *     tn_vec_push(&rects, (Rect){.w = 1, .h = 2});
 *     tn_each(rect, rects) rect->w++;
 *
 * Growing moves the elements, so no pointer to one may be kept across it.
 */
#ifndef TENURE_VEC_H
#define TENURE_VEC_H

#include "heap.h"
#include "scope.h"
#include "slice.h"

#define tn_vec_t(T) TN_JOIN_(tn_vec_, T)
#define tn_box_slice_t(T) TN_JOIN_(tn_box_slice_, T)

/* Declare locals that are dropped when their scope ends. */
#define tn_vec(T) tn_local(tn_vec_t(T))
#define tn_box_slice(T) tn_local(tn_box_slice_t(T))

/* Defines and describes the vector, boxed slice and slices of T. TN_DECLARE(T) is enough before
 * it, so a struct can hold a vector of itself. */
#define TN_VEC(T) TN_VEC_(T)

/* Make room for that many more elements; the try form is false when memory has run out. */
#define tn_vec_reserve(vec, more) ((void)TN_VEC_RESERVE_(TN_FRESH_, vec, more, true))
#define tn_vec_try_reserve(vec, more) TN_VEC_RESERVE_(TN_FRESH_, vec, more, false)

/* Append a value. When the try form is false, the value has not been evaluated. */
#define tn_vec_push(vec, ...) TN_VEC_PUSH_(TN_FRESH_, TN_FRESH_, vec, (__VA_ARGS__))
#define tn_vec_try_push(vec, ...) TN_VEC_TRY_PUSH_(TN_FRESH_, vec, (__VA_ARGS__))

/* Inserts before an index, which may be the length. */
#define tn_vec_insert(vec, index, ...)                                                             \
    TN_VEC_INSERT_(TN_FRESH_, TN_FRESH_, TN_FRESH_, vec, index, (__VA_ARGS__))

/* These move an element out, and abort when there is none. swap_remove fills the gap with the last
 * element, in constant time. */
#define tn_vec_pop(vec) TN_VEC_POP_(TN_FRESH_, vec)
#define tn_vec_remove(vec, index) TN_VEC_REMOVE_(TN_FRESH_, TN_FRESH_, TN_FRESH_, vec, index, true)
#define tn_vec_swap_remove(vec, index)                                                             \
    TN_VEC_REMOVE_(TN_FRESH_, TN_FRESH_, TN_FRESH_, vec, index, false)

/* Drop the elements past a length, or all of them. The capacity stays. */
#define tn_vec_truncate(T, vec, length) TN_VEC_TRUNCATE_(TN_FRESH_, T, vec, length)
#define tn_vec_clear(T, vec) tn_vec_truncate(T, vec, 0)

/* Turns a vector, given by value, into a boxed slice with no spare room. */
#define tn_vec_into_box(T, vec) TN_VEC_INTO_BOX_(TN_FRESH_, T, vec)

/* A boxed slice of zeroed elements. The try form is empty when memory has run out. */
#define tn_box_slice_new(T, count) TN_BOX_SLICE_(TN_FRESH_, T, count, true)
#define tn_box_slice_try_new(T, count) TN_BOX_SLICE_(TN_FRESH_, T, count, false)

/* What TN_KIND_ARRAY starts with. */
typedef struct __attribute__((may_alias)) {
    size_t length;
    void *data;
} tn_array_;

typedef struct {
    void *data;
    size_t capacity; /* 0 when memory has run out */
} tn_grown_;

tn_grown_ tn_array_grow_(void *data, size_t capacity, size_t length, size_t more, size_t size,
                         size_t align, bool must_succeed);
void *tn_array_shrink_(const tn_type *element, void *data, size_t length);
void *tn_array_zeroed_(const tn_type *element, size_t length, bool must_succeed);
void tn_array_truncate_(const tn_type *element, void *data, size_t *length, size_t new_length);
void tn_array_delete_(const tn_type *element, void *data, size_t length);

#define TN_ARRAY_OWNER_(T, Array, more_members)                                                    \
    TN_NAME_(                                                                                      \
        Array,                                                                                     \
        struct {                                                                                   \
            TN_SEALED_ size_t length;                                                              \
            TN_SEALED_ T *tn_own data;                                                             \
            more_members                                                                           \
        },                                                                                         \
        TN_DROPS);                                                                                 \
    TN_OWNER_(Array, TN_KIND_ARRAY, tn_type_##T,                                                   \
              if (tn_old_.data) tn_array_delete_(tn_type_##T(), tn_old_.data, tn_old_.length))

#define TN_VEC_(T)                                                                                 \
    extern char tn_vector_cannot_hold_collected_##T[1];                                            \
    TN_ARRAY_OWNER_(T, tn_vec_##T, TN_SEALED_ size_t capacity;)                                    \
    TN_NEST_(tn_vec_##T);                                                                          \
    TN_ARRAY_OWNER_(T, tn_box_slice_##T, )                                                         \
    TN_SLICE(T)

#define TN_ELEMENT_(v) __typeof__(*(v)->data)

#define TN_VEC_RESERVE_(v, vec, more, must_succeed)                                                \
    __extension__({                                                                                \
        __auto_type v = (vec);                                                                     \
        size_t TN_JOIN_(v, _more) = more;                                                          \
        if (TN_UNLIKELY_(v->capacity - v->length < TN_JOIN_(v, _more))) {                          \
            tn_grown_ TN_JOIN_(v, _grown) =                                                        \
                tn_array_grow_(v->data, v->capacity, v->length, TN_JOIN_(v, _more),                \
                               sizeof *v->data, _Alignof(TN_ELEMENT_(v)), must_succeed);           \
            if (must_succeed || TN_JOIN_(v, _grown).capacity) {                                    \
                v->data = (TN_ELEMENT_(v) *)TN_JOIN_(v, _grown).data;                              \
                v->capacity = TN_JOIN_(v, _grown).capacity;                                        \
            }                                                                                      \
        }                                                                                          \
        v->capacity - v->length >= TN_JOIN_(v, _more);                                             \
    })

/* The value is evaluated before the vector grows, because it may be one of the elements. */
#define TN_VEC_PUSH_(v, item, vec, value)                                                          \
    __extension__({                                                                                \
        __auto_type v = (vec);                                                                     \
        TN_ELEMENT_(v) item = value;                                                               \
        tn_vec_reserve(v, 1);                                                                      \
        TN_STORE_(TN_ELEMENT_(v), &v->data[v->length++], item);                                    \
        (void)0;                                                                                   \
    })

#define TN_VEC_TRY_PUSH_(v, vec, value)                                                            \
    __extension__({                                                                                \
        __auto_type v = (vec);                                                                     \
        tn_vec_try_reserve(v, 1) && (tn_vec_push(v, value), true);                                 \
    })

#define TN_VEC_INSERT_(v, i, item, vec, index, value)                                              \
    __extension__({                                                                                \
        __auto_type v = (vec);                                                                     \
        size_t i = index;                                                                          \
        TN_ELEMENT_(v) item = value;                                                               \
        if (i != v->length)                                                                        \
            tn_check_index_(i, v->length, __FILE__, __LINE__);                                     \
        tn_vec_reserve(v, 1);                                                                      \
        __builtin_memmove(&v->data[i + 1], &v->data[i], (v->length++ - i) * sizeof item);          \
        __builtin_memcpy(&v->data[i], &item, sizeof item);                                         \
        (void)0;                                                                                   \
    })

#define TN_VEC_POP_(v, vec)                                                                        \
    __extension__({                                                                                \
        __auto_type v = (vec);                                                                     \
        tn_check_index_(0, v->length, __FILE__, __LINE__);                                         \
        v->data[--v->length];                                                                      \
    })

#define TN_VEC_REMOVE_(v, i, item, vec, index, keep_order)                                         \
    __extension__({                                                                                \
        __auto_type v = (vec);                                                                     \
        size_t i = index;                                                                          \
        TN_ELEMENT_(v) item = v->data[tn_check_index_(i, v->length, __FILE__, __LINE__)];          \
        v->length--;                                                                               \
        __builtin_memmove(&v->data[i], &v->data[keep_order ? i + 1 : v->length],                   \
                          (keep_order ? v->length - i : 1) * sizeof item);                         \
        item;                                                                                      \
    })

#define TN_VEC_TRUNCATE_(v, T, vec, new_length)                                                    \
    __extension__({                                                                                \
        TN_REQUIRE_PLACE_(tn_vec_t(T), vec);                                                       \
        tn_vec_t(T) *v = vec;                                                                      \
        tn_array_truncate_(tn_type_of(T), v->data, &v->length, new_length);                        \
    })

#define TN_VEC_INTO_BOX_(v, T, vec)                                                                \
    __extension__({                                                                                \
        tn_vec_t(T) v = vec;                                                                       \
        (tn_box_slice_t(T)){v.length, (T *)tn_array_shrink_(tn_type_of(T), v.data, v.length)};     \
    })

#define TN_BOX_SLICE_(s, T, count, must_succeed)                                                   \
    __extension__({                                                                                \
        TN_REQUIRE_SIZED_(T);                                                                      \
        tn_box_slice_t(T) s = {count, NULL};                                                       \
        s.data = (T *)tn_array_zeroed_(tn_type_of(T), s.length, must_succeed);                     \
        if (!s.data)                                                                               \
            s.length = 0;                                                                          \
        s;                                                                                         \
    })

#endif
