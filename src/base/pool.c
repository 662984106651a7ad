#include "base/pool.h"

#include <glib.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { CHUNK_SIZE = 256 * 1024, ALIGNMENT = 8 };

typedef struct Chunk {
    struct Chunk *older;
    size_t size;
    char bytes[];
} Chunk;

struct Pool {
    Chunk *newest;
    size_t used;
};

Pool *pool_new(void) {
    return g_new0(Pool, 1);
}

void pool_reset(Pool *pool) {
    while (pool->newest && pool->newest->older) {
        Chunk *spent = pool->newest;
        pool->newest = spent->older;
        g_free(spent);
    }
    pool->used = 0;
}

void pool_free(Pool *pool) {
    pool_reset(pool);
    g_free(pool->newest);
    g_free(pool);
}

void *pool_take(Pool *pool, size_t size) {
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (!pool->newest || pool->newest->size - pool->used < size) {
        size_t capacity = MAX(size, CHUNK_SIZE);
        Chunk *chunk = g_malloc(sizeof *chunk + capacity);
        *chunk = (Chunk){pool->newest, capacity};
        pool->newest = chunk;
        pool->used = 0;
    }
    pool->used += size;
    return pool->newest->bytes + pool->used - size;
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
