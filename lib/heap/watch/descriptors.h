/* Finds the descriptors and streams that a process opened and left open. The caller locks.
 *
 * The kernel's list says what is open. A note of where a number was opened counts only while it
 * names the same file, so closing needs no watching.
 */
#ifndef TENURE_HEAP_WATCH_DESCRIPTORS_H
#define TENURE_HEAP_WATCH_DESCRIPTORS_H

#include "../table.h"

/* Whatever is open now belongs to the parent. */
void descriptors_note_inherited(void);
void descriptors_note(int descriptor, uint32_t site);
/* Writes the outcome to the record. `blocks` has a Note for each live block. */
void descriptors_search(const Table *blocks);

#endif
