/* Descriptors for C's scalars and the library's own types, so that `tn_new(int, 5)`,
 * `tn_vec(double)` and `tn_rc(tn_string)` need no declaration. */
#ifndef TENURE_BUILTIN_H
#define TENURE_BUILTIN_H

#include "arena.h"
#include "box.h"
#include "cell.h"
#include "gc.h"
#include "rc.h"
#include "str.h"
#include "vec.h"

#define TN_SCALAR_(T)                                                                              \
    TN_TYPE(T);                                                                                    \
    TN_VEC(T)

TN_SCALAR_(char);
TN_SCALAR_(int);
TN_SCALAR_(long);
TN_SCALAR_(float);
TN_SCALAR_(double);
TN_SCALAR_(size_t);
TN_SCALAR_(uint8_t);
TN_SCALAR_(uint32_t);
TN_SCALAR_(uint64_t);
TN_SCALAR_(int64_t);

TN_INLINE_ void tn_string_free_(tn_string *string) {
    tn_free(string->data);
}

TN_INLINE_ void tn_box_str_free_(tn_box_str *string) {
    tn_free(string->data);
}

TN_INLINE_ void tn_gc_owner_close_(tn_gc_owner *heap) {
    tn_gc_close(*heap);
}

/* A value that says nothing, such as that of a Result with no value. */
__extension__ typedef struct {
} tn_unit;

TN_TYPE(tn_unit);
TN_TYPE_WITH_(tn_str, NULL);
TN_DESCRIBE_(tn_string, "tn_string", TN_KIND_VALUE, 0, tn_string_free_);
TN_VEC(tn_string);
TN_DESCRIBE_(tn_box_str, "tn_box_str", TN_KIND_VALUE, 0, tn_box_str_free_);
TN_TYPE(tn_arena, tn_arena_free);
TN_DESCRIBE_(tn_gc_owner, "tn_gc_owner", TN_KIND_VALUE, TN_THREAD_BOUND | TN_USER_DROP_,
             tn_gc_owner_close_);

#endif
