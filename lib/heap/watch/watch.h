/* The heap as `tenure run --report` and `--quarantine` use it: each block's size and call stack are
 * noted beside it, under one lock. Blocks keep their usual classes and places. */
#ifndef TENURE_HEAP_WATCH_WATCH_H
#define TENURE_HEAP_WATCH_WATCH_H

#include "../system.h"

void *watch_allocate(size_t size, size_t align, bool zeroed);
void *watch_resize(void *block, size_t size, size_t align);
void watch_free(void *block);
size_t watch_usable_size(const void *block);
bool watch_trim(void);
/* The program has just opened it. A negative one is ignored. */
void watch_note_descriptor(int descriptor);

/* What is noted of a block, in one word. */
typedef union {
    struct {
        uint64_t site : 22;
        uint64_t size : 42;
    };
    uint64_t bits;
} Note;

#endif
