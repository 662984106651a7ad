/* The program's threads: how deep their stacks have been, and stopping them for the leak search. */
#ifndef TENURE_HEAP_WATCH_THREADS_H
#define TENURE_HEAP_WATCH_THREADS_H

#include "../system.h"

typedef struct {
    uintptr_t start, end;
} Span;

enum { MOST_STOPPED_THREADS = 16384 };

typedef struct {
    size_t count;
    Span unused_stacks[MOST_STOPPED_THREADS]; /* what lies below each thread's innermost frame */
    uint64_t main_stack_bytes, thread_stack_bytes, threads;
} Threads;

/* `stack_end` is just above the first frame of the calling thread. */
void threads_note_main(const void *stack_end);

/* Stops every other thread with its registers on its stack; NULL if one would not stop. The
 * caller's own stack counts as unused below `stack_pointer`. */
const Threads *threads_stop(uintptr_t stack_pointer);

/* Lets them go on, but only after a pause in which the process has normally ended: stopping
 * interrupted their system calls, and they might complain. */
void threads_release(void);

#endif
