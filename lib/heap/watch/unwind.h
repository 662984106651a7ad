/* Call stacks, fast enough to take at every allocation, with or without frame pointers.
 *
 * The compiler's unwinder decodes a function's frame description on every visit. Here the outcome
 * for each return address is kept in one word, so a frame costs a lookup and two loads. A stack
 * with a frame that does not fit the word (a signal's, say) goes to the compiler's unwinder.
 */
#ifndef TENURE_HEAP_WATCH_UNWIND_H
#define TENURE_HEAP_WATCH_UNWIND_H

#include "../system.h"
#include "record.h"

typedef struct {
    size_t depth;
    uintptr_t returns[MOST_FRAMES];
} Trace;

/* This library's own image in memory. */
extern const char __ehdr_start[] __attribute__((visibility("hidden")));
extern const char _end[] __attribute__((visibility("hidden")));

/* The callers' return addresses, innermost first, without those in this library. */
void unwind_trace(Trace *trace);
/* To be called when code is unloaded. */
void unwind_forget(void);

#endif
