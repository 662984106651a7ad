/* Decides which parts of a growing range get huge pages.
 *
 * They make faults and address translation many times cheaper, but a program that touches little of
 * what it allocates would have all of it resident. So now and then a stretch is left with ordinary
 * pages, and huge ones follow only if the program has really used it. A very large
 * block is a stretch of its own, and is judged by the one before it.
 */
#ifndef TENURE_HEAP_DENSITY_H
#define TENURE_HEAP_DENSITY_H

#include "system.h"

#pragma GCC visibility push(hidden)

/* The range at `base` has grown from `old_size` to `size`. Called under the lock of the pages. */
void tn_density_advise(char *base, size_t old_size, size_t size);

/* For a large block that is about to be handed out, and one that is about to be freed or moved. */
void tn_density_block_begins(char *block, size_t size, bool is_new_mapping);
void tn_density_block_ends(const char *block, size_t size);

#pragma GCC visibility pop

#endif
