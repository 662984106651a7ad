/* Arenas: many values that die together. Allocating bumps a pointer, and nothing ever moves.
 *
 *     tn_local(tn_arena) arena = {0};
 *     Node *node = tn_arena_new(&arena, Node, .depth = 1);
 *
 * Values whose type has a drop are dropped, newest first, when the arena is rewound past them,
 * reset or dropped. An arena is used by one thread at a time.
 */
#ifndef TENURE_ARENA_H
#define TENURE_ARENA_H

#include "type.h"

/* All zero is an empty arena. It may be moved. */
typedef struct {
    TN_SEALED_ uintptr_t cursor, limit;
    TN_SEALED_ struct tn_arena_chunk *tn_own chunk;
    TN_SEALED_ struct tn_arena_chunk *spare;
    TN_SEALED_ struct tn_arena_drop *drops;
} tn_arena;

typedef struct {
    size_t position;
} tn_arena_mark;

/* As tn_new, tn_box_from, tn_new_tail and their try forms. The result is a `T *`. */
#define tn_arena_new(arena, T, ...) tn_arena_from(arena, T, ((T){__VA_ARGS__}))
#define tn_arena_from(arena, T, value) TN_ARENA_(TN_FRESH_, TN_FRESH_, arena, T, true, value)
#define tn_arena_try_new(arena, T, ...) tn_arena_try_from(arena, T, ((T){__VA_ARGS__}))
#define tn_arena_try_from(arena, T, value) TN_ARENA_(TN_FRESH_, TN_FRESH_, arena, T, false, value)
#define tn_arena_new_tail(arena, T, count, ...)                                                    \
    TN_ARENA_TAIL_(TN_FRESH_, TN_FRESH_, TN_FRESH_, arena, T, true, count, ((T){__VA_ARGS__}))
#define tn_arena_try_new_tail(arena, T, count, ...)                                                \
    TN_ARENA_TAIL_(TN_FRESH_, TN_FRESH_, TN_FRESH_, arena, T, false, count, ((T){__VA_ARGS__}))

/* `count` zeroed elements of plain data: T need not be described, and nothing is dropped. */
#define tn_arena_array(arena, T, count)                                                            \
    ((T *)tn_arena_alloc_zeroed(arena, count, sizeof(T), _Alignof(T)))

void *tn_mut tn_arena_alloc_zeroed(tn_arena *tn_ref arena, size_t count, size_t size, size_t align);

/* A copy of `length` bytes, followed by a NUL. */
char *tn_mut tn_from(arena)
    tn_arena_text(tn_arena *tn_ref arena, const char *tn_ref text, size_t length);

/* Rewinding drops everything allocated since the mark was taken, and reuses its memory. */
tn_arena_mark tn_arena_here(const tn_arena *tn_ref arena);
void tn_arena_rewind(tn_arena *tn_mut arena, tn_arena_mark mark);

/* Drops every value, and keeps the memory for the next ones. */
void tn_arena_reset(tn_arena *tn_mut arena);

/* Drops every value and frees the memory. The arena is empty again. */
void tn_arena_free(tn_arena *tn_mut arena);

void *tn_arena_grow_(tn_arena *arena, size_t size, size_t align, bool must_succeed);
void tn_arena_add_drop_(tn_arena *arena, const tn_type *type, void *value, size_t size);

TN_ALWAYS_INLINE_ void *tn_arena_bump_(tn_arena *arena, size_t size, size_t align,
                                       bool must_succeed) {
    uintptr_t start = (arena->cursor + align - 1) & -(uintptr_t)align, end;
    if (TN_UNLIKELY_(__builtin_add_overflow(start, size, &end) || end >= arena->limit))
        return tn_allocated_(tn_arena_grow_(arena, size, align, must_succeed), must_succeed);
    arena->cursor = end;
    return tn_allocated_((void *)start, true);
}

/* Uninitialised bytes; `align` is a power of two. The try form is NULL when memory has run out. */
TN_ALWAYS_INLINE_ void *tn_mut tn_arena_alloc(tn_arena *tn_ref arena, size_t size, size_t align) {
    return tn_arena_bump_(arena, size, align, true);
}

TN_ALWAYS_INLINE_ void *tn_mut tn_arena_try_alloc(tn_arena *tn_ref arena, size_t size,
                                                  size_t align) {
    return tn_arena_bump_(arena, size, align, false);
}

/* A value with a drop is followed by its record, so that adding the drop cannot fail. */
enum { TN_ARENA_RECORD_ROOM_ = 40 };

TN_ALWAYS_INLINE_ size_t tn_arena_room_(size_t size, size_t traits) {
    if (traits & TN_DROPS && __builtin_add_overflow(size, TN_ARENA_RECORD_ROOM_, &size))
        return SIZE_MAX;
    return size;
}

#define TN_ARENA_EMPLACE_(p, a, T, size, must_succeed, value, finish)                              \
    TN_REQUIRE_UNTRACED_(T);                                                                       \
    TN_EMPLACE_(p, T,                                                                              \
                tn_arena_bump_(a, tn_arena_room_(size, TN_TRAITS_(T)), _Alignof(T), must_succeed), \
                value, finish;                                                                     \
                if (TN_TRAITS_(T) & TN_DROPS) tn_arena_add_drop_(a, tn_type_of(T), p, size))

#define TN_ARENA_(p, a, arena, T, must_succeed, value)                                             \
    __extension__({                                                                                \
        TN_REQUIRE_SIZED_(T);                                                                      \
        tn_arena *a = arena;                                                                       \
        TN_ARENA_EMPLACE_(p, a, T, sizeof(T), must_succeed, value, )                               \
        p;                                                                                         \
    })

#define TN_ARENA_TAIL_(p, a, n, arena, T, must_succeed, count, value)                              \
    __extension__({                                                                                \
        TN_REQUIRE_TAIL_(T);                                                                       \
        tn_arena *a = arena;                                                                       \
        size_t n = count;                                                                          \
        TN_ARENA_EMPLACE_(p, a, T, tn_type_size_with_tail(tn_type_of(T), n), must_succeed, value,  \
                          tn_type_clear_tail_(tn_type_of(T), p, n))                                \
        p;                                                                                         \
    })

#endif
