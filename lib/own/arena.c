/* Arenas: a stack of chunks, and a stack of the values in them that need dropping.
 *
 * A position counts bytes across all chunks in use, so a mark is one number and can be checked.
 * Under AddressSanitizer `limit` stays 0: every allocation then comes here and gets a guard zone.
 */
#include <string.h>

#include <tenure/arena.h>
#include <tenure/heap.h>

#include "sanitizer.h"

enum { FIRST_CHUNK = 1024, LARGEST_CHUNK = 256 * 1024, GUARD = 16 };

typedef struct tn_arena_chunk {
    struct tn_arena_chunk *previous;
    size_t position; /* of its first byte */
    size_t size;
    _Alignas(16) char bytes[];
} Chunk;

typedef struct tn_arena_drop {
    struct tn_arena_drop *previous;
    const tn_type *type;
    void *value;
    size_t position; /* of the arena, when the value was complete */
} Drop;

_Static_assert(sizeof(Drop) + _Alignof(Drop) <= TN_ARENA_RECORD_ROOM_, "a record must fit");

tn_arena_mark tn_arena_here(const tn_arena *arena) {
    const Chunk *chunk = arena->chunk;
    return (tn_arena_mark){chunk ? chunk->position + (arena->cursor - (uintptr_t)chunk->bytes) : 0};
}

/* Makes the rest of the current chunk, from `offset` on, the free part. */
static void resume_at(tn_arena *arena, size_t offset) {
    Chunk *chunk = arena->chunk;
    arena->cursor = (uintptr_t)chunk->bytes + offset;
    arena->limit = (uintptr_t)chunk->bytes + chunk->size;
    if (__asan_poison_memory_region) {
        __asan_poison_memory_region(chunk->bytes + offset, chunk->size - offset);
        arena->limit = 0;
    }
}

static Chunk *pop(Chunk **stack) {
    Chunk *chunk = *stack;
    *stack = chunk->previous;
    return chunk;
}

static void push(Chunk **stack, Chunk *chunk) {
    chunk->previous = *stack;
    *stack = chunk;
}

/* A spare that is too small is freed, so an arena keeps no more than it once needed at one time. */
static Chunk *obtain_chunk(tn_arena *arena, size_t needed) {
    while (arena->spare) {
        Chunk *spare = pop(&arena->spare);
        if (spare->size >= needed)
            return spare;
        tn_free(spare);
    }
    size_t total = arena->chunk ? 2 * (sizeof(Chunk) + arena->chunk->size) : FIRST_CHUNK;
    if (total > LARGEST_CHUNK)
        total = LARGEST_CHUNK;
    if (total < sizeof(Chunk) + needed)
        total = sizeof(Chunk) + needed;
    Chunk *chunk = tn_try_alloc(total, _Alignof(Chunk));
    if (chunk)
        chunk->size = total - sizeof(Chunk);
    return chunk;
}

void *tn_arena_grow_(tn_arena *arena, size_t size, size_t align, bool must_succeed) {
    size_t needed = size + align + GUARD;
    bool fits = size < PTRDIFF_MAX / 2 && align < PTRDIFF_MAX / 2;
    Chunk *chunk = arena->chunk;
    if (fits && (!chunk || (uintptr_t)chunk->bytes + chunk->size - arena->cursor < needed)) {
        fits = (chunk = obtain_chunk(arena, needed)) != NULL;
        if (fits) {
            chunk->position = tn_arena_here(arena).position;
            push(&arena->chunk, chunk);
            resume_at(arena, 0);
        }
    }
    if (!fits) {
        if (must_succeed)
            tn_out_of_memory(size);
        return NULL;
    }
    uintptr_t start = (arena->cursor + align - 1) & -align;
    arena->cursor = start + size;
    if (__asan_unpoison_memory_region) {
        __asan_unpoison_memory_region((void *)start, size);
        arena->cursor = (arena->cursor + GUARD) & -(uintptr_t)8;
    }
    return (void *)start;
}

void tn_arena_add_drop_(tn_arena *arena, const tn_type *type, void *value, size_t size) {
    Drop *drop = (Drop *)(((uintptr_t)value + size + _Alignof(Drop) - 1) & -_Alignof(Drop));
    *drop = (Drop){arena->drops, type, value, tn_arena_here(arena).position};
    arena->drops = drop;
}

void *tn_arena_alloc_zeroed(tn_arena *arena, size_t count, size_t size, size_t align) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        tn_out_of_memory(SIZE_MAX);
    return memset(tn_arena_alloc(arena, bytes, align), 0, bytes);
}

char *tn_arena_text(tn_arena *arena, const char *text, size_t length) {
    char *copy = tn_arena_alloc(arena, length + 1, 1);
    if (length)
        memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

void tn_arena_rewind(tn_arena *arena, tn_arena_mark mark) {
    if (mark.position > tn_arena_here(arena).position)
        tn_panic("the arena has already been rewound past this mark");
    while (arena->drops && arena->drops->position > mark.position) {
        Drop *drop = arena->drops;
        arena->drops = drop->previous;
        tn_type_drop(drop->type, drop->value);
    }
    if (!arena->chunk)
        return;
    while (arena->chunk->position > mark.position) {
        resume_at(arena, 0);
        push(&arena->spare, pop(&arena->chunk));
    }
    resume_at(arena, mark.position - arena->chunk->position);
}

void tn_arena_reset(tn_arena *arena) {
    tn_arena_rewind(arena, (tn_arena_mark){0});
}

void tn_arena_free(tn_arena *arena) {
    tn_arena_reset(arena);
    while (arena->chunk)
        tn_free(pop(&arena->chunk));
    while (arena->spare)
        tn_free(pop(&arena->spare));
    *arena = (tn_arena){0};
}
