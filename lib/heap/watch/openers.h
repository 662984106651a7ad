/* Wraps libc's calls that make descriptors, so that each descriptor has a call stack. */
#ifndef TENURE_HEAP_WATCH_OPENERS_H
#define TENURE_HEAP_WATCH_OPENERS_H

/* Looks up libc's own functions now: that takes a lock, which a signal handler must not. */
void openers_resolve(void);

#endif
