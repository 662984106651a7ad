#include "base/pool.h"

#include <glib.h>
#include <stdarg.h>
#include <string.h>
#include <tenure/arena.h>

enum { ALIGNMENT = 8 };

struct Pool {
    tn_arena arena;
};

Pool *pool_new(void) {
    return g_new0(Pool, 1);
}

void pool_reset(Pool *pool) {
    tn_arena_reset(&pool->arena);
}

void pool_free(Pool *pool) {
    tn_arena_free(&pool->arena);
    g_free(pool);
}

void *pool_take(Pool *pool, size_t size) {
    return tn_arena_alloc(&pool->arena, size, ALIGNMENT);
}

void *pool_allocate(Pool *pool, size_t size) {
    return memset(pool_take(pool, size), 0, size);
}

void *pool_copy(Pool *pool, const void *bytes, size_t size) {
    return size ? memcpy(pool_take(pool, size), bytes, size) : pool_take(pool, 0);
}

char *pool_format(Pool *pool, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return pool_copy(pool, text, strlen(text) + 1);
}
