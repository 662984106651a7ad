/* Memory that is released all at once. One thread at a time may use a pool. */
#ifndef TENURE_BASE_POOL_H
#define TENURE_BASE_POOL_H

#include <stddef.h>
#include <tenure/annotations.h>

typedef struct Pool Pool;

Pool *tn_own pool_new(void);
void pool_free(Pool *tn_own pool);

/* Releases everything in the pool, and keeps the memory for what comes next. */
void pool_reset(Pool *pool);

/* Zeroed, and aligned for pointers and 64-bit integers. */
void *pool_allocate(Pool *pool, size_t size);
/* The same, not zeroed. */
void *pool_take(Pool *pool, size_t size);
void *pool_copy(Pool *pool, const void *bytes, size_t size);
char *pool_format(Pool *pool, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define POOL_NEW(pool, Type, count) ((Type *)pool_allocate(pool, sizeof(Type) * (count)))

#endif
