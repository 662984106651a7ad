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

/* Defines both slice types of T, which need not be described. TN_VEC does this too. */
#define TN_SLICE(T)                                                                                \
    typedef struct {                                                                               \
        const T *tn_ref data;                                                                      \
        size_t length;                                                                             \
    } tn_slice_t(T);                                                                               \
    typedef struct {                                                                               \
        T *tn_mut data;                                                                            \
        size_t length;                                                                             \
    } tn_slice_mut_t(T)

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
