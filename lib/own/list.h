/* A growable array for the library's own bookkeeping. All zero is empty. */
#ifndef TENURE_OWN_LIST_H
#define TENURE_OWN_LIST_H

#include <tenure/vec.h>

/* Has the shape of a vector, so the tn_vec macros work on it, but drops nothing. */
#define LIST(T)                                                                                    \
    struct {                                                                                       \
        size_t length;                                                                             \
        __typeof__(T) *data;                                                                       \
        size_t capacity;                                                                           \
    }

#define LIST_FREE(list) tn_free(tn_take(list).data)

#endif
