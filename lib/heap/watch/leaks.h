/* Finds the blocks that nothing points to when the program ends.
 *
 * Every aligned word of writable memory outside the heap is a root: globals, thread-local data, the
 * stacks in use, and the program's own mappings, where interpreters keep their objects. A pointer
 * to any byte of a block keeps it. So a leak can be missed, but what is reported has no plain
 * pointer to it.
 */
#ifndef TENURE_HEAP_WATCH_LEAKS_H
#define TENURE_HEAP_WATCH_LEAKS_H

#include "../table.h"

/* Writes the outcome to the record. `notes` has a Note for each live block. Those from sites
 * below `first_site` count as reachable. `while_stopped` may be NULL. */
void leaks_search(const Table *notes, uint32_t first_site,
                  void (*while_stopped)(const Table *notes));

#endif
