/* Slices: a pointer and a length, with every index checked.
 *
 * The macros take anything with `data` and `length` members: a slice, a vector, a boxed slice or a
 * string. An index out of bounds aborts with the file and line.
 */
#ifndef TENURE_SLICE_H
#define TENURE_SLICE_H

#include "type.h"

#define tn_slice_t(T) TN_JOIN_(tn_slice_, T)
#define tn_slice_mut_t(T) TN_JOIN_(tn_slice_mut_, T)
#define tn_halves_t(T) TN_JOIN_(tn_halves_, T)

/* Defines the slice types of T, which need not be described. TN_VEC does this too. */
#define TN_SLICE(T) TN_SLICE_(T)
#define TN_SLICE_(T)                                                                               \
    typedef struct {                                                                               \
        const T *tn_ref data;                                                                      \
        size_t length;                                                                             \
    } tn_slice_t(T);                                                                               \
    typedef struct {                                                                               \
        T *tn_mut data;                                                                            \
        size_t length;                                                                             \
    } tn_slice_mut_t(T);                                                                           \
    typedef struct {                                                                               \
        tn_slice_mut_t(T) left, right;                                                             \
    } tn_halves_t(T);                                                                              \
    TN_SLICE_FUNCTIONS_(T)                                                                         \
    TN_END_

/* The element at an index, as an lvalue. */
#define tn_at(items, index) (*TN_AT_(TN_FRESH_, items, index))

/* A pointer to the element at an index, or NULL when there is none. */
#define tn_get(items, index) TN_GET_(TN_FRESH_, TN_FRESH_, items, index)

/* Borrow all the elements. */
#define tn_slice(T, items) TN_VIEW_(TN_FRESH_, tn_slice_t(T), const T, items)
#define tn_slice_mut(T, items) TN_VIEW_(TN_FRESH_, tn_slice_mut_t(T), T, items)

/* Borrows a C array, whose length is taken from its type. */
#define tn_slice_of_array(T, array)                                                                \
    __extension__({                                                                                \
        _Static_assert(TN_HAS_TYPE_(array, T[]), #array " must be an array of " #T);               \
        (tn_slice_t(T)){array, sizeof(array) / sizeof(T)};                                         \
    })

/* The part of a slice or tn_str from `start` up to, but not including, `end`. */
#define tn_subslice(slice, start, end) TN_SUBSLICE_(TN_FRESH_, TN_FRESH_, slice, start, end)

/* Borrows the elements before an index and the rest, as the `left` and `right` of a tn_halves_t(T).
 */
#define tn_split_at_mut(T, items, index)                                                           \
    TN_JOIN_(tn_split_, T)(tn_slice_mut(T, items), index, sizeof(T), __FILE__, __LINE__)

/* Sorts by an `int (const T *tn_ref, const T *tn_ref)` that answers as qsort's does. Equal elements
 * may change their order. */
#define tn_sort(T, items, compare) TN_JOIN_(tn_sort_, T)(tn_slice_mut(T, items), sizeof(T), compare)

/* A loop with `element` pointing to each in turn. The length must not change meanwhile. */
#define tn_each(element, items) TN_EACH_ELEMENT_(TN_FRESH_, element, items)

__attribute__((noreturn, cold)) void tn_bad_index_(size_t index, size_t length, const char *file,
                                                   int line);
__attribute__((noreturn, cold)) void tn_bad_range_(size_t start, size_t end, size_t length,
                                                   const char *file, int line);

TN_ALWAYS_INLINE_ size_t tn_check_index_(size_t index, size_t length, const char *file, int line) {
    if (TN_UNLIKELY_(index >= length))
        tn_bad_index_(index, length, file, line);
    return index;
}

/* The length of the range. */
TN_ALWAYS_INLINE_ size_t tn_check_range_(size_t start, size_t end, size_t length, const char *file,
                                         int line) {
    if (TN_UNLIKELY_(start > end || end > length))
        tn_bad_range_(start, end, length, file, line);
    return end - start;
}

void tn_sort_(void *data, size_t length, size_t size,
              int (*compare)(const void *, const void *, void *), void *context);

/* T may be incomplete here, so its size is passed. */
#define TN_SLICE_FUNCTIONS_(T)                                                                     \
    TN_INLINE_ tn_halves_##T tn_split_##T(tn_slice_mut_##T tn_all_, size_t tn_at_,                 \
                                          size_t tn_size_, const char *tn_file_,                   \
                                          int tn_line_) TN_BODY_({                                 \
        size_t tn_rest_ =                                                                          \
            tn_check_range_(tn_at_, tn_all_.length, tn_all_.length, tn_file_, tn_line_);           \
        void *tn_middle_ =                                                                         \
            tn_at_ ? (char *)tn_all_.data + tn_at_ * tn_size_ : (char *)tn_all_.data;              \
        return (tn_halves_##T){{tn_all_.data, tn_at_}, {(T *)tn_middle_, tn_rest_}};               \
    }) TN_INLINE_ int tn_compare_##T(const void *tn_a_, const void *tn_b_,                         \
                                     void *tn_compare_) TN_BODY_({                                 \
        return (*(int (**)(const T *, const T *))tn_compare_)((const T *)tn_a_, (const T *)tn_b_); \
    }) TN_INLINE_ void tn_sort_##T(tn_slice_mut_##T tn_all_, size_t tn_size_,                      \
                                   int (*tn_compare_)(const T *tn_ref, const T *tn_ref))           \
        TN_BODY_({                                                                                 \
            tn_sort_((void *)tn_all_.data, tn_all_.length, tn_size_, tn_compare_##T,               \
                     (void *)&tn_compare_);                                                        \
        })

