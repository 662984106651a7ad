/* What the tests of the generational collector share. */
#ifndef TENURE_TESTS_GC_COLLECTED_H
#define TENURE_TESTS_GC_COLLECTED_H

#include "../own/support.h"

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

/* Its locals are gone when it returns, so what it made is no longer pinned. */
#define APART __attribute__((noinline)) static

/* Overwrites what earlier calls left on the stack. */
APART __attribute__((no_sanitize("address"))) void scrub_stack(void) {
    char junk[64 * KIB];
    explicit_bzero(junk, sizeof junk);
}

#define collect(heap) (scrub_stack(), tn_gc_collect(heap))
#define compact(heap) (scrub_stack(), tn_gc_compact(heap))

#endif
