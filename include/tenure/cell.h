/* A cell makes shared data mutable, by checking at run time what is otherwise checked at compile
 * time: any number of readers, or one writer.
 *
 *     TN_CELL(Counter);
 *     tn_rc(tn_cell_t(Counter)) shared = tn_rc_new(tn_cell_t(Counter), .value = {.hits = 0});
 *     tn_writing(Counter) counter = tn_cell_write(&shared->value);
 *     counter->hits++;
 *
 * A borrow lasts until the scope of its tn_reading or tn_writing variable ends.
 */
#ifndef TENURE_CELL_H
#define TENURE_CELL_H

#include "scope.h"

#define tn_cell_t(T) TN_JOIN_(tn_cell_, T)

/* Defines and describes tn_cell_t(T). T must be described already. */
#define TN_CELL(T) TN_CELL_(T, tn_cell_t(T))

#define tn_reading(T) __attribute__((unused, cleanup(tn_cell_end_read_))) const T *tn_ref
#define tn_writing(T) __attribute__((unused, cleanup(tn_cell_end_write_))) T *tn_mut

/* These abort on a conflicting borrow. */
#define tn_cell_read(cell) TN_CELL_BORROW_(cell, const, read, __FILE__)
#define tn_cell_write(cell) TN_CELL_BORROW_(cell, , write, __FILE__)

/* These give NULL instead. */
#define tn_cell_try_read(cell) TN_CELL_BORROW_(cell, const, read, NULL)
#define tn_cell_try_write(cell) TN_CELL_BORROW_(cell, , write, NULL)

/* Stores a value in a cell that nothing borrows, then drops the old one. */
#define tn_cell_replace(T, cell, ...) TN_CELL_REPLACE_(TN_FRESH_, TN_FRESH_, T, cell, (__VA_ARGS__))

/* The count of readers, or -1 for a writer, lies just before the value whatever its alignment, so
 * a borrow needs to be nothing but a pointer. */
#define TN_CELL_(T, Cell)                                                                          \
    typedef struct Cell {                                                                          \
        union {                                                                                    \
            TN_HIDDEN_ int32_t tn_borrows_[_Alignof(T) > 4 ? _Alignof(T) / 4 : 1];                 \
            __extension__ T *tn_is_a_cell[0];                                                      \
        } __attribute__((packed, aligned(4)));                                                     \
        TN_GUARDED_ T value;                                                                       \
    } Cell;                                                                                        \
    TN_DESCRIBE_(Cell, #T, TN_KIND_CELL, TN_THREAD_BOUND, NULL, TN_FIELD(T, value))

#define TN_CELL_BORROW_(cell, qualifier, how, file)                                                \
    ((qualifier __typeof__(*(cell)->tn_is_a_cell[0]) *)tn_cell_begin_##how##_(&(cell)->value,      \
                                                                              file, __LINE__))

#define TN_CELL_REPLACE_(fresh, old, T, cell, value)                                               \
    __extension__({                                                                                \
        tn_local(T) fresh = value;                                                                 \
        tn_writing(T) old = tn_cell_write(cell);                                                   \
        _Static_assert(TN_HAS_TYPE_(tn_cell_write(cell), T *), #cell " must be a cell of " #T);    \
        tn_swap(old, &fresh);                                                                      \
    })

__attribute__((noreturn, cold)) void tn_cell_conflict_(int32_t borrows, const char *file, int line);

TN_ALWAYS_INLINE_ int32_t *tn_cell_borrows_(const void *value) {
    /* Hides from the compiler that this steps outside the member, and that it may be const. */
    __asm__("" : "+r"(value));
    return (int32_t *)value - 1;
}

TN_ALWAYS_INLINE_ void *tn_cell_begin_(const void *value, bool allowed, int32_t change,
                                       const char *file, int line) {
    if (TN_UNLIKELY_(!allowed)) {
        if (file)
            tn_cell_conflict_(*tn_cell_borrows_(value), file, line);
        return NULL;
    }
    *tn_cell_borrows_(value) += change;
    return (void *)value;
}

TN_ALWAYS_INLINE_ void *tn_ref tn_cell_begin_read_(const void *tn_ref value, const char *file,
                                                   int line) {
    return tn_cell_begin_(value, (uint32_t)*tn_cell_borrows_(value) < INT32_MAX, 1, file, line);
}

TN_ALWAYS_INLINE_ void *tn_mut tn_cell_begin_write_(const void *tn_ref value, const char *file,
                                                    int line) {
    return tn_cell_begin_(value, *tn_cell_borrows_(value) == 0, -1, file, line);
}

TN_ALWAYS_INLINE_ void tn_cell_end_(const void *variable, int32_t change) {
    void *value;
    __builtin_memcpy(&value, variable, sizeof value);
    if (value)
        *tn_cell_borrows_(value) -= change;
}

TN_INLINE_ void tn_cell_end_read_(const void *variable) {
    tn_cell_end_(variable, 1);
}

TN_INLINE_ void tn_cell_end_write_(const void *variable) {
    tn_cell_end_(variable, -1);
}

#endif