#define TN_AT_(s, items, index)                                                                    \
    __extension__({                                                                                \
        size_t TN_JOIN_(s, _index) = index;                                                        \
        __auto_type s = (items);                                                                   \
        s.data + tn_check_index_(TN_JOIN_(s, _index), s.length, __FILE__, __LINE__);               \
    })

#define TN_GET_(s, i, items, index)                                                                \
    __extension__({                                                                                \
        size_t i = index;                                                                          \
        __auto_type s = (items);                                                                   \
        i < s.length ? s.data + i : NULL;                                                          \
    })

#define TN_VIEW_(s, Slice, Element, items)                                                         \
    __extension__({                                                                                \
        __auto_type s = (items);                                                                   \
        _Static_assert(TN_HAS_TYPE_(*s.data, Element) &&                                           \
                           TN_IS_CONST_(*s.data) <= TN_IS_CONST_(*(Element *)0),                   \
                       #items " cannot be borrowed as a slice of " #Element);                      \
        (Slice){s.data, s.length};                                                                 \
    })

#define TN_SUBSLICE_(s, first, slice, start, end)                                                  \
    __extension__({                                                                                \
        __auto_type s = (slice);                                                                   \
        _Static_assert(!TN_OWNS_ELEMENTS_(s),                                                      \
                       #slice " owns its elements: borrow it with tn_slice first");                \
        size_t first = start;                                                                      \
        s.length = tn_check_range_(first, end, s.length, __FILE__, __LINE__);                      \
        if (first)                                                                                 \
            s.data += first;                                                                       \
        s;                                                                                         \
    })

/* Vectors, boxed slices and strings put their length first, and so can be told from borrows. */
#define TN_OWNS_ELEMENTS_(s) (offsetof(__typeof__(s), data) != 0)

#define TN_EACH_ELEMENT_(left, element, items)                                                     \
    for (__typeof__(*(items).data) *left, *element = __extension__({                               \
             __auto_type TN_JOIN_(left, _all) = (items);                                           \
             left = TN_JOIN_(left, _all).data;                                                     \
             if (left)                                                                             \
                 left += TN_JOIN_(left, _all).length;                                              \
             TN_JOIN_(left, _all).data;                                                            \
         });                                                                                       \
         element != left; element++)

#endif
