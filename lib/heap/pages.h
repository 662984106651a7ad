/* Hands out runs of pages from the range, lowest first, and gives spare ones to the system.
 *
 * Freed pages keep their memory up to an allowance; the call that exceeds it gives the excess back.
 * So a program that frees and then sleeps shrinks without a timer or a thread of the heap's own.
 * The allowance grows for a program that keeps needing what was given back, until it shrinks again.
 */
#ifndef TENURE_HEAP_PAGES_H
#define TENURE_HEAP_PAGES_H

#include "range.h"

#pragma GCC visibility push(hidden)

#define NO_PAGE SIZE_MAX

/* The index of the first of `count` pages, or NO_PAGE. Their address is a multiple of `align`
 * pages, and their first `zeroed` bytes are zero. */
size_t tn_pages_take(size_t count, size_t align, size_t zeroed);
/* Takes exactly these pages, which follow one in use, if they are free. */
bool tn_pages_take_at(size_t first, size_t count);
void tn_pages_release(size_t first, size_t count);
/* Gives back all free memory, and the addresses after the last page in use. False if there was no
 * such memory. */
bool tn_pages_trim(void);
void tn_pages_each_lock(LockAction *action);

#pragma GCC visibility pop

#endif
