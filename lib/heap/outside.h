/* Blocks outside the range, which a hash table knows by address.
 *
 * A huge block is a mapping of its own, so it grows without copying and leaves nothing behind.
 * Under a memory checker every block is outside, borrowed from malloc: the checker then sees each
 * with its own guard zones and call stacks, and frees are checked here all the same.
 */
#ifndef TENURE_HEAP_OUTSIDE_H
#define TENURE_HEAP_OUTSIDE_H

#include "system.h"

#pragma GCC visibility push(hidden)

/* Whether blocks come from malloc. The answer never changes. */
bool tn_outside_is_borrowing(void);

void *tn_outside_allocate(size_t size, size_t align, bool zeroed);
/* False if no live block starts there. */
bool tn_outside_free(void *block);
/* False if no live block starts there. */
bool tn_outside_size(const void *block, size_t *size);
/* Resizes a live block without copying it, or returns NULL. */
void *tn_outside_resize(void *block, size_t size, size_t align);
/* The live block that holds the address, or NULL. Slow: for messages. */
const char *tn_outside_block_around(const void *address);
void tn_outside_each_lock(LockAction *action);

#pragma GCC visibility pop

#endif
